"""Opening a run that is on disk, with the code that made it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lecf_bench.data import cache
from lecf_bench.data.dataset import Dataset
from lecf_bench.modeling import plugins
from lecf_bench.modeling.checkpoints import Checkpoints
from lecf_bench.modeling.datamodule import KGDataModule
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.registry import OUTSIDE, UNRECORDED, code_of, is_plug_in, model_class
from lecf_bench.runs import migrations
from lecf_bench.runs.config import RunConfig, read_yaml, resolve
from lecf_bench.runs.records import read_record
from lecf_bench.support import machine
from lecf_bench.support.dotted import flatten
from lecf_bench.support.errors import InputError, require
from lecf_bench.support.stored import BEST, CONFIG, DATA, RESULT
from lecf_bench.support.workers import say

_KEPT = "a run's data, format 2"


def read_config(
    folder: Path, overrides: Mapping[str, Any] | None = None, *, trust: bool = False
) -> RunConfig:
    """A run's settings. Reading them imports its model, so a plug-in has to be trusted."""
    require((folder / CONFIG).is_file(), f"{folder} is not a run: it has no config.yaml.")
    stored = migrations.config(read_yaml(folder / CONFIG))
    name = str(flatten(stored).get("model.name"))
    require(name != OUTSIDE, f"{folder} holds a ranking that was made elsewhere, and no model.")
    module = name.partition(":")[0]
    require(
        trust or not is_plug_in(name) or plugins.is_trusted(module),
        f"Opening {folder} would run the code of the module {module!r}, which you have not named "
        "before. If you trust that code, add --trust (in Python, trust=True).",
    )
    return resolve(files=[stored], overrides=overrides, shipped=False)


def keep_data(folder: Path, dataset: Dataset) -> None:
    """A copy in the run's folder, so that the run outlives any change to the data's files."""
    cache.write(folder / DATA, _KEPT, dataset, compress=True)


def data_of(folder: Path, config: RunConfig, overrides: Mapping[str, Any] | None) -> KGDataModule:
    """The run's own copy, unless it has none or the `overrides` name other files."""
    named = "data.name" in flatten(overrides or {})
    kept = None if named else cache.read(folder / DATA, _KEPT)
    return KGDataModule(kept or config.data, config.eval, train_on=config.data.train_on)


def check_code(folder: Path, model: str, code: str, force: bool) -> None:
    """An edited plug-in is refused, while a release has to open what earlier ones stored."""
    then, now = code.rpartition("+")[2], code_of(model)
    if then == UNRECORDED:
        say(f"{folder} does not record the code of {model}, so an edit since would go unnoticed.")
    elif then != now:
        changed = f"The code of {model} has changed since {folder} was trained ({then}, now {now})"
        require(
            force or not is_plug_in(model),
            f"{changed}. Restore the code or train again; --force uses these weights anyway.",
        )
        say(f"{changed}, so figures may differ from its record.")


def load_run(
    folder: str | Path,
    overrides: Mapping[str, Any] | None = None,
    *,
    trust: bool = False,
    force: bool = False,
) -> tuple[Recommender, KGDataModule]:
    """A run's model, ready to score with its best weights, and its data.

    It is on the CPU unless overridden. `trust` allows importing a plug-in that was never named
    here, and `force` one that has been edited since the run.
    """
    folder = Path(folder)
    for key in flatten(overrides or {}):
        require(
            key.startswith("eval.") or key in ("data.name", "trainer.accelerator"),
            f"A trained run keeps its {key}; only eval.*, data.name and trainer.accelerator "
            "can change.",
        )
    config = read_config(folder, {"trainer.accelerator": "cpu", **(overrides or {})}, trust=trust)
    device = machine.device(config.trainer["accelerator"])
    data = data_of(folder, config, overrides)
    best = Checkpoints(config.model_name, data.dataset.fingerprint).load_checkpoint(folder / BEST)
    check_code(folder, config.model_name, best["code"], force)
    if (folder / RESULT).exists() and (record := read_record(folder))["status"] != "finished":
        state = f"diverged. {record['error']}" if "error" in record else "has not finished."
        say(f"{folder} {state} These are its best weights so far, of epoch {best['best_epoch']}.")
    model = model_class(config.model_name)(data.train_data, config.model, config.seed)
    if str(config.trainer.get("precision")) in ("64", "64-true"):
        model.double()
    try:
        model.load_state_dict(best["state_dict"])
    except RuntimeError as error:
        raise InputError(f"The weights in {folder} do not fit its config.yaml: {error}") from error
    with model.to(device).eval().evaluating():  # which refreshes it
        return model, data
