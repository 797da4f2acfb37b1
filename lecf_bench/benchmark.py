"""Training several models with several seeds, each run in OUT/DATA/MODEL/seedN."""

import gc
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from lecf_bench.data.load import load_dataset
from lecf_bench.evaluation.settings import HEADLINE
from lecf_bench.modeling.registry import MODELS, model_class
from lecf_bench.runs import experiment, records
from lecf_bench.runs.config import RunConfig, read_yaml, require_one_device, resolve
from lecf_bench.runs.identity import HARDWARE, changes, identity
from lecf_bench.support.dotted import flatten
from lecf_bench.support.errors import DivergedError, require, unknown
from lecf_bench.support.stored import CONFIG, RESULT
from lecf_bench.support.workers import claim, folder_name, reason, say


@dataclass(frozen=True)
class Job:
    model: str
    seed: int
    folder: Path
    status: str
    """`finished`, `failed`, or `busy` while another worker has it."""
    record: records.Record | None = None
    error: str = ""


def benchmark(
    data: str | None = None,
    models: Sequence[str] | None = None,
    seeds: int | Iterable[int] = 3,
    *,
    out: str | Path = "runs",
    files: Sequence[str | Path] = (),
    overrides: Mapping[str, Any] | None = None,
) -> list[Job]:
    """Start, resume or skip each run. Other workers may share `out` at the same time.

    A `model.*` setting applies to those of the `models` that have it.
    """
    seeds = list(range(seeds) if isinstance(seeds, int) else seeds)
    require(bool(seeds), "--seeds must be above 0.")
    given: dict[str, Any] = {}
    for layer in (*map(read_yaml, files), overrides or {}):
        given.update(flatten(layer))
    require("seed" not in given, "A benchmark sets each run's seed; --seeds gives their number.")
    named = given.pop("model.name", None)
    configs = _configs(list(models or ([named] if named else MODELS)), data, given)
    dataset = load_dataset(configs[0].data)

    jobs = []
    for seed in seeds:  # every model gets a result before any gets its second
        for config in configs:
            name = config.label or config.model_name
            folder = Path(out, folder_name(dataset.name), folder_name(name), f"seed{seed}")
            try:
                record = _run(replace(config, seed=seed), folder, dataset.fingerprint)
            except Exception as error:
                job = Job(name, seed, folder, "failed", error=reason(error))
                say(f"{folder}: failed. {job.error}")
            else:
                job = Job(name, seed, folder, "finished" if record else "busy", record)
            jobs.append(job)
    return jobs


def _configs(models: list[str], data: str | None, given: dict[str, Any]) -> list[RunConfig]:
    """Every model's settings, checked before anything trains."""
    own = {m: {f"model.{f.name}" for f in fields(model_class(m).Settings)} for m in models}
    known = set().union(*own.values())
    for key in given:
        if key.startswith("model.") and key not in known:
            raise unknown("setting", key, sorted(known))
    configs = [
        resolve(m, data, overrides={k: v for k, v in given.items() if k not in known - own[m]})
        for m in own
    ]
    require(len(configs) == 1 or not given.get("label"), "A label names one model; give --models.")
    require_one_device(configs[0])
    return configs


def _run(config: RunConfig, folder: Path, fingerprint: str) -> records.Record | None:
    """The finished run's record, or None if another process is training it."""
    with claim(folder / ".claim") as mine:
        if not mine or _training(folder):
            return None
        if not (folder / CONFIG).exists():
            say(f"{folder}: starting")
            outcome = experiment.fit(config, folder)
        elif record := _earlier_result(config, folder, fingerprint):
            return record
        else:
            say(f"{folder}: resuming")
            settings = flatten(config.to_dict())
            here = [key for key in HARDWARE if key in settings and key.startswith("trainer.")]
            moved = {"data.name": config.data.name} if _moved(folder) else {}
            outcome = experiment.resume(folder, {key: settings[key] for key in here} | moved)
    gc.collect()  # a Trainer and its model refer to each other
    assert outcome is not None
    say(f"{folder}: valid {HEADLINE} {outcome.record['valid'][HEADLINE]:.2%}")
    return outcome.record


def _training(folder: Path) -> bool:
    """Whether a plain `fit` holds the folder."""
    with claim(folder / ".lock") as free:
        return not free


def _moved(folder: Path) -> bool:
    path = Path(experiment.read_config(folder).data.name)
    return path.is_absolute() and not path.exists()


def _earlier_result(config: RunConfig, folder: Path, fingerprint: str) -> records.Record | None:
    """The record in `folder` if it has finished. A run of anything else is an error."""
    record: Any = records.read_record(folder) if (folder / RESULT).exists() else {}
    stored = experiment.read_config(folder)
    changed = changes(
        identity(stored.to_dict())
        | {"seed": stored.seed, "fingerprint": record.get("fingerprint", fingerprint)},
        identity(config.to_dict()) | {"seed": config.seed, "fingerprint": fingerprint},
    )
    require(not changed, f"{folder} holds another run: {changed}. Move it, or change --out.")
    if record.get("status") == "diverged":
        raise DivergedError(f"It diverged earlier: {record['error']}")
    return record if record.get("status") == "finished" else None
