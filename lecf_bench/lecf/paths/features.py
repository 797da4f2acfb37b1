"""Each history's candidates, and the path sums that lead from the history to each of them."""

import torch
from torch import Tensor

from lecf_bench.evaluation.ranking import largest
from lecf_bench.lecf.paths.hops import Hop, RelationHops
from lecf_bench.lecf.paths.settings import PathSettings
from lecf_bench.lecf.paths.smoothers import Factorisation, Regression
from lecf_bench.modeling.histories import Histories
from lecf_bench.ops import Edges, take, unique_rows

RELATIONS = 8
RARE = 100
"""An entity is rare if it has at most so many items."""
_WIDTHS = {"users": 7, "entities": 9, "relations": RELATIONS, "chains": 5}
_WIDTHS |= {"factors": 2, "regression": 1}


def width(settings: PathSettings) -> int:
    """The number of features."""
    return 7 + sum(_WIDTHS[family] for family in set(settings.families))


class KnowledgePaths:
    """The part that no fold changes. `triples` holds those with an item as their head."""

    def __init__(self, triples: Tensor, n_items: int) -> None:
        loops = torch.arange(n_items, device=triples.device)[:, None].expand(-1, 2)
        # An item is its own neighbour, so that a triple between two items is a path too.
        self.hop = hop = Hop(unique_rows(torch.cat([triples[:, ::2], loops]))[0], n_items)
        self.relations = RelationHops(triples, n_items, RELATIONS)
        self.ones = hop.size.new_ones(len(hop.out))
        self.every = hop.arriving(1 / hop.size)
        self.rare = hop.arriving((hop.size <= RARE) / hop.size)
        self.count = hop.arriving((hop.size <= RARE).float())
        is_rare = take(hop.size, hop.out.row) <= 2 * RARE
        entities, entity = hop.out.row[is_rare].unique(return_inverse=True)
        self.as_users = Edges(entity, hop.out.col[is_rare], len(entities), n_items)
        """Each entity that is no hub, as if it were a user who has its items."""

    def through_rare(self, x: Tensor) -> Tensor:
        return self.hop.back.sum(self.rare, self.hop.out.sum(self.ones, x))


def _audience(interactions: Tensor, n_items: int) -> Tensor:
    """[items, 4]: how active each item's users are."""
    user, item = interactions.T
    degree = take(user.bincount(), user).float()
    of_users = torch.stack([degree > 1, degree > 4, 1 / degree, degree.log()], 1)
    totals = of_users.new_zeros(n_items, 4).index_add_(0, item, of_users)
    totals[:, 3] /= item.bincount(minlength=n_items).clamp(min=1)
    return totals


class Features:
    """Path sums in the graph of `interactions` and `knowledge`, and in nothing else."""

    def __init__(
        self, interactions: Tensor, n_items: int, knowledge: KnowledgePaths, settings: PathSettings
    ) -> None:
        self.settings, self.knowledge, families = settings, knowledge, settings.families
        self.popularity = interactions[:, 1].bincount(minlength=n_items).float()
        self.audience = _audience(interactions, n_items)
        links = interactions.flip(1)
        if (step := len(links) / settings.most_edges) > 1:  # evenly spaced users
            links = links[links[:, 1] % step < 1]
        self.users = users = Hop(links[links[:, 0].argsort(stable=True)], n_items)
        count = self.popularity.clamp(min=1)
        self.leave = {power: users.leaving(count**-power) for power in (0, 0.5, 1)}
        self.arrive = {power: users.arriving(users.size**-power) for power in (0, 0.5, 1)}

        hop = knowledge.hop
        reach = hop.out.sum(knowledge.ones, self.popularity[:, None])
        self.by_reach = hop.arriving((hop.size <= 2 * RARE) / (1 + reach[:, 0]))
        self.by_any_reach = hop.arriving(1 / (1 + reach[:, 0]))
        self.from_niche = hop.leaving(count**-0.5)
        self.neighbourhood = hop.back.sum(knowledge.rare, reach)[:, 0]
        """The popularity of the items that share an item's rare entities."""
        self.factors = Factorisation(users, knowledge.as_users) if "factors" in families else None
        self.regression = None
        if "regression" in families:
            self.regression = Regression(interactions, self.popularity)

    def _through_users(self, x: Tensor, item_power: float, *user_powers: float) -> list[Tensor]:
        at_users = self.users.out.sum(self.leave[item_power], x)
        return [self.users.back.sum(self.arrive[power], at_users) for power in user_powers]

    def __call__(self, histories: Histories) -> tuple[Tensor, Tensor, Tensor]:
        """Each history's candidates, their features, and a rough score.

        The rough score [histories, items] chooses the candidates. It is -inf for owned items.
        """
        owned = histories.columns()
        families, popularity = self.settings.families, self.popularity[:, None]
        kg, hop, free = self.knowledge, self.knowledge.hop, 1 - owned
        at_users = self.users.out.sum(self.leave[0.5], owned)
        by_users = self.users.back.sum(self.arrive[0.5], at_users)
        [by_niche, by_niche_unweighted] = self._through_users(owned, 1, 1, 0)
        at_entities = hop.out.sum(kg.ones, owned)
        by_entities, by_rare = (hop.back.sum(w, at_entities) for w in (kg.every, kg.rare))
        by_users *= free  # which also drops the paths through the history's own user

        hints = [popularity.expand_as(owned)]
        if "users" in families:
            hints += [by_users, by_niche * popularity.clamp(min=1) ** -0.3]
        if "entities" in families:
            hints.append(by_entities * (1 + popularity).sqrt())
        by_factors = self.factors.everywhere(histories.edges()) if self.factors else []
        hints += by_factors[:1]
        rough = torch.zeros_like(owned)
        for hint in hints:
            hint = hint * free
            rough.addcdiv_(hint, hint.square().sum(0).sqrt() + 1e-12)
        rough = rough.masked_fill_(owned > 0, -torch.inf).T.contiguous()
        candidates = largest(rough, min(self.settings.candidates, len(owned)))[1]

        cells = candidates * owned.shape[1] + torch.arange(len(rough), device=owned.device)[:, None]
        count, length = take(self.popularity, candidates), owned.sum(0)[:, None].clamp(min=1)
        mainstream = (self.popularity.log1p() @ owned)[:, None] / length
        columns = [count, length.expand_as(count), mainstream.expand_as(count)]

        columns += take(self.audience, candidates).unbind(2)

        def add(*tables: Tensor, also_relative: bool = False) -> None:
            for table in tables:
                columns.append(take(table.view(-1), cells))
                if also_relative:
                    columns.append(columns[-1] / (1 + count) / length)

        if "users" in families:
            add(by_users, also_relative=True)
            add(by_niche, by_niche_unweighted, *self._through_users(owned, 0, 0, 1))
            add(self.users.back.sum(self.arrive[1], at_users.square_()))  # pairs of paths
        if "entities" in families:
            add(by_entities, by_rare)
            add(
                *(
                    hop.back.sum(weight, at_entities)
                    for weight in (kg.count, self.by_reach, self.by_any_reach)
                )
            )
            add(hop.back.sum(kg.every, at_entities * (at_entities - 1)))  # pairs of paths
            add(hop.back.sum(kg.rare, hop.out.sum(self.from_niche, owned)))
            columns += [
                take(x, candidates) for x in (self.neighbourhood, hop.back.degree().float())
            ]
        if "relations" in families:
            columns += kg.relations(owned, candidates).unbind(2)
        if "chains" in families:
            add(*self._through_users(by_rare, 0.5, 0.5), also_relative=True)
            add(kg.through_rare(by_users), also_relative=True)
            add(kg.through_rare(by_rare))
        add(*by_factors)
        if self.regression:
            add(self.regression.everywhere(owned))
        return candidates, torch.stack(columns, 2), rough
