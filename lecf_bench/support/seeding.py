"""Seeds derived from named keys, so that no random state has to be stored."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

import torch


def derive(*keys: int | str) -> int:
    return int.from_bytes(hashlib.sha256(repr(keys).encode()).digest()[:7])


@contextmanager
def seeded(device: torch.device, *keys: int | str) -> Iterator[None]:
    """Seed torch's global generators from `keys`, and put their state back afterwards."""
    on_gpu = device.type == "cuda"
    with torch.random.fork_rng([device] if on_gpu else []):
        (torch if on_gpu else torch.default_generator).manual_seed(derive(*keys))
        yield
