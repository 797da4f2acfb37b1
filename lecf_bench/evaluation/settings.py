"""What to measure."""

import math
from dataclasses import dataclass, field

from lecf_bench.evaluation.metrics import METRICS
from lecf_bench.support.errors import require, unknown

HEADLINE_K = 20
HEADLINE = f"recall@{HEADLINE_K}"
"""Every run has this figure, and tables are ordered by it."""


@dataclass
class EvalSettings:
    ks: list[int] = field(default_factory=lambda: [10, 20])
    metrics: list[str] = field(default_factory=lambda: ["recall", "ndcg"])
    memory_mb: float = 32
    """The size of one block of scores."""

    def __post_init__(self) -> None:
        require(all(k > 0 for k in self.ks), f"eval.ks must all be above 0, not {self.ks}.")
        require(0 < self.memory_mb < math.inf, "eval.memory_mb must be above 0 and finite.")
        for name in self.metrics:
            if name not in METRICS:
                raise unknown("metric", name, METRICS)
        self.ks = sorted({*self.ks, HEADLINE_K})
        self.metrics = [name for name in METRICS if name in {"recall", *self.metrics}]

    @property
    def keys(self) -> list[str]:
        return [f"{name}@{k}" for k in self.ks for name in self.metrics]
