"""A researcher's own model: importing it, trusting it, and telling its versions apart."""

import ast
import hashlib
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module, invalidate_caches
from importlib.machinery import PathFinder
from importlib.metadata import distributions
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import CodeType
from typing import Any

from lecf_bench.support.errors import InputError, require
from lecf_bench.support.files import cache_folder

_LIBRARIES = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())


def load(module: str, attribute: str) -> Any:
    """Import a class that the user has named, and remember that they did."""
    from lecf_bench.modeling.recommender import Recommender

    require(
        all(part.isidentifier() for part in module.split(".")) and not module.endswith(".py"),
        f"'{module}' is not a module name. For class C in my_model.py, write my_model:C.",
    )
    invalidate_caches()
    place = _locate(module.partition(".")[0])
    if place and place.parent == Path.cwd().resolve() and os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        found = getattr(import_module(module), attribute, None)
    except ModuleNotFoundError as error:
        raise InputError(
            f"Cannot import '{module}': {error}. Install it, or run from the folder that holds it."
        ) from error
    require(
        isinstance(found, type) and issubclass(found, Recommender),
        f"'{module}' has no subclass of lecf_bench.Recommender named '{attribute}'.",
    )
    source_digest(found)  # now, while its files are those that were imported
    with suppress(OSError):  # without a cache folder, its runs need --trust
        _mark(module).parent.mkdir(parents=True, exist_ok=True)
        _mark(module).touch()
    return found


def is_trusted(module: str) -> bool:
    """Whether the user has imported this module, or has named it in the place where it is now."""
    return module in sys.modules or _mark(module).exists()


def _mark(module: str) -> Path:
    key = f"{module} {_locate(module.partition('.')[0])}"
    return cache_folder() / "trusted" / hashlib.sha256(os.fsencode(key)).hexdigest()


def _locate(top: str) -> Path | None:
    """The file of a top-level module, or the folder of a package. Nothing is imported."""
    if file := getattr(sys.modules.get(top), "__file__", None):
        path = Path(file).resolve()
        return path.parent if path.name == "__init__.py" else path
    with suppress(ValueError, ImportError):
        if spec := find_spec(top) or PathFinder.find_spec(top, [os.getcwd()]):
            place = next(iter(spec.submodule_search_locations or []), spec.origin)
            return Path(place).resolve() if place and os.path.exists(place) else None
    return None


@cache
def source_digest(cls: Any) -> str:
    """A digest of the class's module and of the user's modules that it imports, at any depth.

    Comments, docstrings and layout do not count, and neither do installed libraries.
    """
    own_package = cls.__module__.partition(".")[0]
    sources: dict[str, str] = {}
    waiting = [base.__module__ for base in cls.__mro__]
    while waiting:
        module = waiting.pop()
        file = None if module in sources else _own_file(module, own_package)
        if file:
            tree = ast.parse(file.read_bytes())
            package = module if file.name == "__init__.py" else module.rpartition(".")[0]
            sources[module] = _without_docstrings(tree)
            waiting += [package, *_imports(tree, package)]
    if cls.__module__ not in sources:  # a notebook's class has no file
        own = [base for base in cls.__mro__ if base.__module__ == cls.__module__]
        methods = [getattr(x, "__code__", None) for base in own for x in vars(base).values()]
        sources[cls.__module__] = repr([*map(_compiled, methods)])
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()[:12]


def _own_file(module: str, own_package: str) -> Path | None:
    top, *below = module.split(".")
    place = _locate(top) if top and top != "lecf_bench" else None
    if not place or (top != own_package and _is_library(place)):
        return None
    path = place.joinpath(*below)
    files = path, path / "__init__.py", path.with_name(f"{path.name}.py")
    return next((file for file in files if file.suffix == ".py" and file.is_file()), None)


@cache
def _is_library(place: Path) -> bool:
    """Whether it is installed. Clusters and layered environments install into further folders."""
    if any(place.is_relative_to(Path(folder).resolve()) for folder in _LIBRARIES):
        return True
    records = (found.read_text("RECORD") or "" for found in distributions(path=[str(place.parent)]))
    starts = f"{place.name}/", f"{place.name},"
    return any(line.startswith(starts) for record in records for line in record.splitlines())


def _imports(tree: ast.AST, package: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                origin = resolve_name("." * node.level + (node.module or ""), package)
                yield from (origin, *(f"{origin}.{alias.name}" for alias in node.names))


def _without_docstrings(tree: ast.AST) -> str:
    def is_text(node: ast.AST) -> bool:
        return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)

    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [statement for statement in body if not is_text(statement)]
    return ast.unparse(tree)


def _compiled(code: Any) -> Any:
    if not isinstance(code, CodeType):
        return sorted(map(repr, code)) if isinstance(code, frozenset) else code
    return code.co_code, code.co_names, [_compiled(value) for value in code.co_consts]
