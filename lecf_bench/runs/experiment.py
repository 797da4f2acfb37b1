"""Starting a run and resuming one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lecf_bench.data.frames import as_name
from lecf_bench.data.sources import NAMES
from lecf_bench.modeling.datamodule import KGDataModule
from lecf_bench.runs import cluster, folders, results
from lecf_bench.runs.config import RunConfig, resolve
from lecf_bench.runs.loading import check_code, data_of, keep_data, read_config
from lecf_bench.runs.monitor import EpochRow
from lecf_bench.runs.records import Record, read_record
from lecf_bench.runs.training import Training
from lecf_bench.support import machine
from lecf_bench.support.dotted import flatten
from lecf_bench.support.errors import DivergedError, InputError, require
from lecf_bench.support.files import write_json, write_text
from lecf_bench.support.stored import CONFIG, DATA, LAST, RESULT
from lecf_bench.support.workers import folder_name, say

OnEpoch = Callable[[EpochRow], None] | None

_JOB = ".job"
"""Names the SLURM job and the command that started a run."""


@dataclass(frozen=True)
class Outcome:
    folder: Path
    record: Record


def fit(
    config: RunConfig | str,
    out: str | Path | None = None,
    on_epoch: OnEpoch = None,
    *,
    data: Any = None,
) -> Outcome | None:
    """Train and test in a new folder. Of several processes, only the first returns an outcome.

    `config` may be just a model's name, and `data` is whatever `resolve` takes, frames included.
    In a SLURM job that was requeued, it resumes the run that the same call began.
    """
    if isinstance(config, str):
        config = resolve(config, data)
    elif name := as_name(data):
        config = replace(config, data=replace(config.data, name=name))
    return start(config, None, out, on_epoch)


def start(
    config: RunConfig,
    data: KGDataModule | None,
    out: str | Path | None,
    on_epoch: OnEpoch = None,
    chosen: Sequence[str] = (),
) -> Outcome | None:
    """`fit`, on `data` if that is loaded already. `chosen` marks a refit."""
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

    training = Training(config, data, on_epoch)
    if not training.trainer.is_global_zero:
        return _assist(training, Path(out or "runs"))
    stem = folder_name(f"{config.model_name}-{training.data.dataset.name}-seed{config.seed}")
    folder = Path(out) if out else folders.new_folder(Path("runs"), stem)
    with folders.locked(folder):
        folders.require_unused(folder)
        if job:
            write_text(folder / _JOB, job)
        try:
            return Outcome(folder, _train_and_test(training, folder, chosen))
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

    training = Training(config, data_of(folder, config, overrides), on_epoch)
    if code := training.restore(continued if (continued / LAST).exists() else folder):
        check_code(folder, config.model_name, code, force)
    if not training.trainer.is_global_zero:
        return _assist(training, folder)
    with folders.locked(folder):
        was_refit = not overrides and (folder / RESULT).exists()
        chosen = read_record(folder).get("chosen", []) if was_refit else []
        record = _train_and_test(training, continued if finished else folder, chosen)
        if finished:
            folders.adopt_continuation(folder)
    return Outcome(folder, record)


def _assist(training: Training, folder: Path) -> Outcome | None:
    """The part of any process but the first, which writes nothing."""
    training.run(folder)
    if training.data.has_test:
        training.evaluate(training.data.test)
    return None


def _train_and_test(training: Training, folder: Path, chosen: Sequence[str]) -> Record:
    config, data, trainer = training.config, training.data, training.trainer
    split = data.test if data.has_test else None  # one that cannot be evaluated fails at once
    record = results.started(config, data.dataset, training.checkpoints.code, config.command())
    record["hardware"] = machine.hardware(trainer.strategy.root_device, trainer.world_size)
    if chosen:
        record["chosen"] = list(chosen)
    results.write_start(folder, record)
    if config.data.name not in NAMES and not (folder / DATA).exists():
        keep_data(folder, data.dataset)
    try:
        trained = training.run(folder)
        test = training.evaluate(split) if split else None
    except DivergedError as error:
        write_json(folder / RESULT, {**record, "status": "diverged", "error": str(error)})
        raise
    record = {**record, **trained, "peak_memory_mb": machine.peak_memory_mb()}
    return results.finish(folder, record, data.dataset, split, test)
