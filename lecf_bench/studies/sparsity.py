"""Figure 6: metrics as training edges are removed. The evaluated users stay the same."""

from matplotlib.figure import Figure

from lecf_bench.studies.shared import figures
from lecf_bench.studies.shared.setup import METRICS, Row, Setup, over_seeds

MODELS = ("lecf", "lecf-no-eq", "lightgcn", "hgcf", "lkgr")
REMOVED = (0.0, 0.2, 0.4, 0.6)


def measure(setup: Setup) -> list[Row]:
    rows = []
    for share in REMOVED:
        runs = setup.train(MODELS, f"sparsity-{share}" if share else "", {"data.drop_train": share})
        for model, jobs in runs.items():
            tests = [job.record["test"] for job in jobs]
            users = jobs[0].record["test_users"]
            rows.append(
                {"model": model, "removed %": 100 * share, "users": users, **over_seeds(tests)}
            )
    return rows


def draw(rows: list[Row]) -> Figure:
    figure, grid = figures.panels(1, 2)
    for axes, metric in zip(grid, METRICS, strict=True):
        figures.lines(axes, rows, "removed %", metric, "Training edges removed (%)")
    return figures.legend_below(figure)
