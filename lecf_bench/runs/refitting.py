"""Training a finished run's settings again, on more of its data."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from lecf_bench.modeling.datamodule import KGDataModule
from lecf_bench.runs import folders
from lecf_bench.runs.config import HARDWARE, TUNING
from lecf_bench.runs.experiment import Outcome, start
from lecf_bench.runs.loading import load_run, read_config
from lecf_bench.runs.records import read_record
from lecf_bench.support.dotted import flatten
from lecf_bench.support.errors import require


def refit(
    folder: str | Path,
    on: str,
    out: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    *,
    trust: bool = False,
    force: bool = False,
) -> Outcome | None:
    """Train anew on `train+valid` or `all`, for as many epochs as the run's best weights had.

    The data is the run's own, unless `data.name` names a folder to read afresh.
    """
    folder, given = Path(folder), flatten(overrides or {})
    require(on in ("train+valid", "all"), f"Refit on train+valid or on all, not on '{on}'.")
    for key in given:
        changeable = key in (*HARDWARE, "data.name", "seed", "label")
        require(changeable, f"A refit keeps the run's {key}. For other settings, use fit.")
    config = read_config(folder, given, trust=trust)
    require(folders.is_finished(folder), f"{folder} has not finished. Use fit --resume first.")
    model, data = load_run(folder, trust=trust, force=force)
    record = read_record(folder)
    chosen = {f"model.{key}": value for key, value in model.chosen_on_validation().items()}
    chosen["trainer.max_epochs"] = record["best_epoch"]
    origin = {key: getattr(config, key) for key in TUNING}
    config = read_config(folder, given | chosen | origin | {"data.train_on": on}, trust=trust)
    config.trainer.pop("min_epochs", None)
    config = replace(config, patience=None)
    dataset = config.data if "data.name" in given else data.dataset
    return start(config, KGDataModule(dataset, config.eval, train_on=on), out, chosen=[*chosen])
