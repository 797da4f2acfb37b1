"""Figure 7: trained models' metrics as all their points are boosted or rotated."""

import math
from collections import defaultdict
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from lecf_bench.modeling.registry import model_class
from lecf_bench.ops import geometry
from lecf_bench.runs.loading import load_run
from lecf_bench.studies.shared import figures
from lecf_bench.studies.shared.setup import METRICS, Row, Setup, over_seeds
from lecf_bench.support.errors import require

MODELS = ("lecf", "lecf-no-eq", "lecf-matrix", "hgcf", "lkgr")
MOVES = {
    "boost": (geometry.boost_matrix, (0, 0.5, 1, 2, 3)),
    "rotation": (geometry.rotation_matrix, [math.pi * n / 4 for n in range(5)]),
}
LABELS = {"boost": "Boost: hyperbolic angle α", "rotation": "Rotation: angle β (radians)"}


def measure(setup: Setup) -> list[Row]:
    for name in map(setup.model_of, setup.models):
        movable = hasattr(model_class(name), "move_points") and name != "lecf-no-hg"
        require(movable, f"{name} has no points on a hyperboloid to move.")
    found = defaultdict(list)
    for name, jobs in setup.train(MODELS).items():
        for job in jobs:
            for (move, angle), metrics in _moved(job.folder).items():
                found[name, move, angle].append(metrics)
    return [
        {"model": name, "move": move, "angle": float(angle), **over_seeds(seeds)}
        for (name, move, angle), seeds in found.items()
    ]


def _moved(folder: Path) -> dict[tuple[str, float], dict[str, float]]:
    model: Any
    model, data = load_run(folder)
    model.double()  # far from the origin, float32's rounding would pass for broken symmetry
    for x in filter(geometry.is_point, model.parameters()):
        x.data = geometry.lift(x.data[:, 1:])
    start = {key: value.clone() for key, value in model.state_dict().items()}
    results = {}
    for move, (matrix, angles) in MOVES.items():
        for angle in angles:
            model.load_state_dict(start)
            model.move_points(matrix(model.ambient_dim, angle))
            results[move, angle] = model.evaluate(data.test).metrics
    return results


def draw(rows: list[Row]) -> Figure:
    figure, grid = figures.panels(2, 2, height=3)
    for pair, move in zip(grid, MOVES, strict=True):
        for axes, metric in zip(pair, METRICS, strict=True):
            figures.lines(
                axes, [r for r in rows if r["move"] == move], "angle", metric, LABELS[move]
            )
    return figures.legend_below(figure)
