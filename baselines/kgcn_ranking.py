"""KGCN's scores for the whole catalogue, without a tree of neighbours per (user, item).

Each layer evaluates each entity that it needs once per user. Attention depends on an entity only
through the multiset of its sampled relations, its signature, so it is computed per signature.
"""

from typing import TYPE_CHECKING

import torch
import torch.nn.functional as F
from torch import Tensor

from lecf_bench.ops import inner, offsets, take, unique_rows

if TYPE_CHECKING:
    from lecf_bench.baselines.kgcn import KGCN

_CPU_FLOATS, _GPU_FLOATS = 1 << 21, 1 << 26  # of one layer's output; a CPU's stay in its cache


class _Sums:
    """One layer's weighted sums of rows, laid out once for a chunk of `users` users.

    Term n adds row `source[n]` to entity `target[n]`, weighted by `factor[n]` times column
    `share[n]` of the user's attention. Each user's rows start `stride` after the previous user's.
    """

    def __init__(
        self, target: Tensor, source: Tensor, share: Tensor, factor: Tensor, users: int, stride: int
    ) -> None:
        self.share, self.factor, self.targets = share.contiguous(), factor, int(target[-1]) + 1
        user = torch.arange(users, device=target.device)[:, None]
        self.index = (source + user * stride).flatten().int()
        self.start = (offsets(target, self.targets)[:-1] + user * len(target)).flatten().int()

    def __call__(self, attention: Tensor, rows: Tensor) -> Tensor:
        users = len(attention)
        weights = attention.gather(1, self.share.expand(users, -1)).mul_(self.factor).view(-1)
        index, start = self.index[: len(weights)], self.start[: users * self.targets]
        return F.embedding_bag(index, rows, start, mode="sum", per_sample_weights=weights)


class CatalogueScorer:
    """Maps users to their scores for all items. It holds the weights as they were when built."""

    def __init__(self, model: "KGCN") -> None:
        self.model, table = model, model.entity_table.detach()
        (n, k), device = model.tails.shape, table.device
        floats = _CPU_FLOATS if table.is_cpu else _GPU_FLOATS
        self.chunk = min(model.n_users, max(1, floats // (n * table.shape[1])))
        # tanh x = 2 sigmoid(2x) - 1; the last layer takes the inner 2.
        self.linears = [(layer.weight.detach(), layer.bias.detach()) for layer in model.linears]
        self.linears[-1] = 2 * self.linears[-1][0], 2 * self.linears[-1][1]

        relations, order = model.relations.sort(1)
        tails = model.tails.gather(1, order)
        signatures, signature = unique_rows(relations)
        self.signatures = signatures.T.contiguous()
        share = torch.searchsorted(relations, relations) * len(signatures) + signature[:, None]
        entity = torch.arange(n, device=device)[:, None]

        # The first layer is linear in the weights, which add up to one. So the entity's own term
        # and all its neighbours under one relation merge into one row that every user shares.
        weight, bias = self.linears[0]
        mapped = inner(table, weight)
        terms, place = unique_rows(torch.stack([entity.expand(n, k), share], 2).view(-1, 2))
        count = place.bincount().to(table.dtype)
        neighbours = F.embedding_bag(tails.flatten(), mapped, offsets(place, len(terms))[:-1])
        self.first = neighbours.mul_(model.sum_scale).add_(take(mapped, terms[:, 0])).add_(bias)
        source = torch.arange(len(terms), device=device)
        self.sums = [_Sums(terms[:, 0], source, terms[:, 1], count, self.chunk, 0)]

        # In later layers repeated edges merge, and the entity's own row gets a column of ones.
        own = signatures.numel()
        shares, sources = F.pad(share, (0, 1), value=own), torch.cat([tails, entity], 1)
        edges = torch.stack([entity.expand(n, k + 1), sources, shares], 2)
        for hops in reversed(range(len(self.linears) - 1)):
            terms, place = unique_rows(edges[: model.reach[hops]].view(-1, 3))
            target, source, share = terms.unbind(1)
            factor = place.bincount().to(table.dtype) * model.sum_scale
            factor.masked_fill_(share == own, 1)
            self.sums.append(
                _Sums(target, source, share, factor, self.chunk, model.reach[hops + 1])
            )

    def __call__(self, users: Tensor) -> Tensor:
        vectors = take(self.model.user_table.detach(), users)
        logits = self.model.relation_logits(vectors).detach()
        scores = vectors.new_empty(len(users), 1, self.model.n_items)
        parts = (x.split(self.chunk) for x in (2 * vectors[:, None], logits, scores))
        for doubled, logit, out in zip(*parts, strict=True):
            attention = logit.gather(1, self.signatures.view(1, -1).expand(len(logit), -1))
            attention = attention.view(-1, *self.signatures.shape).softmax(1)
            attention = F.pad(attention.flatten(1), (0, 1), value=1)
            x = self.sums[0](attention, self.first)
            for sums, (weight, bias) in zip(self.sums[1:], self.linears[1:], strict=True):
                x = inner(sums(attention, x.relu_()), weight).add_(bias)
            torch.bmm(doubled, x.sigmoid_().unflatten(0, (len(logit), -1)).mT, out=out)
        return scores[:, 0].sub_(vectors.sum(1, keepdim=True))
