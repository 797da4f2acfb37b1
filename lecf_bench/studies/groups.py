"""Recall by the user's activity and by the item's popularity, from the runs' stored results."""

import numpy as np
from matplotlib.figure import Figure

from lecf_bench.evaluation.settings import HEADLINE
from lecf_bench.reports.users import samples
from lecf_bench.studies.shared import figures
from lecf_bench.studies.shared.setup import Row, Setup, over_seeds

MODELS = ("pop", "kg-knn", "lightgcn", "lecf", "kg-paths")
AXES = {"activity": "The user's training items", "popularity": "The item's popularity"}


def measure(setup: Setup) -> list[Row]:
    found, rows = [setup.finished(name) for name in setup.names(MODELS)], []
    for row, sample in zip(found, samples(found), strict=True):
        spans = enumerate(sample.splits[0].spans)
        groups = {("activity", span): sample.figures(HEADLINE, n) for n, span in spans}
        for part, words in (("head", "top 20%"), ("tail", "the rest")):
            groups["popularity", words] = sample.figures(f"{part}_{HEADLINE}")
        for (by, group), [values] in groups.items():
            values = values[:, ~np.isnan(values[0])]
            means = [{HEADLINE: seed.mean()} for seed in values if len(seed)]
            where = {"model": row.name, "by": by, "group": group, "users": values.shape[1]}
            rows.append(where | over_seeds(means, [HEADLINE]))
    return rows


def draw(rows: list[Row]) -> Figure:
    figure, grid = figures.panels(1, 2)
    for axes, (by, label) in zip(grid, AXES.items(), strict=True):
        figures.grouped_bars(axes, [r for r in rows if r["by"] == by], "group", "model", HEADLINE)
        axes.set_xlabel(label)
    return figures.legend_below(figure)
