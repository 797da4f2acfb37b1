"""KGAT (Wang et al., KDD 2019, arXiv:1905.07854)."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from lecf_bench.baselines.transr import transr_loss
from lecf_bench.data.training import TrainData
from lecf_bench.modeling.batches import Batch, Phase
from lecf_bench.modeling.checkpoints import Checkpoints
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.settings import TrainedSettings, above_zero, fraction
from lecf_bench.ops import (
    Edges,
    Reach,
    RelationPairs,
    constant,
    dropout_mask,
    inner,
    losses,
    pair_products,
    take,
    unit_rows,
    xavier,
)
from lecf_bench.support.errors import require
from lecf_bench.support.stored import BEST


@dataclass
class KGATSettings(TrainedSettings):
    lr: float = 1e-2
    batch_size: int = 8192
    l2: float = 1e-3
    widths: list[int] = field(default_factory=lambda: [64, 32, 16])
    """The output size of each layer."""
    dropout: float = fraction(0.1)
    kg_batch_size: int = above_zero(16384)
    """Triples in a step of the TransR phase."""
    kg_share: float = above_zero(0.25)
    """The TransR phase draws this many times as many triples as the graph has."""
    warm_start: str = ""
    """The folder of a `bpr` run on the same data, whose best vectors training starts from."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            min(self.widths, default=0) > 0,
            f"model.widths must list one or more sizes above 0, not {self.widths}.",
        )


class KGAT(Recommender):
    """Attention over one graph of users and entities. An epoch trains BPR, then TransR.

    The attention is a function of the weights, recomputed without gradient between epochs.
    """

    Settings = KGATSettings
    settings: KGATSettings
    layers: Any
    """A `BiInteraction` for each width."""

    def build(self, data: TrainData) -> None:
        s, n_nodes = self.settings, data.n_nodes
        n_relations, n_scored = 2 * data.n_relations + 2, data.n_users + data.n_items
        reach = Reach.of(data.with_interactions(), n_scored, n_nodes, len(s.widths))
        self.triples = constant(reach.triples)

        parts = reach.layers()
        parts[0] = (*parts[0][:2], n_nodes)  # TransR trains every node, so the table has them all
        sizes = zip(parts, [s.dim, *s.widths], s.widths, strict=False)
        self.layers = nn.ModuleList(BiInteraction(*part, n, m) for part, n, m in sizes)
        self.pairs = RelationPairs(parts[0][0], n_nodes, n_relations)
        self.attention = constant(self._uniform_attention(torch.get_default_dtype()))
        """A weight for each edge of the first layer. Later layers' edges are the first of these."""

        tables = [xavier(n, s.dim).detach() for n in (data.n_users, data.n_entities)]
        self.table = nn.Parameter(torch.cat(tables))
        """Users, then items, then the other entities by their distance from the items."""
        self.translations = xavier(n_relations, s.dim)
        self.projections = xavier(n_relations, s.dim, s.dim)

    def on_train_start(self) -> None:
        # Only a fresh run reads the folder: a resumed or reopened one has its own weights.
        if not self.settings.warm_start or self.global_step:
            return
        fingerprint = self.trainer.datamodule.dataset.fingerprint  # type: ignore[attr-defined]
        path = Path(self.settings.warm_start).expanduser() / BEST
        vectors = Checkpoints("bpr", fingerprint).load_checkpoint(path)["state_dict"]["table"]
        require(
            vectors.shape[1] == self.settings.dim,
            f"{path} has {vectors.shape[1]} dimensions, but model.dim is {self.settings.dim}.",
        )
        with torch.no_grad():
            self.table[: len(vectors)] = vectors

    def _uniform_attention(self, dtype: torch.dtype) -> Tensor:
        """The sum of each relation's row-normalised adjacency."""
        tails = self.pairs.tails
        return take(take(1 / tails.degree().to(dtype), tails.row), self.pairs.edge)

    def refresh(self) -> None:
        if self.training and self.current_epoch == 0:
            self.attention = self._uniform_attention(self.table.dtype)
            return
        # (W t) . tanh(W h + r) = t . q, with one q for each (head, relation).
        queries = take(self.table, self.pairs.head)
        blocks = zip(queries.split(self.pairs.counts), self.projections, strict=True)
        for (block, projection), translation in zip(blocks, self.translations, strict=True):
            block.copy_(inner(inner(block, projection.T).add_(translation).tanh_(), projection))
        self.attention = self.layers[0].edges.softmax(self.pairs.dot(queries, self.table))

    def _vectors(self) -> Tensor:
        """Of all users, then all items."""
        n, x = self.n_users + self.n_items, self.table
        parts: list[Tensor] = []
        for layer in self.layers:
            own = x[: layer.edges.n_rows]
            parts.append(unit_rows(own[:n]) if parts else own[:n])
            x = layer(own, x, self.attention, self.settings.dropout * self.training)
        return torch.cat([*parts, unit_rows(x)], 1)

    def encode(self) -> tuple[Tensor, Tensor]:
        vectors = self._vectors()
        return vectors[: self.n_users], vectors[self.n_users :]

    def phases(self) -> list[Phase]:
        s = self.settings
        triples = max(1, round(s.kg_share * len(self.triples)))
        return [
            Phase("interactions", s.batch_size, optimizers=(0,)),
            Phase("triples", s.kg_batch_size, rows=triples, optimizers=(1,)),
        ]

    def configure_optimizers(self) -> Any:
        transr = [self.translations, self.projections]
        return [
            torch.optim.Adam([self.table, *own], lr=self.settings.lr, fused=True)
            for own in (self.layers.parameters(), transr)
        ]

    def loss(self, batch: Batch) -> Tensor:
        if batch.phase.name == "triples":
            return self._transr_loss(len(batch.rows))
        scores, squares = pair_products(self._vectors(), batch.users, batch.pairs + self.n_users)
        return losses.bpr(*scores) + self.settings.l2 * squares / len(batch.users)

    def _transr_loss(self, n: int) -> Tensor:
        chosen = torch.randint(len(self.triples), (n,), device=self.device)
        head, relation, tail = take(self.triples, chosen).unbind(1)
        corrupt = torch.randint_like(tail, len(self.table))
        vectors = take(self.table, torch.stack([head, tail, corrupt], 1))
        loss = transr_loss(vectors, relation, self.translations, self.projections, normalise=False)
        translations = take(self.translations.square().sum(1), relation).sum() / 2
        return loss + self.settings.l2 * (losses.half_squares(vectors) + translations) / n


class BiInteraction(nn.Module):
    """LeakyReLU((E + AE) W1 + b1) + LeakyReLU((E * AE) W2 + b2), then dropout."""

    def __init__(self, triples: Tensor, n_rows: int, n_cols: int, n_in: int, n_out: int) -> None:
        super().__init__()
        self.edges = Edges(triples[:, 0], triples[:, 2], n_rows, n_cols)
        self.weights = xavier(2, n_out, n_in)
        self.biases = xavier(2, 1, n_out)

    def forward(self, own: Tensor, nodes: Tensor, attention: Tensor, dropout: float) -> Tensor:
        around = self.edges.sum(attention[: len(self.edges)], nodes)
        terms = zip((own + around, own * around), self.weights, self.biases, strict=True)
        first, second = (F.leaky_relu_(inner(x, w).add_(b), 0.2) for x, w, b in terms)
        out = first + second
        return out.mul_(dropout_mask(out, dropout)) if dropout else out
