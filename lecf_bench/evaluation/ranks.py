"""What a run keeps of a ranking: the rank of each held-out item."""

import io
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

DEPTH = 100
"""Test ranks are kept down to this place, or to the largest of `eval.ks`."""


@dataclass(frozen=True, eq=False)
class Ranks:
    """Covers the users with a held-out item, in the data's order and without their ids."""

    depth: int
    history: np.ndarray
    """[users]: the number of training items."""
    held_out: np.ndarray
    """[users]: the number of held-out items."""
    rank: np.ndarray
    """[held-out items], user by user: from 1, or 0 for an item below the `depth`."""
    is_head: np.ndarray
    """[held-out items]: 1 for an item in the popular head of the catalogue."""
    step: np.ndarray
    """[users]: each one's index in the data, less that of the one before."""

    @cached_property
    def user(self) -> np.ndarray:
        return np.arange(len(self.held_out)).repeat(self.held_out)

    def hits(self, k: int) -> tuple[np.ndarray, np.ndarray]:
        """The user and the rank of each held-out item within the top `k`."""
        within = np.flatnonzero((self.rank > 0) & (self.rank <= k))
        return self.user[within], self.rank[within]

    def per_user(self, users: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
        """Each user's sum of `values`, or their number of entries in `users`."""
        return np.bincount(users, values, len(self.held_out))

    def only(self, items: np.ndarray) -> Self:
        """As if only the chosen items had been held out."""
        held_out = self.per_user(self.user[items])
        return replace(self, held_out=held_out, rank=self.rank[items], is_head=self.is_head[items])

    def to_bytes(self) -> bytes:
        """A NumPy `.npz` archive with an array for each field, in the smallest type that fits."""
        file, arrays = io.BytesIO(), {f.name: np.array(getattr(self, f.name)) for f in fields(self)}
        small = {name: x.astype(np.min_scalar_type(x.max())) for name, x in arrays.items()}
        np.savez_compressed(file, **small)  # type: ignore[arg-type]
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        with np.load(io.BytesIO(content), allow_pickle=False) as stored:
            arrays = {f.name: stored[f.name].astype(np.int64) for f in fields(cls)}
        return cls(int(arrays.pop("depth")), **arrays)
