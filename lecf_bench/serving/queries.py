"""Whom to recommend for: known users or new histories, given in the data's own ids."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import torch

from lecf_bench.data.dataset import Dataset
from lecf_bench.data.pairs import distinct, pack, unpack
from lecf_bench.data.raw import sort_ids
from lecf_bench.data.readers.columns import Schema
from lecf_bench.data.readers.tables import file_or_frame, read_table
from lecf_bench.data.readers.values import clean_id
from lecf_bench.modeling.histories import Histories
from lecf_bench.support.errors import InputError, require, unknown
from lecf_bench.support.workers import say

COLUMNS = Schema(("user", "item"))
NEW_USER = "new"
_NAMES_TO_SUGGEST_FROM = 50_000


@dataclass(frozen=True)
class Query:
    names: list[str]
    histories: Histories


def _listed(ids: Any) -> list[str]:
    ids = ids if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids]
    return [clean_id(str(name), COLUMNS) for name in ids]


class Ids:
    def __init__(self, dataset: Dataset, columns: Mapping[str, str]) -> None:
        self.dataset = dataset
        self.columns = {k: v for k, v in columns.items() if k in COLUMNS.ids and not v.isdecimal()}
        """What the data's own files call them."""
        self.item_index = {name: n for n, name in enumerate(dataset.item_ids)}

    @cached_property
    def user_index(self) -> dict[str, int]:
        return {name: n for n, name in enumerate(self.dataset.user_ids)}

    def users(self, users: Any) -> list[int]:
        names = dict.fromkeys(_listed(users))
        for name in names:
            if name not in self.user_index:
                raise InputError(
                    f"The run has no user '{name}'. Give a new user's history instead."
                )
        return [self.user_index[name] for name in names]

    def _item(self, name: str) -> int:
        """By its id, or else by a title that no other item has."""
        if name in self.item_index:
            return self.item_index[name]
        ids, titles = self.dataset.item_ids, self.dataset.titles
        titled = [n for n, title in enumerate(titles) if title == name]
        if not titled:
            raise unknown("item", name, [*ids, *titles][:_NAMES_TO_SUGGEST_FROM])
        twins = ", ".join(ids[n] for n in titled[:5])
        require(len(titled) == 1, f"Several items have the title '{name}'. Give an id: {twins}.")
        return titled[0]

    def history(self, items: Any) -> Query:
        own = torch.tensor(sorted({*map(self._item, _listed(items))}), dtype=torch.long)
        return Query([NEW_USER], Histories(torch.zeros_like(own), own, 1, self.dataset.n_items))

    def histories(self, given: Any, schema: Schema) -> Query:
        """From a file, a frame, or a mapping of users to their items. Unknown items are skipped."""
        if isinstance(given, Mapping):
            names = [*map(str, given)]
            rows = [(n, item) for n, items in enumerate(given.values()) for item in _listed(items)]
            pairs = [(n, self.item_index.get(item, -1)) for n, item in rows]
            owner, item = np.array(pairs, np.int32).reshape(-1, 2).T
        else:
            source = file_or_frame(given, "histories")
            try:
                table = read_table(source, replace(schema, given={**self.columns, **schema.given}))
            except InputError:
                table = read_table(source, schema)
            names = sort_ids(table.ids["user"].names)
            owner = table.ids["user"].index_in(names)
            item = table.ids["item"].index_in(self.dataset.item_ids)
        known, example = item >= 0, self.dataset.item_ids[0]
        require(
            bool(known.any()) or not len(item),
            f"The histories name no item of the run, whose ids look like '{example}'.",
        )
        if not known.all():
            say(f"Skipped {(~known).sum():,} of {len(item):,} rows: the run lacks their items.")
        owners, items = map(torch.from_numpy, unpack(distinct(pack(owner[known], item[known]))))
        return Query(names, Histories(owners, items, len(names), self.dataset.n_items))
