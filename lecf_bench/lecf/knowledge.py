"""The item attribute generator: attention and centroids on the KG (Eq. 10, 12 and 19)."""

import torch
from torch import Tensor, nn

from lecf_bench.data.training import TrainData
from lecf_bench.lecf.attention import DegreeCurves, choose
from lecf_bench.lecf.settings import LECFSettings
from lecf_bench.lecf.spaces import SPACES, layer_sum
from lecf_bench.ops import Edges, FixedPairs, Reach, constant, take, unique_rows


def item_neighbourhood(data: TrainData, hops: int) -> tuple[Tensor, list[int]]:
    """The KG among the entities within `hops` of an item, with inverses and self-loops.

    Returns sorted (head, tail, relation) rows, and how many entities lie within 0, 1, ... hops.
    Entities are renumbered by distance, then by id, so those that a layer needs come first.
    """
    reach = Reach.of(data.both_ways(inverse_relations=True), data.n_items, data.n_entities, hops)
    edges, within = reach.triples[:, [0, 2, 1]], reach.sizes
    kept = torch.arange(within[-1])
    loops = torch.stack([kept, kept, torch.full_like(kept, 2 * data.n_relations)], 1)
    edges = edges[edges[:, :2].amax(1) < len(kept)]
    return unique_rows(torch.cat([edges, loops]))[0], within


class AttributeGenerator(nn.Module):
    """Gives each item its KG point."""

    def __init__(self, data: TrainData, settings: LECFSettings) -> None:
        super().__init__()
        self.settings, self.space = settings, SPACES[settings.space]
        rows, self.within = item_neighbourhood(data, settings.kg_layers)
        size, self.kinds = self.within[-1], 2 * data.n_relations + 1
        self.graph = Edges(rows[:, 0], rows[:, 1], size, size)
        self.relation = constant(rows[:, 2].contiguous())

        self.pairs = self._pairs(self.graph, self.relation)
        self.kept = constant(torch.tensor([-1]))
        """The edges that the last `refresh` chose."""

        self.entities = self.space.parameter(size, settings.dim, settings.init_scale)
        self.relations = self.space.parameter(self.kinds, settings.dim, settings.init_scale)
        self.log_reach = nn.Parameter(torch.zeros(self.kinds))
        """log s_r: how far relation r moves a head toward the relation's point."""
        self.slope = nn.Parameter(torch.zeros(()))
        self.bias = nn.Parameter(torch.zeros(self.kinds))
        self.by_degree = DegreeCurves(self.kinds) if settings.degree_attention else None

    def _pairs(self, edges: Edges, relation: Tensor) -> FixedPairs:
        """The three pairs among each edge's head, tail and relation, in a table of them all."""
        head, tail, point = edges.row, edges.col, relation + self.within[-1]
        first, second = torch.stack([head, head, point]), torch.stack([point, tail, tail])
        return FixedPairs(first, second, self.within[-1] + self.kinds)

    def logits(self, edges: Edges, relation: Tensor, pairs: FixedPairs) -> Tensor | None:
        """slope * d(f_r(head), tail) + bias_r for each edge (Eq. 10)."""
        if self.settings.attention == "random":
            return None
        space = self.space
        points = space.points(torch.cat([self.entities, self.relations]))
        gap = space.shifted_gap(take(self.log_reach.exp(), relation), *space.gaps(pairs, points))
        logits = self.slope * space.distance(gap) + take(self.bias, relation)
        if self.by_degree is not None:
            logits = logits + self.by_degree(
                relation, take(self.graph.degree() - 2, edges.col).clamp(min=0)
            )
        return logits

    def refresh(self) -> None:
        graph, is_loop = self.graph, self.relation == self.kinds - 1
        logits = self.logits(graph, self.relation, self.pairs)
        chosen = choose(graph, is_loop, logits, self.settings.neighbours)
        chosen = chosen[take(graph.row, chosen) < self.within[-2]]  # no layer reads other rows
        if torch.equal(chosen, self.kept):
            return
        self.kept = chosen
        row, col = take(graph.row, chosen), take(graph.col, chosen)
        layers = []
        for hops in reversed(range(self.settings.kg_layers)):
            n_rows, n_cols = self.within[hops : hops + 2]
            count = int((row < n_rows).sum())
            layers.append(Edges(row[:count], col[:count], n_rows, n_cols))
        self.layers: list[Edges] = nn.ModuleList(layers)  # type: ignore[assignment]
        self.chosen_relation = constant(self.relation[chosen])
        self.chosen_pairs = self._pairs(layers[0], self.chosen_relation)

    def forward(self) -> Tensor:
        x, n_items = self.space.points(self.entities), self.within[0]
        logits = self.logits(self.layers[0], self.chosen_relation, self.chosen_pairs)
        weight = self.layers[0].softmax(
            x.new_zeros(len(self.layers[0])) if logits is None else logits
        )
        items = [x[:n_items]] if self.settings.kg_layer_zero else []
        for edges in self.layers:
            x = self.space.normalise(edges.sum(weight[: len(edges)], x))
            items.append(x[:n_items] if len(x) > n_items else x)
        return (
            x if len(items) == 1 else self.space.normalise(layer_sum(items, self.settings.kg_omega))
        )
