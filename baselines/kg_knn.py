"""Item neighbours by shared KG entities, on top of `item-knn`. Nothing is trained."""

from dataclasses import dataclass

import torch

from lecf_bench.baselines.item_knn import ItemKNN, ItemKNNSettings, Links
from lecf_bench.data.training import TrainData
from lecf_bench.modeling.settings import non_negative
from lecf_bench.ops import unique_rows


@dataclass
class KGKNNSettings(ItemKNNSettings):
    kg_weight: float = non_negative(1.0)
    """The weight of shared entities; co-occurrence has weight 1."""
    entity_exponent: float = non_negative(1.0)
    """A shared entity counts 1 / (its number of items) ** this."""
    kg_popularity_exponent: float = non_negative(0.5)
    """A candidate's shared entities are multiplied by (1 + popularity) ** this."""


class KGKNN(ItemKNN):
    """Adds the entities that two items share, by any relation and in either direction.

    An item is its own neighbour, so that a triple between two items counts too.
    """

    Settings = KGKNNSettings
    settings: KGKNNSettings

    def links(self, data: TrainData) -> Links:
        s, users = self.settings, super().links(data)
        ends, loops = data.triples[:, ::2], torch.arange(data.n_items)[:, None].expand(-1, 2)
        pairs = torch.cat([ends, ends.flip(1), loops])
        items, entities = unique_rows(pairs[pairs[:, 0] < data.n_items])[0].unbind(1)
        leave = s.kg_weight * entities.bincount()[entities].float() ** -s.entity_exponent
        arrive = (1.0 + data.item_degree()[items]) ** s.kg_popularity_exponent
        return Links(
            torch.cat([users.item, items]),
            torch.cat([users.shared, entities + data.n_users]),
            torch.cat([users.leave, leave]),
            torch.cat([users.arrive, arrive]),
        )
