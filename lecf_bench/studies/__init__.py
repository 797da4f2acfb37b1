"""Figures and their tables. Each module has `measure(setup)`, giving rows, and `draw(rows)`."""

from pkgutil import iter_modules

STUDIES = [module.name.replace("_", "-") for module in iter_modules(__path__) if not module.ispkg]
