"""LECF (Huang et al., arXiv:2302.04545). docs/lecf.md maps each equation to its code."""

from collections.abc import Callable
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from lecf_bench.data.training import TrainData
from lecf_bench.lecf.interactions import ChosenEdges, InteractionGraph
from lecf_bench.lecf.knowledge import AttributeGenerator
from lecf_bench.lecf.layer import Layer
from lecf_bench.lecf.newcomers import Newcomers
from lecf_bench.lecf.radial import RadialBoost
from lecf_bench.lecf.settings import LECFSettings
from lecf_bench.lecf.spaces import SPACES, layer_sum
from lecf_bench.modeling.batches import Batch
from lecf_bench.modeling.histories import HistoryScorer
from lecf_bench.modeling.recipe import RankingRecommender
from lecf_bench.ops import geometry, inner, take
from lecf_bench.ops.optim import ChartAdam, RiemannianSGD


class LECF(RankingRecommender):
    """Every parameter is a point, which a Lorentz matrix moves, or a weight, which it does not.

    Scores are Lorentz products, which rank as the paper's exp(-distance) does.
    """

    Settings: ClassVar[type[LECFSettings]] = LECFSettings
    settings: LECFSettings
    full_precision = True

    def build(self, data: TrainData) -> None:
        s = self.settings
        self.space, self.ambient_dim = SPACES[s.space], s.dim + 1
        self.nodes = self.space.parameter(data.n_users + data.n_items, s.dim, s.init_scale)
        """Users, then items."""
        self.interactions = InteractionGraph(data, s)
        self.radial = RadialBoost(s.dim) if s.radial else None
        self.generator: AttributeGenerator | None = None
        if s.transform != "none":  # without pi, neither the KG nor a message reaches a score
            self.generator = AttributeGenerator(data, s)
            self.anchors = self.space.parameter(s.width, s.dim, s.init_scale)
            self.layers: Any = nn.ModuleList(
                Layer(s, last=n == s.cf_layers - 1) for n in range(s.cf_layers)
            )

    def refresh(self) -> None:
        self.interactions.refresh(self.space.points(self.nodes))
        if self.generator is not None:
            self.generator.refresh()

    def propagate(self, batch: Batch | None = None) -> Tensor:
        """The final points of a batch's nodes, or of all users and then all items."""
        graph, x = self.interactions, self.space.points(self.nodes)
        visible = self.visible(batch, graph.n_interactions) if batch else None
        hidden_ends = None
        if batch and visible is not None:
            hidden_ends = torch.cat([batch.users, batch.items + self.n_users])
        degree = graph.degree(hidden_ends)
        kg = self.generator() if self.generator is not None else None
        total = self.layers_on(graph.chosen, x, kg, degree, visible)
        nodes = self.batch_nodes(batch) if batch else torch.arange(len(x), device=x.device)
        return self.final_points(take(total, nodes), nodes >= self.n_users, take(degree, nodes))

    def layers_on(
        self,
        chosen: ChosenEdges,
        x: Tensor,
        kg: Any,
        degree: Tensor,
        visible: Tensor | None = None,
        before_layer: Callable[..., Any] | None = None,
    ) -> Tensor:
        """The sum in Eq. 20. `before_layer` may replace a layer's points and attributes."""
        s, space, graph, edges = self.settings, self.space, self.interactions, chosen.edges
        h: Any = None
        if self.generator is not None:
            to_anchors = -inner(space.key(kg), space.query(space.points(self.anchors)))
            h = torch.cat([x.new_ones(chosen.n_users, s.width), space.distance(to_anchors)])

        outputs = [x] if s.cf_layer_zero else []
        for number in range(s.cf_layers):
            x, h = before_layer(number, x, h) if before_layer else (x, h)
            points = torch.cat([x, kg]) if s.transform == "boost" else x
            if number == 0 or self.generator is not None:
                gaps = space.gaps(chosen.pairs, points)
                distance = space.distance(gaps[0])
            if number == 0:
                weight, visible = graph.attention(chosen, distance, degree, visible)
            if self.generator is None:
                total = edges.sum(weight, x).addcmul(chosen.alone(weight)[:, None], x)
            else:
                layer = self.layers[number]
                message = layer.messages(edges, x, h, distance)
                total = layer.transform(chosen, weight, message, points, gaps)
                h = layer.attributes(edges, h, message, visible)
            x = space.normalise(total)  # Eq. 14
            outputs.append(x)

        return layer_sum(outputs, s.cf_omega)

    def final_points(self, total: Tensor, is_item: Tensor, degree: Tensor) -> Tensor:
        x = self.space.normalise(total)  # Eq. 20
        return self.radial(x, is_item, degree) if self.radial else x

    def _vectors(self, x: Tensor, n_users: int) -> tuple[Tensor, Tensor]:
        users, items = x.split([n_users, len(x) - n_users])
        return self.space.query(users), self.space.key(items)

    def encode(self) -> tuple[Tensor, Tensor]:
        return self._vectors(self.propagate(), self.n_users)

    def history_scorer(self) -> HistoryScorer:
        return Newcomers(self)

    def logits(self, products: Tensor) -> Tensor:
        closeness = -self.space.distance(-products)
        return closeness.exp() if self.settings.loss == "margin" else closeness

    def loss(self, batch: Batch) -> Tensor:
        """Eq. 21, summed over the batch. The optimisers add its penalty."""
        rows = torch.cat(self._vectors(self.propagate(batch), len(batch.users)))
        return self.ranking_loss(batch, rows) * batch.size

    def point_parameters(self) -> list[nn.Parameter]:
        found = [self.nodes]
        if self.generator is not None:
            found += [self.generator.entities, self.generator.relations, self.anchors]
        return found + ([self.radial.centre] if self.radial else [])

    def configure_optimizers(self) -> list[torch.optim.Optimizer]:
        s, points = self.settings, self.point_parameters()
        weights = [p for p in self.parameters() if all(p is not point for point in points)]
        for_points: torch.optim.Optimizer
        if s.space == "euclidean":
            for_points = torch.optim.Adam(points, s.lr, weight_decay=s.weight_decay, fused=True)
        elif s.optimizer == "adam":
            for_points = ChartAdam(points, s.lr, s.weight_decay)
        else:
            for_points = RiemannianSGD(points, s.lr, s.momentum, s.weight_decay)
        return [
            for_points,
            torch.optim.Adam(weights, s.weight_lr, weight_decay=2 * s.l2, fused=True),
        ]

    def move_points(self, matrix: Tensor) -> None:
        """Apply one Lorentz matrix to every point, and leave the weights alone."""
        for x in filter(geometry.is_point, self.parameters()):
            x.data.copy_(x.data.to(matrix) @ matrix.T)
