"""Sums over paths of every length, in closed form: low-rank factors and a ridge regression."""

import torch
from torch import Tensor

from lecf_bench.lecf.paths.hops import Hop
from lecf_bench.ops import Edges, Factors, inner, take

_MOST_ITEMS, _LEAST_USERS = 3072, 5
_COLUMNS_AT_ONCE = 256
_EPOCHS, _FOLD_IN_STEPS = 4, 4


class Factorisation:
    """Scores of two iALS models: a coarse one of users, and a fine one of users and entities."""

    def __init__(self, users: Hop, entities: Edges) -> None:
        edges = users.out
        both = Edges(
            torch.cat([edges.row, entities.row + edges.n_rows]),
            torch.cat([edges.col, entities.col]),
            edges.n_rows + entities.n_rows,
            edges.n_cols,
        )
        self.models = Factors(both, 48, 0.01, 0.1, _EPOCHS), Factors(edges, 16, 0.003, 0.1, _EPOCHS)

    def everywhere(self, histories: Edges) -> list[Tensor]:
        """[items, histories] for each model."""
        return [inner(m.vectors, m.fold_in(histories, _FOLD_IN_STEPS)) for m in self.models]


class Regression:
    """Each popular item, predicted from the others as in EASE. Other items get 0."""

    def __init__(self, interactions: Tensor, popularity: Tensor) -> None:
        order = popularity.argsort(descending=True, stable=True)
        self.items = order[: max(1, min(_MOST_ITEMS, int((popularity >= _LEAST_USERS).sum())))]
        n, count = len(self.items), take(popularity, self.items)
        links = torch.stack([take(order.argsort(), interactions[:, 1]), interactions[:, 0]], 1)
        links = links[links[:, 0] < n]
        hop = Hop(links[links[:, 0].argsort(stable=True)], n)
        ones = count.new_ones(len(hop.out))
        blocks = count.new_ones(n).diag().split(_COLUMNS_AT_ONCE, 1)
        gram = torch.cat([hop.back.sum(ones, hop.out.sum(ones, x)) for x in blocks], 1)
        gram.diagonal().copy_(2.5 * count + 30)  # the count, and a penalty that grows with it
        inverse = torch.cholesky_inverse(torch.linalg.cholesky(gram))
        self.weight = (inverse / -inverse.diagonal()[:, None]).fill_diagonal_(0).contiguous()

    def everywhere(self, owned: Tensor) -> Tensor:
        """[items, histories]"""
        predicted = inner(self.weight, take(owned, self.items).T)
        return torch.zeros_like(owned).index_copy_(0, self.items, predicted)
