"""Measures beyond accuracy: how obscure, varied and evenly spread the listed items are.

`lists` is [users, places]. An empty place, -1, earns nothing, so a short list gains nothing.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

_USERS_AT_ONCE = 1024


@dataclass(frozen=True, eq=False)
class Catalogue:
    popularity: np.ndarray
    """[items]: training interactions."""
    n_users: int
    """Those with a training item."""
    is_head: np.ndarray
    triples: np.ndarray

    @cached_property
    def neighbours(self) -> sparse.csr_array:
        """Each item's entities, as a row of length 1. Items without any all count as alike."""
        n, ends = len(self.popularity), self.triples[:, ::2]
        pairs = np.concatenate([ends, ends[:, ::-1]])
        item, entity = np.unique(pairs[pairs[:, 0] < n], axis=0).T
        bare = np.setdiff1d(np.arange(n), item)
        item, entity = np.r_[item, bare], np.r_[entity + 1, np.zeros_like(bare)]
        return sparse.csr_array((np.bincount(item)[item] ** -0.5, (item, entity)))


def _exposure(lists: np.ndarray, catalogue: Catalogue) -> np.ndarray:
    return np.bincount(lists[lists >= 0], minlength=len(catalogue.popularity))


def coverage(lists: np.ndarray, catalogue: Catalogue) -> float:
    return float((_exposure(lists, catalogue) > 0).mean())


def novelty(lists: np.ndarray, catalogue: Catalogue) -> float:
    bits = -np.log2(catalogue.popularity.clip(min=1) / catalogue.n_users)
    return float(_exposure(lists, catalogue) @ bits / lists.size)


def tail_share(lists: np.ndarray, catalogue: Catalogue) -> float:
    return float(_exposure(lists, catalogue)[~catalogue.is_head].sum() / lists.size)


def gini(lists: np.ndarray, catalogue: Catalogue) -> float:
    """Empty places count for the most listed item."""
    counts = np.sort(_exposure(lists, catalogue))
    counts[-1] += (lists < 0).sum()
    n = len(counts)
    return float((2 * np.arange(1, n + 1) - n - 1) @ (counts / lists.size) / n)


def diversity(lists: np.ndarray, catalogue: Catalogue) -> float:
    """Over all pairs of n unit vectors, 1 - cosine adds up to n^2 minus their sum's square."""
    total, places = 0.0, lists.shape[1]
    for block in np.split(lists, range(_USERS_AT_ONCE, len(lists), _USERS_AT_ONCE)):
        user, place = np.nonzero(block >= 0)
        shape = len(block), len(catalogue.popularity)
        listed = sparse.csr_array((np.ones(len(user)), (user, block[user, place])), shape)
        total += (np.bincount(user) ** 2).sum() - ((listed @ catalogue.neighbours).data ** 2).sum()
    return float(total / len(lists) / max(places * (places - 1), 1))
