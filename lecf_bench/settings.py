"""Typed settings that models and the evaluator share."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, fields

from lecf_bench.errors import require, unknown

METRICS = ("recall", "ndcg", "precision", "hit", "mrr", "coverage")
SELECTION_K = 20
SELECTION = f"recall@{SELECTION_K}"
"""The validation figure that early stopping, checkpoint choice and tuning read."""


@dataclass
class ModelSettings:
    """The base of every model's settings. Subclasses add fields and check them here."""

    def __post_init__(self) -> None:
        for name in (f.name for f in fields(self)):
            value = getattr(self, name)
            finite = not isinstance(value, float) or math.isfinite(value)
            require(finite, f"model.{name} must be finite, not {value}.")

    def positive(self, *names: str) -> None:
        for name in names:
            value = getattr(self, name)
            require(value > 0, f"model.{name} must be above 0, not {value}.")

    def non_negative(self, *names: str) -> None:
        for name in names:
            value = getattr(self, name)
            require(value >= 0, f"model.{name} must be 0 or more, not {value}.")

    def fraction(self, *names: str) -> None:
        for name in names:
            value = getattr(self, name)
            require(0 <= value < 1, f"model.{name} must be at least 0 and below 1, not {value}.")

    def one_of(self, name: str, choices: Iterable[str]) -> None:
        if getattr(self, name) not in choices:
            raise unknown(f"model.{name}", getattr(self, name), choices)


@dataclass
class TrainedSettings(ModelSettings):
    dim: int = 64
    lr: float = 1e-3
    batch_size: int = 2048
    l2: float = 0.0
    """The weight of the model's L2 penalty."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.positive("dim", "lr", "batch_size")
        self.non_negative("l2")


@dataclass
class RankingSettings(TrainedSettings):
    """The training recipe, for models that can follow any of them."""

    loss: str = "bpr"
    """`bpr`, `margin` or `softmax`."""
    margin: float = 0.1
    temperature: float = 0.1
    """Divides the scores in the softmax loss."""
    negatives: int = 256
    """Candidates that a batch shares in the softmax loss."""
    negative_power: float = 0.0
    """Those candidates are drawn in proportion to (1 + popularity) to this power."""
    user_balance: float = 0.0
    """An interaction's loss is weighted by its user's degree to the minus this power."""
    hide_edges: bool = False
    """Take a batch's own interactions out of the graph during its step."""
    lr_decay: float = 1.0
    """Multiplies every learning rate after each epoch."""
    walk_share: float = 0.0
    """The share of the softmax loss whose targets are random walks, not the interactions."""
    walks: int = 16
    """Walks from each interaction of a batch."""
    walk_users: float = 0.4
    walk_entities: float = 1.0
    walk_prior: float = 0.7
    """The weights of walks through users, of walks through entities, and of popularity."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.one_of("loss", ("bpr", "margin", "softmax"))
        self.positive("temperature", "negatives", "walks")
        self.non_negative("margin", "negative_power", "user_balance")
        self.non_negative("walk_users", "walk_entities", "walk_prior")
        require(0 < self.lr_decay <= 1, "model.lr_decay must be above 0 and at most 1.")
        require(0 <= self.walk_share <= 1, "model.walk_share must be from 0 to 1.")
        require(
            self.loss == "softmax" or not self.walk_share,
            "model.walk_share needs model.loss=softmax; set it to 0 for another loss.",
        )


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
        self.ks = sorted({*self.ks, SELECTION_K})
        self.metrics = [name for name in METRICS if name in {"recall", *self.metrics}]
