"""The one path from raw tables to a `Dataset`."""

import hashlib
import json
from dataclasses import replace
from typing import Any

import numpy as np

from lecf_bench.data.dataset import Dataset, Indices
from lecf_bench.data.graph import build_graph
from lecf_bench.data.pairs import unpack
from lecf_bench.data.positives import Positives, find_positives
from lecf_bench.data.raw import PARTS, Raw
from lecf_bench.data.settings import DataSettings
from lecf_bench.data.splits import TRAIN, VALID, cut_validation, draw_split, thin
from lecf_bench.support.errors import require

PROTOCOL_VERSION = 1
"""Raise this when a change to masking, ranking or metrics makes old figures incomparable."""


def build(name: str, raw: Raw, settings: DataSettings) -> Dataset:
    positives = find_positives(raw, settings)
    graph = build_graph(raw, positives.item_ids, settings)
    splits, method = _split(raw, positives, settings)
    for part, keys in zip(PARTS[:3], splits, strict=False):
        require(
            len(keys) > 0 or (part == "valid" and not settings.valid_ratio),
            f"The {part} split of '{name}' is empty: {len(positives.keys):,} positives are too few "
            f"for this split ({method}). Add data, or loosen the filters or the split.",
        )
    before = len(splits[0])
    if settings.drop_train:
        splits[0] = thin(splits[0], settings.drop_train, settings.split_seed)
    positives.report["dropped_rows"]["drop_train"] = before - len(splits[0])
    train, valid, test, revealed = (np.stack(unpack(keys), axis=1) for keys in splits)
    tables = [*raw.interactions.values(), raw.kg, raw.links]
    notes = [note for table in tables if table for note in table.notes] + raw.notes
    titles = [raw.titles.get(item, "") for item in positives.item_ids]
    named = {"user": positives.user_ids, "item": positives.item_ids}
    for role, ids in (named | {"entity": graph.entity_ids, "relation": graph.relation_ids}).items():
        if twins := len(ids) - len({name.casefold() for name in ids}):
            notes.append(f"{twins:,} {role} id(s) differ from another in letter case alone.")
    dataset = Dataset(
        name=name,
        user_ids=positives.user_ids,
        item_ids=positives.item_ids,
        n_entities=len(graph.entity_ids),
        n_relations=len(graph.relation_ids),
        train=train,
        valid=valid,
        test=test,
        triples=graph.triples,
        fingerprint="",
        report={"layout": raw.layout, "split": method, "notes": notes}
        | positives.report
        | graph.report,
        entity_ids=graph.entity_ids,
        relation_ids=graph.relation_ids,
        titles=titles if any(titles) else [],
        revealed=revealed,
        source_digest=_digest([positives.user_ids, positives.item_ids], [], [positives.keys]),
    )
    return replace(dataset, **digests(dataset))


def _split(raw: Raw, positives: Positives, settings: DataSettings) -> tuple[list[Indices], str]:
    """The keys of each of `PARTS`, and how they came about."""
    keys, parts, seed = positives.keys, positives.given, f"seed {settings.split_seed}"
    if parts is None:
        parts = draw_split(keys, positives.times, settings)
        shares = f"{settings.valid_ratio:g} to validation and {settings.test_ratio:g} to test"
        order = "at random" if positives.times is None else "by time"
        method = f"{settings.rule.words.format(shares=shares, order=order)}, {seed}"
        if settings.test_from:
            valid = f"validation from {settings.valid_from} and " * bool(settings.valid_from)
            method = f"by time, {valid}test from {settings.test_from}"
    elif not settings.valid_ratio:
        parts, method = np.where(parts == VALID, TRAIN, parts), "given, without validation"
    elif "valid" not in raw.interactions:
        parts = cut_validation(keys, parts, settings)
        method = f"given, with validation cut from train, {seed}"
    else:
        method = "given"
    return [keys[parts == index] for index in range(len(PARTS))], method


def digests(data: Dataset) -> dict[str, Any]:
    """The fingerprint, and the digests of its two parts."""
    head = [PROTOCOL_VERSION, data.user_ids, data.item_ids]
    splits, sizes = [data.train, data.valid, data.test], [data.n_entities, data.n_relations]
    splits += [data.revealed] if len(data.revealed) else []
    return {
        "fingerprint": _digest(head, sizes, [*splits, data.triples]),
        "split_digest": _digest(head, [], splits),
        "graph_digest": _digest([], sizes, [data.triples]),
    }


def _digest(head: list[Any], sizes: list[int], arrays: list[Indices]) -> str:
    digest = hashlib.sha256(json.dumps([*head, [*sizes, *map(len, arrays)]]).encode())
    for array in arrays:
        digest.update(np.ascontiguousarray(array, dtype="<i8").data)
    return digest.hexdigest()[:16]
