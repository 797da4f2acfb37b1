"""Leaderboards as one LaTeX table. Several data sets stand side by side, as in a paper."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from lecf_bench.evaluation.metrics import parse
from lecf_bench.reports import layout
from lecf_bench.reports.layout import Cell, Table, lay_out, one_line
from lecf_bench.reports.leaderboard import Leaderboard
from lecf_bench.reports.statistics import LEVEL
from lecf_bench.support.errors import require

LABEL = "tab:results"
_MOST_COLUMNS = 12
"""Of figures, across a page. Further data sets go below."""
_MOST_WITH_DEVIATIONS = 8
_SHORT = {"Recall": "R", "NDCG": "N", "Precision": "P"}
_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        **{character: f"{{{character}}}" for character in "[]*`"},  # special after \\, ! or ?
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "–": r"\textendash{}",
        "±": r"$\pm$",
        "↑": r"$\uparrow$",
        "↓": r"$\downarrow$",
        "†": r"\dag{}",
        "‡": r"\ddag{}",
        "§": r"\S{}",
        "¶": r"\P{}",
    }
)


def _text(text: str) -> str:
    return re.sub("-(?=-)", "-{}", one_line(text).translate(_ESCAPES))


def _row(cells: Sequence[Cell]) -> str:
    parts = [
        ("%s", r"\textbf{%s}", r"\underline{%s}")[cell.place] % _text(cell.text)
        + (cell.deviation and rf"{{\tiny$\pm${cell.deviation}}}")
        + _text(cell.marks)
        for cell in cells
    ]
    return " & ".join(parts) + r" \\"


def latex(boards: Sequence[Leaderboard], caption: str = "", label: str = LABEL) -> str:
    require(
        bool(re.fullmatch(r"[\w:.+-]+", label, re.ASCII)), f"LaTeX cannot use the label '{label}'."
    )
    tables = [*map(lay_out, boards)]
    if len(boards) == 1:
        [table] = tables
        own_caption, body, notes = f"{table.title}. {table.subtitle}", _single(table), table.notes
    else:
        own_caption, notes = (
            "Test figures in percent: means over seeds, with any ± their deviation.",
            _notes(boards),
        )
        step = max(1, _MOST_COLUMNS // max(len(board.metrics) for board in boards))
        parts = (slice(n, n + step) for n in range(0, len(boards), step))
        body = [line for part in parts for line in _side_by_side(boards[part], tables[part])]
    commands = (item for table in tables for item in table.commands.items())
    lines = [
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table*}",
        r"\centering\footnotesize\setlength{\tabcolsep}{2.5pt}",
        rf"\caption{{{_text(caption or own_caption)}}}",
        rf"\label{{{label}}}\smallskip",
        *body,
        r"\raggedright",
        *map(_text, [own_caption] * bool(caption) + notes),
        r"\end{table*}",
        *(one_line(f"% {name}: {line}") for name, line in commands),
    ]
    return "\n".join(lines) + "\n"


def _tabular(columns: str, head: list[str], *sections: list[list[Cell]]) -> list[str]:
    rows = [line for rows in sections if rows for line in (r"\midrule", *map(_row, rows))]
    end = r"\bottomrule", r"\end{tabular}\par\smallskip"
    return [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", *head, *rows, *end]


def _single(table: Table) -> list[str]:
    columns = "l" * (len(table.head) - 3) + "rrr"
    return _tabular(columns, [_row([*map(Cell, table.head)])], table.body, table.foot)


def _side_by_side(boards: Sequence[Leaderboard], tables: list[Table]) -> list[str]:
    """Baselines from the weakest up, then our rows, then their gains."""
    width = sum(len(board.metrics) for board in boards)
    lines: dict[str, list[Cell]] = {}
    marks: dict[str, set[str]] = {}
    titles, rules, metrics, start = [], [], [Cell("Model")], 0
    for board, table in zip(boards, tables, strict=True):
        end = start + len(board.metrics)
        for name, *cells in (*reversed(table.body), *table.foot):
            if width > _MOST_WITH_DEVIATIONS:
                cells = [replace(cell, deviation="") for cell in cells]
            lines.setdefault(name.text, [Cell("–")] * width)[start:end] = cells[: end - start]
            marks.setdefault(name.text, set()).update(name.marks)
        titles.append(rf"\multicolumn{{{end - start}}}{{c}}{{{_text(table.title)}}}")
        rules.append(rf"\cmidrule(lr){{{start + 2}-{end + 1}}}")
        metrics += [
            Cell(f"{_SHORT.get(m.title, m.title)}@{k}") for m, k in map(parse, board.metrics)
        ]
        start = end
    ours = {row.name for board in boards for row in board.ours}
    gains = {cells[0].text for table in tables for cells in table.foot}
    sections = (
        [
            [Cell(n, marks="".join(sorted(marks[n]))), *cells]
            for n, cells in lines.items()
            if n in names
        ]
        for names in (lines.keys() - ours - gains, ours, gains)
    )
    head = [f" & {' & '.join(titles)} \\\\", "".join(rules), _row(metrics)]
    return _tabular("l" * (1 + width), head, *sections)


def _notes(boards: Sequence[Leaderboard]) -> list[str]:
    rows = [row for board in boards for row in board.rows]
    notes = [layout.PLACES, *layout.units([key for board in boards for key in board.metrics])]
    notes.append("R is Recall, N is NDCG and P is Precision.")
    if any(board.improvements for board in boards):
        notes.append("% Improv. is relative to the best baseline of each column.")
    used = "".join(map(layout.marks, rows))
    notes += [f"{mark} {text}" for mark, text in layout.MARKS.items() if mark in used]
    if tested := [board for board in boards if board.baseline and board.p_values]:
        best = _for_each(tested, layout.baseline_in_words)
        notes.append(
            f"↑ and ↓: significantly above or below the best baseline, at p < {LEVEL} after Holm's "
            f"correction within each data set. {best} {_for_each(tested, layout.coverage)}"
        )
    notes.append(_for_each(boards, lambda board: layout.split_in_words(board.rows[0])))
    notes.append(_for_each(boards, _seeds))
    return notes + [f"{board.data}: {warning}" for board in boards for warning in board.warnings]


def _seeds(board: Leaderboard) -> str:
    counts = sorted({len(row.seeds) for row in board.rows})
    return f"Seeds: {' or '.join(map(str, counts))}."


def _for_each(boards: Sequence[Leaderboard], describe: Callable[[Leaderboard], str]) -> str:
    """Each distinct sentence once, with its data sets unless it holds for all."""
    sets: dict[str, list[str]] = {}
    for board in boards:
        sets.setdefault(describe(board), []).append(board.data)
    if len(sets) == 1:
        return next(iter(sets))
    return " ".join(f"{text.removesuffix('.')} ({', '.join(own)})." for text, own in sets.items())
