"""Stopping weak trials early: W&B's `early_terminate`, counted in epochs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from lecf_bench.support.errors import require

Curve = list[tuple[int, float]]
"""The epoch and the best validation figure so far, after each validation."""


@dataclass(frozen=True)
class Halving:
    """At each band, a trial goes on only if it is in the best 1/`eta` of the trials so far."""

    bands: tuple[int, ...] = ()
    eta: float = 3

    @classmethod
    def read(cls, spec: Any) -> Self:
        if spec is None:
            return cls()
        require(
            isinstance(spec, dict) and spec.get("type") == "hyperband",
            "early_terminate must have 'type: hyperband'.",
        )
        numbers = {key: value for key, value in spec.items() if key not in ("type", "strict")}
        eta = numbers.pop("eta", 3)
        require(
            set(numbers) in ({"min_iter"}, {"max_iter", "s"})
            and all(type(value) is int and value > 0 for value in numbers.values())
            and isinstance(eta, int | float)
            and eta > 1,
            "early_terminate takes min_iter, or max_iter and s, all whole numbers above 0, "
            "and an eta above 1.",
        )
        if "min_iter" in spec:
            return cls(tuple(int(spec["min_iter"] * eta**n) for n in range(40)), eta)
        return cls(tuple(int(spec["max_iter"] / eta**n) for n in range(spec["s"], 0, -1)), eta)

    def due(self, curve: Curve) -> bool:
        """Whether the latest validation is the first at or after some band."""
        before = curve[-2][0] if len(curve) > 1 else 0
        return any(before < band <= curve[-1][0] for band in self.bands)

    def stops(self, curve: Curve, others: Sequence[Curve]) -> bool:
        """A trial that ended earlier competes with its last figure."""
        epoch, value = curve[-1]
        better = sum(any(e <= epoch and v > value for e, v in other) for other in others)
        return better >= math.ceil((len(others) + 1) / self.eta)
