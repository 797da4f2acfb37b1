"""RecBole's classes: the wrapper around them, and our models' agreement with them."""

import random
import runpy
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import torch
from support import (
    FOR_SMALL_DATA,
    all_scores,
    batches,
    config_of,
    data_of,
    make,
    random_data,
    trained,
)

from lecf_bench import KGDataModule, fit, load_run, resume
from lecf_bench.baselines.recbole_data import RecBoleDataset
from lecf_bench.baselines.recbole_models import CLOSED_FORM, SUPPORTED, wrapper_class
from lecf_bench.support.errors import InputError

ROOT = Path(__file__).parents[2]
needs_recbole = pytest.mark.skipif(not find_spec("recbole"), reason="needs RecBole")


@needs_recbole
@pytest.mark.parametrize(
    ("name", "layers"),
    [("bpr", 0), ("cke", 0), ("lightgcn", 2), ("kgcn", 1), ("kgcn", 3), ("kgnn-ls", 2)],
)
def test_copied_weights_give_recboles_scores(name, layers):
    bridge = runpy.run_path(str(ROOT / "benchmarks" / "recbole_bridge.py"))
    data = random_data(entities=40)
    recbole_name, settings, _ = bridge["MATCHED"][name]
    depth = {"n_iter": layers} if name.startswith("kg") else {}
    theirs = make(f"recbole:{recbole_name}", data, embedding_size=8, **depth)
    torch.manual_seed(0)
    for parameter in theirs.parameters():
        parameter.data.normal_()
    state = {**theirs.model.state_dict(), **theirs.model.other_parameter()}
    for kind, count in {"user": 13, "item": 11, "entity": 40}.items():
        state[f"{kind}_id"] = torch.arange(count) + 1
    settings = settings | {"dim": 8} | ({"layers": layers} if layers else {})
    ours = bridge["with_weights"](name, data.train_data, settings, state)
    torch.testing.assert_close(all_scores(ours), all_scores(theirs), rtol=1e-4, atol=1e-4)

    if name.startswith("kg"):  # without RecBole's penalty and its sampled labels of 0
        theirs.model.reg_weight = 0
        labels = getattr(theirs.model, "interaction_table", {})
        theirs.model.interaction_table = {key: y for key, y in labels.items() if y}
        (batch,) = batches(ours, data)
        torch.testing.assert_close(ours.loss(batch), theirs.loss(batch))


@needs_recbole
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", SUPPORTED)
def test_every_listed_model_trains_and_ranks(name):
    data = random_data(users=25, items=24, entities=40, pairs=200)
    small = FOR_SMALL_DATA.get(name, {})
    before = all_scores(make(f"recbole:{name}", data, **small))
    after = all_scores(trained(f"recbole:{name}", data, 2, model=small).model)
    assert after.shape == (25, 24)
    assert after.isfinite().all()
    assert len(after.unique()) > 24
    assert torch.equal(before, after) == (name in CLOSED_FORM)


@needs_recbole
@pytest.mark.parametrize("name", ["LightGCN", "NAIS", "MultiVAE"])
def test_each_kind_of_batch_learns(name):
    data = KGDataModule("demo", users=120, items=120)
    size = 32 if name == "MultiVAE" else 512
    training = trained(f"recbole:{name}", data, 4, model__lr=0.01, model__batch_size=size)
    assert training.monitor.best["valid"]["recall@20"] > 3 * 20 / 120


@needs_recbole
@pytest.mark.parametrize("name", ["KGCN", "MultiVAE", "SGL"])
def test_runs_reload_and_resume(name, tmp_path):
    settings = {"data__users": 40, "data__items": 40}
    straight = fit(config_of(f"recbole:{name}", 3, **settings), tmp_path / "straight")
    model, data = load_run(straight.folder)
    assert model.evaluate(data.test).metrics == straight.record["test"]
    fit(config_of(f"recbole:{name}", 1, **settings), tmp_path / "broken")
    resumed = resume(tmp_path / "broken", {"trainer.max_epochs": 3})
    a, b = (torch.load(run.folder / "last.ckpt", weights_only=True) for run in (straight, resumed))
    torch.testing.assert_close(a["state_dict"], b["state_dict"], rtol=0, atol=0)


@needs_recbole
def test_building_leaves_numpy_scipy_and_their_generators_alone():
    import scipy.sparse

    random.seed(1), np.random.seed(1)
    expected = random.random(), np.random.rand()
    random.seed(1), np.random.seed(1)
    make("recbole:LightGCN", random_data()), make("recbole:KGNNLS", random_data())
    assert (random.random(), np.random.rand()) == expected
    assert sys.modules["recbole.model.general_recommender.lightgcn"].sp is scipy.sparse
    assert not hasattr(np, "float")


@needs_recbole
def test_bad_settings_and_data_are_named():
    with pytest.raises(InputError, match=r"Did you mean 'model\.n_layers'"):
        make("recbole:LightGCN", random_data(), layers=2)
    with pytest.raises(InputError, match="refuses these settings"):
        make("recbole:BPR", random_data(), embedding_size=-1)
    with pytest.raises(InputError, match="Unknown aggregator"):
        trained("recbole:KGCN", random_data(), 1, model__aggregator="mean")
    with pytest.raises(InputError, match="needs a knowledge graph"):
        make("recbole:CKE", data_of((1, 3, 3, 0), [(0, 0)], [(0, 1)], [(0, 2)], []))


@pytest.mark.parametrize(
    ("name", "message"),
    [("KGAT", "DGL"), ("lightgcn", "Did you mean 'LightGCN'"), ("SASRec", "These work: ADMM")],
)
def test_other_models_are_refused_with_a_reason(name, message):
    with pytest.raises(InputError, match=message):
        wrapper_class(name)


def test_a_missing_recbole_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "recbole.model.general_recommender.bpr", None)
    with pytest.raises(
        InputError, match=r"pip install '\.\[recbole\]', then pip install --no-deps"
    ):
        wrapper_class.__wrapped__("BPR")


@pytest.mark.parametrize("most", [None, 2])
def test_histories_are_padded_lists_of_a_users_items(most):
    data = random_data().train_data
    ids, mask, lengths = RecBoleDataset(data).history_item_matrix(most)
    for user in range(-1, data.n_users):
        own = {item + 1 for u, item in data.interactions.tolist() if u == user}
        listed = ids[user + 1, : lengths[user + 1]].tolist()
        assert set(listed) <= own
        assert len(set(listed)) == mask[user + 1].sum() == min(len(own), most or len(own))


def test_the_manual_lists_every_model():
    page = (ROOT / "docs" / "recbole.md").read_text()
    assert [name for name in SUPPORTED if f"`{name}`" not in page] == []
