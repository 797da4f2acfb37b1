"""A leaderboard as cells and notes: what Markdown, LaTeX and HTML all show."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import compress
from statistics import median, stdev

from lecf_bench.evaluation.metrics import parse, shown
from lecf_bench.reports.leaderboard import Leaderboard
from lecf_bench.reports.rows import Row
from lecf_bench.reports.statistics import LEVEL
from lecf_bench.reports.users import what_is_covered

MARKS = {
    "†": "A run reached its limit before early stopping, so it may be undertrained.",
    "‡": "Untuned: no sweep chose these settings.",
    "§": "Tuned on another split or graph, where these test rows may have taken part.",
    "¶": "Trained on the training and the validation split, so it saw more than an unmarked row.",
}
PLACES = "The best figure of a column is bold and the second best is underlined."


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None
    """What a column sorts by."""
    place: int = 0
    """1 for a column's best figure and 2 for its second best."""
    deviation: str = ""
    marks: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    subtitle: str
    head: list[str]
    body: list[list[Cell]]
    foot: list[list[Cell]]
    notes: list[str]
    commands: dict[str, str]


def one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f\x85\u2028\u2029]+", " ", text)


def metric_title(key: str) -> str:
    metric, k = parse(key)
    return f"{metric.title}@{k}"


def seconds_per_epoch(row: Row) -> float | None:
    known = [x for run in row.runs if (x := run.record["seconds_per_epoch"]) is not None]
    return median(known) if known else None


def split_in_words(row: Row) -> str:
    if len(row.by_split) == 1:
        return f"Split: {row.first['split']}."
    seeds = ", ".join(
        str(r[0].record["config"]["data"]["split_seed"]) for r in row.by_split.values()
    )
    return f"Splits: {row.first['split'].rpartition(', seed ')[0]}, seeds {seeds}."


def deviation(row: Row, metric: str) -> float | None:
    values = row.values(metric)
    return stdev(values) if len(values) > 1 else None


def lay_out(board: Leaderboard) -> Table:
    body = [
        [
            Cell(row.name, marks=marks(row)),
            *(_figure(board, row, key) for key in board.metrics),
            Cell(str(len(row.seeds)), len(row.seeds)),
            _trials(row),
            _seconds(seconds_per_epoch(row)),
        ]
        for row in board.rows
    ]
    foot = [
        [
            Cell(f"% Improv. of {row.name}"),
            *(Cell(f"{100 * gains[key]:+.2f}" if key in gains else "–") for key in board.metrics),
            *[Cell("")] * 3,
        ]
        for row, gains in board.improvements.items()
    ]
    best = board.rows[0]
    counts = [runs[0].record["test_users"] for runs in best.by_split.values()]
    users = f"{'about ' * (len(counts) > 1)}{sum(counts) // len(counts):,}"
    over = "seeds and splits" if len(counts) > 1 else "seeds"
    named = next((row for row in board.rows if row.first["source_digest"]), best)
    prints = sorted({row.first["fingerprint"] for row in board.rows})
    return Table(
        board.data,
        f"Test figures in percent over {users} users: mean ± standard deviation over {over}. "
        f"{split_in_words(named)} Fingerprint {', '.join(prints)}.",
        ["Model", *map(metric_title, board.metrics), "Seeds", "Trials", "s/epoch"],
        body,
        foot,
        _notes(board),
        {row.name: row.first["command"] for row in board.rows},
    )


def marks(row: Row) -> str:
    applies = not row.converged, row.trials == 0, row.tuned_elsewhere, row.is_refit
    return "".join(compress(MARKS, applies))


def _trials(row: Row) -> Cell:
    if row.trials is None:
        return Cell("–")
    informal = f" + {row.informal_runs}" if row.informal_runs else ""
    return Cell(f"{row.trials}{informal}", row.trials + row.informal_runs)


def _seconds(seconds: float | None) -> Cell:
    if seconds is None:
        return Cell("–")
    return Cell(f"{seconds:.2f}" if seconds >= 0.01 else "<0.01", seconds)


def _figure(board: Leaderboard, row: Row, key: str) -> Cell:
    mean, spread = row.mean(key), deviation(row, key)
    if mean is None:
        return Cell("–")
    sign, figure = parse(key)[0].sign, round(shown(key, mean), 2)
    figures = {round(shown(key, m), 2) for r in board.rows if (m := r.mean(key)) is not None}
    place = 1 + sum(sign * other > sign * figure for other in figures)
    arrow = ""
    if board.baseline and board.p_values.get((row, key), 1) < LEVEL:
        arrow = "↑" if mean > (board.baseline.mean(key) or 0) else "↓"
    spread_text = "" if spread is None else f"{shown(key, spread):.2f}"
    return Cell(f"{shown(key, mean):.2f}", mean, place if place <= 2 else 0, spread_text, arrow)


def baseline_in_words(board: Leaderboard) -> str:
    split = "validation" if board.chosen_on == "valid" else "test"
    return f"By {split} Recall@20, that is {board.baseline.name}." if board.baseline else ""


def coverage(board: Leaderboard) -> str:
    tested = dict.fromkeys([board.baseline, *(row for row, _ in board.p_values)])
    return what_is_covered([row for row in tested if row])


def units(metrics: list[str]) -> list[str]:
    names = {key.partition("@")[0] for key in metrics}
    notes = {"novelty": "Novelty is in bits.", "gini": "A lower Gini is better."}
    return [note for name, note in notes.items() if name in names]


def _notes(board: Leaderboard) -> list[str]:
    rows, notes = board.rows, [PLACES, *units(board.metrics)]
    if board.p_values:
        notes.append(
            f"↑ and ↓: significantly above or below the best baseline, at p < {LEVEL} after Holm's "
            f"correction for {len(board.p_values)} tests. {baseline_in_words(board)} "
            + coverage(board)
        )
    if board.improvements:
        ours = ", ".join(row.name for row in board.ours)
        is_family = all(row.group in ("lecf", "ablation") for row in board.ours)
        ours = "the LECF family" if is_family and len(board.ours) > 3 else ours
        notes.append(f"% Improv. is relative to each column's best figure apart from {ours}.")
    notes += [
        f"{mark} {text}" for mark, text in MARKS.items() if any(mark in marks(r) for r in rows)
    ]
    notes.append(_budgets(rows))
    notes.append(
        "s/epoch is the median time of a training epoch, or of the whole fit for a model without "
        f"epochs. Measured on {_machines(rows)}."
    )
    return notes + board.warnings


def _budgets(rows: list[Row]) -> str:
    note = "Trials is the tuning budget, on validation."
    if any(row.informal_runs for row in rows):
        note += (
            " After a +, the informal validation runs behind the model's defaults, on any data;"
            " other built-in models had a few, which were not counted."
        )
    tuned_as_lecf = (r for r in rows if r.trials and r.first["config"]["tuned_model"] == "lecf")
    heirs = [row.name for row in tuned_as_lecf if row.first["model"] != "lecf"]
    return f"{note} Tuned as LECF: {', '.join(heirs)}." if heirs else note


def _machines(rows: list[Row]) -> str:
    """The machine that ran the most rows, then each other one with its rows."""
    rows_on: dict[str, list[str]] = {}
    for row in rows:
        known = (run.record["hardware"] for run in row.runs if run.record["hardware"])
        for machine, runs in Counter(map(_machine, known)).items():
            share = f" ({runs} of {len(row.runs)} runs)" * (runs < len(row.runs))
            rows_on.setdefault(machine, []).append(row.name + share)
    usual = max(rows_on, key=lambda machine: len(rows_on[machine]), default="no machine")
    others = [f"on {m} for {', '.join(names)}" for m, names in rows_on.items() if m != usual]
    return f"{usual}, but {'; '.join(others)}" if others else usual


def _machine(hardware: dict) -> str:
    on_cpu, threads, count = hardware["device"] == "cpu", hardware["threads"], hardware["processes"]
    name = (
        f"{hardware['cpu']} ({threads} thread{'s' * (threads > 1)})"
        if on_cpu
        else hardware["device"]
    )
    return name if count == 1 else f"{count} x {name}"
