"""Items on the Poincaré disk, or on their two principal axes, coloured by popularity."""

from dataclasses import replace

import torch
import torch.nn.functional as F
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from torch import Tensor

from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.registry import model_class
from lecf_bench.ops import geometry
from lecf_bench.runs.loading import load_run
from lecf_bench.studies.shared import figures
from lecf_bench.studies.shared.setup import Row, Setup
from lecf_bench.support.errors import require

MODELS = ("lecf", "lightgcn")
DISK, PLANE = "Poincaré disk", "principal axes"


def principal(x: Tensor) -> Tensor:
    """Coordinates on the two axes through the origin along which `x` varies most."""
    x = F.pad(x, (0, 1))
    return x @ torch.linalg.eigh(x.T @ x).eigenvectors[:, [-1, -2]]


def on_disk(points: Tensor, weight: Tensor) -> Tensor:
    """Around their weighted centroid. Each distance from it is exact; directions are projected."""
    points = geometry.lift(points[:, 1:])
    centre = geometry.normalise(weight @ points / weight.sum())
    cosh = -points @ geometry.flip(centre)
    space = points[:, 1:] - ((points[:, 0] + cosh) / (1 + centre[0]))[:, None] * centre[1:]
    radius = (geometry.distance(cosh) / 2).tanh()
    return F.normalize(principal(F.normalize(space))) * radius[:, None]


def measure(setup: Setup) -> list[Row]:
    for name in setup.names(MODELS):
        cls = model_class(setup.model_of(name))
        require(cls.encode is not Recommender.encode, f"{name} has no item vectors to draw.")
    rows = []
    for name, [job] in replace(setup, seeds=1).train(MODELS).items():
        model, data = load_run(job.folder)
        popularity = data.train_data.item_degree()
        with model.evaluating():
            points, vectors = model.item_points(), model.encode()[1].double()
            if points is None:
                view, places = PLANE, principal(vectors - vectors.mean(0))
            else:
                view, places = DISK, on_disk(points.double(), popularity.double())
        items = zip(data.dataset.item_ids, popularity.tolist(), places.tolist(), strict=True)
        rows += [
            {"model": name, "view": view, "item": item, "popularity": count, "x": x, "y": y}
            for item, count, (x, y) in items
        ]
    return rows


def draw(rows: list[Row]) -> Figure:
    views = {row["model"]: row["view"] for row in rows}
    figure, _ = figures.panels(1, len(views), height=4.2)
    scale = LogNorm(1, 1 + max(row["popularity"] for row in rows))
    for axes, (name, view) in zip(list(figure.axes), views.items(), strict=True):
        own = sorted((row for row in rows if row["model"] == name), key=lambda r: r["popularity"])
        x, y, colour = zip(*((r["x"], r["y"], 1 + r["popularity"]) for r in own), strict=True)
        size = min(16, max(2, 30_000 / len(own)))
        dots = axes.scatter(x, y, size, colour, norm=scale, linewidths=0, rasterized=True)
        axes.set(title=f"{figures.plain(name)}: {view}", aspect="equal")
        if view == DISK:
            axes.add_patch(Circle((0, 0), 1, fill=False, color="0.4"))
            axes.set(xlim=(-1.03, 1.03), ylim=(-1.03, 1.03))
            axes.set_axis_off()
    figure.colorbar(dots, ax=figure.axes, label="1 + training interactions", shrink=0.8)
    return figure
