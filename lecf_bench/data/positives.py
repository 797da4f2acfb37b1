"""From rows of ratings to the distinct positives, and the users and items that remain."""

from dataclasses import dataclass
from itertools import combinations, compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecf_bench.data.dataset import Indices
from lecf_bench.data.pairs import distinct, pack, run_starts, unpack
from lecf_bench.data.raw import PARTS, Raw, Table, sort_ids
from lecf_bench.data.settings import DataSettings
from lecf_bench.support.errors import InputError, require

Mask = NDArray[np.bool_]
ANY_RATING = "any rating"


@dataclass(frozen=True)
class Positives:
    user_ids: list[str]
    item_ids: list[str]
    keys: Indices
    """Sorted and distinct (user, item) pairs."""
    times: NDArray[np.float64] | None
    """When each pair first occurred."""
    given: NDArray[np.int8] | None
    """The part of each pair, if a given split is kept."""
    report: dict[str, Any]


def find_positives(raw: Raw, settings: DataSettings) -> Positives:
    tables = list(raw.interactions.values())
    sources = " and ".join(table.source for table in tables)
    listed = raw.links.ids["item"].names if raw.links else []
    user_ids = sort_ids(name for table in tables for name in table.ids["user"].names)
    rated = (name for table in tables for name in table.ids["item"].names)
    item_ids = sort_ids([*rated, *listed, *raw.titles])
    keys = np.concatenate(
        [pack(t.ids["user"].index_in(user_ids), t.ids["item"].index_in(item_ids)) for t in tables]
    )
    dropped: dict[str, int] = {}
    kept = np.ones(len(keys), dtype=bool)

    def keep(reason: str, rows: Mask, remedy: str) -> None:
        dropped[reason] = int((kept & ~rows).sum())
        np.logical_and(kept, rows, out=kept)
        require(bool(kept.any()), f"No positive is left in {sources}: {remedy}")

    threshold = raw.min_rating if settings.min_rating is None else settings.min_rating
    labelled, high, rule = _judge(tables, threshold)
    keep("label_0", labelled, "every label is 0. Label positives 1.")
    keep("low_rating", high, f"no rating reaches {threshold}. Lower data.min_rating.")
    catalogue = np.ones(len(item_ids), dtype=bool)
    if raw.linked_only if settings.linked_only is None else settings.linked_only:
        if not raw.kg:
            raise InputError(f"data.linked_only needs a graph, and {sources} comes without one.")
        linked = set(listed or raw.kg.ids["head"].names + raw.kg.ids["tail"].names)
        catalogue = np.array([name in linked for name in item_ids])
        remedy = f"no item is named in {(raw.links or raw.kg).source}. Use the same ids in both."
        keep("unlinked_item", catalogue[unpack(keys)[1]], remedy)

    rows = np.flatnonzero(kept)
    given = None
    require(
        settings.split != "given" or "train" in raw.interactions,
        f"{sources} comes without a split. Choose another data.split than 'given'.",
    )
    if "train" in raw.interactions and settings.split in ("auto", "given"):
        parts = np.array([PARTS.index(name) for name in raw.interactions], np.int8)
        given = np.repeat(parts, [len(table) for table in tables])
        _refuse_overlap(tables, keys, kept)
    times = _times(tables, settings)
    if times is None and given is None:
        keys = distinct(keys[rows])
    else:
        rows = rows[
            np.argsort(keys[rows]) if times is None else np.lexsort((times[rows], keys[rows]))
        ]
        rows = rows[run_starts(keys[rows])]
        keys = keys[rows]
    dropped["duplicate"] = int(kept.sum()) - len(keys)

    core = _core(keys, settings)
    dropped["k_core"] = int((~core).sum())
    users, items = unpack(keys[core])
    active = np.bincount(users, minlength=len(user_ids)) > 0
    if settings.item_core:
        catalogue = np.bincount(items, minlength=len(item_ids)) > 0
    return Positives(
        list(compress(user_ids, active)),
        list(compress(item_ids, catalogue)),
        pack((np.cumsum(active) - 1)[users], (np.cumsum(catalogue) - 1)[items]),
        None if times is None else times[rows][core],
        None if given is None else given[rows][core],
        {"rows": len(kept), "positives_rule": rule, "dropped_rows": dropped},
    )


def _judge(tables: list[Table], threshold: float | None) -> tuple[Mask, Mask, str]:
    """Which rows pass by their label, which by their rating, and the rule in words."""

    def passing(column: str, lowest: float) -> Mask:
        every = [np.ones(len(table), dtype=bool) for table in tables]
        pairs = zip(tables, every, strict=True)
        return np.concatenate(
            [t.numbers[column] >= lowest if column in t.numbers else all_ for t, all_ in pairs]
        )

    rules = ["a label of 1"] if any("label" in table.numbers for table in tables) else []
    ratings = [table.numbers["rating"] for table in tables if "rating" in table.numbers]
    if threshold is not None:
        for table in tables:
            require(
                "rating" in table.numbers,
                f"{table.source} has no column 'rating' to compare with {threshold:g}. "
                "Add the column, or leave data.min_rating unset.",
            )
    elif ratings and all(np.isin(values, (-1, 0, 1)).all() for values in ratings):
        threshold = 1  # These are labels by another name.
    if ratings:
        span = f"ratings run from {min(map(np.min, ratings)):g} to {max(map(np.max, ratings)):g}"
        rules.append(
            f"{ANY_RATING} ({span}; data.min_rating sets a threshold)"
            if threshold is None
            else f"a rating of {threshold:g} or more ({span})"
        )
    rule = f"rows with {' and '.join(rules)}" if rules else "all rows (no rating or label column)"
    return passing("label", 1), passing("rating", -np.inf if threshold is None else threshold), rule


def _times(tables: list[Table], settings: DataSettings) -> NDArray[np.float64] | None:
    untimed = [table.source for table in tables if "timestamp" not in table.numbers]
    if not untimed:
        return np.concatenate([table.numbers["timestamp"] for table in tables])
    require(
        settings.rule.single or not settings.rule.timed,
        f"{untimed[0]} has no column 'timestamp'. Add it, or choose another data.split.",
    )
    return None


def _refuse_overlap(tables: list[Table], keys: Indices, kept: Mask) -> None:
    ends = np.cumsum([len(table) for table in tables])[:-1]
    parts = zip(tables, np.split(keys, ends), np.split(kept, ends), strict=True)
    for (one, a, a_kept), (other, b, b_kept) in combinations(parts, 2):
        shared = np.intersect1d(distinct(a[a_kept]), distinct(b[b_kept]), assume_unique=True)
        if len(shared):
            first = int(np.argmax((a == shared[0]) & a_kept))
            second = int(np.argmax((b == shared[0]) & b_kept))
            raise InputError(
                f"The splits overlap in {len(shared):,} pair(s): user '{one.ids['user'].at(first)}'"
                f" and item '{one.ids['item'].at(first)}' are in {one.where(first)} and in "
                f"{other.where(second)}. Keep each pair in one file, or set data.split=random "
                "to pool the files and split again."
            )


def _core(keys: Indices, settings: DataSettings) -> Mask:
    """The largest set of positives in which every user and item has enough of them."""
    kept = np.ones(len(keys), dtype=bool)
    while max(settings.user_core, settings.item_core) > 1:
        rows = np.flatnonzero(kept)
        users, items = unpack(keys[rows])
        weak = np.bincount(users)[users] < settings.user_core
        weak |= np.bincount(items)[items] < settings.item_core
        if not weak.any():
            break
        kept[rows[weak]] = False
    require(
        bool(kept.any()),
        f"data.user_core={settings.user_core} and data.item_core={settings.item_core} leave none "
        f"of the {len(keys):,} positives. Lower them.",
    )
    return kept
