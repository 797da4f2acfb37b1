"""Small data sets and shortcuts that tests share."""

import sys

import numpy as np
import pytest
import torch

from lecf_bench import KGDataModule, resolve
from lecf_bench.data.dataset import Dataset
from lecf_bench.modeling.batches import Batches
from lecf_bench.modeling.registry import MODELS, model_class
from lecf_bench.runs.training import Training

needs_pyg_layers = pytest.mark.skipif(
    sys.version_info >= (3, 15), reason="PyTorch Geometric's layers fail on Python 3.15"
)
FULL_RECIPE = {"loss": "softmax", "walk_share": 0.5, "hide_edges": True, "lr_decay": 0.9}
RECIPES = [(name, {}) for name in MODELS] + [("lecf-plus", FULL_RECIPE), ("lightgcn", FULL_RECIPE)]
FOR_SMALL_DATA = {
    "AsymKNN": {"k": 5},
    "DGCF": {"batch_size": 64},
    "ItemKNN": {"k": 5},
    "RippleNet": {"embedding_size": 8},
    "SLIMElastic": {"alpha": 0.01},
}


def rows(values, width):
    return np.unique(np.array(values, dtype=np.int64).reshape(-1, width), axis=0)


def data_of(sizes, train, valid, test, triples, **kwargs):
    """A DataModule from plain lists; `sizes` counts users, items, entities and relations."""
    users, items, entities, relations = sizes
    ids = [f"u{n}" for n in range(users)], [f"i{n}" for n in range(items)]
    splits = rows(train, 2), rows(valid, 2), rows(test, 2), rows(triples, 3)
    return KGDataModule(Dataset("small", *ids, entities, relations, *splits, "none"), **kwargs)


def random_data(seed=0, users=13, items=11, entities=24, relations=3, pairs=70, triples=45):
    """Random graphs that are small enough for a reference written with loops."""
    rng = np.random.default_rng(seed)
    cells = rng.permutation(users * items)[:pairs]
    train, valid, test = np.split(
        np.stack(np.divmod(cells, items), 1), [int(0.6 * pairs), int(0.8 * pairs)]
    )
    graph = rng.integers([entities, relations, entities], size=(triples, 3))
    return data_of((users, items, entities, relations), train, valid, test, graph)


def make(name, data, seed=0, **settings):
    """An untrained model with its shipped defaults, and any changes."""
    config = resolve(name, overrides={"model": settings})
    return model_class(name)(data.train_data, config.model, seed)


def batches(model, data, epoch=0):
    loader = Batches(
        data.train_data, model.phases(), seed=0, epoch=lambda: epoch, device=model.device
    )
    return list(loader)


def all_scores(model):
    with model.evaluating():
        return model.scorer()(torch.arange(model.n_users, device=model.device))


def config_of(name, epochs, **overrides):
    """Settings for a quiet run on demo. Write dotted keys with `__`, as in `model__dim=8`."""
    dotted = {key.replace("__", "."): value for key, value in overrides.items()}
    quiet = {"trainer.max_epochs": epochs, "trainer.enable_progress_bar": False}
    return resolve(name, overrides=quiet | dotted)


def trained(name, data, epochs, **overrides):
    training = Training(config_of(name, epochs, **overrides), data)
    training.run()
    return training
