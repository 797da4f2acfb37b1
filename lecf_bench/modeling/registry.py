"""Model names, and the classes behind them. Nothing heavy is imported until a class is needed."""

from dataclasses import dataclass, field
from importlib import import_module, resources
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from lecf_bench.modeling import plugins
from lecf_bench.support.errors import unknown

if TYPE_CHECKING:
    from lecf_bench.modeling.recommender import Recommender


SHIPPED = Path(str(resources.files("lecf_bench.configs")))
GROUPS = ("lecf", "ablation", "baseline", "reference")
UNRECORDED = "unrecorded"
"""The code of a plug-in's run of format 1."""
OUTSIDE = "outside"
"""The model of a run that `evaluate` made."""
_RECBOLE_REVISION = 2


@dataclass(frozen=True)
class Entry:
    """The `about` section of a file in `configs/models/`."""

    target: str
    group: str
    summary: str
    uses_kg: bool
    revision: int
    """Rises whenever the model's results change; `tests/test_revisions.py` sees to it."""
    trained: bool = True
    exact: bool = False
    """Whether every seed gives the same result."""
    kg_optional: bool = False
    """Whether a model that uses the graph is still worth running on data without one."""
    published: dict[str, Any] = field(default_factory=dict)
    """Its authors' values of the searched settings, where they are not our defaults.

    A learning rate is multiplied by our batch size over theirs.
    """
    informal_runs: int = 0
    """Validation runs outside any sweep, on any data, that shaped its design or its defaults."""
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
    return plugins.load(module, attribute)


def is_plug_in(name: str) -> bool:
    return ":" in name and not name.startswith("recbole:")


def needs_graph(name: str) -> bool:
    if name in MODELS:
        return MODELS[name].uses_kg and not MODELS[name].kg_optional
    return model_class(name).needs_graph


def code_of(name: str) -> str:
    """What tells versions of a model apart: its revision, or a digest of a plug-in's source."""
    if is_plug_in(name):
        return plugins.source_digest(plugins.load(*name.split(":", 1)))
    return f"r{MODELS[name].revision if name in MODELS else _RECBOLE_REVISION}"


def code_in_format_1(name: str) -> str:
    return UNRECORDED if is_plug_in(name) else "r1"
