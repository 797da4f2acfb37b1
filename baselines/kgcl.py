"""KGCL (Yang et al., SIGIR 2022, arXiv:2205.00976), after the authors' original code."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from lecf_bench.data.training import TrainData
from lecf_bench.modeling.batches import Batch, Phase
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.settings import (
    TrainedSettings,
    above_zero,
    depth,
    fraction,
    non_negative,
    up_to,
)
from lecf_bench.modeling.views import UserItemGraph
from lecf_bench.ops import (
    Edges,
    constant,
    dropout_mask,
    info_nce,
    kept,
    losses,
    offsets,
    take,
    unique_rows,
)

_TRANSE_BATCH, _TRANSE_L2 = 4096, 1e-3


@dataclass
class KGCLSettings(TrainedSettings):
    lr: float = 1e-2
    batch_size: int = 4096
    layers: int = depth(3)
    neighbours: int = up_to(1024, 10)
    dropout: float = fraction(0.4)
    """Of the attention's inputs, weights and output."""
    edge_dropout: float = fraction(0.2)
    """Of interactions, in the pass that ranks."""
    kg_drop: float = fraction(0.5)
    interaction_drop: float = fraction(0.1)
    """The shares of triples, and of items with their interactions, that a view drops."""
    contrast: float = non_negative(0.1)
    temperature: float = above_zero(0.2)
    contrast_among: int = above_zero(512)
    """The users, and the items, that each step draws for InfoNCE's denominators."""


def sampled_triples(data: TrainData, most: int) -> Tensor:
    """At most so many of each item's triples, with distinct tails; sorted by item."""
    triples = data.both_ways(inverse_relations=True)
    triples = triples[triples[:, 0] < data.n_items]
    pairs, pair = unique_rows(triples[:, ::2])
    first = pairs.new_empty(len(pairs))
    first.scatter_reduce_(0, pair, torch.arange(len(pair)), "amin", include_self=False)
    triples = triples[first[torch.randperm(len(first))]]
    triples = triples[triples[:, 0].argsort(stable=True)]
    place = torch.arange(len(triples)) - offsets(triples[:, 0], data.n_items)[triples[:, 0]]
    return triples[place < most]


class KGCL(Recommender):
    """LightGCN on items that attend to their entities, with two contrasted views.

    An item whose vector survives the dropping of triples is likelier to stay in a view.
    """

    Settings = KGCLSettings
    settings: KGCLSettings

    def build(self, data: TrainData) -> None:
        s, n_relations = self.settings, max(2 * data.n_relations, 1)
        item, relation, tail = sampled_triples(data, s.neighbours).T
        entities, tail = tail.unique(return_inverse=True)
        sizes = data.n_users, data.n_items, max(len(entities), 1), n_relations
        self.users, self.items, self.entities, self.relations = (
            nn.Parameter(0.1 * torch.randn(n, s.dim)) for n in sizes
        )
        self.attention = nn.Linear(2 * s.dim, s.dim)
        self.tails = Edges(item, tail, data.n_items, sizes[2])
        self.item_relation = Edges(item, relation, data.n_items, n_relations)
        order = self.tails.by_col
        self.tail_relation = Edges(tail[order], relation[order], sizes[2], n_relations)
        self.from_tail_order, self.heads = constant(order.argsort()), constant(item.unique())
        self.graph = UserItemGraph(data)
        self.interaction_item = constant(data.interactions[:, 1].contiguous())

    def _dropped(self, x: Tensor) -> Tensor:
        rate = self.settings.dropout
        return x * dropout_mask(x, rate) if self.training and rate else x

    def item_vectors(self, triples: Tensor | None = None) -> Tensor:
        """Each item plus its attended entities, over all triples or those marked 1."""
        items, entities = self._dropped(self.items), self._dropped(self.entities)
        for_item, for_tail = (self.relations @ self.attention.weight).chunk(2, 1)
        logits = (
            self.item_relation.dot(items, for_item.contiguous())
            + take(self.tail_relation.dot(entities, for_tail.contiguous()), self.from_tail_order)
            + take(self.relations @ self.attention.bias, self.item_relation.col)
        )
        logits = F.leaky_relu(logits, 0.2)
        weight = self.tails.softmax(logits if triples is None else logits + triples.log())
        rate = self.settings.dropout * self.training
        weight = weight * kept(len(weight), rate, weight) / (1 - rate)
        return self._dropped(items + self.tails.sum(weight, entities))

    def _propagate(self, triples: Tensor | None = None, view: Tensor | None = None) -> Tensor:
        x = torch.cat([self.users, self.item_vectors(triples)])
        return self.graph.layer_mean(x, self.settings.layers, view)

    def encode(self) -> tuple[Tensor, Tensor]:
        x = self._propagate()
        return x[: self.n_users], x[self.n_users :]

    def keep_chances(self, first: Tensor, second: Tensor) -> Tensor:
        """Each item's chance to stay, from its vectors under two sets of triples."""
        stability = F.cosine_similarity(self.item_vectors(first), self.item_vectors(second)).exp()
        low, high = stability.aminmax()
        weight = ((stability - low) / (high - low).clamp(min=1e-12)).clamp(min=0.3)
        return ((1 - self.settings.interaction_drop) * weight / weight.mean()).clamp(max=0.95)

    def refresh(self) -> None:
        """Draw the epoch's two views: their triples, and the weights of their interactions."""
        if self.training:
            marks = [kept(len(self.tails), self.settings.kg_drop, self.items) for _ in range(2)]
            chance, self.views = self.keep_chances(*marks), []
            for triples in marks:
                stays = (torch.rand(self.n_items, device=self.device) < chance).to(chance.dtype)
                self.views.append((triples, self.graph.view(take(stays, self.interaction_item))))

    def phases(self) -> list[Phase]:
        return [Phase("triples", _TRANSE_BATCH, rows=len(self.heads)), *super().phases()]

    def loss(self, batch: Batch) -> Tensor:
        if batch.phase.name == "triples":
            return self.transe(*self.draw_triples(take(self.heads, batch.rows)))
        s, graph = self.settings, self.graph
        stays = kept(graph.n_interactions, s.edge_dropout, self.items) / (1 - s.edge_dropout)
        output = self._propagate(view=graph.weight * take(stays, graph.interaction))
        rows = take(output, torch.cat([batch.users[None], batch.pairs + self.n_users]))
        loss = losses.bpr(*(rows[0] * rows[1:]).sum(2))
        if s.l2:
            own = take(self.users, batch.users), take(self.items, batch.pairs)
            loss = loss + s.l2 * losses.half_squares(*own) / len(batch.users)
        first, second = (self._propagate(*view) for view in self.views)
        sides = (batch.users, self.n_users, 0), (batch.items, self.n_items, self.n_users)
        for ids, size, start in sides:
            drawn = torch.rand(size, device=self.device).topk(min(s.contrast_among, size)).indices
            b, among = take(second, torch.cat([ids, drawn]) + start).split([len(ids), len(drawn)])
            a = take(first, ids + start)
            loss = loss + s.contrast * info_nce(a, b, s.temperature, among=among)
        return loss

    def draw_triples(self, heads: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """One triple of each head, and a corrupted tail."""
        draw = torch.randint(1 << 62, heads.shape, device=self.device)
        triple = take(self.tails.row_start, heads) + draw % take(self.tails.degree(), heads)
        relation, tail = take(self.item_relation.col, triple), take(self.tails.col, triple)
        return heads, relation, tail, torch.randint_like(tail, len(self.entities))

    def transe(self, heads: Tensor, relations: Tensor, tails: Tensor, wrong: Tensor) -> Tensor:
        head, relation = take(self.items, heads), take(self.relations, relations)
        ends = take(self.entities, torch.stack([tails, wrong]))
        near, far = (head + relation - ends).square().sum(2)
        penalty = _TRANSE_L2 * losses.half_squares(head, relation, ends) / len(heads)
        return losses.bpr(-near, -far) + penalty
