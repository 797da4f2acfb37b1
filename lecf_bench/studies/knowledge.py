"""Does the graph help? Each model trains again, with the same settings, on a damaged graph."""

from typing import Any

from matplotlib.figure import Figure

from lecf_bench.evaluation.settings import HEADLINE
from lecf_bench.reports.users import samples
from lecf_bench.studies.shared import figures
from lecf_bench.studies.shared.setup import METRICS, Row, Setup, over_seeds, row_of
from lecf_bench.support.errors import require

MODELS = ("kg-knn", "kg-paths", "lightkg", "lecf")
GRAPHS: dict[str, dict[str, Any]] = {
    "intact": {},
    "half removed": {"data.drop_triples": 0.5},
    "half false": {"data.false_triples": 0.5},
    "shuffled": {"data.kg": "shuffled"},
    "absent": {"data.kg": "none"},
}


def measure(setup: Setup) -> list[Row]:
    require(len(setup.dataset.triples) > 0, f"{setup.dataset.name} has no graph to study.")
    rows = []
    for name in setup.names(MODELS):
        found = [
            row_of(
                setup.train_one(name, f"graph-{graph.replace(' ', '-')}" * bool(changes), changes)
            )
            for graph, changes in GRAPHS.items()
        ]
        by_user = samples(found)
        for graph, row, sample in zip(GRAPHS, found, by_user, strict=True):
            test = sample.against(by_user[0], HEADLINE) if graph != "intact" else None
            rows.append(
                {
                    "model": row.name,
                    "graph": graph,
                    **over_seeds([run.record["test"] for run in row.runs]),
                    "recall change %": 100 * test.difference / test.b if test and test.b else None,
                    "p": test.p if test else None,
                }
            )
    return rows


def draw(rows: list[Row]) -> Figure:
    figure, grid = figures.panels(1, 2)
    for axes, metric in zip(grid, METRICS, strict=True):
        figures.grouped_bars(axes, rows, "model", "graph", metric)
    return figures.legend_below(figure)
