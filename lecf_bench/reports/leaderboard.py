"""The figures of a leaderboard: one for each split."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from statistics import mode
from typing import Literal, cast

from lecf_bench.evaluation.metrics import METRICS, parse
from lecf_bench.evaluation.settings import HEADLINE, HEADLINE_K
from lecf_bench.reports import runs as finding
from lecf_bench.reports.rows import Row, group_rows, split_names
from lecf_bench.reports.runs import Run, find_runs, record_files, with_metrics
from lecf_bench.reports.statistics import holm
from lecf_bench.reports.users import samples
from lecf_bench.support.errors import require, unknown

IMPROVERS = ("lecf", "lecf-plus", "lecf-paths")
"""In a table without rows of the user's own, these get the paper's "% Improv." row."""


@dataclass(frozen=True, eq=False)
class Leaderboard:
    data: str
    rows: list[Row]
    """By test Recall@20, best first."""
    metrics: list[str]
    ours: list[Row]
    """The rows that the table is about."""
    baseline: Row | None
    """The best of the others."""
    chosen_on: Literal["valid", "test"]
    """The split whose Recall@20 chose it: validation, if all the others have one."""
    p_values: dict[tuple[Row, str], float]
    """Against `baseline`, Holm-corrected over the whole table."""
    improvements: dict[Row, dict[str, float]]
    """The relative gain over the others' best figure in each column."""
    warnings: list[str]


def select_runs(
    paths: Sequence[str | Path] = (),
    shipped: bool = False,
    data: str | Sequence[str] | None = None,
    models: Sequence[str] = (),
) -> list[Run]:
    """The runs under `paths`, with the shipped ones of their data sets if asked; else all those."""
    runs = find_runs(paths, yours=shipped)
    if shipped or not paths:
        yours = set().union(*map(_data_of, runs))
        ours = find_runs(record_files(finding.SHIPPED))
        runs += [run for run in ours if not paths or _data_of(run) & yours]
        require(bool(runs), "No records are shipped. Give the folder of your runs.")
    for keys, wanted in (
        (("data",), [data] if isinstance(data, str) else data or []),
        (("model", "label"), models),
    ):
        called = {run: {cast(dict, run.record)[key] for key in keys} for run in runs}
        known = set().union(*called.values())
        for name in sorted(set(wanted) - known):
            raise unknown(f"{keys[0]} in these records:", name, known)
        runs = [run for run in runs if not wanted or called[run] & set(wanted)]
    return runs


def _data_of(run: Run) -> set[str]:
    return {run.record["data"], run.record["fingerprint"], run.record["split_digest"]} - {""}


def leaderboards(
    runs: Sequence[Run], ours: Sequence[str] = (), metrics: Sequence[str] = ()
) -> list[Leaderboard]:
    """`ours` names labels or models. `metrics` takes the place of the runs' own."""
    metrics = metric_order(set(metrics))
    rows, left_out = group_rows(with_metrics(run, metrics) for run in runs)
    require(bool(rows), " ".join(["No run has finished.", *left_out.values()]))
    known = set().union(*map(_names, rows))
    for name in sorted(set(ours) - known):
        raise unknown("row for --ours:", name, known)
    by_split: dict[str, list[Row]] = {}
    for row in sorted(rows, key=lambda row: (row.first["data"], row.first["fingerprint"])):
        by_split.setdefault(row.split, []).append(row)
    boards = [_leaderboard(same, ours, metrics) for same in by_split.values()]
    split_of = split_names(runs)
    for run, warning in left_out.items():
        own = (b for b in boards if split_of[run.record["fingerprint"]] in b.rows[0].by_split)
        next(own, boards[-1]).warnings.append(warning)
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


def _names(row: Row) -> set[str]:
    return {row.name, row.first["label"], row.first["model"]}


def _named(rows: list[Row], ours: Sequence[str]) -> list[Row]:
    """Those in `ours`; else the user's own models; else their runs beside the shipped ones."""
    if ours:  # a name is a label before it is a model
        labels = {name for row in rows for name in (row.name, row.first["label"])}
        models = set(ours) - labels
        named = (
            {row.name, row.first["label"]} & {*ours} or row.first["model"] in models for row in rows
        )
        return list(compress(rows, named))
    return [row for row in rows if row.group == "own"] or [r for r in rows if r.runs[0].yours]


def _leaderboard(rows: list[Row], names: Sequence[str], wanted: list[str]) -> Leaderboard:
    rows = sorted(rows, key=lambda row: (_shortfall(row, "test"), row.name))
    metrics = wanted or metric_order({key for row in rows for key in row.first["test"]})
    ours = tested = improvers = _named(rows, names)
    if not (ours or names):
        ours, tested = [row for row in rows if row.group in ("lecf", "ablation")], rows
        improvers = [row for model in IMPROVERS for row in rows if row.first["model"] == model]
    others = sorted((row for row in rows if row not in ours), key=lambda row: row.name)
    validated = all(row.values(HEADLINE, "valid") for row in others)
    split: Literal["valid", "test"] = "valid" if validated else "test"
    baseline = min(others, key=lambda row: _shortfall(row, split), default=None)
    gains = {row: _gains(row, others, metrics) for row in improvers if others}
    tested = [row for row in tested if row is not baseline]
    p_values = _p_values(tested, metrics, baseline) if baseline and tested else {}
    data, warnings = min(row.first["data"] for row in rows), _warnings(rows, wanted)
    return Leaderboard(data, rows, metrics, ours, baseline, split, p_values, gains, warnings)


def _gains(row: Row, others: list[Row], metrics: list[str]) -> dict[str, float]:
    gains = {}
    for key in metrics:
        sign, own = parse(key)[0].sign, row.mean(key)
        rivals = [mean for other in others if (mean := other.mean(key)) is not None]
        best = max(rivals, key=lambda mean: sign * mean, default=0)
        if best and own is not None:
            gains[key] = sign * (own / best - 1)
    return gains


def _warnings(rows: list[Row], wanted: list[str]) -> list[str]:
    usual, warnings = mode(row.first["fingerprint"] for row in rows), []
    if odd := [row.name for row in rows if row.first["fingerprint"] != usual]:
        warnings.append(f"Same split, but another graph than the rest: {', '.join(odd)}.")
    if missing := [key for key in wanted if not all(row.values(key) for row in rows)]:
        warnings.append(
            f"Some runs lack {', '.join(missing)}. Stored ranks give accuracy down to place 100; "
            "other metrics, and runs of format 1, need eval.ks and eval.metrics in training."
        )
    return warnings


def _p_values(rows: list[Row], metrics: list[str], baseline: Row) -> dict[tuple[Row, str], float]:
    base, *others = samples([baseline, *rows])
    tests = {
        (row, key): test.p
        for row, own in zip(rows, others, strict=True)
        for key in metrics
        if (test := own.against(base, key))
    }
    return dict(zip(tests, holm(list(tests.values())), strict=True))
