"""A data set as its files state it: what every layout is read into."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

PARTS = ("train", "valid", "test", "revealed")
"""Revealed rows are the histories of held-out users: given to a model to rank, never to train."""


def _natural(name: str) -> tuple[int, int, str, str]:
    if name.isascii() and name.isdigit():
        digits = name.lstrip("0")
        return 0, len(digits), digits, name
    return 1, 0, "", name


def sort_ids(names: Iterable[str]) -> list[str]:
    """The distinct ids: whole numbers by value, then all others by code point."""
    return sorted(dict.fromkeys(names), key=_natural)


@dataclass(frozen=True)
class Ids:
    """A column of text ids: row `r` holds `names[codes[r]]`."""

    codes: NDArray[np.integer]
    names: list[str]

    @classmethod
    def of(cls, values: NDArray[np.integer] | Sequence[str]) -> "Ids":
        names, codes = np.unique(values, return_inverse=True)
        return cls(codes, [str(name) for name in names.tolist()])

    @classmethod
    def joined(cls, columns: Sequence["Ids"]) -> "Ids":
        starts = np.cumsum([0, *(len(column.names) for column in columns)])
        codes = [column.codes + start for column, start in zip(columns, starts, strict=False)]
        return cls(np.concatenate(codes), [name for column in columns for name in column.names])

    def __len__(self) -> int:
        return len(self.codes)

    def at(self, row: int) -> str:
        return self.names[self.codes[row]]

    def index_in(self, names: list[str]) -> NDArray[np.int32]:
        """For each row, the position of its id in `names`, or -1."""
        position = {name: index for index, name in enumerate(names)}
        return np.array([position.get(name, -1) for name in self.names], np.int32)[self.codes]


@dataclass(frozen=True)
class Table:
    """The columns of one file or frame, under their standard names."""

    source: str
    ids: dict[str, Ids]
    numbers: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    locate: Callable[[int], str] = lambda row: f"row {row + 1}"
    notes: list[str] = field(default_factory=list)
    rest: list[tuple[str, Ids]] = field(default_factory=list)
    """The other columns and their names, where they were asked for."""
    has_header: bool = True

    def __len__(self) -> int:
        return len(next(iter(self.ids.values())))

    def where(self, row: int) -> str:
        return f"{self.source}, {self.locate(int(row))}"


@dataclass(frozen=True)
class Raw:
    layout: str
    interactions: dict[str, Table]
    """One table under `all`, or one under each given name of `PARTS`."""
    kg: Table | None
    links: Table | None = None
    """Without links, an item is the entity of the same id."""
    min_rating: float | None = None
    linked_only: bool = False
    titles: dict[str, str] = field(default_factory=dict)
    """Each item of an items table, with its title or an empty one."""
    notes: list[str] = field(default_factory=list)
