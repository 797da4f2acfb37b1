"""The figures of a leaderboard: one for each fingerprint."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lecf_bench.errors import require, unknown
from lecf_bench.reports import runs as finding
from lecf_bench.reports.runs import Row, Run, find_runs, group_rows, record_files, user_figures
from lecf_bench.reports.statistics import holm, paired_test
from lecf_bench.settings import METRICS, SELECTION

IMPROVERS = ("lecf", "lecf-plus")
"""The models that get the paper's "% Improv." row."""


@dataclass(frozen=True, eq=False)
class Leaderboard:
    data: str
    fingerprint: str
    rows: list[Row]
    """By test Recall@20, best first."""
    metrics: list[str]
    baseline: Row | None
    """The best row outside the LECF family, by validation Recall@20."""
    p_values: dict[tuple[Row, str], float]
    """Against `baseline`, Holm-corrected over the whole table."""
    improvements: dict[Row, dict[str, float]]
    """The relative gain over each column's best figure outside the LECF family."""
    warnings: list[str]


def select_runs(
    paths: Sequence[str | Path] = (),
    shipped: bool = False,
    data: str | None = None,
    models: Sequence[str] = (),
) -> list[Run]:
    """The runs under `paths`, with the shipped ones of their data sets if asked; else all those."""
    runs = find_runs(paths, yours=shipped)
    if shipped or not paths:
        names = {run.record["data"] for run in runs}
        prints = {run.record["fingerprint"] for run in runs}
        runs += [
            run
            for run in find_runs(record_files(finding.SHIPPED))
            if not paths or run.record["data"] in names or run.record["fingerprint"] in prints
        ]
        require(bool(runs), "No records are shipped. Give the folder of your runs.")
    for keys, wanted in ((("data",), [data] if data else []), (("model", "label"), models)):
        known = {run.record[key] for run in runs for key in keys}
        for name in sorted(set(wanted) - known):
            raise unknown(f"{keys[0]} in these records:", name, known)
        runs = [run for run in runs if not wanted or any(run.record[k] in wanted for k in keys)]
    return runs


def leaderboards(runs: Iterable[Run]) -> list[Leaderboard]:
    by_fingerprint: dict[str, list[Run]] = {}
    for run in sorted(runs, key=lambda run: (run.record["data"], run.record["fingerprint"])):
        by_fingerprint.setdefault(run.record["fingerprint"], []).append(run)
    grouped = [group_rows(same) for same in by_fingerprint.values()]
    stray = [warning for rows, warnings in grouped if not rows for warning in warnings]
    boards = [_leaderboard(rows, warnings) for rows, warnings in grouped if rows]
    require(bool(boards), " ".join(["No run has finished.", *stray]))
    boards[-1].warnings.extend(stray)
    for board in boards:
        if any(other is not board and other.data == board.data for other in boards):
            board.warnings.append(
                f"Other runs on {board.data} have a fingerprint other than {board.fingerprint}: "
                "their data, split or protocol differs, so they have their own table."
            )
    return boards


def metric_order(keys: Iterable[str]) -> list[str]:
    parts = sorted((int(k), METRICS.index(name)) for name, k in (key.split("@") for key in keys))
    return [f"{METRICS[place]}@{k}" for k, place in parts]


def _leaderboard(rows: list[Row], warnings: list[str]) -> Leaderboard:
    rows = sorted(rows, key=lambda row: (-(row.mean(SELECTION) or 0), row.name))
    metrics = metric_order({key for row in rows for key in row.first["test"]})
    others = sorted((r for r in rows if r.group not in ("lecf", "ablation")), key=lambda r: r.name)
    baseline = max(others, key=lambda row: row.mean(SELECTION, "valid") or 0, default=None)
    best = {key: max((row.mean(key) or 0 for row in others), default=0) for key in metrics}
    improvements = {
        row: {key: (row.mean(key) or 0) / best[key] - 1 for key in row.first["test"] if best[key]}
        for model in IMPROVERS
        for row in rows
        if row.first["model"] == model and others
    }
    p_values = _p_values(rows, metrics, baseline) if baseline and len(rows) > 1 else {}
    data, fingerprint = min(row.first["data"] for row in rows), rows[0].first["fingerprint"]
    return Leaderboard(data, fingerprint, rows, metrics, baseline, p_values, improvements, warnings)


def _p_values(rows: list[Row], metrics: list[str], baseline: Row) -> dict[tuple[Row, str], float]:
    columns = {row: users.columns for row, users in zip(rows, user_figures(rows), strict=True)}
    base = columns.pop(baseline)
    tests = {
        (row, key): test.p
        for row, own in columns.items()
        for key in metrics
        if key in own and key in base and (test := paired_test(own[key], base[key]))
    }
    return dict(zip(tests, holm(list(tests.values())), strict=True))
