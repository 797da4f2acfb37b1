"""The user-item graph that LECF layers run on, and its attention (Eq. 8 and 9)."""

import torch
from torch import Tensor, nn

from lecf_bench.data.training import TrainData
from lecf_bench.lecf.attention import DegreeCurves, choose
from lecf_bench.lecf.settings import LECFSettings
from lecf_bench.lecf.spaces import SPACES
from lecf_bench.ops import Edges, constant, take


class ChosenEdges(nn.Module):
    """The edges that sparse attention kept, in the patterns that a layer needs.

    Nodes are users, then items. An edge's row receives and its column sends.
    """

    def __init__(self, row: Tensor, col: Tensor, n_users: int, n_items: int) -> None:
        super().__init__()
        nodes = n_users + n_items
        item = torch.maximum(row, col) - n_users
        self.edges = Edges(row, col, nodes, nodes)
        self.items = Edges(row, item, nodes, n_items)
        """From each edge's item to its receiver."""

        # An edge into a user has the same (item, sender) pair as that item's self-loop.
        split = int((row < n_users).sum())
        self.pairs = Edges(item[split:], col[split:], n_items, nodes)
        loop = (row == col)[split:].nonzero()[:, 0]
        own = torch.arange(len(self.pairs), device=row.device)
        self.pair = constant(torch.cat([loop[item[:split]], own]))

    def expand(self, terms: int) -> None:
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
        self.slope = nn.Parameter(torch.zeros(()))
        self.by_degree = DegreeCurves(3) if settings.degree_attention else None

    def degree(self, hidden_ends: Tensor | None = None) -> Tensor:
        """Each node's interactions, less one for each time it is among `hidden_ends`."""
        degree = self.graph.degree()
        degree[self.n_users :] -= 1
        if hidden_ends is not None:
            degree.index_add_(0, hidden_ends, torch.ones_like(hidden_ends), alpha=-1)
        return degree

    def distance(self, edges: Edges, x: Tensor) -> Tensor:
        return self.space.distance(-edges.dot(self.space.query(x), self.space.key(x)))

    def logits(self, edges: Edges, distance: Tensor, degree: Tensor) -> Tensor | None:
        """slope * d(receiver, sender) for each edge (Eq. 8)."""
        if self.settings.attention == "random":
            return None
        logits = self.slope * distance
        if self.by_degree is not None:
            kind = (edges.row >= self.n_users).long() + (edges.row == edges.col)
            logits = logits + self.by_degree(kind, take(degree, edges.col))
        return logits

    def refresh(self, x: Tensor) -> None:
        graph = self.graph
        logits = self.logits(graph, self.distance(graph, x), self.degree())
        chosen = choose(graph, graph.row == graph.col, logits, self.settings.neighbours)
        self.chosen = ChosenEdges(graph.row[chosen], graph.col[chosen], self.n_users, self.n_items)
        if self.settings.transform == "matrix":
            self.chosen.expand(self.settings.width + 1)
        self.chosen_interaction = constant(self.interaction[chosen])

    def attention(
        self, distance: Tensor, degree: Tensor, visible: Tensor | None
    ) -> tuple[Tensor, Tensor | None]:
        """The weight of each chosen edge, and whether it is visible in this step."""
        edges = self.chosen.edges
        logits = self.logits(edges, distance, degree)
        logits = torch.zeros_like(distance) if logits is None else logits
        if visible is not None:
            visible = take(torch.cat([visible, visible.new_ones(1)]), self.chosen_interaction)
            logits = logits.masked_fill(~visible, -torch.inf)
        return edges.softmax(logits), visible
