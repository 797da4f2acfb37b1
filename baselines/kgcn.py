"""KGCN (Wang et al., WWW 2019, arXiv:1904.12575)."""

from dataclasses import dataclass
from typing import Any, ClassVar

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from lecf_bench.baselines.kgcn_ranking import CatalogueScorer
from lecf_bench.baselines.neighbours import sample_neighbours
from lecf_bench.data.training import TrainData
from lecf_bench.evaluation.ranking import Scorer
from lecf_bench.modeling.batches import Batch
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.settings import TrainedSettings, depth, up_to
from lecf_bench.ops import Linear, constant, inner, losses, take, xavier
from lecf_bench.support.errors import require

_MOST_LEAVES = 1 << 26


@dataclass
class KGCNSettings(TrainedSettings):
    lr: float = 5e-3
    l2: float = 2e-5
    layers: int = depth(1)
    neighbours: int = up_to(1024, 8)
    damped: bool = True
    """Divide attention logits by `dim` and the neighbours' sum by their number, as the authors'
    code does."""


@dataclass(frozen=True)
class Trees:
    """The sampled tree below each of n items. Its inner nodes are in breadth-first order."""

    nodes: Tensor
    """[n, inner]"""
    children: Tensor
    """[n, inner, K]. Flattened, these are the nodes that follow the root."""
    weights: Tensor
    """[n, inner, K]: what each child adds to its parent, for the item's user."""


class KGCN(Recommender):
    """e' = act(W (e + sum_k a_k t_k / K) + b), with a = softmax_k(u . r_k / d); s = u . e_i.

    The activation is ReLU, and tanh in the last layer. Only entities within `layers` sampled hops
    of an item are kept. They are numbered by that distance, so each layer works on a prefix.
    """

    Settings: ClassVar[type[KGCNSettings]] = KGCNSettings
    settings: KGCNSettings

    def build(self, data: TrainData) -> None:
        s = self.settings
        leaves = 2 * min(s.batch_size, len(data.interactions)) * s.neighbours ** min(s.layers, 64)
        require(
            leaves <= _MOST_LEAVES,
            f"A step would visit {leaves:,} entities, and {_MOST_LEAVES:,} is the limit. "
            "Lower model.layers, model.neighbours or model.batch_size.",
        )
        relations, tails = self._sample(data)
        kept = torch.arange(data.n_items)
        self.reach = [len(kept)]
        """How many entities lie within 0, 1, ... hops of an item."""
        for _ in range(s.layers):
            found = tails[kept].unique()
            kept = torch.cat([kept, found[~torch.isin(found, kept)]])
            self.reach.append(len(kept))
        place = kept.new_zeros(data.n_entities).index_copy_(0, kept, torch.arange(len(kept)))
        self.kept = constant(kept)
        """The data's index of each kept entity."""
        self.tails = constant(place[tails[kept[: self.reach[-2]]]])
        self.relations = constant(relations[kept[: self.reach[-2]]])

        self.user_table, self.entity_table = xavier(data.n_users, s.dim), xavier(len(kept), s.dim)
        self.relation_table = xavier(max(data.n_relations, 1), s.dim)
        linears = [Linear(s.dim, s.dim) for _ in range(s.layers)]
        for linear in linears:
            nn.init.xavier_uniform_(linear.weight)
            nn.init.zeros_(linear.bias)
        self.linears: Any = nn.ModuleList(linears)
        self.logit_scale: float = 1 / s.dim if s.damped else 1
        self.sum_scale: float = 1 / s.neighbours if s.damped else 1

    def _sample(self, data: TrainData) -> tuple[Tensor, ...]:
        """Relations and tails [entities, K]. An entity without a triple neighbours itself."""
        triples = data.both_ways(inverse_relations=False)
        alone = (triples[:, 0].bincount(minlength=data.n_entities) == 0).nonzero()
        triples = torch.cat([triples, alone * torch.tensor([1, 0, 1])])
        heads, order = triples[:, 0].sort(stable=True)
        chosen, _ = sample_neighbours(heads, data.n_entities, self.settings.neighbours)
        return triples[order[chosen], 1:].unbind(2)

    def configure_optimizers(self) -> Any:
        biases = [linear.bias for linear in self.linears]
        others = [p for name, p in self.named_parameters() if not name.endswith("bias")]
        groups: Any = [{"params": others, "weight_decay": self.settings.l2}, {"params": biases}]
        return torch.optim.Adam(groups, lr=self.settings.lr, fused=True)

    def relation_logits(self, users: Tensor) -> Tensor:
        return inner(users, self.relation_table * self.logit_scale).to(users.dtype)

    def trees(self, users: Tensor, items: Tensor) -> Trees:
        """The trees of `items` [n, m], for the vectors `users` [n, d] of each row's user."""
        levels = [items.reshape(-1, 1)]
        for _ in range(self.settings.layers - 1):
            levels.append(take(self.tails, levels[-1]).flatten(1))
        nodes = torch.cat(levels, 1)
        relations = take(self.relations, nodes)
        logits = self.relation_logits(users).gather(1, relations.view(len(users), -1))
        # A softmax over a short axis is several times faster when that axis comes first.
        weights = logits.view(-1, relations.shape[2]).T.softmax(0).T * self.sum_scale
        return Trees(nodes, take(self.tails, nodes), weights.reshape(relations.shape))

    def scores(self, users: Tensor, trees: Trees) -> Tensor:
        """The scores [n, m] of the trees' roots."""
        n, _, k = trees.children.shape
        x = F.embedding_bag(
            torch.cat([trees.nodes[:, :, None], trees.children], 2).view(-1, k + 1),
            self.entity_table,
            mode="sum",
            per_sample_weights=F.pad(trees.weights, (1, 0), value=1).view(-1, k + 1),
        ).view(n, -1, self.settings.dim)
        for linear in self.linears[:-1]:
            x = linear(x).relu()
            parents = (x.shape[1] - 1) // k
            children = x[:, 1:].unflatten(1, (parents, k))
            x = x[:, :parents] + (trees.weights[:, :parents, :, None] * children).sum(2)
        x = self.linears[-1](x).view(len(users), -1, self.settings.dim)
        # tanh x = 2 sigmoid(2x) - 1, whose kernel is up to ten times faster.
        return (users[:, None] * (2 * (2 * x).sigmoid() - 1)).sum(2)

    def loss(self, batch: Batch) -> Tensor:
        users = take(self.user_table, batch.users)
        trees = self.trees(users, torch.cat([batch.items[:, None], batch.negatives], 1))
        return losses.bce(*self.scores(users, trees).unbind(1)) + self.penalty(batch, trees)

    def penalty(self, batch: Batch, trees: Trees) -> Tensor | float:
        """A further term of the loss, from the trees of each row's positive and negative."""
        return 0.0

    def scorer(self) -> Scorer:
        return CatalogueScorer(self)
