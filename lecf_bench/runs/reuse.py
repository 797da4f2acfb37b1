"""Getting one run into a folder: finding it finished, resuming it or starting it."""

import gc
from pathlib import Path
from typing import Any

from lecf_bench.modeling.registry import code_of
from lecf_bench.runs import experiment, folders, migrations, results
from lecf_bench.runs.config import HARDWARE, TUNING, RunConfig, read_yaml
from lecf_bench.runs.identity import changes, identity
from lecf_bench.runs.loading import read_config
from lecf_bench.runs.records import Record, read_record
from lecf_bench.runs.tracking import tracked
from lecf_bench.support.dotted import flatten
from lecf_bench.support.errors import DivergedError, require
from lecf_bench.support.stored import CONFIG, RESULT
from lecf_bench.support.workers import claim, say


def ensure_run(
    config: RunConfig, folder: Path, fingerprint: str, *, force: bool, wandb: bool
) -> Record | None:
    """The finished run's record, or None if another process is training it."""
    if folders.is_finished(folder) and not _changes(config, folder, fingerprint):
        return read_record(folder)  # without a lock, so the folder may be read-only
    with claim(folder / ".claim") as mine:
        if not mine or _training(folder):
            return None
        if changed := (folder / CONFIG).exists() and _changes(config, folder, fingerprint):
            remedy = "Move it or change --out; --force replaces it."
            require(force, f"{folder} holds another run: {changed}. {remedy}")
            folders.clear(folder)
        if (folder / RESULT).exists() and "error" in (record := read_record(folder)):
            raise DivergedError(f"It diverged earlier: {record['error']}")
        if folders.is_finished(folder):  # by another worker, a moment ago
            return read_record(folder)
        group = "/".join(folder.parents[config.pooled].parts[-2:])
        with tracked(config, wandb, group) as tracker:
            if (folder / CONFIG).exists():
                say(f"{folder}: resuming")
                outcome = experiment.resume(folder, _here(config, folder), tracker.on_epoch)
            else:
                say(f"{folder}: starting")
                outcome = experiment.fit(config, folder, tracker.on_epoch)
            assert outcome is not None
            tracker.conclude(outcome.record)
    gc.collect()  # a Trainer and its model refer to each other
    select, valid = config.eval.select, outcome.record["valid"]
    say(f"{folder}: valid {select} {valid[select]:.2%}" if valid else f"{folder}: finished")
    return outcome.record


def credit_sweep(config: RunConfig, folder: Path, record: Record) -> Record:
    """A longer sweep may choose the settings that a run already has. The run then says so."""
    origin = {key: getattr(config, key) for key in TUNING}
    if origin.items() <= record["config"].items():
        return record
    record = {**record, "config": record["config"] | origin, "command": config.command()}
    results.write_start(folder, record)
    return record


def _training(folder: Path) -> bool:
    """Whether a plain `fit` holds the folder."""
    with claim(folder / ".lock") as free:
        return not free


def _here(config: RunConfig, folder: Path) -> dict[str, Any]:
    """What a resumed run takes from this machine."""
    settings, data = flatten(config.to_dict()), Path(read_config(folder).data.name)
    here = {key: settings[key] for key in HARDWARE if key in settings and "trainer." in key}
    moved = data.is_absolute() and not data.exists()
    return here | ({"data.name": config.data.name} if moved else {})


def _changes(config: RunConfig, folder: Path, fingerprint: str) -> str:
    """In words, how the run in `folder` differs from the one that is wanted."""
    written = read_yaml(folder / CONFIG)
    if (name := flatten(written).get("model.name")) != config.model_name:
        return changes({"the model": name}, {"the model": config.model_name})
    stored, wanted = read_config(folder), identity(config.to_dict())
    made = {"fingerprint": fingerprint, "code": code_of(config.model_name)}
    record: Any = read_record(folder) if (folder / RESULT).exists() else made
    found = identity(stored.to_dict())
    if migrations.is_format_1(written):  # it keeps its model's stopping rule of the time
        wanted |= {key: found[key] for key in migrations.STOPPING if wanted.get(key) is None}
    return changes(
        found | {"seed": stored.seed} | {key: record[key] for key in made},
        wanted | {"seed": config.seed} | made,
    )
