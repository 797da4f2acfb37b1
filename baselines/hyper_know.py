"""Hyper-Know (Ma et al., AAAI 2021, arXiv:2101.04852): a reimplementation, without their code."""

from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from lecf_bench.data.training import TrainData
from lecf_bench.modeling.batches import Batch
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.settings import TrainedSettings, above_zero, checked, non_negative
from lecf_bench.ops import Edges, Reach, RelationCells, constant, losses, take
from lecf_bench.ops.geometry import lift, row_dot

BALL = 0.99
"""Points stay within this Euclidean length, a radius of 5.3."""


@dataclass
class HyperKnowSettings(TrainedSettings):
    lr: float = 1e-2
    batch_size: int = 4096
    l2: float = 1e-3
    scale: float = above_zero(0.01)
    """Coordinates start uniform in plus or minus this."""
    inner_lr: float = above_zero(1e-3)
    """The length of the step that the KG weights look ahead by, for a sum over the batch."""
    weight_lr: float = non_negative(0.1)
    """The learning rate of the KG weights; 0 holds them."""
    initial_weight: float = checked(0.1, lambda x: 0 < x < 1, "above 0 and below 1")
    """Each item's KG weight at the start."""


class HyperKnow(Recommender):
    """s = -D(u, i) in the Poincaré ball, with each item drawn to its KG neighbours' midpoint.

    Points descend J = BPR + sigmoid(beta_i) D(i, n_i) + L2. Each beta_i descends the BPR loss
    that one gradient step on J would lead to.
    """

    Settings = HyperKnowSettings
    settings: HyperKnowSettings
    full_precision = True

    def build(self, data: TrainData) -> None:
        s, triples = self.settings, data.both_ways(inverse_relations=True)
        [(triples, n_items, n_entities)] = Reach.of(
            triples, data.n_items, data.n_entities, 1
        ).layers()
        self.edges = Edges(triples[:, 0], triples[:, 2], n_items, n_entities)
        n_relations = max(2 * data.n_relations, 1)
        self.cells = RelationCells(triples, n_entities, n_relations)
        self.relation = constant(triples[:, 1].contiguous())
        self.users, self.entities, self.relations = (
            nn.Parameter(torch.empty(n, s.dim).uniform_(-s.scale, s.scale))
            for n in (data.n_users, n_entities, n_relations)
        )
        self.beta = nn.Parameter(torch.full((n_items,), s.initial_weight).logit())
        self._project()

    def _points(self) -> list[Tensor]:
        return [self.users, self.entities, self.relations]

    def _project(self, *_: Any) -> None:
        with torch.no_grad():
            for x in self._points():
                x.mul_((BALL / torch.linalg.vector_norm(x, dim=1, keepdim=True)).clamp_(max=1))

    def configure_optimizers(self) -> Any:
        s = self.settings
        groups: Any = [{"params": self._points()}, {"params": [self.beta], "lr": s.weight_lr}]
        optimizer = torch.optim.Adam(groups, lr=s.lr, fused=True)
        optimizer.register_step_post_hook(self._project)
        return optimizer

    def encode(self) -> tuple[Tensor, Tensor]:
        """Inner products are -|u - i|^2 / (1 - |i|^2), which ranks a user's items as -D does."""
        users, items = self.users, self.entities[: self.n_items]
        uu, ii = _squares(users)[:, None], _squares(items)[:, None]
        left = torch.cat([2 * users, -uu, -torch.ones_like(uu)], 1)
        return left, torch.cat([items, torch.ones_like(ii), ii], 1) / (1 - ii)

    def item_points(self) -> Tensor:
        items = self.entities[: self.n_items]
        return lift(2 * items / (1 - _squares(items))[:, None])

    def knowledge_distances(self, entities: Tensor, relations: Tensor) -> Tensor:
        """D(i, n_i) of every item, and 0 for one without triples."""
        edges, items, squares = self.edges, entities[: self.n_items], _squares(entities)
        ir, tr = self.cells.dot(entities, relations)
        ii, tt = take(squares, edges.row), take(squares, edges.col)
        rr, it = take(_squares(relations), self.relation), edges.dot(items, entities)

        # The Möbius sum m of i and r is (a i + b r) / below.
        a, b, below = 1 + 2 * ir + rr, 1 - ii, 1 + 2 * ir + ii * rr
        room = b * (1 - rr) / below  # 1 - |m|^2
        gap = (ii + 2 * ir + rr - 2 * (a * it + b * tr)) / below + tt  # |m - t|^2
        weight = edges.softmax(-_distance(gap / (room * (1 - tt)))) / (1 - tt)

        # The Einstein midpoint is the normalised sum of the tails' Lorentz coordinates.
        ii, has_triples = squares[: self.n_items], edges.degree() > 0
        time, space = edges.total(weight * (1 + tt)), edges.sum(2 * weight, entities)
        product = (time * (1 + ii) - 4 * edges.total(weight * it)) / (1 - ii)
        cosh = product * (time.square() - _squares(space)).clamp(min=1).rsqrt()
        return _distance((cosh - 1) / 2) * has_triples

    def loss(self, batch: Batch) -> Tensor:
        """J, carrying its gradient to the points and the look-ahead gradient to beta."""
        s, n = self.settings, len(batch.users)
        chosen = batch.pairs
        entities, relations, beta = (
            x.detach().requires_grad_() for x in (self.entities, self.relations, self.beta)
        )
        users, items = take(self.users.detach(), batch.users), take(entities.detach(), chosen)

        ranking, of_users, of_items = _ranking_gradients(users, items)
        penalty = 2 * s.l2 * losses.half_squares(users, items)
        of_users = _spread(self.users, batch.users, of_users.add_(users, alpha=2 * s.l2))
        of_items = _spread(entities, chosen, of_items.add_(items, alpha=2 * s.l2))

        uses = _spread(beta, chosen, beta.new_full(chosen.shape, 0.5))
        pull = torch.dot(uses * beta.sigmoid(), self.knowledge_distances(entities, relations))
        of_pull, of_relations = torch.autograd.grad(
            pull, [entities, relations], create_graph=s.weight_lr > 0
        )
        of_entities = of_items.add_(of_pull.detach())
        gradients = [of_users, of_entities, of_relations.detach()]

        if s.weight_lr > 0:
            users = users.sub_(take(of_users, batch.users), alpha=s.inner_lr)
            items = items.sub_(take(of_entities, chosen), alpha=s.inner_lr)
            ahead = _spread(entities, chosen, _ranking_gradients(users, items)[2])
            # Of the step, only the pull's gradient depends on beta.
            gradients.append(-s.inner_lr * torch.autograd.grad(of_pull, beta, ahead)[0])
        parameters = [*self._points(), self.beta][: len(gradients)]
        return _Carry.apply(ranking + pull.detach() + penalty, gradients, *parameters) / n


def _squares(x: Tensor) -> Tensor:
    return row_dot(x, x)


def _distance(ratio: Tensor) -> Tensor:
    """The distance between x and y, from |x - y|^2 / ((1 - |x|^2) (1 - |y|^2))."""
    ratio = ratio.clamp(min=1e-7)
    return (2 * (ratio + (ratio * (1 + ratio)).sqrt())).log1p()


def _spread(table: Tensor, index: Tensor, rows: Tensor) -> Tensor:
    """A table of zeros, with `rows` added at `index`."""
    return torch.zeros_like(table).index_add_(0, index.flatten(), rows.flatten(0, index.dim() - 1))


def _ranking_gradients(users: Tensor, items: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The sum of BPR losses, and its gradients for `users` [n, d] and `items` [2, n, d]."""
    offset = items - users
    squares = [torch.linalg.vector_norm(x, dim=-1).square_() for x in (offset, users, items)]
    gap, uu, ii = (x.requires_grad_() for x in squares)
    room = (1 - uu).clamp(min=1e-3) * (1 - ii).clamp(min=1e-3)  # a look-ahead may leave the ball
    positive, negative = _distance(gap / room)
    loss = F.softplus(positive - negative).sum()
    of_gap, of_uu, of_ii = (2 * g[..., None] for g in torch.autograd.grad(loss, squares))
    offset.mul_(of_gap)
    of_users = (of_uu * users).sub_(offset[0]).sub_(offset[1])
    return loss.detach(), of_users, offset.addcmul_(of_ii, items)


class _Carry(torch.autograd.Function):
    """A value whose gradients for `parameters` are given."""

    @staticmethod
    def forward(ctx: Any, value: Tensor, gradients: list[Tensor], *parameters: Tensor) -> Tensor:
        ctx.save_for_backward(*gradients)
        return value.clone()

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, *(grad * gradient for gradient in ctx.saved_tensors)
