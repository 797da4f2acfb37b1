"""A leaderboard as cells and notes: what Markdown, LaTeX and HTML all show."""

from dataclasses import dataclass
from statistics import median, stdev

from lecf_bench.evaluation.metrics import parse
from lecf_bench.reports.leaderboard import Leaderboard
from lecf_bench.reports.runs import Row
from lecf_bench.reports.statistics import LEVEL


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


def metric_title(key: str) -> str:
    metric, k = parse(key)
    return f"{metric.title}@{k}"


def seconds_per_epoch(row: Row) -> float:
    return median(run.record["seconds_per_epoch"] for run in row.runs)


def deviation(row: Row, metric: str) -> float | None:
    values = row.values(metric)
    return stdev(values) if len(values) > 1 else None


def lay_out(board: Leaderboard) -> Table:
    body = [
        [
            Cell(row.name, marks=_marks(row)),
            *(_figure(board, row, key) for key in board.metrics),
            Cell(str(len(row.runs)), len(row.runs)),
            Cell("–" if row.trials is None else str(row.trials), row.trials),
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
    users = board.rows[0].first["test_users"]
    prints = sorted({row.first["fingerprint"] for row in board.rows})
    return Table(
        board.data,
        f"Test figures in percent over {users:,} users: mean ± standard deviation over seeds. "
        f"Fingerprint {', '.join(prints)}.",
        ["Model", *map(metric_title, board.metrics), "Seeds", "Trials", "s/epoch"],
        body,
        foot,
        _notes(board),
        {row.name: row.first["command"] for row in board.rows},
    )


def _marks(row: Row) -> str:
    return "†" * (not row.converged) + "‡" * (row.trials == 0) + "§" * row.tuned_elsewhere


def _seconds(seconds: float) -> Cell:
    return Cell(f"{seconds:.2f}" if seconds >= 0.01 else "<0.01", seconds)


def _figure(board: Leaderboard, row: Row, key: str) -> Cell:
    mean, spread = row.mean(key), deviation(row, key)
    if mean is None:
        return Cell("–")
    shown = {round(100 * m, 2) for other in board.rows if (m := other.mean(key)) is not None}
    place = 1 + sum(figure > round(100 * mean, 2) for figure in shown)
    marks = ""
    if board.baseline and board.p_values.get((row, key), 1) < LEVEL:
        marks = "↑" if mean > (board.baseline.mean(key) or 0) else "↓"
    return Cell(
        f"{100 * mean:.2f}",
        mean,
        place if place <= 2 else 0,
        "" if spread is None else f"{100 * spread:.2f}",
        marks,
    )


def _notes(board: Leaderboard) -> list[str]:
    rows = board.rows
    notes = ["The best figure of a column is bold and the second best is underlined."]
    if board.baseline and board.p_values:
        notes.append(
            f"↑ and ↓: significantly above or below {board.baseline.name}, the best baseline on "
            "validation Recall@20. Paired t-test over users, each averaged over seeds; "
            f"p < {LEVEL} after Holm's correction for {len(board.p_values)} tests."
        )
    if board.improvements:
        notes.append("% Improv. is relative to each column's best figure outside the LECF family.")
    if not all(row.converged for row in rows):
        notes.append("† A run reached its limit before early stopping, so it may be undertrained.")
    if any(row.trials == 0 for row in rows):
        notes.append("‡ Untuned: no sweep chose these settings.")
    if any(row.tuned_elsewhere for row in rows):
        notes.append(
            "§ Tuned on another split or graph, where these test rows may have taken part."
        )
    inherit = any(row.group == "ablation" for row in rows)
    notes.append(
        "Trials is the tuning budget, on validation."
        + " Ablations inherit LECF's settings and budget." * inherit
    )
    machines: dict[str, dict[str, None]] = {}
    for row in rows:
        for run in row.runs:
            machines.setdefault(_machine(run.record["hardware"]), {})[row.name] = None
    where = [
        name if len(machines) == 1 else f"{name} for {', '.join(names)}"
        for name, names in machines.items()
    ]
    notes.append(
        "s/epoch is the median time of a training epoch, or of the whole fit for a model without "
        f"epochs. Measured on {'; '.join(where)}."
    )
    return notes + board.warnings


def _machine(hardware: dict) -> str:
    on_cpu, threads, count = hardware["device"] == "cpu", hardware["threads"], hardware["processes"]
    name = (
        f"{hardware['cpu']} ({threads} thread{'s' * (threads > 1)})"
        if on_cpu
        else hardware["device"]
    )
    return name if count == 1 else f"{count} x {name}"
