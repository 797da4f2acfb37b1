"""CKE (Zhang et al., KDD 2016), structural part only."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from lecf_bench.baselines.transr import transr_loss
from lecf_bench.data.training import TrainData
from lecf_bench.modeling.batches import Batch
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.settings import TrainedSettings, above_zero
from lecf_bench.ops import constant, losses, take, xavier


@dataclass
class CKESettings(TrainedSettings):
    lr: float = 5e-3
    l2: float = 1e-2
    relation_dim: int = above_zero(64)
    kg_weight: float = above_zero(1.0)
    """The weight of the TransR loss."""


class CKE(Recommender):
    """s(u, i) = u . (v_i + e_i). Each step adds to BPR the TransR loss of as many triples."""

    Settings = CKESettings
    settings: CKESettings

    def build(self, data: TrainData) -> None:
        s, relations = self.settings, max(data.n_relations, 1)
        self.sizes = [data.n_users, data.n_items, data.n_entities]
        self.table = nn.Parameter(torch.cat([xavier(n, s.dim) for n in self.sizes]).detach())
        """Users, item offsets, then entities."""
        self.translations = xavier(relations, s.relation_dim)
        flat = xavier(relations, s.dim * s.relation_dim)
        self.projections = nn.Parameter(flat.detach().view(relations, s.dim, s.relation_dim))
        self.triples = constant(data.triples)

    def encode(self) -> tuple[Tensor, Tensor]:
        users, offsets, entities = self.table.split(self.sizes)
        return users, offsets + entities[: self.n_items]

    def draw_triples(self, n: int) -> tuple[Tensor, Tensor]:
        """Heads, tails and corrupted tails [n, 3] of uniform triples, and their relations [n]."""
        chosen = torch.randint(max(len(self.triples), 1), (n,), device=self.device)
        head, relation, tail = take(self.triples, chosen).unbind(1)
        return torch.stack([head, tail, torch.randint_like(tail, self.sizes[2])], 1), relation

    def loss(self, batch: Batch) -> Tensor:
        s, n = self.settings, len(batch.users)
        ends, relation = self.draw_triples(n if len(self.triples) else 0)
        items = batch.pairs.flatten()
        entities = torch.cat([items, ends.flatten()]) + self.n_users + self.n_items
        rows = take(self.table, torch.cat([batch.users, items + self.n_users, entities]))
        users, offsets, own, ends = rows.split([n, 2 * n, 2 * n, ends.numel()])

        vectors = offsets + own
        loss = losses.bpr(*(users * vectors.view(2, n, -1)).sum(2))
        if s.l2:
            loss = loss + s.l2 * losses.half_squares(users, vectors) / n
        if not len(relation):
            return loss
        return loss + s.kg_weight * transr_loss(
            ends.view(n, 3, -1), relation, self.translations, self.projections, normalise=True
        )
