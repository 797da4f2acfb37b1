"""What to measure."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from lecf_bench.evaluation.metrics import METRICS
from lecf_bench.support.errors import require, unknown

HEADLINE_K = 20
HEADLINE = f"recall@{HEADLINE_K}"
"""Every run has this figure, and tables are ordered by it."""
MAX_K = 20_000_000


@dataclass
class EvalSettings:
    ks: list[int] = field(default_factory=lambda: [10, 20])
    metrics: list[str] = field(default_factory=lambda: ["recall", "ndcg"])
    select: str = HEADLINE
    """The validation figure that early stopping, checkpoint choice and tuning read."""
    memory_mb: float = 32
    """The size of one block of scores."""

    def __post_init__(self) -> None:
        select, _, cut_off = self.select.partition("@")
        require(cut_off.isdecimal(), f"eval.select is written as ndcg@10, not {self.select}.")
        for k in (*self.ks, int(cut_off)):
            require(0 < k <= MAX_K, f"Cut-offs (eval.ks) must be from 1 to {MAX_K:,}, not {k}.")
        require(0 < self.memory_mb < math.inf, "eval.memory_mb must be above 0 and finite.")
        for name in (*self.metrics, select):
            if name not in METRICS:
                raise unknown("metric", name, METRICS)
        require(METRICS[select].sign > 0, f"eval.select is maximised, so it cannot be {select}.")
        self.select = f"{select}@{int(cut_off)}"
        self.ks = sorted({*self.ks, HEADLINE_K, int(cut_off)})
        wanted = {"recall", "ndcg", select, *self.metrics}
        self.metrics = [name for name in METRICS if name in wanted]

    @property
    def objective(self) -> str:
        """The key of an epoch's row that sweeps maximise."""
        return f"valid/best_{self.select}"

    def merit(self, metrics: Mapping[str, float]) -> tuple[float, float]:
        """Greater is better. NDCG breaks ties, as where a short catalogue makes recall 100%."""
        return metrics[self.select], metrics.get(f"ndcg@{self.select.partition('@')[2]}", 0.0)

    @property
    def keys(self) -> list[str]:
        return [f"{name}@{k}" for k in self.ks for name in self.metrics]
