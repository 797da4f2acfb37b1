"""Leaderboards as one self-contained HTML page, with a ranking across them."""

from collections.abc import Sequence
from html import escape
from importlib import resources
from statistics import fmean

from lecf_bench.evaluation.settings import HEADLINE
from lecf_bench.modeling.registry import MODELS
from lecf_bench.reports.chart import accuracy_against_time
from lecf_bench.reports.layout import Cell, lay_out, marks
from lecf_bench.reports.leaderboard import Leaderboard
from lecf_bench.reports.rows import Row

FAMILIES = {"lecf": "LECF family", "ablation": "Ablations", "own": "Your own", "wrapped": "RecBole"}


def _family(row: Row) -> str:
    return FAMILIES.get(row.group) or (
        "Trained baselines" if MODELS[row.first["model"]].trained else "Closed form"
    )


def _tags(row: Row) -> str:
    """What the page's filters go by."""
    entry = MODELS.get(row.first["model"])
    graph = ("with" if entry.uses_kg else "without") if entry else "unknown"
    return f' data-family="{_family(row)}" data-graph="{graph}"'


def _row(cells: Sequence[Cell], tags: str = "") -> str:
    parts = []
    for cell in cells:
        text = ("{}", "<b>{}</b>", "<u>{}</u>")[cell.place].format(escape(cell.text))
        text += cell.deviation and f" <small>± {cell.deviation}</small>"
        value = "" if cell.value is None else f' data-value="{cell.value:.6g}"'
        parts.append(f"<td{value}>{text} {cell.marks}".rstrip() + "</td>")
    return f"<tr{tags}>{''.join(parts)}</tr>"


def _table(head: list[str], body: list[str], foot: Sequence[str] = ()) -> list[str]:
    titles = "".join(f'<th scope="col"><button>{escape(title)}</button></th>' for title in head)
    start = f'<div class="wide"><table><thead><tr>{titles}</tr></thead><tbody>'
    return [start, *body, "</tbody><tfoot>", *foot, "</tfoot></table></div>"]


def _filters(boards: Sequence[Leaderboard]) -> list[str]:
    families = sorted({_family(row) for board in boards for row in board.rows})
    options = "".join(f"<option>{family}</option>" for family in families)
    return [
        '<form><label>Family <select name="family"><option value="">All</option>',
        f"{options}</select></label>",
        '<label>Graph <select name="graph"><option value="">Either</option>',
        '<option value="with">Uses it</option><option value="without">Does not</option>',
        "</select></label></form>",
    ]


def _across(boards: Sequence[Leaderboard]) -> list[str]:
    found: dict[str, dict[Leaderboard, Row]] = {}
    for board in boards:
        for row in board.rows:
            found.setdefault(row.name, {})[board] = row

    def share(name: str) -> float:
        pairs = ((row.mean(HEADLINE), b.rows[0].mean(HEADLINE)) for b, row in found[name].items())
        return 100 * fmean((own or 0) / best if best else 1 for own, best in pairs)

    def figure(board: Leaderboard, row: Row | None) -> Cell:
        if not row:
            return Cell("–")
        mean = 100 * (row.mean(HEADLINE) or 0)
        return Cell(f"{mean:.2f}", mean, int(row is board.rows[0]), marks=marks(row))

    body = []
    for name in sorted(found, key=share, reverse=True):
        rows = found[name]
        cells = [
            Cell(name),
            Cell(f"{share(name):.1f}", share(name)),
            Cell(str(len(rows)), len(rows)),
        ]
        cells += [figure(board, rows.get(board)) for board in boards]
        body.append(_row(cells, _tags(next(iter(rows.values())))))
    return [
        "<h2>Across data sets</h2>",
        "<p>Test Recall@20 in percent. A model's score is its share of each set's best figure, "
        "averaged over the sets that it was run on. Each set's notes explain the marks.</p>",
        *_table(["Model", "Score", "Sets", *(board.data for board in boards)], body),
    ]


def _section(board: Leaderboard) -> list[str]:
    table, tags = lay_out(board), [*map(_tags, board.rows)]
    return [
        f"<h2>{escape(table.title)}</h2>",
        f"<p>{escape(table.subtitle)}</p>",
        *_table(table.head, [*map(_row, table.body, tags)], [*map(_row, table.foot)]),
        "<ul>",
        *(f"<li>{escape(note)}</li>" for note in table.notes),
        "</ul>",
        *accuracy_against_time(board.rows, tags),
        "<details><summary>The command of each row's first seed</summary><dl>",
        *(
            f"<div{own}><dt>{escape(name)}</dt><dd><code>{escape(line)}</code></dd></div>"
            for (name, line), own in zip(table.commands.items(), tags, strict=False)
        ),
        "</dl></details>",
    ]


def html(boards: Sequence[Leaderboard]) -> str:
    lines = _filters(boards) + (_across(boards) if len(boards) > 1 else [])
    lines += [line for board in boards for line in _section(board)]
    page = resources.files("lecf_bench.reports").joinpath("page.html").read_text("utf-8")
    return page.replace("<!-- tables -->", "\n".join(lines))
