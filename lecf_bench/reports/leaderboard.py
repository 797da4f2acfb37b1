"""The figures of a leaderboard: one for each split."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mode
from typing import Literal, cast

from lecf_bench.evaluation.metrics import METRICS, parse
from lecf_bench.evaluation.settings import HEADLINE, HEADLINE_K
from lecf_bench.reports import runs as finding
from lecf_bench.reports.runs import (
    Row,
    Run,
    find_runs,
    group_rows,
    record_files,
    splits,
    user_figures,
)
from lecf_bench.reports.statistics import holm, paired_test
from lecf_bench.support.errors import require, unknown

IMPROVERS = ("lecf", "lecf-plus")
"""The models that get the paper's "% Improv." row."""


@dataclass(frozen=True, eq=False)
class Leaderboard:
    data: str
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
        yours = set().union(*map(_data_of, runs))
        ours = find_runs(record_files(finding.SHIPPED))
        runs += [run for run in ours if not paths or _data_of(run) & yours]
        require(bool(runs), "No records are shipped. Give the folder of your runs.")
    for keys, wanted in ((("data",), [data] if data else []), (("model", "label"), models)):
        called = {run: {cast(dict, run.record)[key] for key in keys} for run in runs}
        known = set().union(*called.values())
        for name in sorted(set(wanted) - known):
            raise unknown(f"{keys[0]} in these records:", name, known)
        runs = [run for run in runs if not wanted or called[run] & set(wanted)]
    return runs


def _data_of(run: Run) -> set[str]:
    return {run.record["data"], run.record["fingerprint"], run.record["split_digest"]} - {""}


def leaderboards(runs: Sequence[Run]) -> list[Leaderboard]:
    split_of = splits(runs)
    by_split: dict[str, list[Run]] = {}
    for run in sorted(runs, key=lambda run: (run.record["data"], run.record["fingerprint"])):
        by_split.setdefault(split_of[run.record["fingerprint"]], []).append(run)
    grouped = [group_rows(same) for same in by_split.values()]
    stray = [warning for rows, warnings in grouped if not rows for warning in warnings]
    boards = [_leaderboard(rows, warnings) for rows, warnings in grouped if rows]
    require(bool(boards), " ".join(["No run has finished.", *stray]))
    boards[-1].warnings.extend(stray)
    for board in boards:
        if any(other is not board and other.data == board.data for other in boards):
            board.warnings.append(
                f"Other runs on {board.data} have another split, so they have their own table."
            )
    return boards


def metric_order(keys: Iterable[str]) -> list[str]:
    return sorted(keys, key=lambda key: (parse(key)[1], [*METRICS.values()].index(parse(key)[0])))


def _shortfall(row: Row, split: Literal["valid", "test"]) -> list[float]:
    """Sorts the best row first. NDCG breaks ties."""
    return [-(row.mean(key, split) or 0) for key in (HEADLINE, f"ndcg@{HEADLINE_K}")]


def _leaderboard(rows: list[Row], warnings: list[str]) -> Leaderboard:
    rows = sorted(rows, key=lambda row: (_shortfall(row, "test"), row.name))
    metrics = metric_order({key for row in rows for key in row.first["test"]})
    others = sorted((r for r in rows if r.group not in ("lecf", "ablation")), key=lambda r: r.name)
    baseline = min(others, key=lambda row: _shortfall(row, "valid"), default=None)
    best = {key: max((row.mean(key) or 0 for row in others), default=0) for key in metrics}
    improvements = {
        row: {key: (row.mean(key) or 0) / best[key] - 1 for key in row.first["test"] if best[key]}
        for model in IMPROVERS
        for row in rows
        if row.first["model"] == model and others
    }
    p_values = _p_values(rows, metrics, baseline) if baseline and len(rows) > 1 else {}
    usual = mode(row.first["fingerprint"] for row in rows)
    if odd := [row.name for row in rows if row.first["fingerprint"] != usual]:
        warnings.append(f"Same split, but another graph than the rest: {', '.join(odd)}.")
    data = min(row.first["data"] for row in rows)
    return Leaderboard(data, rows, metrics, baseline, p_values, improvements, warnings)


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
