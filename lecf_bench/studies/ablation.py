"""Table 4 and Figure 5: LECF against each of its ablations."""

from matplotlib.figure import Figure

from lecf_bench.modeling.registry import MODELS
from lecf_bench.studies.shared import figures
from lecf_bench.studies.shared.setup import METRICS, Row, Setup, over_seeds


def measure(setup: Setup) -> list[Row]:
    family = ["lecf", *(name for name, entry in MODELS.items() if entry.parent == "lecf")]
    return [
        {"model": model, **over_seeds([job.record["test"] for job in jobs])}
        for model, jobs in setup.train(family).items()
    ]


def draw(rows: list[Row]) -> Figure:
    figure, grid = figures.panels(1, 2, height=3)
    for axes, metric in zip(grid, METRICS, strict=True):
        figures.bars(axes, rows, metric, f"{figures.LABELS[metric]}, mean ± sd over seeds")
    return figure
