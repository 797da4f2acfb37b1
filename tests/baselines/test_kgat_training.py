"""KGAT's two phases, and its warm start."""

import shutil

import pytest
import torch
from support import config_of, make, random_data, trained

from lecf_bench import fit, load_run, resume
from lecf_bench.support.errors import InputError

SMALL = {"data__users": 60, "data__items": 50, "data__interactions": 600}
SMALL |= {"data__entities": 120, "data__triples": 300}


def test_each_phase_trains_its_own_weights():
    data = random_data()
    start = make("kgat", data).state_dict()

    def changed(steps):
        weights = trained("kgat", data, 1, trainer__limit_train_batches=steps).model.state_dict()
        return {key.split(".")[0] for key in start if not torch.equal(start[key], weights[key])}

    assert changed(1) == {"table", "layers"}
    assert changed(2) == {"table", "layers", "translations", "projections"}


def test_training_uses_uniform_attention_at_first_and_fresh_attention_afterwards(monkeypatch):
    data, seen = random_data(), []
    untrained = make("kgat", data)
    loss = type(untrained).loss

    def watched(model, batch):
        if batch.phase.name == "interactions":
            seen.append(model.attention.clone())
        return loss(model, batch)

    monkeypatch.setattr(type(untrained), "loss", watched)
    trained("kgat", data, 3, trainer__check_val_every_n_epoch=3)
    assert torch.equal(seen[0], untrained.attention)
    assert not torch.equal(seen[1], seen[0])
    assert not torch.equal(seen[2], seen[1])


@pytest.fixture
def bpr_run(tmp_path):
    return fit(config_of("bpr", 2, **SMALL), tmp_path / "bpr").folder


def test_a_warm_run_starts_from_bpr_and_outlives_its_folder(bpr_run, tmp_path):
    vectors = load_run(bpr_run)[0].table
    config = config_of("kgat", 1, model__warm_start=str(bpr_run), model__lr=1e-9, **SMALL)
    run = fit(config, tmp_path / "kgat")
    shutil.rmtree(bpr_run)
    model, data = load_run(run.folder)
    torch.testing.assert_close(model.table[: len(vectors)], vectors)
    assert model.evaluate(data.test).metrics == run.record["test"]
    assert resume(run.folder, {"trainer.max_epochs": 2}).record["epochs"] == 2


def test_a_warm_start_that_does_not_fit_is_refused(bpr_run, tmp_path):
    other = fit(config_of("lightgcn", 1, **SMALL), tmp_path / "lightgcn").folder
    cases = {
        "other data": {"data__split_seed": 1},
        "64 dimensions": {"model__dim": 8},
        "another model": {"model__warm_start": str(other)},
        "no checkpoint": {"model__warm_start": str(tmp_path)},
    }
    for message, change in cases.items():
        config = config_of("kgat", 1, **{"model__warm_start": str(bpr_run)} | SMALL | change)
        with pytest.raises(InputError, match=message):
            fit(config, tmp_path / message)
