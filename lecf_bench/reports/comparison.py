"""Two experiments, user by user: overall, by the user's activity, and on head and tail items."""

from dataclasses import dataclass
from pathlib import Path

from lecf_bench.evaluation.settings import HEADLINE
from lecf_bench.reports.leaderboard import metric_order
from lecf_bench.reports.runs import Row, find_runs, group_rows, splits, user_figures
from lecf_bench.reports.statistics import Paired, holm, paired_test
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


def compare(path_a: str | Path, path_b: str | Path) -> Comparison:
    """Each path is a run, a folder of one experiment's seeds, or shipped records (`book/lecf`)."""
    (a, warnings_a), (b, warnings_b) = _one_row(path_a), _one_row(path_b)
    prints = [f"{row.first['fingerprint']} ({row.first['data']})" for row in (a, b)]
    require(
        len(set(splits(a.runs + b.runs).values())) == 1,
        f"{path_a} has the fingerprint {prints[0]} and {path_b} has {prints[1]}: their users, "
        "items or split differ, so they cannot be compared.",
    )
    users, other = user_figures([a, b])
    x, y = users.columns, other.columns

    metrics = metric_order(x.keys() & y.keys() & a.first["test"].keys())
    found = {(key, "all users"): paired_test(x[key], y[key]) for key in metrics}
    for group, (low, high) in enumerate(zip([0, *users.bounds], users.bounds, strict=False)):
        span = f"{low + 1}-{high} training items" if high > low + 1 else f"{high} training item"
        chosen = users.group == group
        scope = f"users with {span}{'s' * (1 < high == low + 1)}"
        found[HEADLINE, scope] = paired_test(x[HEADLINE][chosen], y[HEADLINE][chosen])
    for part in ("head", "tail"):
        key = f"{part}_{HEADLINE}"
        found[HEADLINE, f"{part} items"] = paired_test(x[key], y[key])

    tests = {key: test for key, test in found.items() if test}
    require(bool(tests), "A paired test needs at least two test users.")
    corrected = holm([test.p for test in tests.values()])
    lines = [Line(*key, test, p) for (key, test), p in zip(tests.items(), corrected, strict=True)]
    return Comparison(a, b, lines, warnings_a + warnings_b)


def _one_row(path: str | Path) -> tuple[Row, list[str]]:
    rows, warnings = group_rows(find_runs([path]))
    require(bool(rows), " ".join([f"No run in {path} has finished.", *warnings]))
    require(
        len(rows) == 1,
        f"{path} holds {len(rows)} experiments, which differ in model, settings or fingerprint: "
        f"{', '.join(row.name for row in rows)}. Give the folder of one.",
    )
    return rows[0], warnings
