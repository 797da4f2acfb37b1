"""KGIN (Wang et al., WWW 2021, arXiv:2102.07057)."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from lecf_bench.baselines.relational import DroppingSettings, RelationalRecommender
from lecf_bench.data.training import TrainData
from lecf_bench.modeling.batches import Batch
from lecf_bench.modeling.settings import non_negative, up_to
from lecf_bench.ops import (
    Edges,
    RelationPairs,
    distance_correlation,
    inner,
    losses,
    take,
    unit_rows,
    xavier,
)


@dataclass
class KGINSettings(DroppingSettings):
    lr: float = 1e-2
    l2: float = 1e-3
    intents: int = up_to(256, 4)
    independence: float = non_negative(1e-4)
    """The weight of the intents' distance correlation."""


class KGIN(RelationalRecommender):
    """e_h' = mean r * t, and u' = (mean of u's items) * (1 + u's mixture of intents).

    Each layer's output is normalised, so sums stand in for the means.
    """

    Settings = KGINSettings
    settings: KGINSettings

    def build(self, data: TrainData) -> None:
        self.build_graphs(data, RelationalSum)
        s, n_relations = self.settings, self.n_relations
        self.relations = xavier(n_relations, s.dim)
        self.intents = xavier(s.intents, s.dim)
        self.intent_relations = xavier(s.intents, n_relations)

    def encode(self) -> tuple[Tensor, Tensor]:
        rate, triples, interactions = self.dropout()
        gains = 1 + self.intent_relations.softmax(1) @ self.relations
        users: Tensor = self.users
        entities: Tensor = self.entities
        items = entities[: self.n_items]
        user_total, item_total = users, items
        for graph in self.graphs:
            mixture = inner(self.intents, users).softmax(0)
            users = self.interactions.sum(interactions, items) * inner(mixture.T, gains.T)
            users = unit_rows(users, rate)
            entities = unit_rows(graph(triples, entities, self.relations), rate)
            items = entities[: self.n_items]
            user_total, item_total = user_total + users, item_total + items
        return user_total, item_total

    def loss(self, batch: Batch) -> Tensor:
        s, (users, items) = self.settings, self.encode()
        users = take(users, batch.users)
        items = take(items, batch.pairs)
        positive, negative = (users * items).sum(2)
        penalty = s.l2 * losses.half_squares(users, items) / len(users)
        dependence = s.independence * distance_correlation(self.intent_relations)
        return losses.bpr(positive, negative) + penalty + dependence


class RelationalSum(RelationPairs):
    """Each head's weighted sum of r * t. Tails are summed per (head, relation) before r applies."""

    def __init__(self, triples: Tensor, n_rows: int, n_cols: int, n_relations: int) -> None:
        super().__init__(triples, n_cols, n_relations)
        self.heads = Edges(torch.arange(len(self.head)), self.head, len(self.head), n_rows)

    def forward(self, weight: Tensor, entities: Tensor, relations: Tensor) -> Tensor:
        return _RelationalSum.apply(self, take(weight, self.triple), entities, relations)


class _RelationalSum(torch.autograd.Function):
    """Works in place, and sums the tails again for the backward pass instead of keeping them."""

    @staticmethod
    def forward(
        ctx: Any, graph: RelationalSum, weight: Tensor, x: Tensor, relations: Tensor
    ) -> Tensor:
        ctx.graph = graph
        ctx.save_for_backward(weight, x, relations)
        pairs = graph.tails.sum(weight, x)
        for block, relation in zip(pairs.split(graph.counts), relations, strict=True):
            block.mul_(relation)
        return graph.heads.sum_to_cols(x.new_ones(len(pairs)), pairs)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        graph, (weight, x, relations) = ctx.graph, ctx.saved_tensors
        grad, pairs = take(grad, graph.heads.col), graph.tails.sum(weight, x)
        grad_relations = []
        blocks = zip(grad.split(graph.counts), pairs.split(graph.counts), relations, strict=True)
        for grad_block, block, relation in blocks:
            grad_relations.append(block.mul_(grad_block).sum(0))
            grad_block.mul_(relation)
        return None, None, graph.tails.sum_to_cols(weight, grad), torch.stack(grad_relations)
