"""The user-item graph that LECF layers run on, and its attention (Eq. 8 and 9)."""

import torch
from torch import Tensor, nn

from lecf_bench.data.training import TrainData
from lecf_bench.lecf.attention import DegreeCurves, choose
from lecf_bench.lecf.settings import LECFSettings
from lecf_bench.lecf.spaces import SPACES
from lecf_bench.ops import Edges, FixedPairs, constant, take, unique_rows


class ChosenEdges(nn.Module):
    """The edges that sparse attention kept, in the patterns that a layer needs.

    Nodes are users, then items. An edge's row receives and its column sends. For a boost, the
    table of points goes on with each item's KG point.
    """

    def __init__(
        self, row: Tensor, col: Tensor, n_users: int, n_items: int, s: LECFSettings
    ) -> None:
        super().__init__()
        self.n_users, nodes = n_users, n_users + n_items
        self.edges = Edges(row, col, nodes, nodes)
        # A user whose edges are all hidden, or who has none, keeps their own point.
        self.idle = constant(((self.edges.degree()[:n_users] == 0) | s.hide_edges).nonzero()[:, 0])
        if s.transform == "matrix":
            self._expand(s.width + 1)
        if s.transform != "boost":
            self.pairs = FixedPairs(row[None], col[None], nodes)
            return
        kg = torch.maximum(row, col) + n_items  # the KG point of each edge's item
        self.pairs = FixedPairs(torch.stack([row, kg]), col.expand(2, -1), nodes + n_items)
        """The sender with the receiver, and with the KG point."""
        terms = torch.stack([torch.cat([row, row, self.idle]), torch.cat([col, kg, self.idle])], 1)
        cells, cell = unique_rows(terms)
        self.sums, self.cell = (
            Edges(cells[:, 0], cells[:, 1], nodes, nodes + n_items),
            constant(cell),
        )
        """What a node adds up: senders, KG points and, if idle, itself; and each term's place."""

    def alone(self, weight: Tensor) -> Tensor:
        """1 for each node without any weight on its edges, and 0 for the others."""
        return (self.edges.total(weight.detach()) == 0).to(weight.dtype)

    def _expand(self, terms: int) -> None:
        """Add a pattern in which each edge sums `terms` consecutive rows for its sender."""
        col = self.edges.col
        rows = torch.arange(len(col), device=col.device).repeat_interleave(terms)
        cols = (col[:, None] * terms + torch.arange(terms, device=col.device)).flatten()
        self.terms = Edges(rows, cols, len(col), self.edges.n_cols * terms)


class InteractionGraph(nn.Module):
    """Training interactions in both directions, and a self-loop on each item."""

    def __init__(self, data: TrainData, settings: LECFSettings) -> None:
        super().__init__()
        self.settings, self.space = settings, SPACES[settings.space]
        self.n_users, self.n_items = data.n_users, data.n_items
        self.n_interactions = len(data.interactions)
        nodes = data.n_users + data.n_items
        row, col, interaction = data.bipartite()
        loops = torch.arange(data.n_users, nodes)
        row, order = torch.cat([row, loops]).sort(stable=True)
        self.graph = Edges(row, torch.cat([col, loops])[order], nodes, nodes)
        # Self-loops point one past the last interaction.
        interaction = torch.cat([interaction, torch.full_like(loops, self.n_interactions)])
        self.interaction = constant(interaction[order])
        self.kept = constant(torch.tensor([-1]))
        """The edges that the last `refresh` chose."""
        self.slope = nn.Parameter(torch.zeros(()))
        self.by_degree = DegreeCurves(3) if settings.degree_attention else None

    def degree(self, hidden_ends: Tensor | None = None) -> Tensor:
        """Each node's interactions, less one for each time it is among `hidden_ends`."""
        degree = self.graph.degree()
        degree[self.n_users :] -= 1
        if hidden_ends is not None:
            degree.index_add_(0, hidden_ends, torch.ones_like(hidden_ends), alpha=-1)
        return degree

    def logits(self, edges: Edges, n_users: int, distance: Tensor, degree: Tensor) -> Tensor | None:
        """slope * d(receiver, sender) for each edge (Eq. 8)."""
        if self.settings.attention == "random":
            return None
        logits = self.slope * distance
        if self.by_degree is not None:
            kind = (edges.row >= n_users).long() + (edges.row == edges.col)
            logits = logits + self.by_degree(kind, take(degree, edges.col))
        return logits

    def all_logits(self, x: Tensor) -> Tensor | None:
        distance = self.space.distance(-self.graph.dot(self.space.query(x), self.space.key(x)))
        return self.logits(self.graph, self.n_users, distance, self.degree())

    def refresh(self, x: Tensor) -> None:
        graph, logits = self.graph, self.all_logits(x)
        chosen = choose(graph, graph.row == graph.col, logits, self.settings.neighbours)
        if torch.equal(chosen, self.kept):
            return
        self.kept = chosen
        row, col = take(graph.row, chosen), take(graph.col, chosen)
        self.chosen = ChosenEdges(row, col, self.n_users, self.n_items, self.settings)
        self.chosen_interaction = constant(self.interaction[chosen])

    def attention(
        self, chosen: ChosenEdges, distance: Tensor, degree: Tensor, visible: Tensor | None
    ) -> tuple[Tensor, Tensor | None]:
        """The weight of each chosen edge, and whether it is visible in this step."""
        edges = chosen.edges
        logits = self.logits(edges, chosen.n_users, distance, degree)
        logits = torch.zeros_like(distance) if logits is None else logits
        if visible is not None:
            visible = take(torch.cat([visible, visible.new_ones(1)]), self.chosen_interaction)
            logits = logits.masked_fill(~visible, -torch.inf)
        return edges.softmax(logits), visible
