"""Assigning each positive to training (0), validation (1) or test (2).

Positives come as sorted, distinct (user, item) keys, and chance comes from a hash of the key, so
the order of rows in a file plays no part.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lecf_bench.data.dataset import Indices
from lecf_bench.data.hashing import scramble
from lecf_bench.data.pairs import run_starts, unpack

if TYPE_CHECKING:
    from lecf_bench.data.settings import DataSettings

Parts = NDArray[np.int8]
TRAIN, VALID, TEST = range(3)


@dataclass(frozen=True)
class Split:
    words: str
    per_user: bool = False
    """Hold out some of each user's positives, not of all."""
    timed: bool = False
    """Hold out the latest positives, where there are timestamps."""
    single: bool = False
    """Hold out one positive for each part, not a share."""


SPLITS = {
    "random": Split("random, {shares}"),
    "user": Split("random for each user, {shares}", per_user=True),
    "leave-one-out": Split("leave-one-out {order}", per_user=True, timed=True, single=True),
    "time": Split("by time, {shares}", timed=True),
}


def draw_split(keys: Indices, times: NDArray[np.float64] | None, settings: "DataSettings") -> Parts:
    """Line the positives up, as a whole or for each user, and hold out the last ones."""
    order = np.argsort(scramble(keys, "split", settings.split_seed))
    if times is not None:
        order = order[np.argsort(times[order], kind="stable")]
    if settings.rule.per_user:
        users = unpack(keys)[0]
        order = order[np.argsort(users[order], kind="stable")]
        counts = np.bincount(users)
        size, end = counts[users], np.cumsum(counts)[users]
    else:
        size = end = np.array([len(keys)])
    single = settings.rule.single
    n_test = np.minimum(1 if single else _share(size, settings.test_ratio), size - 1)
    n_valid = np.minimum(1 if single else _share(size, settings.valid_ratio), size - 1 - n_test)
    from_end = end - np.arange(len(keys))
    parts = np.empty(len(keys), np.int8)
    parts[order] = (from_end <= n_test).astype(np.int8) + (from_end <= n_test + n_valid)
    return parts


def cut_validation(keys: Indices, parts: Parts, settings: "DataSettings") -> Parts:
    """Move training rows to validation, in the proportion that the ratios give the two."""
    rows = np.flatnonzero(parts == TRAIN)
    count = round(len(rows) * settings.valid_ratio / (1 - settings.test_ratio))
    parts = parts.copy()
    parts[rows[np.argsort(scramble(keys[rows], "valid", settings.split_seed))[:count]]] = VALID
    return parts


def thin(train: Indices, share: float, seed: int) -> Indices:
    """Remove a share of rows, but no user's last. A larger share removes a superset."""
    users = unpack(train)[0]
    chance = scramble(train, "drop", seed)
    spared = np.maximum.reduceat(chance, np.flatnonzero(run_starts(users)))
    spare_rows = np.flatnonzero(chance != spared[np.cumsum(run_starts(users)) - 1])
    return np.delete(train, spare_rows[np.argsort(chance[spare_rows])[: round(share * len(train))]])


def _share(size: Indices, ratio: float) -> Indices:
    return np.floor(size * ratio + 0.5).astype(np.int64)
