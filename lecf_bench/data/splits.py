"""Assigning each positive to training, validation or test, or to a held-out user's history.

Positives come as sorted, distinct (user, item) keys, and chance comes from a hash of the key, so
the order of rows in a file plays no part.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lecf_bench.data.dataset import Indices
from lecf_bench.data.hashing import scramble
from lecf_bench.data.pairs import run_starts, unpack
from lecf_bench.support.errors import InputError, require

if TYPE_CHECKING:
    from lecf_bench.data.settings import DataSettings

Parts = NDArray[np.int8]
TRAIN, VALID, TEST, REVEALED = range(4)


@dataclass(frozen=True)
class Split:
    words: str
    per_user: bool = False
    """Hold out some of each user's positives, not of all."""
    timed: bool = False
    """Hold out the latest positives, where there are timestamps."""
    single: bool = False
    """Hold out one positive for each part, not a share."""
    whole: str = ""
    """Hold out each `user` or each `item` as a whole."""


SPLITS = {
    "random": Split("random, {shares}"),
    "user": Split("random for each user, {shares}", per_user=True),
    "leave-one-out": Split("leave-one-out {order}", per_user=True, timed=True, single=True),
    "time": Split("by time, {shares}", timed=True),
    "user-time": Split("by time for each user, {shares}", per_user=True, timed=True),
    "cold-user": Split("whole users, {shares}, with half their items revealed", whole="user"),
    "cold-item": Split("whole items, {shares}", whole="item"),
}


def draw_split(keys: Indices, times: NDArray[np.float64] | None, settings: "DataSettings") -> Parts:
    """Line the positives up, as a whole or for each user, and hold out the last ones."""
    if settings.rule.whole:
        return _whole(keys, settings)
    if settings.test_from and times is not None:
        return _at_cut_offs(keys, times, settings)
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
    n_valid = int(settings.valid_ratio > 0) if single else _share(size, settings.valid_ratio)
    n_valid = np.minimum(n_valid, size - 1 - n_test)
    from_end = end - np.arange(len(keys))
    parts = np.empty(len(keys), np.int8)
    parts[order] = (from_end <= n_test).astype(np.int8) + (from_end <= n_test + n_valid)
    return parts


def _whole(keys: Indices, settings: "DataSettings") -> Parts:
    """A held-out user needs two positives: one to reveal and one to find."""
    owner = unpack(keys)[settings.rule.whole == "item"]
    counts = np.bincount(owner)
    owners = np.flatnonzero(counts > (settings.rule.whole == "user"))
    part = np.zeros(len(counts), np.int8)
    part[owners] = draw_split(owners, None, replace(settings, split="random"))
    parts = part[owner]
    if settings.rule.whole == "user":
        order = np.lexsort((scramble(keys, "reveal", settings.split_seed), owner))
        place = np.arange(len(keys)) - (counts.cumsum() - counts)[owner]
        first_half = order[2 * place < counts[owner]]
        parts[first_half[parts[first_half] != TRAIN]] = REVEALED
    return parts


def cut_off(text: str) -> float:
    """A number as it stands, or an ISO date as seconds, in UTC unless it has an offset."""
    with suppress(ValueError):
        return float(text)
    try:
        moment = datetime.fromisoformat(str(text))
    except ValueError:
        raise InputError(f"Write the cut-off '{text}' as 2024-01-31, or as a number.") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _at_cut_offs(keys: Indices, times: NDArray[np.float64], settings: "DataSettings") -> Parts:
    """Without `valid_from`, validation is the latest share of what lies before the test."""
    first = cut_off(str(settings.test_from))
    require(
        bool(times.min() < first <= times.max()),
        f"data.test_from={settings.test_from} is {first:.0f} as a timestamp, and the data's run "
        f"from {times.min():.0f} to {times.max():.0f}. Choose a cut-off between them. A date is "
        "compared in seconds; for another unit, give a number.",
    )
    parts = np.where(times >= first, TEST, TRAIN).astype(np.int8)
    if not settings.valid_from:
        return cut_validation(keys, parts, settings, times)
    parts[(parts == TRAIN) & (times >= cut_off(settings.valid_from))] = VALID
    return parts


def cut_validation(
    keys: Indices, parts: Parts, settings: "DataSettings", times: NDArray[np.float64] | None = None
) -> Parts:
    """Move training rows to validation, in the proportion that the ratios give the two."""
    rows = np.flatnonzero(parts == TRAIN)
    count = round(len(rows) * settings.valid_ratio / (1 - settings.test_ratio))
    rows = rows[np.argsort(scramble(keys[rows], "valid", settings.split_seed))]
    if times is not None:
        rows = rows[np.argsort(-times[rows], kind="stable")]
    parts = parts.copy()
    parts[rows[:count]] = VALID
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
