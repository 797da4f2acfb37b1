"""The paper's experiments. Each module has `measure(setup)`, giving rows, and `draw(rows)`."""

from pkgutil import iter_modules

STUDIES = [module.name for module in iter_modules(__path__) if not module.ispkg]
