"""The table of metrics. A new one is a function and a line of `METRICS`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lecf_bench.evaluation import variety
from lecf_bench.evaluation.ranks import Ranks
from lecf_bench.support.errors import require, unknown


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


def average_precision(ranks: Ranks, k: int) -> np.ndarray:
    users, rank = ranks.hits(k)  # `users` is sorted, so sorting the pairs moves only the ranks
    found_by_then = np.arange(len(users)) - users.searchsorted(users) + 1
    precision = found_by_then / rank[np.lexsort((rank, users))]
    return ranks.per_user(users, precision) / ranks.held_out.clip(max=k)


@dataclass(frozen=True)
class Metric:
    title: str
    of_ranks: Callable[[Ranks, int], np.ndarray] | None = None
    """A figure for each user, at a cut-off."""
    of_lists: Callable[[np.ndarray, variety.Catalogue], float] | None = None
    """Or one figure for all the users' top items."""
    scale: int = 100
    """Tables show a share in percent."""
    sign: int = 1
    """-1 where less is better."""


METRICS = {
    "recall": Metric("Recall", recall),
    "ndcg": Metric("NDCG", ndcg),
    "precision": Metric("Precision", lambda ranks, k: _found(ranks, k) / k),
    "hit": Metric("Hit", lambda ranks, k: 1.0 * (_found(ranks, k) > 0)),
    "mrr": Metric("MRR", mrr),
    "map": Metric("MAP", average_precision),
    "coverage": Metric("Coverage", of_lists=variety.coverage),
    "novelty": Metric("Novelty", of_lists=variety.novelty, scale=1),
    "gini": Metric("Gini", of_lists=variety.gini, sign=-1),
    "tail": Metric("Tail", of_lists=variety.tail_share),
    "diversity": Metric("Diversity", of_lists=variety.diversity),
}


def parse(key: str) -> tuple[Metric, int]:
    """The metric and the cut-off of a key such as `recall@20`."""
    name, _, k = key.partition("@")
    if name not in METRICS:
        raise unknown("metric", name, METRICS)
    require(k.isdecimal() and int(k) > 0, f"Write a metric with its cut-off: {name}@20, not {key}.")
    return METRICS[name], int(k)


def shown(key: str, value: float) -> float:
    """In the unit of tables."""
    return parse(key)[0].scale * value
