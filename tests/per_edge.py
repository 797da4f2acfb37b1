"""What the tests that write a model's equations edge by edge have in common."""

import pytest
import torch
import torch.nn.functional as F
from support import all_scores, batches, make, random_data
from torch_geometric.utils import scatter

from lecf_bench.ops.geometry import geoopt
from lecf_bench.ops.reach import Reach

LORENTZ = geoopt.Lorentz(torch.tensor(1.0, dtype=torch.float64))
BALL = geoopt.PoincareBallExact(torch.tensor(1.0, dtype=torch.float64)).requires_grad_(False)
seeds = pytest.mark.parametrize("seed", range(2))


def prepared(name, seed, spread, **settings):
    """A float64 model away from its start, on a graph with entities beyond its reach."""
    data = random_data(seed, entities=60, triples=70)
    model = make(name, data, dim=6, **settings).double()
    torch.manual_seed(seed)
    with torch.no_grad():
        for parameter in model.parameters():
            parameter += spread * torch.randn_like(parameter)
    return model, data.train_data, batches(model, data)


def assert_same(found, expected, parameters, tolerance=1e-8):
    parameters = list(parameters)
    torch.testing.assert_close(found, expected, rtol=tolerance, atol=tolerance)
    a, b = (torch.autograd.grad(loss, parameters) for loss in (found, expected))
    assert all(gradient.any() for gradient in b)
    torch.testing.assert_close(a, b, rtol=tolerance, atol=tolerance)


def assert_scores(model, expected, tolerance=1e-8):
    torch.testing.assert_close(all_scores(model), expected, rtol=tolerance, atol=tolerance)


def all_entities(table, data, hops):
    """The model's entities under the data's numbers. Those out of reach get arbitrary vectors."""
    triples = data.both_ways(inverse_relations=True)
    nodes = Reach.of(triples, data.n_items, data.n_entities, hops).nodes[: len(table)]
    assert len(table) < data.n_entities
    arbitrary = 0.1 * torch.randn(data.n_entities, table.shape[1], dtype=table.dtype)
    return arbitrary.index_copy(0, nodes, table), *triples.T


def mean(messages, rows, n):
    return scatter(messages, rows, 0, n, "mean")


def pair(scores, batch):
    return scores[batch.users, batch.items], scores[batch.users, batch.negatives[:, 0]]


def with_time(tangent):
    return F.pad(tangent, (1, 0))
