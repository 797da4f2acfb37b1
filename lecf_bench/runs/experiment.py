"""Starting a run and resuming one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from lecf_bench.data.sources import NAMES
from lecf_bench.evaluation.groups import user_columns
from lecf_bench.runs import cluster, folders
from lecf_bench.runs.config import RunConfig
from lecf_bench.runs.loading import check_code, read_config
from lecf_bench.runs.monitor import EpochRow
from lecf_bench.runs.records import Record, read_record
from lecf_bench.runs.training import Training
from lecf_bench.support import machine
from lecf_bench.support.dotted import flatten
from lecf_bench.support.errors import DivergedError, InputError, require
from lecf_bench.support.files import replacing, write_columns, write_json, write_text
from lecf_bench.support.stored import BEST, CONFIG, FORMAT, LAST, RANKS, RESULT, USERS
from lecf_bench.support.workers import folder_name, say

OnEpoch = Callable[[EpochRow], None] | None

_JOB = ".job"
"""Names the SLURM job and the command that started a run."""


@dataclass(frozen=True)
class Outcome:
    folder: Path
    record: Record


def fit(
    config: RunConfig, out: str | Path | None = None, on_epoch: OnEpoch = None
) -> Outcome | None:
    """Train and test in a new folder. Of several processes, only the first returns an outcome.

    In a SLURM job that was requeued, it resumes the run that the same call began.
    """
    if config.data.name not in NAMES and Path(config.data.name).is_dir():
        where = str(Path(config.data.name).resolve())  # the run must open from anywhere
        config = replace(config, data=replace(config.data, name=where))
    job = cluster.job(config.trainer)
    job = job and f"{job}: {config.command()}\n"
    if job and cluster.was_requeued():
        for mark in Path(out).glob(_JOB) if out else Path("runs").glob(f"*/{_JOB}"):
            if mark.read_text("utf-8") == job and mark.with_name(CONFIG).exists():
                say(f"This job was requeued, so it resumes {mark.parent}.")
                return resume(mark.parent, on_epoch=on_epoch)

    training = Training(config, on_epoch=on_epoch)
    if not training.trainer.is_global_zero:
        return _assist(training, Path(out or "runs"))
    stem = folder_name(f"{config.model_name}-{training.data.dataset.name}-seed{config.seed}")
    folder = Path(out) if out else folders.new_folder(Path("runs"), stem)
    with folders.locked(folder):
        require(
            not any((folder / name).exists() for name in (CONFIG, BEST, LAST, RESULT)),
            f"{folder} already holds a run. Choose another --out, or use --resume {folder}.",
        )
        if job:
            write_text(folder / _JOB, job)
        try:
            return Outcome(folder, _train_and_test(training, folder))
        except InputError:
            if not training.monitor.history:  # nothing was trained, so leave the folder free
                folders.clear(folder)
            raise


def resume(
    folder: str | Path,
    overrides: Mapping[str, Any] | None = None,
    on_epoch: OnEpoch = None,
    *,
    trust: bool = False,
    force: bool = False,
) -> Outcome | None:
    """Continue a run from its last checkpoint. `trust` and `force` are as for `load_run`.

    A finished run goes on only with new settings, and stays as it is until it has finished again.
    """
    folder = Path(folder)
    for key in flatten(overrides or {}):
        require(
            key.startswith("trainer.") or key in ("patience", "threads", "data.name"),
            f"A resumed run keeps its {key}; only trainer.*, threads and patience can change.",
        )
    continued = folder / folders.CONTINUED
    if folders.is_finished(continued):
        with folders.locked(folder):
            folders.adopt_continuation(folder)
    finished, begun = folders.is_finished(folder), (continued / CONFIG).exists()
    config = read_config(continued if begun else folder, overrides, trust=trust)
    if finished and not begun and config == read_config(folder, trust=trust):
        return Outcome(folder, read_record(folder))

    training = Training(config, on_epoch=on_epoch)
    if code := training.restore(continued if (continued / LAST).exists() else folder):
        check_code(folder, config.model_name, code, force)
    if not training.trainer.is_global_zero:
        return _assist(training, folder)
    with folders.locked(folder):
        record = _train_and_test(training, continued if finished else folder)
        if finished:
            folders.adopt_continuation(folder)
    return Outcome(folder, record)


def _assist(training: Training, folder: Path) -> Outcome | None:
    """The part of any process but the first, which writes nothing."""
    training.run(folder)
    training.evaluate(training.data.test)
    return None


def _train_and_test(training: Training, folder: Path) -> Record:
    config, dataset, trainer = training.config, training.data.dataset, training.trainer
    split = training.data.test  # one that cannot be evaluated fails before any training
    record: Record = {
        "format": FORMAT,
        "status": "running",
        "model": config.model_name,
        "label": config.label or config.model_name,
        "data": dataset.name,
        "seed": config.seed,
        "code": training.checkpoints.code,
        "fingerprint": dataset.fingerprint,
        "split_digest": dataset.split_digest,
        "graph_digest": dataset.graph_digest,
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
    names = [dataset.user_ids[user] for user in split.users.tolist()]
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
    return record
