"""Seeded randomness from integer arithmetic, which no library version can change."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from lecf_bench.data.dataset import Indices


def scramble(values: Indices, *seed: object) -> NDArray[np.uint64]:
    """SplitMix64 of `values`. It is one-to-one, so distinct values never tie."""
    salt = int.from_bytes(hashlib.sha256("/".join(map(str, seed)).encode()).digest()[:8], "little")
    x = values.astype(np.uint64)
    x *= np.uint64(0x9E3779B97F4A7C15)
    x += np.uint64(salt)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        x ^= x >> np.uint64(shift)
        x *= np.uint64(factor)
    x ^= x >> np.uint64(31)
    return x


def uniform(count: int, *seed: object) -> NDArray[np.float64]:
    """`count` numbers in [0, 1)."""
    return (scramble(np.arange(count), *seed) >> np.uint64(11)) / 2.0**53
