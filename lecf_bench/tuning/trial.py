"""The settings of one trial, the same under a W&B agent and in a local sweep."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lecf_bench.config import SHIPPED, RunConfig, resolve, shipped_files
from lecf_bench.settings import SELECTION

OBJECTIVE = f"valid/best_{SELECTION}"
"""The key of an epoch's row that sweeps maximise."""


def trial_config(
    model: str | None, data: str | None, files: Sequence[str | Path], overrides: Mapping[str, Any]
) -> RunConfig:
    """As `resolve`, without the model's own tuned YAML: a search never builds on an earlier one."""
    named = resolve(model, data, files, overrides)
    model, data = named.model_name, named.data.name
    tuned = SHIPPED / "tuned" / data / f"{model}.yaml"
    defaults = [path for path in shipped_files(model, data) if path != tuned]
    return resolve(model, data, [*defaults, *files], overrides, shipped=False)
