"""HAKG (Du et al., SIGIR 2022, arXiv:2204.04959)."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from lecf_bench.baselines.hyperbolic import TINY, exp_factors, length, log_factor
from lecf_bench.baselines.relational import DroppingSettings, RelationalRecommender
from lecf_bench.data.training import TrainData
from lecf_bench.modeling.batches import Batch, Phase
from lecf_bench.modeling.settings import above_zero, checked, fraction, non_negative
from lecf_bench.ops import Edges, RelationCells, constant, inner, kept, take, unit_rows, xavier
from lecf_bench.ops.geometry import row_dot

BALL = 0.996
"""Points are projected to within this Euclidean length."""
_RADIUS = 2 * math.atanh(BALL)
_LONGEST_STEP = 10.0
_APERTURE = 0.1
_EPS = 1e-6


@dataclass
class HAKGSettings(DroppingSettings):
    lr: float = 3e-3
    l2: float = checked(0.0, lambda x: x == 0, "0, since hakg has no L2 penalty")
    layers: int = 2
    negatives: int = above_zero(400)
    """Candidates that a batch shares."""
    margin: float = fraction(0.8)
    """A negative counts only above this cosine."""
    cone_weight: float = non_negative(0.005)
    cone_dropout: float = fraction(0.5)
    """The share of coordinates that a step's cone loss ignores."""


class HAKG(RelationalRecommender):
    """Items have a KG vector e and a collaborative vector c; s = cos(u, e) + cos(u, c).

    Each layer's output is normalised, so sums stand in for means.
    """

    Settings = HAKGSettings
    settings: HAKGSettings
    full_precision = True

    def build(self, data: TrainData) -> None:
        s, reach = self.settings, self.build_graphs(data, MobiusSum)
        head, _, tail = reach.triples.unbind(1)
        chosen, n = (head < data.n_items) & (tail >= data.n_items), reach.sizes[1]
        self.attributes = Edges(head[chosen], tail[chosen], n, n)

        self.collaborative = xavier(data.n_items, s.dim)
        self.relations = xavier(self.n_relations, s.dim)
        self.gates = nn.Parameter(torch.empty(s.layers, 2, s.dim, s.dim).uniform_(-1, 1))
        self.gates.data /= math.sqrt(s.dim)

    def _totals(self) -> tuple[Tensor, Tensor, Tensor]:
        """The layer sums of users, of items' e and of items' c, at unit length."""
        rate, triples, present = self.dropout()
        entities: Tensor = self.entities
        totals: tuple[Tensor, ...] = self.users, entities[: self.n_items], self.collaborative
        u, e, c = totals
        for graph, (of_c, of_e) in zip(self.graphs, self.gates, strict=True):
            fused = torch.lerp(e, c, (inner(c, of_c) + inner(e, of_e)).sigmoid_())
            c = unit_rows(self.interactions.sum_to_cols(present, u), rate)
            u = unit_rows(self.interactions.sum(present, fused), rate)
            entities = unit_rows(graph(triples, entities, self.relations), rate)
            e = entities[: self.n_items]
            totals = totals[0] + u, totals[1] + e, totals[2] + c
        return unit_rows(totals[0]), unit_rows(totals[1]), unit_rows(totals[2])

    def encode(self) -> tuple[Tensor, Tensor]:
        users, knowledge, collaborative = self._totals()
        return users, knowledge + collaborative

    def phases(self) -> list[Phase]:
        s = self.settings
        return [Phase("interactions", s.batch_size, negatives=0, shared=s.negatives)]

    def loss(self, batch: Batch) -> Tensor:
        s, (users, *views) = self.settings, self._totals()
        users = take(users, batch.users)
        loss = s.cone_weight * self.cone_loss() if s.cone_weight else users.new_zeros(())
        return sum((self.contrast(batch, users, items) for items in views), loss)

    def contrast(self, batch: Batch, users: Tensor, items: Tensor) -> Tensor:
        """1 - cos(u, i), plus the mean excess of those negatives' cosines that pass the margin."""
        margin, n = self.settings.margin, len(users)
        chosen = take(items, torch.cat([batch.items, batch.shared]))
        positives, candidates = chosen.split([n, len(batch.shared)])
        cosines = inner(users, candidates)
        with torch.no_grad():  # each user's mean over those negatives, as weights
            share = cosines.clone().gt_(margin).masked_fill_(batch.shared_is_positive, 0)
            share /= share.sum(1, keepdim=True) + 1e-5
        excess = torch.dot(cosines.flatten(), share.flatten()) - margin * share.sum()
        return 1 - row_dot(users, positives).mean() + excess / n

    def cone_loss(self) -> Tensor:
        """The mean angle by which an item lies outside the entailment cone of its attribute."""
        edges, rate = self.attributes, self.settings.cone_dropout * self.training
        x = self.entities[: edges.n_cols] * kept(self.settings.dim, rate, self.entities)
        size = length(x)
        radius = size.tanh().clamp(max=BALL)
        scale = radius / size
        product = edges.dot(x, x) * take(scale, edges.row) * take(scale, edges.col)
        apex, item = take(radius, edges.col), take(radius, edges.row)  # the two points' lengths
        apex2, item2 = apex.square(), item.square()
        # The angle at the apex between its ray from the origin and its geodesic to the item.
        spread = (apex2 + item2 - 2 * product) * (1 + apex2 * item2 - 2 * product)
        along = product * (1 + apex2) - apex2 * (1 + item2)
        cosine = along / (apex * spread.clamp(min=TINY**2).sqrt())
        aperture = (_APERTURE * (1 - apex2) / apex).clamp(max=1 - _EPS).asin()
        outside = cosine.clamp(-1 + _EPS, 1 - _EPS).acos() - aperture
        return outside.relu().sum() / max(len(edges), 1)


class MobiusSum(nn.Module):
    """Each head's weighted sum of log_p(exp_p(t) + exp_p(r)), with p = exp0(h) in the ball."""

    def __init__(self, triples: Tensor, n_rows: int, n_cols: int, n_relations: int) -> None:
        super().__init__()
        self.edges = Edges(triples[:, 0], triples[:, 2], n_rows, n_cols)
        self.cells = RelationCells(triples, n_cols, n_relations)
        self.relation = constant(triples[:, 1].contiguous())

    def forward(self, weight: Tensor, x: Tensor, relations: Tensor) -> Tensor:
        edges, cells = self.edges, self.cells
        heads, size = x[: edges.n_rows], length(x)
        hr, tr = cells.dot(x, relations)
        time, scale = exp_factors(2 * size[: edges.n_rows], _RADIUS)
        of_h, of_t, of_r = _message(
            (take(time, edges.row), take(2 * scale, edges.row)),
            (take(size, edges.col), take(length(relations), self.relation)),
            (edges.dot(heads, x), hr, tr),
            weight[: len(edges)],
        )
        of_cell = x.new_zeros(len(cells.edges)).index_add_(0, cells.place[0], of_r)
        out = edges.sum(of_t, x) + cells.edges.sum(of_cell, relations)[: edges.n_rows]
        return out.addcmul_(edges.total(of_h)[:, None], heads)


def _message(
    head: tuple[Tensor, Tensor],
    lengths: tuple[Tensor, Tensor],
    products: tuple[Tensor, Tensor, Tensor],
    weight: Tensor,
) -> tuple[Tensor, Tensor, Tensor]:
    """The coefficients of h, t and r in each edge's message, times `weight`.

    `head` holds p's `exp_factors`, `lengths` are |t| and |r|, and `products` h.t, h.r and t.r.
    The sums are taken on the hyperboloid, which float32 resolves better than the rim of the ball.
    There, x + y has time x0 y0 + x.y and space y + (y0 + x.y / (1 + x0)) x.
    """
    (p0, kp), (ht, hr, tr) = head, products
    conformal = 1 + p0
    (a0, ka), (b0, kb) = (exp_factors(conformal * size, _LONGEST_STEP) for size in lengths)
    ka, kb = ka * conformal, kb * conformal
    pa, pb, pp = kp * ka * ht, kp * kb * hr, (p0 - 1) * conformal

    # exp_p(t) = p + a = a + alpha p, and exp_p(r) = p + b = b + beta p.
    alpha, beta = a0 + pa / conformal, b0 + pb / conformal
    t0, r0 = (p0 * a0 + pa).clamp(min=1), p0 * b0 + pb
    pt = pa + alpha * pp
    both = ka * kb * tr + alpha * pb + beta * pt
    # Their sum s = b + gamma a + (beta + gamma alpha) p, pulled back inside the greatest radius.
    gamma, s0, top = r0 + both / (1 + t0), t0 * r0 + both, math.cosh(_RADIUS)
    shrink = ((top**2 - 1) / (s0.clamp(min=top).square() - 1)).sqrt()
    s0, ps = s0.clamp(1, top), shrink * (pb + beta * pp + gamma * pt)
    # log_p(s) = log0(-p + s) / conformal
    factor = weight * log_factor(p0 * s0 - ps) / conformal
    of_p = shrink * (beta + gamma * alpha) - s0 + ps / conformal
    of_b = factor * shrink
    return factor * of_p * kp, of_b * gamma * ka, of_b * kb
