"""Joining the knowledge graph to the items, so that item `i` is entity `i`, and trimming it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lecf_bench.data.alterations import altered
from lecf_bench.data.dataset import Indices
from lecf_bench.data.limits import MAX_ROWS, check_size
from lecf_bench.data.pairs import distinct, pack, run_starts, unpack
from lecf_bench.data.raw import Ids, Raw, Table, sort_ids
from lecf_bench.data.settings import DataSettings
from lecf_bench.support.errors import require


@dataclass(frozen=True)
class Graph:
    entity_ids: list[str]
    relation_ids: list[str]
    triples: Indices
    report: dict[str, Any]


def build_graph(raw: Raw, item_ids: list[str], settings: DataSettings) -> Graph:
    """Each item takes over the triples of every entity that it is linked to."""
    if raw.kg is None:
        return _without_graph(item_ids, intended=settings.kg == "none")
    n_items, kg = len(item_ids), raw.kg.ids
    itself = Ids(np.arange(n_items), item_ids)
    links = raw.links.ids if raw.links else {"item": itself, "entity": itself}
    names = sort_ids([*kg["head"].names, *kg["tail"].names, *links["entity"].names])
    relation_ids = sort_ids(kg["relation"].names)
    columns = [kg["head"].index_in(names), kg["relation"].index_in(relation_ids)]
    triples = _distinct(np.stack([*columns, kg["tail"].index_in(names)], axis=1, dtype=np.int64))
    dropped = {"duplicate": len(raw.kg) - len(triples)}

    listed = links["item"].index_in(item_ids)
    entities, items = unpack(distinct(pack(links["entity"].index_in(names), listed)[listed >= 0]))
    per_entity = np.bincount(entities, minlength=len(names))
    per_item = np.bincount(items, minlength=n_items)
    others = np.flatnonzero(per_entity == 0)
    nodes = np.sort(pack(np.r_[entities, others], np.r_[items, n_items + np.arange(len(others))]))
    for column in (0, 2):
        triples = _substitute(triples, column, nodes)
    triples = _distinct(triples)
    _require_contact(raw, raw.kg, item_ids, triples)

    n_nodes = n_items + len(others)
    for reason, trim, size in (
        ("k_core", _core, settings.entity_core),
        ("hops", _near, settings.hops),
    ):
        before = len(triples)
        triples = trim(triples, n_items, n_nodes, size) if size else triples
        dropped[reason] = before - len(triples)
    require(
        bool((triples[:, ::2] < n_items).any()),
        f"data.entity_core={settings.entity_core} leaves no triple about an item. Lower it.",
    )

    if settings.kg != "intact" or settings.drop_triples or settings.false_triples:
        before, triples = len(triples), _distinct(altered(triples, n_items, settings))
        dropped["altered"] = before - len(triples)

    used = np.bincount(triples[:, ::2].ravel(), minlength=n_nodes) > 0
    report = {
        "triple_rows": len(raw.kg),
        "dropped_triples": dropped,
        "items_without_entity": int((~used[:n_items]).sum()),
        "items_with_several_entities": int((per_item > 1).sum()),
        "items_sharing_an_entity": len(np.unique(items[per_entity[entities] > 1])),
    }
    used[:n_items] = True
    relations, triples[:, 1] = np.unique(triples[:, 1], return_inverse=True)
    triples[:, ::2] = (np.cumsum(used) - 1)[triples[:, ::2]]
    alone = (per_entity[entities] == 1) & (per_item[items] == 1)
    own = {item: names[e] for item, e in zip(items[alone].tolist(), entities[alone], strict=True)}
    prefix = "item:"
    while len(own) < n_items and any(name.startswith(prefix) for name in names):
        prefix = "_" + prefix
    entity_ids = [own.get(item, prefix + name) for item, name in enumerate(item_ids)]
    entity_ids += [names[entity] for entity in others[used[n_items:]]]
    return Graph(entity_ids, [relation_ids[r] for r in relations], triples, report)


def _without_graph(item_ids: list[str], intended: bool) -> Graph:
    report = {
        "lacks_graph": not intended,
        "triple_rows": 0,
        "dropped_triples": {},
        "items_without_entity": len(item_ids),
        "items_with_several_entities": 0,
        "items_sharing_an_entity": 0,
    }
    return Graph(list(item_ids), [], np.empty((0, 3), np.int64), report)


def _distinct(triples: Indices) -> Indices:
    triples = triples[np.lexsort((pack(triples[:, 1], triples[:, 2]), triples[:, 0]))]
    return triples[run_starts(triples[:, 0]) | run_starts(pack(triples[:, 1], triples[:, 2]))]


def _substitute(triples: Indices, column: int, nodes: Indices) -> Indices:
    """Repeat each triple for every node that the sorted (entity, node) pairs give its entity."""
    entities, targets = unpack(nodes)
    counts = np.bincount(entities)
    copies, ends = counts[triples[:, column]], np.cumsum(counts)[triples[:, column]]
    total = int(copies.sum())
    check_size("The graph, copied for items that share an entity,", total, MAX_ROWS, "triples")
    triples = np.repeat(triples, copies, axis=0)
    triples[:, column] = targets[np.repeat(ends - np.cumsum(copies), copies) + np.arange(total)]
    return triples


def _require_contact(raw: Raw, kg: Table, item_ids: list[str], triples: Indices) -> None:
    remedy = (
        f"Make {raw.links.source} pair those two kinds of id."
        if raw.links
        else "Use the same ids in both, or add a table 'links' with the columns item and entity."
    )
    rated = [table.ids["item"] for table in raw.interactions.values()]
    names = {name for column in rated for name in column.names}
    ends = triples[:, ::2]
    require(
        any(item_ids[item] in names for item in distinct(ends[ends < len(item_ids)])),
        f"{kg.source} shares no id with the items: it has entities such as "
        f"'{kg.ids['head'].at(0)}', and items look like '{rated[0].at(0)}'. {remedy}",
    )


def _core(triples: Indices, n_items: int, n_nodes: int, k: int) -> Indices:
    """Remove entities with fewer than `k` triples until none is left. Items always stay."""
    while True:
        heads, tails = triples[:, 0], triples[:, 2]
        strong = np.bincount(np.r_[heads, tails[heads != tails]], minlength=n_nodes) >= k
        strong[:n_items] = True
        kept = strong[heads] & strong[tails]
        if kept.all():
            return triples
        triples = triples[kept]


def _near(triples: Indices, n_items: int, n_nodes: int, hops: int) -> Indices:
    """The triples on a walk of at most `hops` steps from an item, in either direction."""
    reached = np.arange(n_nodes) < n_items
    kept = np.zeros(len(triples), dtype=bool)
    for _ in range(hops):
        new = (reached[triples[:, 0]] | reached[triples[:, 2]]) & ~kept
        if not new.any():
            break
        kept |= new
        reached[triples[new, ::2]] = True
    return triples[kept]
