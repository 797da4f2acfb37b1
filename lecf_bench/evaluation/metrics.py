"""The table of metrics. A new one is a function and a line of `METRICS`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lecf_bench.evaluation.ranks import Ranks


def _found(ranks: Ranks, k: int) -> np.ndarray:
    return ranks.per_user(ranks.hits(k)[0])


def recall(ranks: Ranks, k: int) -> np.ndarray:
    with np.errstate(invalid="ignore"):  # NaN for a user without a held-out item
        return _found(ranks, k) / ranks.held_out


def ndcg(ranks: Ranks, k: int) -> np.ndarray:
    users, rank = ranks.hits(k)
    most_hits = ranks.held_out.clip(max=k)
    ideal = np.cumsum(1 / np.log2(np.arange(most_hits.max()) + 2))[most_hits - 1]
    return ranks.per_user(users, 1 / np.log2(rank + 1)) / ideal


def mrr(ranks: Ranks, k: int) -> np.ndarray:
    users, rank = ranks.hits(k)
    best = np.zeros(len(ranks.held_out))
    np.maximum.at(best, users, 1 / rank)
    return best


def coverage(lists: np.ndarray, n_items: int) -> float:
    return len(np.unique(lists[lists >= 0])) / n_items


@dataclass(frozen=True)
class Metric:
    title: str
    of_ranks: Callable[[Ranks, int], np.ndarray] | None = None
    """A figure for each user, at a cut-off."""
    of_lists: Callable[[np.ndarray, int], float] | None = None
    """Or one figure for all the users' top items, given the size of the catalogue."""


METRICS = {
    "recall": Metric("Recall", recall),
    "ndcg": Metric("NDCG", ndcg),
    "precision": Metric("Precision", lambda ranks, k: _found(ranks, k) / k),
    "hit": Metric("Hit", lambda ranks, k: 1.0 * (_found(ranks, k) > 0)),
    "mrr": Metric("MRR", mrr),
    "coverage": Metric("Coverage", of_lists=coverage),
}


def parse(key: str) -> tuple[Metric, int]:
    """The metric and the cut-off of a key such as `recall@20`."""
    name, _, k = key.partition("@")
    return METRICS[name], int(k)
