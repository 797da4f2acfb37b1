"""Runs and their folders: start one, resume one, open one."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from lecf_bench.data.sources import NAMES
from lecf_bench.evaluation.groups import user_columns
from lecf_bench.modeling.checkpoints import Checkpoints
from lecf_bench.modeling.datamodule import KGDataModule
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.registry import model_class
from lecf_bench.runs import records
from lecf_bench.runs.config import RunConfig, resolve
from lecf_bench.runs.monitor import EpochRow
from lecf_bench.runs.records import Record
from lecf_bench.runs.training import Training
from lecf_bench.support import machine
from lecf_bench.support.errors import DivergedError, InputError, require
from lecf_bench.support.files import replacing, write_columns, write_json, write_text
from lecf_bench.support.stored import BEST, CONFIG, FORMAT, LAST, RANKS, RESULT, USERS
from lecf_bench.support.workers import claim, folder_name

OnEpoch = Callable[[EpochRow], None] | None


@dataclass(frozen=True)
class Outcome:
    folder: Path
    record: Record


def fit(
    config: RunConfig, out: str | Path | None = None, on_epoch: OnEpoch = None
) -> Outcome | None:
    """Train and test in a new folder. Of several processes, only the first returns an outcome."""
    if config.data.name not in NAMES and Path(config.data.name).is_dir():
        where = str(Path(config.data.name).resolve())  # the run must open from anywhere
        config = replace(config, data=replace(config.data, name=where))
    training = Training(config, on_epoch=on_epoch)
    folder = Path(out or "runs")
    if not training.trainer.is_global_zero:
        return _finish(training, folder, write=False)
    if out is None:
        folder = _new_folder(folder, config, training.data.dataset.name)
    with _locked(folder):
        require(
            not any((folder / n).exists() for n in (CONFIG, BEST, LAST, RESULT)),
            f"{folder} already holds a run. Choose another --out, or use --resume {folder}.",
        )
        try:
            return _finish(training, folder)
        except InputError:
            if not training.monitor.history:  # nothing was trained, so leave the folder free
                for name in (CONFIG, RESULT):
                    (folder / name).unlink(missing_ok=True)
            raise


def resume(
    folder: str | Path, overrides: Mapping[str, Any] | None = None, on_epoch: OnEpoch = None
) -> Outcome | None:
    """Continue a run from its last checkpoint. A finished one goes on only with new settings."""
    folder = Path(folder)
    for key in overrides or {}:
        require(
            key.startswith("trainer.") or key in ("patience", "threads", "data.name"),
            f"A resumed run keeps its {key}; only trainer.*, threads and patience can change.",
        )
    config = read_config(folder, overrides)
    if (folder / RESULT).exists() and config == read_config(folder):
        record = records.read_record(folder)
        if record["status"] == "finished":
            return Outcome(folder, record)
    training = Training(config, on_epoch=on_epoch)
    for name in (BEST, LAST):  # refuse before anything in the folder changes
        if (folder / name).exists():
            training.checkpoints.load_checkpoint(folder / name)
    if not training.trainer.is_global_zero:
        return _finish(training, folder, write=False)
    with _locked(folder):
        return _finish(training, folder)


def read_config(folder: Path, overrides: Mapping[str, Any] | None = None) -> RunConfig:
    require((folder / CONFIG).is_file(), f"{folder} is not a run: it has no config.yaml.")
    return resolve(files=[folder / CONFIG], overrides=overrides, shipped=False)


def load_run(
    folder: str | Path, overrides: Mapping[str, Any] | None = None
) -> tuple[Recommender, KGDataModule]:
    """A run's model with its best weights, and its data. It is on the CPU unless overridden."""
    for key in overrides or {}:
        require(
            key.startswith("eval.") or key in ("data.name", "trainer.accelerator"),
            f"A trained run keeps its {key}; only eval.*, data.name and trainer.accelerator "
            "can change.",
        )
    config = read_config(Path(folder), {"trainer.accelerator": "cpu", **(overrides or {})})
    data = KGDataModule(config.data, config.eval)
    checkpoints = Checkpoints(config.model_name, data.dataset.fingerprint)
    weights = checkpoints.load_checkpoint(Path(folder) / BEST)["state_dict"]
    model = model_class(config.model_name)(data.train_data, config.model, config.seed)
    if str(config.trainer.get("precision")) in ("64", "64-true"):
        model.double()
    try:
        model.load_state_dict(weights)
    except RuntimeError as error:
        raise InputError(f"The weights in {folder} do not fit its config.yaml: {error}") from error
    return model.to(machine.device(config.trainer["accelerator"])), data


def _new_folder(parent: Path, config: RunConfig, data: str) -> Path:
    stem = folder_name(f"{config.model_name}-{data}-seed{config.seed}")
    for number in itertools.count(1):
        folder = parent / (stem if number == 1 else f"{stem}-{number}")
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            continue
        break
    return folder


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    with claim(folder / ".lock") as mine:
        require(mine, f"Another process is training in {folder}.")
        for leftover in folder.glob(".*.partial"):
            leftover.unlink()
        yield


def _finish(training: Training, folder: Path, write: bool = True) -> Outcome | None:
    config, data, trainer = training.config, training.data, training.trainer
    split = data.test
    if not write:
        training.run(folder)
        training.evaluate(split)
        return None

    record: Record = {
        "format": FORMAT,
        "status": "running",
        "model": config.model_name,
        "label": config.label or config.model_name,
        "data": data.dataset.name,
        "seed": config.seed,
        "fingerprint": data.dataset.fingerprint,
        "split_digest": data.dataset.split_digest,
        "graph_digest": data.dataset.graph_digest,
        "command": config.command(),
        "config": config.to_dict(),
        "versions": machine.versions(),
        "hardware": machine.hardware(trainer.strategy.root_device, trainer.world_size),
    }
    write_text(folder / CONFIG, yaml.safe_dump(record["config"], sort_keys=False))
    write_json(folder / RESULT, record)
    try:
        trained = training.run(folder)
        test = training.evaluate(split)
    except DivergedError as error:
        write_json(folder / RESULT, {**record, "status": "diverged", "error": str(error)})
        raise
    columns = {key: x.tolist() for key, x in user_columns(test.ranks, test.metrics).items()}
    names = [data.dataset.user_ids[user] for user in split.users.tolist()]
    write_columns(folder / USERS, {"user": names, **columns})
    with replacing(folder / RANKS) as file:
        file.write(test.ranks.to_bytes())
    record = {
        **record,
        **trained,
        "status": "finished",
        "test": test.metrics,
        "test_users": int((test.ranks.history > 0).sum()),
        "test_all_users": test.metrics_all_users,
        "all_test_users": len(names),
        "peak_memory_mb": machine.peak_memory_mb(),
    }
    write_json(folder / RESULT, record)
    return Outcome(folder, record)
