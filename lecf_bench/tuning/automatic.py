"""The sweep that tunes a model when nobody names a sweep file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lecf_bench.modeling.registry import MODELS, SHIPPED, model_class
from lecf_bench.runs.config import resolve
from lecf_bench.support.workers import folder_name
from lecf_bench.tuning.space import Space, read_parameter
from lecf_bench.tuning.sweep_file import SweepFile, read_sweep_file

TRIALS = 20


def sweep_for(model: str, data: str | None, layers: Sequence[dict[str, Any]]) -> SweepFile | None:
    """None if nothing is left to tune. A setting that the `layers` give is not searched."""
    path = Path("configs", "sweeps", f"{folder_name(model)}.yaml")
    if path.exists() or (SHIPPED / "sweeps" / path.name).exists():
        spec = read_sweep_file(path)
    elif model in MODELS and (parent := MODELS[model].parent):
        return sweep_for(parent, data, layers)
    else:
        spec = SweepFile(path, "bayes", _own_space(model))
    given = {key for layer in layers for key in layer}
    space = Space({name: p for name, p in spec.space.parameters.items() if name not in given})
    files = [*spec.files, spec.overrides, *layers]
    spec = replace(spec, model=model, data=data, space=space, files=files, overrides={})
    return replace(spec, run_cap=spec.run_cap or TRIALS) if space.size > 1 else None


def _own_space(model: str) -> Space:
    """The class's `search_space`; or else `lr`, and `l2` if the model uses it."""
    specs = model_class(model).search_space
    if specs is None:
        settings = vars(resolve(model, shipped=False).model)
        specs = {
            name: {
                "distribution": "log_uniform_values",
                "min": float(f"{settings[name] / below:.3g}"),
                "max": float(f"{settings[name] * 30:.3g}"),
            }
            for name, below in (("lr", 3), ("l2", 30))
            if settings.get(name)
        }
    return Space({f"model.{k}": read_parameter(k, spec) for k, spec in specs.items()})
