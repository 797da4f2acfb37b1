"""Figure 1: degree distributions of the user-item graph, over all splits, and of the KG."""

import numpy as np
from matplotlib.figure import Figure

from lecf_bench.studies.shared import figures
from lecf_bench.studies.shared.setup import Row, Setup


def measure(setup: Setup) -> list[Row]:
    data = setup.dataset
    users, items = np.concatenate([data.train, data.valid, data.test]).T
    ends = {"users": users, "items": items, "entities": data.triples[:, ::2].ravel()}
    return [
        {"nodes": nodes, "degree": int(degree), "count": int(count)}
        for nodes, index in ends.items()
        for degree, count in zip(*np.unique(np.bincount(index), return_counts=True), strict=True)
        if degree
    ]


def draw(rows: list[Row]) -> Figure:
    figure, (left, right) = figures.panels(1, 2)
    for n, (axes, nodes) in enumerate([(left, "users"), (left, "items"), (right, "entities")]):
        own = [row for row in rows if row["nodes"] == nodes]
        degrees, counts = ([row[key] for row in own] for key in ("degree", "count"))
        axes.loglog(
            degrees, counts, figures.MARKERS[n], color=figures.COLOURS[n], mfc="none", label=nodes
        )
        axes.legend(frameon=False)
    left.set(title="User-item graph", xlabel="Degree (interactions)", ylabel="Number of nodes")
    right.set(title="Knowledge graph", xlabel="Degree (triples)", ylabel="Number of nodes")
    return figure
