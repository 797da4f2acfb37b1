"""Grouping the seeds of one experiment, and its splits if it pools them, into a row."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Literal

from lecf_bench.modeling.registry import MODELS, OUTSIDE, is_plug_in
from lecf_bench.reports.runs import Run
from lecf_bench.runs.identity import differing, identities
from lecf_bench.runs.records import Record


@dataclass(eq=False)
class Row:
    """Finished runs that differ in nothing but their seed, their hardware and a pooled split."""

    name: str
    settings: dict[str, Any]
    by_split: dict[str, list[Run]] = field(default_factory=dict)

    @property
    def split(self) -> str:
        """Rows with the same one can be compared."""
        return "+".join(self.by_split)

    @property
    def runs(self) -> list[Run]:
        return [run for runs in self.by_split.values() for run in runs]

    @property
    def first(self) -> Record:
        return self.runs[0].record

    @property
    def seeds(self) -> list[int]:
        return sorted({run.record["seed"] for run in self.runs})

    @property
    def group(self) -> str:
        name = self.first["model"]
        if name in MODELS:
            return MODELS[name].group
        return "own" if is_plug_in(name) or name == OUTSIDE else "wrapped"

    @property
    def converged(self) -> bool:
        return all(run.record["converged"] for run in self.runs)

    @property
    def is_refit(self) -> bool:
        return self.first["config"]["data"]["train_on"] != "train"

    @property
    def lacks_seeds(self) -> bool:
        """Whether it has one run, although another seed might give other figures."""
        entry = MODELS.get(self.first["model"])
        return len(self.runs) == 1 and not (entry and entry.exact)

    @property
    def trials(self) -> int | None:
        """The tuning budget; None for a model with nothing to tune."""
        trials = min(run.record["config"]["tuning_trials"] for run in self.runs)
        return trials if trials or set(self.first["config"]["model"]) - {"name"} else None

    @property
    def informal_runs(self) -> int:
        """Those behind a built-in model's defaults, or behind its parent's."""
        entry = MODELS.get(self.first["model"])
        return MODELS[entry.parent or self.first["model"]].informal_runs if entry else 0

    @property
    def tuned_elsewhere(self) -> bool:
        """Whether a sweep chose its settings on another split or graph."""
        records = [run.record for run in self.runs]
        elsewhere = (r["config"]["tuned_on"] not in ("", r["fingerprint"]) for r in records)
        return bool(self.trials) and any(elsewhere)

    def values(self, metric: str, split: Literal["valid", "test"] = "test") -> list[float]:
        """Each run's figure, if all of them have it."""
        figures = [run.record[split] for run in self.runs]
        return [own[metric] for own in figures] if all(metric in own for own in figures) else []

    def mean(self, metric: str, split: Literal["valid", "test"] = "test") -> float | None:
        """Each split counts alike."""
        if not self.values(metric, split):
            return None
        groups = self.by_split.values()
        return fmean(fmean(run.record[split][metric] for run in runs) for runs in groups)


def split_names(runs: Sequence[Run]) -> dict[str, str]:
    """The split behind each fingerprint. One that only format 1 recorded stands for itself."""
    pairs = sorted((run.record["split_digest"], run.record["fingerprint"]) for run in runs)
    return {fingerprint: split or fingerprint for split, fingerprint in pairs}


def _unusable(record: Record) -> str:
    if record["status"] != "finished":
        return "diverged" if record["status"] == "diverged" else "has not finished"
    return "" if record["test"] else "trained on everything, and so has no test"


def _data_key(record: Record) -> str:
    """What the runs of a row share of their data. An altered graph follows the split's seed."""
    data = record["config"]["data"]
    if not record["config"]["pooled"]:
        return record["fingerprint"]
    is_altered = data["kg"] != "intact" or data["drop_triples"] or data["false_triples"]
    return record["source_digest"] + record["graph_digest"] * (not is_altered)


def group_rows(runs: Iterable[Run]) -> tuple[list[Row], dict[Run, str]]:
    """The rows, and a sentence for each run that is in none of them."""
    rows: dict[tuple[str, str, str], Row] = {}
    left_out = {}
    runs = sorted(runs, key=lambda r: (r.record["config"]["data"]["split_seed"], r.record["seed"]))
    split_of = split_names(runs)
    for run, settings in zip(runs, identities([run.record["config"] for run in runs]), strict=True):
        record = run.record
        what = f"Left out: {record['label']}, seed {record['seed']}, in {run.path.parent}"
        if cause := _unusable(record):
            left_out[run] = f"{what}, which {cause}."
            continue
        for key in ("label", *record.get("chosen", []), *["data.split_seed"] * settings["pooled"]):
            settings.pop(key, None)
        settings["code"] = record["code"]
        name = record["label"] + (" (yours)" if run.yours else "")
        identity = _data_key(record), name, json.dumps(settings, sort_keys=True)
        row = rows.setdefault(identity, Row(name, settings))
        seeds = row.by_split.setdefault(split_of[record["fingerprint"]], [])
        if twins := [other for other in seeds if other.record["seed"] == record["seed"]]:
            left_out[run] = f"{what}, which repeats the run in {twins[0].path.parent}."
        else:
            seeds.append(run)
    namesakes: dict[tuple[str, str], list[Row]] = {}
    for row in rows.values():
        namesakes.setdefault((row.split, row.name), []).append(row)
    for same in namesakes.values():
        _tell_apart(same)
    return list(rows.values()), left_out


def _tell_apart(rows: list[Row]) -> None:
    chosen = {key for row in rows for key in row.first.get("chosen", [])}
    keys = [key for key in differing(*(row.settings for row in rows)) if key not in chosen]
    graphs_differ = len({row.first["fingerprint"] for row in rows}) > 1
    for row in rows:
        shown = [f"{key.removeprefix('model.')}={row.settings.get(key)}" for key in keys]
        if graphs_differ:
            shown.append(f"graph={row.first['graph_digest'][:8] or row.first['fingerprint']}")
        row.name += f" ({', '.join(shown)})" if shown else ""
