"""Changes to the graph that show what it is worth: thinning, falsifying, shuffling, removing.

Triples that join the same two entities change together, so that a reverse keeps nothing alive.
"""

import numpy as np
from numpy.typing import NDArray

from lecf_bench.data.dataset import Indices
from lecf_bench.data.hashing import scramble
from lecf_bench.data.pairs import pack, unpack
from lecf_bench.data.settings import DataSettings


def altered(triples: Indices, n_items: int, settings: DataSettings) -> Indices:
    """The result is neither sorted nor free of duplicates."""
    seed = settings.split_seed
    if settings.kg == "none":
        return triples[:0]
    if settings.drop_triples:
        pairs, pair = _pairs(triples)
        triples = triples[~_share(pairs, settings.drop_triples, "drop triples", seed)[pair]]
    if settings.false_triples and len(triples):
        triples = _falsified(triples, settings.false_triples, seed)
    if settings.kg == "shuffled":  # the same graph, with each item in another's place
        place = np.argsort(scramble(np.arange(n_items), "shuffle", seed))
        triples, ends = triples.copy(), triples[:, ::2]
        triples[:, ::2] = np.where(ends < n_items, place[ends.clip(max=n_items - 1)], ends)
    return triples


def _pairs(triples: Indices) -> tuple[Indices, Indices]:
    ends = triples[:, ::2]
    return np.unique(pack(ends.min(1), ends.max(1)), return_inverse=True)


def _share(pairs: Indices, share: float, *seed: object) -> NDArray[np.bool_]:
    """Marks a share of the pairs. A larger share marks a superset."""
    return scramble(pairs, *seed).argsort().argsort() < round(share * len(pairs))


def _falsified(triples: Indices, share: float, seed: int) -> Indices:
    """A chosen pair keeps its first entity, which is an item if either is one.

    Its second entity becomes that of a random pair of the same relation.
    """
    pairs, pair = _pairs(triples)
    relation = np.full(len(pairs), triples[:, 1].max())
    np.minimum.at(relation, pair, triples[:, 1])
    order, counts = relation.argsort(kind="stable"), np.bincount(relation)
    draw = (scramble(pairs, "donor", seed) % counts[relation].astype(np.uint64)).astype(np.int64)
    second = unpack(pairs)[1]
    donated = second[order[(counts.cumsum() - counts)[relation] + draw]]
    second = np.where(_share(pairs, share, "false triples", seed), donated, second)
    triples = triples.copy()
    triples[np.arange(len(triples)), np.where(triples[:, 0] > triples[:, 2], 0, 2)] = second[pair]
    return triples
