"""Figure 8: the time of an epoch. Also accuracy against the time to the best epoch."""

from statistics import median

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from lecf_bench.modeling.registry import MODELS
from lecf_bench.studies.shared import figures
from lecf_bench.studies.shared.setup import Row, Setup, over_seeds


def measure(setup: Setup) -> list[Row]:
    models = [name for name, entry in MODELS.items() if entry.trained and not entry.parent]
    return [
        {
            "model": model,
            "s/epoch": median(job.record["seconds_per_epoch"] for job in jobs),
            "s to best": median(job.record["seconds_to_best"] for job in jobs),
            **over_seeds([job.record["test"] for job in jobs]),
        }
        for model, jobs in setup.train(models).items()
    ]


def draw(rows: list[Row]) -> Figure:
    figure, (left, right) = figures.panels(1, 2, height=4.4)
    rows = sorted(rows, key=lambda row: -row["recall@20"])
    figures.bars(left, sorted(rows, key=lambda r: r["s/epoch"]), "s/epoch", "Seconds per epoch")
    for n, row in enumerate(rows):
        colour, marker = figures.COLOURS[n % 7], figures.MARKERS[n % 8]
        right.scatter(
            row["s to best"],
            row["recall@20"],
            color=colour,
            marker=marker,
            label=figures.plain(row["model"]),
        )
    right.set(xscale="log", xlabel="Seconds of training to the best epoch")
    right.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    right.xaxis.set_major_formatter("{x:g}")
    right.xaxis.set_minor_formatter(NullFormatter())
    right.set_ylabel(figures.LABELS["recall@20"])
    figure.legend(loc="outside right center", frameon=False)
    return figure
