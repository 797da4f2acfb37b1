"""Two experiments, user by user: overall, by the user's activity, and on head and tail items."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lecf_bench.evaluation.settings import HEADLINE
from lecf_bench.reports.leaderboard import metric_order
from lecf_bench.reports.rows import Row, group_rows, split_names
from lecf_bench.reports.runs import find_runs, with_metrics
from lecf_bench.reports.statistics import Paired, holm
from lecf_bench.reports.users import samples
from lecf_bench.support.errors import require


@dataclass(frozen=True)
class Line:
    metric: str
    scope: str
    test: Paired
    p_holm: float
    """Corrected over all the lines of the comparison."""


@dataclass(frozen=True)
class Comparison:
    a: Row
    b: Row
    lines: list[Line]
    warnings: list[str]


def compare(path_a: str | Path, path_b: str | Path, metrics: Sequence[str] = ()) -> Comparison:
    """Each path is a run, a folder of one experiment's seeds, or shipped records (`book/lecf`)."""
    (a, warnings_a), (b, warnings_b) = (_one_row(p, metrics) for p in (path_a, path_b))
    prints = [f"{row.first['fingerprint']} ({row.first['data']})" for row in (a, b)]
    split_of = split_names(a.runs + b.runs)
    a, b = (
        replace(
            row, by_split={split_of[r[0].record["fingerprint"]]: r for r in row.by_split.values()}
        )
        for row in (a, b)
    )
    require(
        a.split == b.split,
        f"{path_a} has the fingerprint {prints[0]} and {path_b} has {prints[1]}: their users, "
        "items or splits differ, so they cannot be compared.",
    )
    x, y = samples([a, b])
    found = {(key, "all users"): x.against(y, key) for key in metric_order(a.first["test"])}
    for group, span in enumerate(x.splits[0].spans):
        scope = f"users with {span} training item{'s' * (span != '1')}"
        found[HEADLINE, scope] = x.against(y, HEADLINE, group)
    for part in ("head", "tail"):
        found[HEADLINE, f"{part} items"] = x.against(y, f"{part}_{HEADLINE}")
    tests = {key: test for key, test in found.items() if test}
    require(bool(tests), "A paired test needs at least two test users.")
    corrected = holm([test.p for test in tests.values()])
    lines = [Line(*key, test, p) for (key, test), p in zip(tests.items(), corrected, strict=True)]
    return Comparison(a, b, lines, warnings_a + warnings_b)


def _one_row(path: str | Path, metrics: Sequence[str]) -> tuple[Row, list[str]]:
    rows, left_out = group_rows(with_metrics(run, metrics) for run in find_runs([path]))
    warnings = list(left_out.values())
    require(bool(rows), " ".join([f"No run in {path} has finished.", *warnings]))
    require(
        len(rows) == 1,
        f"{path} holds {len(rows)} experiments, which differ in model, settings or fingerprint: "
        f"{', '.join(row.name for row in rows)}. Give the folder of one.",
    )
    return rows[0], warnings
