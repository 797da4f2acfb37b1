"""A run's figures for each test user, from its folder or packed inside its record."""

import base64
import csv
import io
import lzma
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

STEPS = 240
"""Packed figures are multiples of 1/240, which keeps the commonest fractions exact."""
_MISSING = 255


@dataclass(frozen=True, eq=False)
class UserFigures:
    """Covers the users of the headline figures, in the data's order and without their ids."""

    bounds: list[int]
    """The most training items that a user of each activity group has."""
    group: np.ndarray
    """Each user's activity group. Groups are quartiles, as nearly as ties allow."""
    columns: dict[str, np.ndarray]
    """NaN where a figure is undefined, as is head recall without a held-out head item."""

    @classmethod
    def read(cls, path: Path) -> Self:
        head, *rows = csv.reader(io.StringIO(path.read_bytes().decode()), delimiter="\t")
        table = np.array([row[1:] for row in rows], dtype=float)
        columns = dict(zip(head[1:], table.T, strict=True))
        warm = columns["train_items"] > 0
        history = columns["train_items"][warm].astype(int)
        bounds = np.unique(np.quantile(history, [0.25, 0.5, 0.75, 1], method="inverted_cdf"))
        figures = {key: values[warm] for key, values in columns.items() if "@" in key}
        return cls(bounds.tolist(), bounds.searchsorted(history), figures)

    def pack(self) -> dict[str, Any]:
        steps = np.stack(list(self.columns.values()), 1) * STEPS
        table = np.column_stack([self.group, np.nan_to_num(steps.round(), nan=_MISSING)])
        packed = lzma.compress(table.astype(np.uint8).tobytes())
        return {
            "bounds": self.bounds,
            "columns": list(self.columns),
            "xz": base64.b64encode(packed).decode(),
        }

    @classmethod
    def unpack(cls, packed: Mapping[str, Any], means: Mapping[str, float]) -> Self:
        """Columns with a known mean are shifted to it, which undoes the rounding's bias."""
        content = np.frombuffer(lzma.decompress(base64.b64decode(packed["xz"])), np.uint8)
        group, *table = content.reshape(-1, 1 + len(packed["columns"])).T
        columns = {}
        for key, steps in zip(packed["columns"], table, strict=True):
            values = np.where(steps == _MISSING, np.nan, steps / STEPS)
            columns[key] = values + (means[key] - values.mean() if key in means else 0)
        return cls(packed["bounds"], group, columns)
