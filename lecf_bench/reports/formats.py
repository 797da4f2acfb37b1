"""The formats of a leaderboard, and two of them: Markdown and CSV. Names stay text in each."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from lecf_bench.evaluation.metrics import parse
from lecf_bench.reports.latex import latex
from lecf_bench.reports.layout import (
    Cell,
    deviation,
    lay_out,
    one_line,
    seconds_per_epoch,
    split_in_words,
)
from lecf_bench.reports.leaderboard import Leaderboard, metric_order
from lecf_bench.reports.page import html
from lecf_bench.support.files import delimited, spreadsheet_text

Boards = Sequence[Leaderboard]


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", one_line(text).strip())


def _markdown_cell(cell: Cell) -> str:
    text = ("{}", "**{}**", "<ins>{}</ins>")[cell.place].format(_markdown_text(cell.text))
    return " ".join(filter(None, [text, cell.deviation and f"± {cell.deviation}", cell.marks]))


def markdown(boards: Boards) -> str:
    blocks = []
    for table in map(lay_out, boards):
        rows = [table.head, *([*map(_markdown_cell, row)] for row in table.body + table.foot)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        commands = "\n".join(f"# {one_line(name)}\n{line}" for name, line in table.commands.items())
        fence = "```" + max(re.findall("`+", commands), key=len, default="")
        blocks += [
            f"# {_markdown_text(table.title)}",
            _markdown_text(table.subtitle),
            "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows),
            "\n".join(f"- {_markdown_text(note)}" for note in table.notes),
            "Each row's first seed comes from its command:",
            f"{fence}sh\n{commands}\n{fence}",
        ]
    return "\n\n".join(blocks) + "\n"


def _csv_text(text: str) -> str:
    return spreadsheet_text(one_line(text))


def _number(value: float | None, scale: float = 100) -> str:
    return "" if value is None else f"{scale * value:.4f}"


def comma_separated(boards: Boards) -> str:
    metrics = metric_order({key for board in boards for key in board.metrics})
    lines = []
    for board in boards:
        for row in board.rows:
            line: dict[str, Any] = {"data": _csv_text(board.data), "model": _csv_text(row.name)}
            for key in metrics:
                p, scale = board.p_values.get((row, key)), parse(key)[0].scale
                line[key] = _number(row.mean(key), scale)
                line[f"{key} sd"] = _number(deviation(row, key), scale)
                line[f"{key} p"] = "" if p is None else f"{p:.3g}"
                line[f"{key} improv"] = _number(board.improvements.get(row, {}).get(key))
            line |= {
                "best_baseline": row is board.baseline,
                "seeds": len(row.seeds),
                "tuning_trials": row.trials,
                "converged": row.converged,
                "seconds_per_epoch": _number(seconds_per_epoch(row), 1),
                "test_users": row.first["test_users"],
                "fingerprint": _csv_text(row.first["fingerprint"]),
                "command": _csv_text(row.first["command"]),
                "tuned_elsewhere": row.tuned_elsewhere,
                "split": split_in_words(row).partition(": ")[2].removesuffix("."),
                "splits": len(row.by_split),
                "trained_on": row.first["config"]["data"]["train_on"],
                "informal_runs": row.informal_runs,
            }
            lines.append(line)
    return delimited([lines[0], *(line.values() for line in lines)], ",")


FORMATS: dict[str, Callable[..., str]] = {
    "markdown": markdown,
    "csv": comma_separated,
    "latex": latex,
    "html": html,
}
