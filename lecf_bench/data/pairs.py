"""Pairs of indices packed into one integer, which sorts as the pair does."""

import numpy as np
from numpy.typing import NDArray

from lecf_bench.data.dataset import Indices


def pack(first: NDArray[np.integer], second: NDArray[np.integer]) -> Indices:
    return first.astype(np.int64) << 32 | second


def unpack(keys: Indices) -> tuple[Indices, Indices]:
    return keys >> 32, keys & 0xFFFFFFFF


def run_starts(values: Indices) -> NDArray[np.bool_]:
    """True where a run of equal values begins."""
    starts = np.ones(len(values), dtype=bool)
    starts[1:] = values[1:] != values[:-1]
    return starts


def distinct(keys: Indices) -> Indices:
    """Like `np.unique`, whose hash table is many times slower on millions of keys."""
    keys = np.sort(keys)
    return keys[run_starts(keys)]
