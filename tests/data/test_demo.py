import numpy as np
import pytest

from lecf_bench.data.load import load_dataset
from lecf_bench.data.report import describe
from lecf_bench.data.settings import DEMO_SIZES, DataSettings
from lecf_bench.support.errors import InputError


@pytest.mark.parametrize(
    "sizes",
    [
        (400, 300, 6000, 700, 6, 2100),
        (5000, 2000, 100_000, 9000, 32, 40_000),
        (20, 10, 100, 20, 2, 49),
        (3000, 40, 3000, 50, 1, 49),
    ],
)
def test_sizes_are_met_exactly(sizes):
    data = load_dataset(DataSettings(**dict(zip(DEMO_SIZES, sizes, strict=True))))
    assert tuple(describe(data)["counts"].values())[:6] == sizes


@pytest.mark.parametrize(
    "sizes", [{"interactions": 10**5}, {"entities": 300}, {"triples": 5}, {"users": 10**12}]
)
def test_impossible_sizes_are_refused(sizes):
    with pytest.raises(InputError, match=r"must be|too large"):
        load_dataset(DataSettings(**sizes))


def test_the_fingerprint_never_drifts():
    """Recorded runs carry it, so a change here orphans them."""
    assert load_dataset(DataSettings()).fingerprint == "29d41be58a166758"


def test_neighbours_and_each_hop_of_the_graph_beat_popularity():
    data = load_dataset(DataSettings())

    def matrix(rows, *shape):
        dense = np.zeros(shape)
        dense[rows[:, 0], rows[:, -1]] = 1
        return dense

    train, valid = (matrix(part, data.n_users, data.n_items) for part in (data.train, data.valid))

    def recall(scores):
        top = np.argsort(np.where(train, np.inf, -scores), axis=1)[:, :20]
        return np.take_along_axis(valid, top, axis=1).sum() / valid.sum()

    graph = matrix(data.triples, data.n_entities, data.n_entities)
    popularity = recall(train.sum(axis=0))
    for features in (train.T, graph[: data.n_items], graph[: data.n_items] @ graph):
        assert recall(train @ features @ features.T) > 3 * popularity
