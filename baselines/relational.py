"""What KGIN and HAKG share: layers over the KG and the interactions, with edges dropped."""

from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn

from lecf_bench.data.training import TrainData
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.settings import TrainedSettings, depth, fraction
from lecf_bench.ops import Edges, Reach, kept, xavier


@dataclass
class DroppingSettings(TrainedSettings):
    batch_size: int = 8192
    layers: int = depth(3)
    dropout: float = fraction(0.1)
    """The share of each layer's output coordinates that a step drops."""
    edge_dropout: float = fraction(0.5)
    """The share of triples and of interactions that a step drops."""


class RelationalRecommender(Recommender):
    graphs: Any
    """The sum over the KG of each layer."""

    def build_graphs(self, data: TrainData, layer: type[nn.Module]) -> Reach:
        """Create the graphs, with inverse relations, and the vectors of users and entities."""
        s, self.n_relations = self.settings, max(2 * data.n_relations, 1)
        triples = data.both_ways(inverse_relations=True)
        reach = Reach.of(triples, data.n_items, data.n_entities, s.layers)
        parts = reach.layers()
        self.graphs = nn.ModuleList(layer(*part, self.n_relations) for part in parts)
        self.n_triples = len(parts[0][0])
        users, items = data.interactions.T
        self.interactions = Edges(users, items, data.n_users, data.n_items)
        table = xavier(data.n_users + data.n_entities, s.dim).detach()
        self.users = nn.Parameter(table[: data.n_users].clone())
        self.entities = nn.Parameter(table[data.n_users :][: reach.sizes[-1]].clone())
        return reach

    def dropout(self) -> tuple[float, Tensor, Tensor]:
        """This pass's rate for coordinates, and which triples and interactions it keeps."""
        s = self.settings
        rate, edge_rate = (s.dropout, s.edge_dropout) if self.training else (0, 0)
        triples = kept(self.n_triples, edge_rate, self.users)
        return rate, triples, kept(len(self.interactions), edge_rate, self.users)
