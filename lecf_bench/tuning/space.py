"""The parameters of a W&B sweep file as a search space, and the next point to try in it."""

import itertools
import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

from lecf_bench.support.errors import InputError, require

Point = dict[str, Any]

RANGES = ("uniform", "int_uniform", "q_uniform", "log_uniform_values", "q_log_uniform_values")
EDGE = 0.05
"""This share of a range, at either end, is its edge."""
RANDOM_START = 4
"""A Bayesian search models the results once it has this many."""


@dataclass(frozen=True)
class Choice:
    values: list[Any]

    @property
    def distribution(self) -> BaseDistribution:
        """Over places in `values`. Numbers that are listed in order keep that order."""
        numeric = all(type(value) in (int, float) for value in self.values)
        if numeric and sorted(self.values) in (self.values, self.values[::-1]):
            return IntDistribution(0, len(self.values) - 1)
        return CategoricalDistribution(range(len(self.values)))

    @property
    def examples(self) -> list[Any]:
        return self.values

    def decode(self, drawn: Any) -> Any:
        return self.values[drawn]

    def encode(self, value: Any) -> Any:
        return self.values.index(value)

    def __contains__(self, value: Any) -> bool:
        return value in self.values

    def end_near(self, value: Any) -> str | None:
        if len(self.values) < 2 or not isinstance(self.distribution, IntDistribution):
            return None
        can_go_lower = value != 0 and not (value == 1 and type(value) is int)
        if value == min(self.values) and can_go_lower:
            return "low"
        return "high" if value == max(self.values) else None


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    log: bool
    step: float | None

    @property
    def distribution(self) -> BaseDistribution:
        return FloatDistribution(self.low, self.high, log=self.log)

    @property
    def examples(self) -> list[Any]:
        return [self.decode(self.low), self.decode(self.high)]

    def decode(self, drawn: Any) -> Any:
        """A multiple of the step; without one, as few digits as tell the range's points apart."""
        if self.step:
            value = round(drawn / self.step) * self.step
            return value if isinstance(value, int) else float(f"{value:.12g}")
        width = min(abs(drawn) or math.inf, self.high - self.low)
        return self.encode(round(drawn, 2 - math.floor(math.log10(width))))

    def encode(self, value: Any) -> Any:
        return min(max(value, self.low), self.high)

    def __contains__(self, value: Any) -> bool:
        inside = type(value) in (int, float) and self.low <= value <= self.high
        return inside and (not self.step or self.decode(value) == value)

    def end_near(self, value: Any) -> str | None:
        low, high, x = (math.log(x) if self.log else x for x in (self.low, self.high, value))
        share = (x - low) / (high - low)
        return "high" if share > 1 - EDGE else "low" if share < EDGE and self.low else None


def read_parameter(name: str, spec: Any) -> Choice | Range:
    require(
        isinstance(spec, dict) and "parameters" not in spec,
        f"Parameter {name} needs a flat dotted name, and value, values, or min and max.",
    )
    keys = ("distribution", "value", "values", "min", "max", "q")
    for key in spec:
        require(key in keys, f"Parameter {name} has '{key}'; its keys can be {', '.join(keys)}.")
    kind = spec.get("distribution")
    kinds = ("constant", "categorical", *RANGES)
    require(
        kind is None or kind in kinds,
        f"Parameter {name} is {kind}; a distribution can be {', '.join(kinds)}.",
    )
    if "value" in spec or "values" in spec:
        values = [spec["value"]] if "value" in spec else spec["values"]
        require(isinstance(values, list) and bool(values), f"{name}: values must be a list.")
        values = [_number(value) for value in values]
        return Choice([value for n, value in enumerate(values) if value not in values[:n]])
    low, high, step = (_number(spec.get(key, 1 if key == "q" else None)) for key in keys[3:])
    require(
        all(type(x) in (int, float) and math.isfinite(x) for x in (low, high, step))
        and low < high
        and step > 0,
        f"Parameter {name} needs values, or numbers with min below max (and q above 0).",
    )
    whole = isinstance(low, int) and isinstance(high, int)
    kind = kind or ("int_uniform" if whole else "uniform")
    require(kind in RANGES, f"Parameter {name} is {kind}, so it needs value or values.")
    if kind == "int_uniform":
        require(whole, f"Parameter {name} is int_uniform, so min and max must be whole numbers.")
        return Choice(list(range(low, high + 1)))
    require("log" not in kind or low > 0, f"Parameter {name} is {kind}, so min must be above 0.")
    return Range(low, high, "log" in kind, step if kind.startswith("q_") else None)


def _number(value: Any) -> Any:
    """YAML reads 1e-5 as text."""
    try:
        return float(value) if isinstance(value, str) and "e" in value.lower() else value
    except ValueError:
        return value


@dataclass(frozen=True)
class Space:
    parameters: dict[str, Choice | Range]

    @property
    def size(self) -> float:
        return math.prod(
            len(p.values) if isinstance(p, Choice) else math.inf for p in self.parameters.values()
        )

    @property
    def distributions(self) -> dict[str, BaseDistribution]:
        return {name: p.distribution for name, p in self.parameters.items()}

    def encode(self, point: Point) -> dict[str, Any]:
        return {name: p.encode(point[name]) for name, p in self.parameters.items()}

    def edges(self, point: Point) -> list[str]:
        """A sentence for each value of `point` at an end of its range, where more may lie."""
        ends = {name: p.end_near(point[name]) for name, p in self.parameters.items()}
        return [
            f"{name}={point[name]} is at the {end} end of its range; a wider one may do better."
            for name, end in ends.items()
            if end
        ]

    def nearest(self, settings: Mapping[str, Any]) -> Point | None:
        """`settings` as a point, with the space's constants; None if they lie outside it."""
        point = {
            name: p.examples[0] if len(p.examples) == 1 else settings.get(name)
            for name, p in self.parameters.items()
        }
        return point if all(point[name] in p for name, p in self.parameters.items()) else None

    def grid(self, seed: int) -> list[Point]:
        """Every point, shuffled, so that a part of the grid is a fair sample of it."""
        if self.size == math.inf:
            raise InputError("A grid search needs a list of values for every parameter.")
        lists = [p.examples for p in self.parameters.values()]
        points = [dict(zip(self.parameters, v, strict=True)) for v in itertools.product(*lists)]
        random.Random(seed).shuffle(points)
        return points

    def draw(self, seed: str, results: Sequence[tuple[Point, float]], taken: list[Point]) -> Point:
        """A point that is not `taken`: by TPE given enough `results`, otherwise at random."""
        distributions = self.distributions
        seeds = random.Random(seed)
        study = optuna.create_study(
            direction="maximize",
            sampler=optuna.samplers.TPESampler(
                n_startup_trials=RANDOM_START, seed=seeds.getrandbits(32)
            ),
        )
        for point, value in results:
            params = self.encode(point)
            study.add_trial(
                optuna.trial.create_trial(params=params, distributions=distributions, value=value)
            )
        for attempt in range(2000):
            if attempt == 5:  # TPE keeps to points that have been tried
                study.sampler = optuna.samplers.RandomSampler(seeds.getrandbits(32))
            drawn = study.ask(distributions).params
            point = {name: p.decode(drawn[name]) for name, p in self.parameters.items()}
            if point not in taken:
                break
        return point
