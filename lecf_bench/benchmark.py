"""Training several models with several seeds, each run in OUT/DATA/MODEL/seedN."""

import gc
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from lecf_bench.data.load import load_dataset
from lecf_bench.modeling.registry import MODELS, code_of, model_class
from lecf_bench.runs import cluster, experiment, folders
from lecf_bench.runs.config import (
    HARDWARE,
    RunConfig,
    given_layers,
    read_yaml,
    require_one_device,
    resolve,
)
from lecf_bench.runs.identity import changes, identity
from lecf_bench.runs.loading import read_config
from lecf_bench.runs.records import Record, read_record
from lecf_bench.support.dotted import flatten
from lecf_bench.support.errors import DivergedError, require, unknown
from lecf_bench.support.signals import check_ctrl_c, remembering_ctrl_c
from lecf_bench.support.stored import CONFIG, RESULT
from lecf_bench.support.workers import claim, folder_name, reason, say


@dataclass(frozen=True)
class Job:
    model: str
    seed: int
    folder: Path
    status: str
    """`finished`, `failed`, or `busy` while another worker has it."""
    record: Record | None = None
    error: str = ""


@remembering_ctrl_c()
@cluster.requeueing()
def benchmark(
    data: str | None = None,
    models: Sequence[str] | None = None,
    seeds: int | Iterable[int] = 3,
    *,
    out: str | Path = "runs",
    files: Sequence[str | Path] = (),
    overrides: Mapping[str, Any] | None = None,
    force: bool = False,
) -> list[Job]:
    """Start, resume or skip each run. Other workers may share `out` at the same time.

    A `model.*` setting applies to those of the `models` that have it. A folder that holds a run of
    other settings, data or code is a failure, or under `force` is trained anew.
    """
    seeds = list(range(seeds) if isinstance(seeds, int) else seeds)
    require(bool(seeds), "--seeds must be above 0.")
    layers = given_layers(files, overrides)
    given = {key: value for layer in layers for key, value in layer.items()}
    require("seed" not in given, "A benchmark sets each run's seed; --seeds gives their number.")
    named = given.get("model.name")
    configs = _configs(list(models or ([named] if named else MODELS)), data, layers)
    dataset = load_dataset(configs[0].data)

    jobs = []
    for seed in seeds:  # every model gets a result before any gets its second
        for config in configs:
            name = config.label or config.model_name
            folder = Path(out, folder_name(dataset.name), folder_name(name), f"seed{seed}")
            try:
                record = _run(replace(config, seed=seed), folder, dataset.fingerprint, force)
            except Exception as error:
                job = Job(name, seed, folder, "failed", error=reason(error))
                say(f"{folder}: failed. {job.error}")
            else:
                job = Job(name, seed, folder, "finished" if record else "busy", record)
            jobs.append(job)
            check_ctrl_c()
    return jobs


def _configs(models: list[str], data: str | None, layers: list[dict]) -> list[RunConfig]:
    """Every model's settings, checked before anything trains."""
    own = {m: {f"model.{f.name}" for f in fields(model_class(m).Settings)} for m in models}
    known = set().union(*own.values())
    for key in (key for layer in layers for key in layer):
        if key.startswith("model.") and key not in {*known, "model.name"}:
            raise unknown("setting", key, sorted(known))
    configs = [
        resolve(m, data, [{k: v for k, v in x.items() if k not in known - own[m]} for x in layers])
        for m in own
    ]
    require(len(configs) == 1 or not configs[0].label, "A label names one model; give --models.")
    require_one_device(configs[0])
    return configs


def _run(config: RunConfig, folder: Path, fingerprint: str, force: bool) -> Record | None:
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
        if not (folder / CONFIG).exists():
            say(f"{folder}: starting")
            outcome = experiment.fit(config, folder)
        else:
            if (folder / RESULT).exists() and "error" in (record := read_record(folder)):
                raise DivergedError(f"It diverged earlier: {record['error']}")
            if folders.is_finished(folder):  # by another worker, a moment ago
                return read_record(folder)
            say(f"{folder}: resuming")
            settings = flatten(config.to_dict())
            here = [key for key in HARDWARE if key in settings and key.startswith("trainer.")]
            moved = {"data.name": config.data.name} if _moved(folder) else {}
            outcome = experiment.resume(folder, {key: settings[key] for key in here} | moved)
    gc.collect()  # a Trainer and its model refer to each other
    assert outcome is not None
    select = config.eval.select
    say(f"{folder}: valid {select} {outcome.record['valid'][select]:.2%}")
    return outcome.record


def _training(folder: Path) -> bool:
    """Whether a plain `fit` holds the folder."""
    with claim(folder / ".lock") as free:
        return not free


def _moved(folder: Path) -> bool:
    path = Path(read_config(folder).data.name)
    return path.is_absolute() and not path.exists()


def _changes(config: RunConfig, folder: Path, fingerprint: str) -> str:
    """In words, how the run in `folder` differs from the one that is wanted."""
    if (name := flatten(read_yaml(folder / CONFIG)).get("model.name")) != config.model_name:
        return changes({"the model": name}, {"the model": config.model_name})
    stored = read_config(folder)
    wanted = {"fingerprint": fingerprint, "code": code_of(config.model_name)}
    record: Any = read_record(folder) if (folder / RESULT).exists() else wanted
    return changes(
        identity(stored.to_dict()) | {"seed": stored.seed} | {key: record[key] for key in wanted},
        identity(config.to_dict()) | {"seed": config.seed} | wanted,
    )
