"""A data set after cleaning and splitting."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Interactions and a knowledge graph, with ids replaced by dense indices.

    Item `i` is entity `i`, so `n_entities >= n_items`; an item that the graph does not know is
    an entity without triples. `train`, `valid` and `test` are disjoint arrays of (user, item)
    rows and `triples` holds (head, relation, tail) rows. All are sorted and free of duplicates.
    """

    name: str
    user_ids: list[str]
    item_ids: list[str]
    n_entities: int
    n_relations: int
    train: Indices
    valid: Indices
    test: Indices
    triples: Indices
    fingerprint: str
    """A digest of the ids, the three splits, the graph and the protocol's version."""
    split_digest: str = ""
    graph_digest: str = ""
    """The same without the graph, and of the graph alone."""
    source_digest: str = ""
    """Of the ids and the positives, however they are split."""
    report: dict[str, Any] = field(default_factory=dict)
    """What was read, what was dropped and why."""
    entity_ids: list[str] = field(default_factory=list)
    """The graph's own ids. An item without an entity to itself is called `item:<id>`."""
    relation_ids: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    """The paths that it was read from."""
    titles: list[str] = field(default_factory=list)
    """Of each item, if any has one."""
    revealed: Indices = field(default_factory=lambda: np.empty((0, 2), np.int64))
    """The histories of users who are held out as a whole. No model trains on them."""

    @property
    def n_users(self) -> int:
        return len(self.user_ids)

    @property
    def n_items(self) -> int:
        return len(self.item_ids)
