"""Splits that hold out whole users or items, and changes to the graph."""

import numpy as np
import pytest
from data.samples import pairs, triples

from lecf_bench.data.export import export
from lecf_bench.data.load import load_dataset
from lecf_bench.data.settings import DataSettings


def demo(**settings):
    return load_dataset(DataSettings(**settings))


@pytest.mark.parametrize(("split", "column"), [("cold-user", 0), ("cold-item", 1)])
def test_a_cold_split_keeps_each_of_them_in_one_part(split, column, tmp_path):
    data = demo(split=split)
    train, valid, test = ({*part[:, column]} for part in (data.train, data.valid, data.test))
    assert not (train & valid or train & test or valid & test)
    assert len(test) / len(train) == pytest.approx(1 / 3, abs=0.02)
    assert {*data.revealed[:, 0]} == (valid | test if split == "cold-user" else set())
    assert pairs(data) | pairs(data, "revealed") == pairs(demo())
    assert not pairs(data) & pairs(data, "revealed")
    export(data, tmp_path / "copy")
    assert load_dataset(DataSettings(str(tmp_path / "copy"))).fingerprint == data.fingerprint


@pytest.mark.parametrize(
    ("settings", "size", "kept"),
    [
        ({"kg": "none"}, 0, 0),
        ({"kg": "shuffled"}, 1, None),
        ({"drop_triples": 0.3}, 0.7, 0.7),
        ({"false_triples": 0.4}, 1, 0.6),
    ],
)
def test_a_change_to_the_graph_leaves_the_split_alone(settings, size, kept):
    intact, data = demo(), demo(**settings)
    assert data.split_digest == intact.split_digest
    assert data.graph_digest != intact.graph_digest
    assert len(data.triples) / len(intact.triples) == pytest.approx(size, abs=0.04)
    if kept is None:
        degrees = [np.bincount(d.triples[:, ::2].ravel())[: d.n_items] for d in (intact, data)]
        assert sorted(degrees[0]) == sorted(degrees[1])
    else:
        share = len(triples(data) & triples(intact)) / len(intact.triples)
        assert share == pytest.approx(kept, abs=0.05)
