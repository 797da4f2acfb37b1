"""LKGR (Chen et al., WSDM 2022, arXiv:2108.06468).

The hyperboloid of curvature -c is the unit one with every tangent vector scaled by sqrt(c), so all
geometry here is on the unit one. A point is held as its space coordinates.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from lecf_bench.baselines.hyperbolic import TINY, exp_factors, length, log_factor
from lecf_bench.baselines.neighbours import sample_neighbours
from lecf_bench.data.training import TrainData
from lecf_bench.modeling.batches import Batch
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.settings import TrainedSettings, above_zero, depth, non_negative, up_to
from lecf_bench.ops import (
    Edges,
    Reach,
    RelationPairs,
    constant,
    geometry,
    inner,
    losses,
    take,
    unique_rows,
    xavier,
)
from lecf_bench.ops.geometry import MAX_RADIUS, row_dot

_FAR = 3 * MAX_RADIUS  # the bound on points between which no distance is taken


@dataclass
class LKGRSettings(TrainedSettings):
    lr: float = 3e-3
    batch_size: int = 4096
    l2: float = 5e-7
    weight_decay: float = non_negative(0.0)
    """Adam's. The authors set it to `l2`."""
    layers: int = depth(1)
    neighbours: int = up_to(1024, 8)
    """Sampled once for each node and each kind of neighbour."""
    curvature: float = above_zero(1.0)
    """The initial c."""


class Nodes(NamedTuple):
    """Tangent vectors, whose points are (time, scale * tangent)."""

    tangent: Tensor
    time: Tensor
    scale: Tensor

    @classmethod
    def of(cls, tangent: Tensor, root: Tensor) -> "Nodes":
        time, scale = exp_factors(root * length(tangent))
        return cls(tangent, time, root * scale)

    def first(self, n: int) -> "Nodes":
        return Nodes(*(part[:n] for part in self))

    def points(self, rows: Tensor | None) -> Tensor:
        return _rows(self.tangent, rows) * _rows(self.scale, rows)[:, None]


class LKGR(Recommender):
    """Attention in the tangent space at each node, over neighbours that are sampled once."""

    Settings = LKGRSettings
    settings: LKGRSettings
    full_precision = True
    graphs: Any
    """`RelationalNeighbours` for each layer."""

    def build(self, data: TrainData) -> None:
        s, n_relations = self.settings, max(data.n_relations, 1)
        users, items = data.interactions.unbind(1)
        links = torch.stack([users, torch.zeros_like(users), items], 1)
        sides = (links, data.n_users, data.n_items), (links.flip(1), data.n_items, data.n_users)
        self.of_users, self.of_items = (
            Neighbours(*_sample(unique_rows(side)[0], n, s.neighbours), n, m)
            for side, n, m in sides
        )

        triples = data.both_ways(inverse_relations=False)
        triples, count = _sample(triples, data.n_entities, s.neighbours)
        # A triple's count rides in its relation, so that it follows the triple's renumbering.
        triples[:, 1] += count * n_relations
        reach = Reach.of(triples, data.n_items, data.n_entities, s.layers)
        self.graphs = nn.ModuleList()
        for triples, n, m in reach.layers():
            count = triples[:, 1] // n_relations
            triples[:, 1] %= n_relations
            self.graphs.append(RelationalNeighbours(triples, count, n, m, n_relations))

        gain = nn.init.calculate_gain("relu")
        self.users = nn.Parameter(gain * xavier(data.n_users, s.dim).detach())
        entities = xavier(data.n_entities, s.dim).detach()[: reach.sizes[-1]]
        self.entities = nn.Parameter(gain * entities)
        attention = torch.empty(n_relations + 1, s.dim, s.dim)
        self.attention = nn.Parameter(nn.init.xavier_uniform_(attention, gain))
        """W_r of each relation, then that of the interactions."""
        self.user_layer, self.item_layer = HyperbolicLinear(s.dim), HyperbolicLinear(s.dim)
        self.ambient_dim = s.dim + 1
        self.log_curvature = nn.Parameter(torch.tensor(s.curvature).log())

    def configure_optimizers(self) -> Any:
        s = self.settings
        return torch.optim.Adam(self.parameters(), lr=s.lr, weight_decay=s.weight_decay, fused=True)

    def move_points(self, matrix: Tensor) -> None:
        """Apply a float64 Lorentz `matrix` to the point of every user and entity."""
        with torch.no_grad():
            root = (self.log_curvature.double() / 2).exp()
            for table in (self.users, self.entities):
                points = geometry.exp0(root * table.double())
                table.copy_(geometry.log0(points @ matrix.to(self.device).T) / root)

    def _vectors(self, users: Tensor | None, items: Tensor | None) -> tuple[Tensor, Tensor]:
        """The final tangent vectors of the given users and items, or of all of them."""
        s, root = self.settings, (self.log_curvature / 2).exp()
        relations, shared = self.attention[:-1], self.attention[-1]
        people, entities = Nodes.of(self.users, root), Nodes.of(self.entities, root)
        heads = catalogue = entities.first(self.n_items)

        x = people.points(users)
        logits = self.of_users.logits(people, catalogue, shared / (s.dim + 1))
        x = _add(x, self.of_users.centre(people, catalogue, logits, x, users))
        user_vectors = self.user_layer(x, root).tanh()

        x = catalogue.points(items)
        logits = self.of_items.logits(catalogue, people, shared)
        audience = self.of_items.centre(catalogue, people, logits, x, items)
        *early, last = self.graphs
        for graph in early:
            heads = entities.first(graph.edges.n_rows)
            x = heads.points(None)
            x = _add(x, graph.centre(heads, entities, graph.logits(heads, entities, relations), x))
            entities = Nodes.of(self.item_layer(x, root).relu(), root)
        if early:
            heads = entities.first(self.n_items)
            x = heads.points(items)
        known = last.centre(heads, entities, last.logits(heads, entities, relations), x, items)
        return user_vectors, self.item_layer(_add(_add(x, known), audience), root).tanh()

    def encode(self) -> tuple[Tensor, Tensor]:
        return self._vectors(None, None)

    def loss(self, batch: Batch) -> Tensor:
        n, chosen = len(batch.users), batch.pairs.flatten()
        # With more rows in the batch than in a table, it is cheaper to gather last.
        early = n < self.n_users, 2 * n < self.n_items
        users, items = self._vectors(
            batch.users if early[0] else None, chosen if early[1] else None
        )
        users = users if early[0] else take(users, batch.users)
        items = items if early[1] else take(items, chosen)
        positive, negative = row_dot(users, items.view(2, n, -1))
        return losses.bce(positive, negative) + self.settings.l2 * self._penalty(
            batch.users, chosen
        )

    def _penalty(self, users: Tensor, items: Tensor) -> Tensor:
        weights = losses.half_squares(self.user_layer.weight, self.item_layer.weight)
        rows = (take(self.users, users), take(self.entities, items))
        return sum((losses.half_squares(x) / len(x) for x in rows), weights / self.settings.dim)


def _sample(triples: Tensor, n_heads: int, k: int) -> tuple[Tensor, Tensor]:
    """The distinct triples among `k` draws for each head, and how often each was drawn."""
    drawn, has_edges = sample_neighbours(triples[:, 0], n_heads, k)
    distinct, count = drawn[has_edges].unique(return_counts=True)
    return triples[distinct], count


def _rows(table: Tensor, rows: Tensor | None) -> Tensor:
    return table if rows is None else take(table, rows)


def _time(x: Tensor) -> Tensor:
    return (1 + length(x).square()).sqrt()


def _add(x: Tensor, y: Tensor) -> Tensor:
    """exp_x of log0(y) transported to x, which is y under the boost from the origin to x."""
    return torch.addcmul(y, x, (_time(y) + row_dot(x, y) / (1 + _time(x)))[:, None])


class Neighbours(nn.Module):
    """Each head's sampled neighbours. One drawn n times is one edge, with log n on its logit."""

    def __init__(self, triples: Tensor, count: Tensor, n_rows: int, n_cols: int) -> None:
        super().__init__()
        self.edges = Edges(triples[:, 0], triples[:, 2], n_rows, n_cols)
        self.count = constant(count)

    def logits(self, heads: Nodes, tails: Nodes, matrix: Tensor) -> Tensor:
        return self.edges.dot(inner(heads.tangent, matrix), tails.tangent)

    def centre(
        self, heads: Nodes, tails: Nodes, logits: Tensor, x: Tensor, rows: Tensor | None = None
    ) -> Tensor:
        """exp_x(sum of softmax(logits) log_x y), for the points `x` of the heads `rows`."""
        edges = self.edges
        scale = take(tails.scale, edges.col)
        space = take(heads.scale, edges.row) * scale * edges.dot(heads.tangent, tails.tangent)
        cosh = take(heads.time, edges.row) * take(tails.time, edges.col) - space
        # log_x y = (d / sinh d) (y - x cosh d)
        weight = edges.softmax(logits + self.count.to(logits.dtype).log()) * log_factor(cosh)
        pull = _rows(edges.sum(weight * scale, tails.tangent), rows)
        v = torch.addcmul(pull, x, -_rows(edges.total(weight * cosh), rows)[:, None])
        v_time = row_dot(x, v) / _rows(heads.time, rows)
        speed = (length(v).square() - v_time.square()).clamp(min=TINY**2).sqrt()
        stay, go = exp_factors(speed[:, None], 2 * MAX_RADIUS)
        return torch.addcmul(stay * x, go, v)


class RelationalNeighbours(Neighbours):
    """Neighbours in the KG, where W_r x is computed once for each (head, relation)."""

    def __init__(
        self, triples: Tensor, count: Tensor, n_rows: int, n_cols: int, n_relations: int
    ) -> None:
        super().__init__(triples, count, n_rows, n_cols)
        self.pairs = RelationPairs(triples, n_cols, n_relations)

    def logits(self, heads: Nodes, tails: Nodes, matrix: Tensor) -> Tensor:
        blocks = take(heads.tangent, self.pairs.head).split(self.pairs.counts)
        queries = torch.cat([inner(x, w) for x, w in zip(blocks, matrix, strict=True)])
        return self.pairs.dot(queries, tails.tangent)


class HyperbolicLinear(nn.Module):
    """log0(exp0(W log0 x) + exp0 b), from points to tangent vectors of the curved space."""

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(nn.init.calculate_gain("relu") * xavier(dim, dim).detach())
        self.bias = nn.Parameter(torch.zeros(1, dim))

    def forward(self, x: Tensor, root: Tensor) -> Tensor:
        size, mapped = length(x), inner(x, self.weight)
        shrink = size.asinh() / size
        time, scale = exp_factors((shrink * length(mapped)).clamp(min=TINY), _FAR)
        scale = scale * shrink
        bias_time, bias_scale = exp_factors(root * length(self.bias))
        bias = root * bias_scale * self.bias
        product = scale * (mapped @ bias[0])
        factor = log_factor(time * bias_time + product) / root
        along = factor * scale * (bias_time + product / (1 + time))
        return torch.addcmul(factor[:, None] * bias, along[:, None], mapped)
