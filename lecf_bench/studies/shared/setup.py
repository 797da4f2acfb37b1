"""What a study is given, and how it gets its runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from lecf_bench.support.errors import InputError

Row = dict[str, Any]
METRICS = ("recall@20", "ndcg@20")


@dataclass(frozen=True)
class Setup:
    data: str
    models: Sequence[str]
    """Empty for the study's own choice."""
    seeds: int
    runs: Path
    overrides: Mapping[str, Any]
    force: bool = False

    def train(self, models: Sequence[str], inside: str = "", **data: Any) -> dict[str, list[Any]]:
        """Each model's finished jobs. Runs that `benchmark` has already made are used again."""
        from lecf_bench.benchmark import benchmark

        overrides = {**self.overrides, **{f"data.{key}": value for key, value in data.items()}}
        found: dict[str, list[Any]] = {}
        for job in benchmark(
            self.data,
            self.models or models,
            self.seeds,
            out=self.runs / inside,
            overrides=overrides,
            force=self.force,
        ):
            if job.record is None:
                cause = job.error or "Another process is training it; try again when it ends."
                raise InputError(f"The study needs the run in {job.folder}. {cause}")
            found.setdefault(job.model, []).append(job)
        return found


def over_seeds(figures: Sequence[Mapping[str, float]]) -> Row:
    """Each metric's mean and standard deviation, in percent. One seed has no deviation."""
    row: Row = {"seeds": len(figures)}
    for metric in METRICS:
        values = [100 * one[metric] for one in figures]
        row[metric] = fmean(values)
        row[f"{metric} sd"] = stdev(values) if len(values) > 1 else None
    return row
