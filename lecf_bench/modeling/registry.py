"""Model names, and the classes behind them. Nothing heavy is imported until a class is needed."""

import os
import sys
from dataclasses import dataclass
from importlib import import_module, resources
from pathlib import Path
from typing import TYPE_CHECKING

import yaml

from lecf_bench.support.errors import InputError, require, unknown

if TYPE_CHECKING:
    from lecf_bench.modeling.recommender import Recommender


SHIPPED = Path(str(resources.files("lecf_bench.configs")))
GROUPS = ("lecf", "ablation", "baseline", "reference")


@dataclass(frozen=True)
class Entry:
    """The `about` section of a file in `configs/models/`."""

    target: str
    group: str
    summary: str
    uses_kg: bool
    trained: bool = True
    parent: str | None = None
    """A model whose settings, tuned ones included, this one starts from."""


def _built_in() -> dict[str, Entry]:
    paths = SHIPPED.glob("models/*.yaml")
    found = {path.stem: Entry(**yaml.safe_load(path.read_bytes())["about"]) for path in paths}
    return dict(sorted(found.items(), key=lambda pair: (GROUPS.index(pair[1].group), pair[0])))


MODELS = _built_in()


def model_class(name: str) -> "type[Recommender]":
    """The class for a built-in name, `recbole:NAME` or `package.module:Class`."""
    if name in MODELS:
        module, _, attribute = MODELS[name].target.partition(":")
        return getattr(import_module(f"lecf_bench.{module}"), attribute)
    module, colon, attribute = name.partition(":")
    if not colon:
        raise unknown("model", name, MODELS)
    if module == "recbole":
        return import_module("lecf_bench.baselines.recbole_models").wrapper_class(attribute)
    return _own_class(module, attribute)


def _own_class(module: str, attribute: str) -> "type[Recommender]":
    from lecf_bench.modeling.recommender import Recommender

    require(
        all(part.isidentifier() for part in module.split(".")) and not module.endswith(".py"),
        f"'{module}' is not a module name. For class C in my_model.py, write my_model:C.",
    )
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        found = getattr(import_module(module), attribute, None)
    except ModuleNotFoundError as error:
        raise InputError(
            f"Cannot import '{module}': {error}. Install it, or run from the folder that holds it."
        ) from error
    if not (isinstance(found, type) and issubclass(found, Recommender)):
        raise InputError(
            f"'{module}' has no subclass of lecf_bench.Recommender named '{attribute}'."
        )
    return found
