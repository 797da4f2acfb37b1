"""A row's figures for each split, seed and user, and the test between two rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lecf_bench.evaluation.groups import UserFigures
from lecf_bench.reports.rows import Row
from lecf_bench.reports.statistics import Paired, paired_test
from lecf_bench.runs import migrations, records
from lecf_bench.support.errors import require


@dataclass(frozen=True)
class Sample:
    splits: list[UserFigures]
    """Their columns are [seeds, users]."""

    def has(self, key: str) -> bool:
        return all(key in split.columns for split in self.splits)

    def figures(self, key: str, group: int | None = None) -> list[np.ndarray]:
        """NaN for the users outside the activity `group`."""
        if group is None:
            return [split.columns[key] for split in self.splits]
        return [np.where(s.group == group, s.columns[key], np.nan) for s in self.splits]

    def against(self, other: "Sample", key: str, group: int | None = None) -> Paired | None:
        if not (self.has(key) and other.has(key)):
            return None
        users = [split.index for split in self.splits]
        return paired_test(self.figures(key, group), other.figures(key, group), users)


def samples(rows: Sequence[Row]) -> list[Sample]:
    """Of rows with the same splits."""
    first = rows[0].runs[0]
    bounds = records.read_users(first.path, first.record).bounds
    found = {r: records.read_users(r.path, r.record, bounds) for row in rows for r in row.runs}
    if any("users" in run.record for run in found):
        found |= {
            run: migrations.rounded(figures, run.record["test"])
            for run, figures in found.items()
            if "users" not in run.record
        }

    def stacked(row: Row, split: str) -> UserFigures:
        reference, seeds = rows[0].by_split[split][0], [found[run] for run in row.by_split[split]]
        for run in row.by_split[split]:
            require(
                np.array_equal(found[run].group, found[reference].group),
                f"{run.path} and {reference.path} do not list the same users.",
            )
        shared = [key for key in seeds[0].columns if all(key in s.columns for s in seeds)]
        return replace(
            seeds[0], columns={k: np.stack([s.columns[k] for s in seeds]) for k in shared}
        )

    return [Sample([stacked(row, split) for split in rows[0].by_split]) for row in rows]


def what_is_covered(rows: Sequence[Row]) -> str:
    """The reach of a test among these rows, in words."""
    if len(rows[0].by_split) > 1:
        return "The test covers users, seeds and splits."
    text = "The test covers users and seeds, but no other split."
    if single := [row.name for row in rows if row.lacks_seeds]:
        text += f" With one seed, it leaves out the chance in training {', '.join(single)}."
    return text
