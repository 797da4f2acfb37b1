"""CKAN (Wang et al., SIGIR 2020)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from scipy.sparse import csr_array
from torch import Tensor, nn

from lecf_bench.baselines.neighbours import sample_below
from lecf_bench.data.training import TrainData
from lecf_bench.modeling.batches import Batch
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.settings import TrainedSettings, depth, up_to
from lecf_bench.ops import (
    Edges,
    Linear,
    constant,
    inner,
    losses,
    offsets,
    pair_products,
    take,
    unique_rows,
    xavier,
)

_CELLS = 1 << 24  # of the item-item matrix that are held at once
_MOST_SHARED = 1024
"""A user passes at most this many items on as seeds, or the cost would be their square."""


@dataclass
class CKANSettings(TrainedSettings):
    lr: float = 5e-3
    batch_size: int = 4096
    l2: float = 1e-5
    layers: int = depth(1)
    user_triples: int = up_to(1024, 16)
    """Triples that each hop samples for a user."""
    item_triples: int = up_to(1024, 64)


def _seeds(data: TrainData) -> Iterator[tuple[int, csr_array]]:
    """Blocks of [nodes, items] patterns, with each block's first node. Users come before items.

    A user's seeds are their items. An item's seeds are its users' items, or itself without any.
    """
    users, items = data.interactions.numpy().T
    history = csr_array((np.ones(len(users), bool), (users, items)), (data.n_users, data.n_items))
    yield 0, history
    shared = history
    if data.user_degree().max() > _MOST_SHARED:
        shuffled = torch.randperm(len(users)).numpy()
        shuffled = shuffled[users[shuffled].argsort(kind="stable")]
        kept = shuffled[np.arange(len(users)) - history.indptr[users] < _MOST_SHARED]
        shared = csr_array((np.ones(len(kept), bool), (users[kept], items[kept])), history.shape)
    by_item, step = history.T.tocsr(), max(1, _CELLS // data.n_items)
    for first in range(0, data.n_items, step):
        block = by_item[first : first + step] @ shared
        own = np.arange(block.shape[0])
        itself = csr_array((np.ones(len(own), bool), (own, own + first)), block.shape)
        yield data.n_users + first, block + itself


def _draw(start: Tensor, first: Tensor, count: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """Sample `k` triples for each set of seeds, and say which sets have any.

    Set n holds the seeds `start[n]:start[n + 1]`, and each seed has `count` triples from `first`.
    """
    before = F.pad(count.cumsum(0), (1, 0))
    total = before[start].diff()
    drawn = sample_below(total, k) + before[start[:-1], None]
    seed = (torch.searchsorted(before, drawn, right=True) - 1).clamp_(max=len(first) - 1)
    return first[seed] + drawn - before[seed], total > 0


def triple_sets(data: TrainData, settings: CKANSettings) -> Iterator[tuple[Tensor, Tensor]]:
    """Blocks of the nodes that have seeds [n], and their sampled triples [n, layers, k, 3].

    Seeds that lead nowhere get loops under a spare relation. A later empty hop repeats the last.
    """
    loops = torch.arange(data.n_items)[:, None] * torch.tensor([1, 0, 1])
    triples = torch.cat([data.triples, loops + torch.tensor([0, data.n_relations, 0])])
    first = offsets(data.triples[:, 0], data.n_entities)
    degree = first.diff()
    for node, block in _seeds(data):
        k = settings.item_triples if node else settings.user_triples
        start, seeds = torch.tensor(block.indptr).long(), torch.tensor(block.indices).long()
        chosen, found = _draw(start, take(first, seeds), take(degree, seeds), k)
        looped, seeded = _draw(start, seeds + len(data.triples), torch.ones_like(seeds), k)
        hops = [torch.where(found[:, None], chosen, looped)[seeded]]
        for _ in range(settings.layers - 1):
            tails = triples[hops[-1], 2].flatten()
            chosen, found = _draw(
                torch.arange(0, len(tails) + 1, k), first[tails], degree[tails], k
            )
            hops.append(torch.where(found[:, None], chosen, hops[-1]))
        yield node + seeded.nonzero()[:, 0], triples[torch.stack(hops, 1)]


class CKAN(Recommender):
    """Each hop is o = sum_k softmax(a)_k t_k, with a = sigmoid(MLP([h; r])), over fixed triples.

    A user joins the mean head of their first hop with their o; an item joins its own vector with
    its o. All of these are rows of one sparse product, and a is computed once per distinct (h, r).
    """

    Settings = CKANSettings
    settings: CKANSettings

    def build(self, data: TrainData) -> None:
        s = self.settings
        parts, relations = s.layers + 1, data.n_relations + 1
        items = torch.arange(data.n_items)
        blocks = [torch.stack([(items + data.n_users) * parts, items, 0 * items], 1)]
        for nodes, triples in triple_sets(data, s):
            head, relation, tail = triples.unbind(3)
            row = (nodes[:, None, None] * parts + torch.arange(1, parts)[:, None]).expand_as(head)
            blocks.append(torch.stack([row, tail, head * relations + relation + 1], 3).view(-1, 3))
            means = torch.stack([row[:, 0] - 1, head[:, 0], 0 * head[:, 0]], 2)
            blocks.append(means[nodes < data.n_users].view(-1, 3))
        edges, place = unique_rows(torch.cat(blocks))
        keys, pair = edges[:, 2].unique(return_inverse=True)
        heads, head = ((keys[1:] - 1) // relations).unique(return_inverse=True)
        kept, used = torch.cat([heads, edges[:, 1]]).unique(return_inverse=True)
        rows = (data.n_users + data.n_items) * parts
        self.edges = Edges(edges[:, 0], used[len(heads) :], rows, len(kept))
        self.kept = constant(kept)
        """The data's index of each entity that some node uses."""
        self.heads = constant(used[: len(heads)].clone())
        self.pairs = constant(torch.stack([head, (keys[1:] - 1) % relations]))
        """[2, n]: the distinct (place in `heads`, relation) pairs."""
        self.pair = constant(pair)
        """Each edge's place in `pairs`, counted from 1. Edges without attention have 0."""
        self.count = constant(place.bincount().float())

        self.entity_table, self.relation_table = xavier(len(kept), s.dim), xavier(relations, s.dim)
        self.first = xavier(s.dim, 2 * s.dim)
        self.second, self.last = Linear(s.dim, s.dim, bias=False), Linear(s.dim, 1, bias=False)
        for linear in (self.second, self.last):
            nn.init.xavier_uniform_(linear.weight)

    def configure_optimizers(self) -> Any:
        s = self.settings
        return torch.optim.Adam(self.parameters(), lr=s.lr, weight_decay=s.l2, fused=True)

    def vectors(self) -> Tensor:
        """The vectors of all users, then all items."""
        of_head, of_relation = self.first.chunk(2, 1)
        hidden = take(inner(take(self.entity_table, self.heads), of_head), self.pairs[0])
        hidden = hidden + take(inner(self.relation_table, of_relation), self.pairs[1])
        logits = self.last(self.second(hidden.relu_()).relu()).to(self.first.dtype).sigmoid()
        weight = take(F.pad(logits[:, 0], (1, 0)).exp(), self.pair) * self.count
        summed = self.edges.sum(self.edges.mean_weights(weight), self.entity_table)
        return summed.view(self.n_users + self.n_items, -1)

    def encode(self) -> tuple[Tensor, Tensor]:
        vectors = self.vectors()
        return vectors[: self.n_users], vectors[self.n_users :]

    def loss(self, batch: Batch) -> Tensor:
        scores, _ = pair_products(self.vectors(), batch.users, batch.pairs + self.n_users)
        return losses.bce(*scores)
