"""Which data set to load, and how to clean and split it."""

import math
from dataclasses import dataclass, field

from lecf_bench.data.roles import ALIASES, check_description
from lecf_bench.data.splits import SPLITS, Split, cut_off
from lecf_bench.support.errors import require, unknown

DEMO_SIZES = ("users", "items", "interactions", "entities", "relations", "triples")
_CHOICES: dict[str, tuple] = {
    "split": ("auto", "given", *SPLITS),
    "tails": ("auto", "entities", "attributes"),
    "rules": (1, 2),
    "train_on": ("train", "train+valid", "all"),
    "kg": ("intact", "none", "shuffled"),
}


@dataclass
class DataSettings:
    name: str = "demo"
    """A registered name or a folder."""

    columns: dict[str, str] = field(default_factory=dict)
    """For a role such as `user`, its column's name, or its number from 1."""
    encoding: str | None = None
    """Of text files. Unset, it is UTF-8 or the layout's own."""
    date_format: str | None = None
    """Of timestamps, in the notation of `strptime`."""
    tails: str = "auto"
    """Whether the graph's tails are `entities`, or `attributes` with ids of their own."""
    rules: int = 2
    """1 reads files as release 0.1.0 did, so that its runs find the data that they had."""

    split: str = "auto"
    """`given`, or one of `SPLITS`. `auto` keeps a given split and is otherwise `random`."""
    split_seed: int = 0
    valid_ratio: float = 0.2
    test_ratio: float = 0.2
    valid_from: str | None = None
    test_from: str | None = None
    """For the split `time`: where validation and test begin, as dates or as timestamps."""
    train_on: str = "train"
    """Or `train+valid` or `all`, for a run of a fixed length."""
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

    kg: str = "intact"
    """Or `none`, or `shuffled`, which puts each item in another's place in the graph."""
    drop_triples: float = 0.0
    false_triples: float = 0.0
    """The shares of the triples to remove, and to give a random entity."""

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
        for key, known in _CHOICES.items():
            if getattr(self, key) not in known:
                raise unknown(f"data.{key}", str(getattr(self, key)), [*map(str, known)])
        self.columns = {role: str(column) for role, column in self.columns.items()}
        check_description(self.columns, self.encoding or "utf-8", ALIASES)
        self._check_cut_offs()
        require(0 <= self.split_seed < 2**63, "data.split_seed must be from 0 to 2^63 - 1.")
        require(
            self.valid_ratio >= 0
            and self.test_ratio > 0
            and self.valid_ratio + self.test_ratio < 1,
            "data.test_ratio must be above 0, data.valid_ratio 0 or more, and their sum below 1.",
        )
        for key in ("drop_train", "drop_triples", "false_triples"):
            require(0 <= getattr(self, key) <= 1, f"data.{key} must be from 0 to 1.")
        require(math.isfinite(self.min_rating or 0), "data.min_rating must be a finite number.")
        for key in ("user_core", "item_core", "entity_core"):
            require(getattr(self, key) >= 0, f"data.{key} must be 0 or more.")
        for key in ("hops", *DEMO_SIZES):
            value = getattr(self, key)
            require(value is None or value >= 1, f"data.{key} must be 1 or more.")

    def _check_cut_offs(self) -> None:
        if self.valid_from or self.test_from:
            require(self.split == "time", "data.valid_from and test_from need data.split=time.")
            require(bool(self.test_from), "data.valid_from needs data.test_from.")
            valid, test = (cut_off(x or "-inf") for x in (self.valid_from, self.test_from))
            require(valid < test, "data.valid_from must lie before data.test_from.")
