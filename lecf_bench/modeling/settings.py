"""Typed settings that models share."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, fields, is_dataclass
from functools import partial
from typing import Any

from lecf_bench.support.errors import require


def checked(default: Any, allows: Callable[[Any], bool], words: str) -> Any:
    """A setting with a rule, which also holds where a subclass gives it another default."""
    return field(default=default, metadata={"allows": allows, "words": words})


above_zero = partial(checked, allows=lambda x: x > 0, words="above 0")
non_negative = partial(checked, allows=lambda x: x >= 0, words="0 or more")
fraction = partial(checked, allows=lambda x: 0 <= x < 1, words="at least 0 and below 1")


def up_to(most: int, default: int) -> Any:
    """A count whose cost no check of memory would catch in time."""
    return checked(default, lambda x: 0 < x <= most, f"from 1 to {most:,}")


depth = partial(up_to, 100)


def one_of(*choices: str) -> Any:
    """The first choice is the default."""
    return checked(choices[0], choices.__contains__, " or ".join(choices))


@dataclass
class ModelSettings:
    """The base of every model's settings. Subclasses add fields."""

    def __post_init__(self) -> None:
        for setting in (f for cls in type(self).__mro__ if is_dataclass(cls) for f in fields(cls)):
            name, rule, value = setting.name, setting.metadata, getattr(self, setting.name)
            finite = not isinstance(value, float) or math.isfinite(value)
            require(finite, f"model.{name} must be finite, not {value}.")
            require(type(value) is not int or abs(value) < 2**63, f"model.{name} is too large.")
            allowed = "allows" not in rule or rule["allows"](value)
            require(allowed, f"model.{name} must be {rule.get('words')}, not {value}.")


@dataclass
class TrainedSettings(ModelSettings):
    dim: int = above_zero(64)
    lr: float = above_zero(1e-3)
    batch_size: int = above_zero(2048)
    l2: float = non_negative(0.0)
    """The weight of the model's L2 penalty."""


@dataclass
class RankingSettings(TrainedSettings):
    """The training recipe, for models that can follow any of them."""

    loss: str = one_of("bpr", "margin", "softmax")
    margin: float = non_negative(0.1)
    temperature: float = above_zero(0.1)
    """Divides the scores in the softmax loss."""
    negatives: int = above_zero(256)
    """Candidates that a batch shares in the softmax loss."""
    negative_power: float = non_negative(0.0)
    """Those candidates are drawn in proportion to (1 + popularity) to this power."""
    user_balance: float = non_negative(0.0)
    """An interaction's loss is weighted by its user's degree to the minus this power."""
    hide_edges: bool = False
    """Take a batch's own interactions out of the graph during its step."""
    lr_decay: float = checked(1.0, lambda x: 0 < x <= 1, "above 0 and at most 1")
    """Multiplies every learning rate after each epoch."""
    walk_share: float = checked(0.0, lambda x: 0 <= x <= 1, "from 0 to 1")
    """The share of the softmax loss whose targets are random walks, not the interactions."""
    walks: int = up_to(100_000, 16)
    """Walks from each interaction of a batch."""
    walk_users: float = non_negative(0.4)
    walk_entities: float = non_negative(1.0)
    walk_prior: float = non_negative(0.7)
    """The weights of walks through users, of walks through entities, and of popularity."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            self.loss == "softmax" or not self.walk_share,
            "model.walk_share needs model.loss=softmax; set it to 0 for another loss.",
        )
