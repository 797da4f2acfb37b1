"""Points for users whom LECF was not trained on. Items stay exactly where they are."""

from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from lecf_bench.lecf.attention import entropy_cost, keep_cheapest
from lecf_bench.lecf.interactions import ChosenEdges
from lecf_bench.modeling.histories import Histories
from lecf_bench.ops import inner, take

if TYPE_CHECKING:
    from lecf_bench.lecf.model import LECF


class Newcomers:
    """Scores histories. Each passes through the model's own layers, as one more user would.

    A new user starts at the centroid of their items, which keeps the model equivariant.
    """

    def __init__(self, model: "LECF") -> None:
        self.model, graph, n = model, model.interactions, model.n_users
        self.start = model.space.points(model.nodes)
        self.kg = model.generator() if model.generator is not None else None
        self.degree = graph.degree()[n:]
        logits = graph.all_logits(self.start)
        self.cost = None if logits is None else entropy_cost(graph.graph, logits)[n:]
        self.states: list[list[Any]] = []
        """The items' points and attributes, as each layer reads them."""

        def note(number: int, *state: Any) -> Any:
            self.states.append([None if part is None else part[n:] for part in state])
            return state

        model.layers_on(graph.chosen, self.start, self.kg, graph.degree(), before_layer=note)
        self.items = model.encode()[1].contiguous()
        self.centre = self.start[n:].mean(0)

    def _first_points(self, histories: Histories) -> Tensor:
        if histories.users is not None:
            return take(self.start, histories.users)
        edges, items = histories.edges(), self.start[self.model.n_users :]
        total = edges.sum(items.new_ones(len(edges)), items)
        return self.model.space.normalise(total + (edges.degree()[:, None] == 0) * self.centre)

    def points(self, histories: Histories) -> Tensor:
        model, n, edges = self.model, histories.count, histories.edges()
        no_loops = torch.zeros_like(edges.row, dtype=torch.bool)
        kept = keep_cheapest(edges, no_loops, self.cost, model.settings.neighbours)
        items, col = take(edges.col, kept).unique(return_inverse=True)
        chosen = ChosenEdges(take(edges.row, kept), col + n, n, len(items), model.settings)

        def with_items(number: int, *state: Any) -> Any:
            parts = zip(state, self.states[number], strict=True)
            return [
                x if x is None else torch.cat([x[:n], take(known, items)]) for x, known in parts
            ]

        x = torch.cat([self._first_points(histories), take(self.start, items + model.n_users)])
        kg = None if self.kg is None else take(self.kg, items)
        degree = torch.cat([edges.degree(), take(self.degree, items)])
        total = model.layers_on(chosen, x, kg, degree, before_layer=with_items)[:n]
        return model.final_points(total, total.new_zeros(n, dtype=torch.bool), edges.degree())

    def __call__(self, histories: Histories) -> Tensor:
        return inner(self.model.space.query(self.points(histories)), self.items)
