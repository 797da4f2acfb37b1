"""A generated data set with planted structure.

Users, items and entities each belong to a cluster. Users mostly choose items of their own cluster,
items point to attributes of their cluster, and attributes to its concepts, so two items that share
no attribute still meet two hops out. All degrees follow a power law.
"""

import numpy as np
from numpy.typing import NDArray

from lecf_bench.data.dataset import Indices
from lecf_bench.data.hashing import scramble, uniform
from lecf_bench.data.limits import MAX_IDS, MAX_ROWS, check_size
from lecf_bench.data.pairs import distinct, pack, unpack
from lecf_bench.data.raw import Ids, Raw, Table
from lecf_bench.data.settings import DataSettings
from lecf_bench.support.errors import require

NOISE = 0.1
"""The share of draws that ignore the clusters."""


def generate(settings: DataSettings) -> Raw:
    users, items = settings.users, settings.items
    entities = settings.entities or items * 7 // 3
    check_size("The demo set", max(users, items, entities), MAX_IDS, "ids")
    require(items >= 4, "data.items must be 4 or more.")
    require(entities >= items + 2, f"data.entities must be at least {items + 2}: items count too.")
    concepts = max(1, (entities - items) // 10)
    attributes = entities - items - concepts
    fewest = max(items, attributes) + attributes
    most = max(fewest, (items + concepts) * attributes // 2)
    triples = _count("triples", settings.triples, 3 * entities, fewest, most)
    usual = min(15 * users, users * items // 4)
    count = _count("interactions", settings.interactions, usual, users, users * items // 2)

    clusters = max(2, round(items**0.5 / 1.7))
    user, item = _edges(users, items, count, clusters, "taste")
    upper = min(attributes + (triples - fewest) // 10, max(attributes, attributes * concepts // 2))
    first = _edges(items, attributes, triples - upper, clusters, "attribute")
    second = _edges(attributes, concepts, upper, clusters, "concept")
    head = np.r_[first[0], items + second[0]]
    tail = np.r_[first[1], attributes + second[1]]
    require(
        settings.relations <= attributes + concepts,
        f"data.relations must be at most {attributes + concepts:,}, or raise data.entities.",
    )
    # The tail settles the relation, as a genre or an author does.
    relation = _shuffled(attributes + concepts, "relation")[tail] % settings.relations

    # Shuffled ids keep the index, which breaks ties in a ranking, from telling popularity.
    node = np.r_[_shuffled(items, "item"), np.arange(items, entities)]
    names = [str(index) for index in range(max(users, entities))]
    interactions = {
        "user": Ids(_shuffled(users, "user")[user], names[:users]),
        "item": Ids(node[item], names[:items]),
    }
    kg = {
        "head": Ids(node[head], names[:entities]),
        "relation": Ids.of(relation),
        "tail": Ids(node[items + tail], names[:entities]),
    }
    return Raw("generated", {"all": Table("demo", interactions)}, Table("demo", kg))


def _count(key: str, asked: int | None, usual: int, fewest: int, most: int) -> int:
    count = asked or min(max(usual, fewest), most)
    check_size("The demo set", count, MAX_ROWS, key)
    require(
        fewest <= count <= most,
        f"data.{key} must be from {fewest:,} to {most:,} for the demo set's other sizes.",
    )
    return count


def _shuffled(count: int, seed: str) -> Indices:
    return np.argsort(scramble(np.arange(count), seed))


def _power_law(chance: NDArray[np.float64], count: int | Indices) -> Indices:
    """Ranks below `count`, where rank r has a weight near (r + 1) ** -0.5."""
    root = 1 + chance * (np.sqrt(count + 1) - 1)
    return np.minimum((root * root).astype(np.int64), count) - 1


def _partner(nodes: Indices, count: int, clusters: int, noise: float, *seed: object) -> Indices:
    """For each node one of `count` others, mostly from its cluster: its index modulo `clusters`."""
    cluster = nodes % clusters % count
    members = (count - cluster + clusters - 1) // clusters
    chance = uniform(len(nodes), *seed, "rank")
    partners = cluster + clusters * _power_law(chance, members)
    stray = uniform(len(nodes), *seed, "noise") < noise
    partners[stray] = _power_law(chance[stray], count)
    return partners


def _edges(left: int, right: int, count: int, clusters: int, seed: str) -> tuple[Indices, Indices]:
    """Exactly `count` distinct pairs, which touch every node if there are enough of them."""
    both = np.arange(min(left, right))
    lefts, rights = np.arange(len(both), left), np.arange(len(both), right)
    keys = np.r_[
        pack(both, both),
        pack(lefts, _partner(lefts, right, clusters, 0, seed, "left")),
        pack(_partner(rights, left, clusters, 0, seed, "right"), rights),
    ][:count]
    attempt = 0
    while missing := count - len(keys):
        # Clusters can fill up, so later attempts draw more and stray further.
        draws = min(missing * 3 * 2**attempt // 2, 2 * count) + 16
        noise = NOISE * max(1, attempt - 1)
        nodes = _power_law(uniform(draws, seed, attempt), left)
        new = distinct(pack(nodes, _partner(nodes, right, clusters, noise, seed, attempt)))
        new = np.setdiff1d(new, keys, assume_unique=True)
        if len(new) > missing:
            chance = scramble(new, seed, "surplus")
            new = new[chance < np.partition(chance, missing)[missing]]
        keys = np.r_[keys, new]
        attempt += 1
    return unpack(keys)
