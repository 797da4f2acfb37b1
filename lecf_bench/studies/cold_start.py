"""Users and items that training never saw, beside the usual split."""

from matplotlib.figure import Figure

from lecf_bench.modeling.registry import model_class
from lecf_bench.studies.shared import figures
from lecf_bench.studies.shared.setup import METRICS, Row, Setup, over_seeds
from lecf_bench.support.workers import say

MODELS = ("pop", "item-knn", "kg-knn", "ease-kg", "lightgcn", "lecf-plus", "kg-paths")
SPLITS = {"usual split": "", "new users": "cold-user", "new items": "cold-item"}


def measure(setup: Setup) -> list[Row]:
    rows = []
    for name in setup.names(MODELS):
        for case, split in SPLITS.items():
            jobs = []
            if split == "cold-user" and not model_class(setup.model_of(name)).ranks_histories():
                say(f"{name} cannot rank for new users, so it has no figure for them.")
            else:
                jobs = setup.train_one(name, split, {"data.split": split} if split else {})
            users = jobs[0].record["test_users"] if jobs else None
            tests = [job.record["test"] for job in jobs]
            rows.append({"model": name, "case": case, "users": users, **over_seeds(tests)})
    return rows


def draw(rows: list[Row]) -> Figure:
    figure, grid = figures.panels(1, 2)
    for axes, metric in zip(grid, METRICS, strict=True):
        figures.grouped_bars(axes, rows, "case", "model", metric)
    return figures.legend_below(figure)
