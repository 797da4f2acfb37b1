"""Which data set to load, and how to clean and split it."""

import math
from dataclasses import dataclass

from lecf_bench.data.splits import SPLITS, Split
from lecf_bench.support.errors import require, unknown

DEMO_SIZES = ("users", "items", "interactions", "entities", "relations", "triples")


@dataclass
class DataSettings:
    name: str = "demo"
    """A registered name or a folder."""

    split: str = "auto"
    """`given`, or one of `SPLITS`. `auto` keeps a given split and is otherwise `random`."""
    split_seed: int = 0
    valid_ratio: float = 0.2
    test_ratio: float = 0.2
    drop_train: float = 0.0
    """The share of training rows to remove after splitting. Each user keeps one."""

    min_rating: float | None = None
    """The lowest rating that counts as a positive. Unset, the data set's own rule holds."""
    linked_only: bool | None = None
    """Drop items that are not linked to an entity. Unset, the data set's own rule holds."""
    user_core: int = 0
    """The fewest positives that a user must have."""
    item_core: int = 0
    """The fewest positives that an item must have."""
    entity_core: int = 0
    """The fewest triples that an entity other than an item must be part of."""
    hops: int | None = None
    """Keep the triples within this many steps of an item. Unset, keep all."""

    # The sizes of `demo`. Those left unset follow from the others.
    users: int = 400
    items: int = 300
    interactions: int | None = None
    entities: int | None = None
    relations: int = 6
    triples: int | None = None

    @property
    def rule(self) -> Split:
        """How the data is split, unless it keeps a given split."""
        return SPLITS.get(self.split, SPLITS["random"])

    def __post_init__(self) -> None:
        require(bool(self.name), "data.name is empty. Give a registered name or a folder.")
        if self.split not in (known := ("auto", "given", *SPLITS)):
            raise unknown("data.split", self.split, known)
        require(0 <= self.split_seed < 2**63, "data.split_seed must be from 0 to 2^63 - 1.")
        require(
            self.valid_ratio > 0 and self.test_ratio > 0 and self.valid_ratio + self.test_ratio < 1,
            "data.valid_ratio and data.test_ratio must be above 0 and add up to less than 1.",
        )
        require(0 <= self.drop_train <= 1, "data.drop_train must be from 0 to 1.")
        require(math.isfinite(self.min_rating or 0), "data.min_rating must be a finite number.")
        for key in ("user_core", "item_core", "entity_core"):
            require(getattr(self, key) >= 0, f"data.{key} must be 0 or more.")
        for key in ("hops", *DEMO_SIZES):
            value = getattr(self, key)
            require(value is None or value >= 1, f"data.{key} must be 1 or more.")
