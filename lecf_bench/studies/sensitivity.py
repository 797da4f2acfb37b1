"""Accuracy against one or two settings. The figure shows validation, since readers tune by it."""

from itertools import product
from typing import Any

from matplotlib.figure import Figure

from lecf_bench.runs.config import resolve
from lecf_bench.studies.shared import figures
from lecf_bench.studies.shared.setup import METRICS, Row, Setup, over_seeds
from lecf_bench.support.dotted import parse_overrides
from lecf_bench.support.errors import require
from lecf_bench.support.workers import folder_name

VALIDATION = [f"valid {metric}" for metric in METRICS]


def _grid(vary: list[str]) -> list[dict[str, str]]:
    pairs = [text.partition("=")[::2] for text in vary]
    require(
        0 < len(dict(pairs)) == len(pairs) < 3 and all("," in values for _, values in pairs),
        "Give one or two settings with their values, as in --vary model.dim=16,32,64.",
    )
    options = [[(key, value) for value in dict.fromkeys(text.split(","))] for key, text in pairs]
    return [*map(dict, product(*options))]


def measure(setup: Setup) -> list[Row]:
    grid, names, rows = _grid([*setup.vary]), setup.names(["lecf"]), []
    changes = [parse_overrides(f"{k}={v}" for k, v in point.items()) for point in grid]
    for name, change in product(names, changes):  # fail now, not after hours of training
        resolve(setup.model_of(name), setup.data, overrides=change)
    for name, (point, change) in product(names, zip(grid, changes, strict=True)):
        inside = folder_name("+".join(["vary", *(f"{k}-{v}" for k, v in point.items())]))
        records = [job.record for job in setup.train_one(name, inside, change)]
        require(bool(records[0]["valid"]), "This study needs a validation split.")
        both = [r["test"] | {f"valid {k}": v for k, v in r["valid"].items()} for r in records]
        rows.append({"model": name, **point, **over_seeds(both, [*VALIDATION, *METRICS])})
    return rows


def draw(rows: list[Row]) -> Figure:
    keys = list(rows[0])
    first, *second = keys[1 : keys.index("seeds")]
    several = len({row["model"] for row in rows}) > 1

    def line(row: Row) -> str:
        parts: list[Any] = [row["model"]] * (several or not second)
        return ", ".join(parts + [f"{key.removeprefix('model.')}={row[key]}" for key in second])

    figure, grid = figures.panels(1, 2)
    drawn = [row | {"model": line(row), first: figures.plain(row[first])} for row in rows]
    for axes, metric in zip(grid, VALIDATION, strict=True):
        figures.lines(axes, drawn, first, metric, first)
    return figures.legend_below(figure)
