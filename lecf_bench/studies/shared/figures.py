"""The look that all figures share. Lines differ in marker and dash as well as in colour."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lecf_bench.studies.shared.setup import Row

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
"""Okabe and Ito's palette for colour-blind readers."""
MARKERS = "os^Dv<>P"
DASHES = ("-", "--", "-.", ":")
HATCHES = ("", "//", "..", "xx", "\\\\")
LABELS = {
    "recall@20": "Test Recall@20 (%)",
    "ndcg@20": "Test NDCG@20 (%)",
    "valid recall@20": "Validation Recall@20 (%)",
    "valid ndcg@20": "Validation NDCG@20 (%)",
}


def plain(text: str) -> str:
    """Matplotlib reads $...$ as mathematics, and leaves _names out of a legend."""
    return "\u200b" * text.startswith("_") + text.replace("$", r"\$")


def panels(rows: int, columns: int, height: float = 3.6) -> tuple[Figure, Any]:
    figure = Figure((5 * columns, height * rows + 0.6), dpi=110, layout="constrained")
    grid = figure.subplots(rows, columns)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_axisbelow(True)
        axes.grid(color="0.9")
    return figure, grid


def lines(axes: Axes, rows: Sequence[Row], x: str, metric: str, label: str) -> None:
    """One line for each model, with the deviation over seeds as error bars."""
    models = dict.fromkeys(row["model"] for row in rows)
    styles = zip(cycle(COLOURS), cycle(MARKERS), cycle(DASHES))
    for model, (colour, marker, dash) in zip(models, styles, strict=False):
        own = [row for row in rows if row["model"] == model]
        axes.errorbar(
            [row[x] for row in own],
            [row[metric] for row in own],
            [row[f"{metric} sd"] or 0 for row in own],
            label=plain(model),
            color=colour,
            marker=marker,
            linestyle=dash,
            markerfacecolor="none",
            capsize=2,
        )
    axes.set(xlabel=label, ylabel=LABELS[metric])


def legend_below(figure: Figure) -> Figure:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=6, frameon=False)
    return figure


def bars(axes: Axes, rows: Sequence[Row], key: str, label: str) -> None:
    """One labelled bar for each model, with its deviation where the rows have one."""
    drawn = axes.barh(
        [plain(row["model"]) for row in rows],
        [row[key] for row in rows],
        xerr=[row.get(f"{key} sd") or 0 for row in rows],
        color=COLOURS[5],
    )
    axes.bar_label(drawn, fmt="%.3g", padding=4)
    axes.invert_yaxis()
    axes.grid(False, axis="y")
    axes.margins(x=0.15, y=0.02)
    axes.set_xlabel(label)


def grouped_bars(axes: Axes, rows: Sequence[Row], group: str, series: str, metric: str) -> None:
    """For each value of `group`, a bar for each value of `series` that has a figure."""
    groups, names = (list(dict.fromkeys(row[key] for row in rows)) for key in (group, series))
    width = 0.8 / len(names)
    for n, name in enumerate(names):
        own = [row for row in rows if row[series] == name and row[metric] is not None]
        axes.bar(
            [groups.index(row[group]) + (n + 0.5) * width - 0.4 for row in own],
            [row[metric] for row in own],
            width,
            yerr=[row[f"{metric} sd"] or 0 for row in own],
            label=plain(name),
            color=COLOURS[n % 6],
            hatch=HATCHES[n % 5],
            edgecolor="white",
            error_kw={"linewidth": 1},
        )
    slanted: Any = {"rotation": 25, "ha": "right"} if sum(map(len, groups)) > 40 else {}
    axes.set_xticks(range(len(groups)), [*map(plain, groups)], **slanted)
    axes.grid(False, axis="x")
    axes.set_ylabel(LABELS[metric])
