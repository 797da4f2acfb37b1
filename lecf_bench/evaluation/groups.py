"""Figures for each user: overall, on head and tail items, and grouped by the user's activity."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from lecf_bench.evaluation.metrics import parse, recall
from lecf_bench.evaluation.ranks import Ranks
from lecf_bench.evaluation.settings import HEADLINE, HEADLINE_K

HEAD_SHARE = 0.2
"""The head is this share of the catalogue, by training popularity; the rest is the tail."""


def user_columns(ranks: Ranks, keys: Iterable[str]) -> dict[str, np.ndarray]:
    """The columns of `users.tsv`. Head recall is NaN without a held-out head item."""
    columns = {"train_items": ranks.history, "held_out_items": ranks.held_out}
    for key in keys:
        metric, k = parse(key)
        if metric.of_ranks:
            columns[key] = metric.of_ranks(ranks, k)
    for part, items in (("head", ranks.is_head == 1), ("tail", ranks.is_head == 0)):
        columns[f"{part}_{HEADLINE}"] = recall(ranks.only(items), HEADLINE_K)
    return columns


@dataclass(frozen=True, eq=False)
class UserFigures:
    """Covers the users of the headline figures: those with a training item."""

    bounds: list[int]
    """The most training items that a user of each activity group has."""
    group: np.ndarray
    """Each user's activity group. Groups are quartiles, as nearly as ties allow."""
    columns: dict[str, np.ndarray]
    index: np.ndarray
    """Each user's index in the data, where that is known; else their place among these."""

    @classmethod
    def of(
        cls,
        columns: Mapping[str, np.ndarray],
        index: np.ndarray | None = None,
        bounds: list[int] | None = None,
    ) -> Self:
        """Other splits of the data take the `bounds` of the first."""
        warm = columns["train_items"] > 0
        history = columns["train_items"][warm].astype(int)
        quartiles = np.quantile(history, [0.25, 0.5, 0.75, 1], method="inverted_cdf")
        bounds = bounds or np.unique(quartiles).tolist()
        figures = {key: values[warm] for key, values in columns.items() if "@" in key}
        index = np.arange(len(history)) if index is None else index[warm]
        return cls(bounds, np.searchsorted(bounds[:-1], history), figures, index)

    @property
    def spans(self) -> list[str]:
        """Each group's numbers of training items, in words."""
        ends = zip([0, *self.bounds], self.bounds, strict=False)
        return [f"{low + 1}-{high}" if high > low + 1 else str(high) for low, high in ends]
