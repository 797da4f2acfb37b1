"""KGIN (Wang et al., WWW 2021, arXiv:2102.07057)."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from lecf_bench import losses
from lecf_bench.baselines.dropout import DroppingSettings, kept, unit_rows
from lecf_bench.data.batches import Batch
from lecf_bench.data.training import TrainData
from lecf_bench.dense import inner, take, xavier
from lecf_bench.reach import Reach, by_relation
from lecf_bench.recommender import Recommender
from lecf_bench.sparse import Edges


@dataclass
class KGINSettings(DroppingSettings):
    l2: float = 1e-5
    intents: int = 4
    independence: float = 1e-4
    """The weight of the intents' distance correlation."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.positive("intents")
        self.non_negative("independence")


class KGIN(Recommender):
    """e_h' = mean r * t, and u' = (mean of u's items) * (1 + u's mixture of intents).

    Each layer's output is normalised, so sums stand in for the means.
    """

    Settings = KGINSettings
    settings: KGINSettings
    graphs: Any
    """A `RelationalSum` for each layer."""

    def build(self, data: TrainData) -> None:
        s, n_relations = self.settings, max(2 * data.n_relations, 1)
        triples = data.both_ways(inverse_relations=True)
        reach = Reach.of(triples, data.n_items, data.n_entities, s.layers)
        self.graphs = nn.ModuleList(RelationalSum(*part, n_relations) for part in reach.layers())
        users, items = data.interactions.unbind(1)
        self.interactions = Edges(users, items, data.n_users, data.n_items)
        table = xavier(data.n_users + data.n_entities, s.dim).detach()
        self.users = nn.Parameter(table[: data.n_users].clone())
        self.entities = nn.Parameter(table[data.n_users :][: reach.sizes[-1]].clone())
        self.relations = xavier(n_relations, s.dim)
        self.intents = xavier(s.intents, s.dim)
        self.intent_relations = xavier(s.intents, n_relations)

    def encode(self) -> tuple[Tensor, Tensor]:
        rate, edge_rate = self.settings.dropout, self.settings.edge_dropout
        rate, edge_rate = rate * self.training, edge_rate * self.training
        triples = kept(len(self.graphs[0].tails), edge_rate, self.users)
        interactions = kept(len(self.interactions), edge_rate, self.users)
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
        items = take(items, torch.stack([batch.items, batch.negatives[:, 0]]))
        positive, negative = (users * items).sum(2)
        penalty = s.l2 * losses.half_squares(users, items) / len(users)
        dependence = s.independence * distance_correlation(self.intent_relations)
        return losses.bpr(positive, negative) + penalty + dependence


def distance_correlation(rows: Tensor) -> Tensor:
    """The sum, over pairs of rows, of the distance correlation of their entries."""
    gaps = ((rows[:, :, None] - rows[:, None]).square() + 1e-8).sqrt()
    gaps = gaps - gaps.mean(1, keepdim=True)
    gaps = (gaps - gaps.mean(2, keepdim=True)).flatten(1)
    covariance = ((gaps[:, None] * gaps).mean(2).relu() + 1e-8).sqrt()
    variance = covariance.diagonal()
    return (covariance / (variance[:, None] * variance + 1e-8).sqrt()).triu(1).sum()


class RelationalSum(nn.Module):
    """Each head's weighted sum of r * t. Tails are summed per (head, relation) before r applies."""

    order: Tensor

    def __init__(self, triples: Tensor, n_rows: int, n_cols: int, n_relations: int) -> None:
        super().__init__()
        heads, pair, self.counts = by_relation(triples, n_relations)
        pair, order = pair.sort(stable=True)
        self.register_buffer("order", order, persistent=False)
        self.tails = Edges(pair, triples[order, 2], len(heads), n_cols)
        self.heads = Edges(torch.arange(len(heads)), heads, len(heads), n_rows)

    def forward(self, weight: Tensor, entities: Tensor, relations: Tensor) -> Tensor:
        return _RelationalSum.apply(self, take(weight, self.order), entities, relations)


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
