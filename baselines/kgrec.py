"""KGRec (Yang et al., KDD 2023, arXiv:2307.02759)."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from lecf_bench.baselines.kgrec_graph import HEADS, AttentiveGraph
from lecf_bench.baselines.relational import DroppingSettings
from lecf_bench.data.training import TrainData
from lecf_bench.modeling.batches import Batch
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.settings import above_zero, checked, fraction, non_negative
from lecf_bench.modeling.views import gumbel, largest
from lecf_bench.ops import Edges, Linear, constant, inner, kept, losses, take, unit_rows, xavier


@dataclass
class KGRecSettings(DroppingSettings):
    dim: int = checked(64, lambda x: x % HEADS == 0, "even, for the two heads of attention")
    lr: float = 1e-2
    l2: float = 1e-3
    layers: int = 2
    masked: int = above_zero(256)
    """A step hides so many triples of the highest attention, and as many random ones."""
    reconstruction: float = non_negative(0.1)
    contrast: float = non_negative(0.01)
    temperature: float = above_zero(1.0)
    view_drop: float = fraction(0.5)
    """The share of a step's triples, and of its interactions, that the two views drop."""


@dataclass(frozen=True)
class Draw:
    """One step's random choices. Each of the first four marks edges with 1."""

    triples: Tensor
    interactions: Tensor
    kg_view: Tensor
    interaction_view: Tensor
    hidden: Tensor
    """The triples to reconstruct, and which of them count."""
    counts: Tensor
    order: Tensor
    """A permutation of the items."""


class KGRec(Recommender):
    """Attention over triples, whose scores choose what to reconstruct and what two views drop."""

    Settings = KGRecSettings
    settings: KGRecSettings

    def build(self, data: TrainData) -> None:
        s, n_relations = self.settings, max(2 * data.n_relations, 1)
        triples, n = data.both_ways(inverse_relations=True), data.n_entities
        self.triples = constant(triples)
        self.graph = AttentiveGraph(triples, n, n, n_relations)
        self.item_graph = AttentiveGraph(
            triples[triples[:, 0] < data.n_items], data.n_items, n, n_relations
        )
        """The items' triples, which come first. They suffice for the last layer of a view."""
        users, items = data.interactions.T
        self.interactions = Edges(users, items, data.n_users, data.n_items)
        self.share = constant(1 / data.user_degree()[users])
        table = xavier(data.n_users + n, s.dim).detach()
        self.users, self.entities = (
            nn.Parameter(x.clone()) for x in table.split([data.n_users, n])
        )
        self.relations, self.query = xavier(n_relations, s.dim), xavier(s.dim, s.dim)
        self.project_interactions, self.project_kg = (
            nn.Sequential(Linear(s.dim, s.dim), nn.ReLU(), Linear(s.dim, s.dim)) for _ in range(2)
        )

    def _unit(self, x: Tensor) -> Tensor:
        return unit_rows(x, self.settings.dropout * self.training)

    def _logits(self, entities: Tensor, relations: list[Tensor]) -> list[Tensor]:
        return self.graph.logits([inner(entities, w) for w in self.query.T.chunk(HEADS)], relations)

    def _propagate(
        self, relations: list[Tensor], logits: list[Tensor], triples: Tensor, interactions: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The outputs of users and entities. `logits` are those of the first layer."""
        x: Tensor = self.entities
        users, entities = self.users.clone(), x
        for layer in range(self.settings.layers):
            logits = self._logits(x, relations) if layer else logits
            users = users + self._unit(self.interactions.sum(interactions, x[: self.n_items]))
            x = self._unit(self.graph.attend(logits, triples, x, relations))
            entities = entities + x
        return users, entities

    def encode(self) -> tuple[Tensor, Tensor]:
        relations = self.graph.per_pair(self.relations)
        logits, every = (
            self._logits(self.entities, relations),
            self.share.new_ones(len(self.triples)),
        )
        users, entities = self._propagate(relations, logits, every, self.share)
        return users, entities[: self.n_items]

    def rationales(self, logits: Tensor, triples: Tensor) -> tuple[Tensor, Tensor]:
        """Each marked triple's attention relative to uniform, and each item's mean of those."""
        edges = self.graph.edges
        outgoing = edges.total(triples)
        score = edges.softmax(logits + triples.log()) * take(outgoing, edges.row)
        incoming, total = (
            torch.zeros_like(outgoing).index_add_(0, edges.col, x) for x in (triples, score)
        )
        # The mean over an item's own triples is 1, by the definition of the score.
        of_entity = (1 + torch.where(incoming > 0, total / incoming, 1)) / 2
        return score, of_entity[: self.n_items]

    @torch.no_grad()
    def draw(self, logits: Tensor) -> Draw:
        s, n, m = self.settings, len(self.triples), len(self.interactions)
        triples, interactions = (kept(count, s.edge_dropout, logits) for count in (n, m))
        score, of_item = self.rationales(logits, triples)
        score, masked = score + gumbel(score), min(s.masked, n // 8)
        best, is_best = largest(score, masked, triples)
        random, is_random = largest(gumbel(score), masked, triples - is_best)
        counts = torch.cat([take(is_best, best), take(is_random, random)])

        in_view = (1 - s.edge_dropout) * (1 - s.view_drop)
        weight = take(of_item, self.interactions.col)
        weight = weight + gumbel(weight) + gumbel(weight)  # the authors' noise, then the draw's
        return Draw(
            triples - is_best - is_random,
            interactions,
            largest(score, round(in_view * n), triples)[1],
            largest(weight, round(in_view * m), interactions)[1],
            torch.cat([best, random]),
            counts,
            torch.rand(self.n_items, device=self.device).argsort(),
        )

    def _kg_view(self, triples: Tensor, relations: list[Tensor]) -> Tensor:
        x: Tensor = self.entities
        total, graph = x[: self.n_items], self.graph
        for layers_left in reversed(range(self.settings.layers)):
            if not layers_left:
                graph, relations = self.item_graph, self.item_graph.per_pair(self.relations)
            x = self._unit(graph.sum([triples[: len(graph.edges)]] * HEADS, x, relations))
            total = total + x[: self.n_items]
        return self.project_kg(total)

    def _interaction_view(self, interactions: Tensor) -> Tensor:
        edges, weight = self.interactions, interactions * self.share
        users: Tensor = self.users
        total = items = self.entities[: self.n_items]
        for _ in range(self.settings.layers):
            users, items = edges.sum(weight, items), edges.sum_to_cols(weight, users)
            users, items = self._unit(users), self._unit(items)
            total = total + items
        return self.project_interactions(total)

    def loss(self, batch: Batch) -> Tensor:
        s, relations = self.settings, self.graph.per_pair(self.relations)
        logits = self._logits(self.entities, relations)
        draw = self.draw(torch.stack(logits).mean(0))
        users, entities = self._propagate(relations, logits, draw.triples, draw.interactions)

        head, relation, tail = take(self.triples, draw.hidden).T
        rows = take(entities, torch.cat([batch.pairs.flatten(), head, tail]))
        items, heads, tails = rows.split([2 * len(batch.users), len(head), len(tail)])
        users, items = take(users, batch.users), items.view(2, -1, s.dim)
        ranking = losses.bpr(*(users * items).sum(2))
        penalty = losses.half_squares(users, items) / len(users)
        missed = F.softplus(-(heads * tails * take(self.relations, relation)).sum(1))
        missed = (missed * draw.counts).sum() / draw.counts.sum().clamp(min=1)

        a = F.normalize(self._interaction_view(draw.interaction_view)) / s.temperature
        b = F.normalize(self._kg_view(draw.kg_view, relations))
        same = (a * b).sum(1)
        others = (a * take(b, draw.order)).sum(1), (b * take(a, draw.order)).sum(1)
        contrast = (torch.stack([same, same, *others]).logsumexp(0) - same).mean()
        return ranking + s.l2 * penalty + s.reconstruction * missed + s.contrast * contrast
