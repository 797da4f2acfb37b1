"""What every registered model promises."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import torch
from support import (
    RECIPES,
    all_scores,
    batches,
    config_of,
    data_of,
    make,
    random_data,
    rows,
    trained,
)
from torch.utils._python_dispatch import TorchDispatchMode

from lecf_bench import ClosedForm, InputError, KGDataModule, fit, load_run, recommend, resume
from lecf_bench.modeling.histories import Histories
from lecf_bench.modeling.registry import MODELS, model_class
from lecf_bench.runs.training import Training

every_model = pytest.mark.parametrize("name", MODELS)
trained_models = pytest.mark.parametrize("name", [n for n, m in MODELS.items() if m.trained])
every_recipe = pytest.mark.parametrize(("name", "recipe"), RECIPES)
trained_recipes = pytest.mark.parametrize(
    ("name", "recipe"), [pair for pair in RECIPES if MODELS[pair[0]].trained]
)
SMALL = {"data__users": 60, "data__items": 50, "data__interactions": 600}
SMALL |= {"data__entities": 120, "data__triples": 300}


@cache
def chance():
    return 20 / KGDataModule("demo").dataset.n_items


@every_model
def test_its_yaml_says_what_its_class_is(name):
    assert issubclass(model_class(name), ClosedForm) != MODELS[name].trained


class Learnt(Exception):
    pass


@every_model
def test_learns_demo_with_its_shipped_settings(name):
    def stop_when_learnt(row):
        if row.get("valid/recall@20", 0) > (1.5 if name == "pop" else 3) * chance():
            raise Learnt

    with pytest.raises(Learnt):
        Training(config_of(name, 60), on_epoch=stop_when_learnt).run()


@every_model
def test_a_history_scores_as_its_user_or_the_model_says_that_it_cannot(name):
    data = random_data()
    model = make(name, data, **{"neighbours": 2} if name in ("lecf", "lecf-plus") else {})
    assert MODELS[name].trained == bool(list(model.parameters()))
    promised = not MODELS[name].trained or name.startswith("lecf") or name == "lightgcn"
    if not model.ranks_histories():
        assert not promised
        with pytest.raises(InputError, match="only for the users it was trained on"):
            model.history_scorer()
        return
    users, items = data.train_data.interactions.T
    own = [items[users == user] for user in (5, 2)]
    owner = torch.tensor([0, 1]).repeat_interleave(torch.tensor([*map(len, own)]))
    with model.evaluating():
        score, rows = model.history_scorer(), (owner, torch.cat(own))
        known = score(Histories(*rows, 2, model.n_items, torch.tensor([5, 2])))
        new = score(Histories(*rows, 3, model.n_items))  # the last is empty
    torch.testing.assert_close(known, all_scores(model)[[5, 2]], rtol=1e-4, atol=1e-4)
    assert new.isfinite().all()
    if not MODELS[name].trained:
        torch.testing.assert_close(new[:2], known, rtol=1e-4, atol=1e-4)


@every_recipe
def test_checkpoint_reloads_and_resumes(name, recipe, tmp_path):
    """Two epochs plus two resumed equal four straight, and the best weights rank as recorded."""
    settings = SMALL | {"model": recipe}
    straight = fit(config_of(name, 4, **settings), tmp_path / "straight")
    model, data = load_run(straight.folder)
    assert not model.training
    with torch.no_grad():
        assert torch.equal(model.scorer()(torch.arange(model.n_users)), all_scores(model))
    assert model.evaluate(data.test).metrics == straight.record["test"]
    assert model.evaluate(data.valid).metrics == straight.record["valid"]

    fit(config_of(name, 2, **settings), tmp_path / "broken")
    resumed = resume(tmp_path / "broken", {"trainer.max_epochs": 4})
    for key in ("valid", "test", "best_epoch"):
        assert resumed.record[key] == straight.record[key]
    for file in ("best.ckpt", "last.ckpt"):
        a, b = (torch.load(run.folder / file, weights_only=True) for run in (straight, resumed))
        torch.testing.assert_close(a["state_dict"], b["state_dict"], rtol=0, atol=0)


@every_recipe
def test_held_out_items_change_no_weight(name, recipe):
    data = random_data()
    base = data.dataset
    used = {*map(tuple, np.concatenate([base.train, base.valid, base.test]))}
    free = [pair for pair in np.ndindex(base.n_users, base.n_items) if pair not in used]
    other = rows(free[::3], 2)
    if name == "lecf-paths":  # this one number is chosen on validation, as the best epoch is
        recipe = {"points_share": 0.5}

    run = trained(name, data, 1, model=recipe)
    new_test = trained(name, KGDataModule(replace(base, test=other)), 1, model=recipe)
    new_valid = trained(name, KGDataModule(replace(base, valid=other)), 1, model=recipe)
    assert new_test.monitor.best["valid"] == run.monitor.best["valid"]
    for twin in (new_test, new_valid):
        torch.testing.assert_close(twin.model.state_dict(), run.model.state_dict(), rtol=0, atol=0)
        assert torch.equal(all_scores(twin.model), all_scores(run.model))


DEGENERATE = {
    # User 0 has every item but one, user 2 has one, user 3 has none; item 3 has no interaction
    # and no triple; entity 6 is isolated; one triple is a loop and one pair has two relations.
    "ragged": (
        (4, 4, 7, 2),
        [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (2, 1)],
        [(1, 2), (3, 0)],
        [(2, 0), (3, 1)],
        [(0, 0, 4), (0, 1, 4), (1, 0, 1), (4, 1, 5)],
    ),
    "no triples": ((2, 3, 3, 0), [(0, 0), (1, 1)], [(0, 1)], [(1, 2)], []),
    "one of each": ((1, 3, 4, 1), [(0, 0)], [(0, 1)], [(0, 2)], [(0, 0, 3)]),
}


@every_recipe
@pytest.mark.parametrize("case", DEGENERATE)
def test_degenerate_graphs_give_finite_numbers(name, recipe, case):
    model = trained(name, data_of(*DEGENERATE[case]), 2, model=recipe).model
    assert all_scores(model).isfinite().all()
    assert all(p.isfinite().all() for p in model.parameters())


@every_model
def test_scores_follow_the_graph_if_and_only_if_the_model_uses_it(name):
    data = random_data()
    rewired = KGDataModule(replace(data.dataset, triples=random_data(1).dataset.triples))
    a, b = (all_scores(trained(name, d, 2).model) for d in (data, rewired))
    assert torch.equal(a, b) != MODELS[name].uses_kg


class Synchronisations(TorchDispatchMode):
    """Collects operations whose result the host must wait for on a GPU."""

    def __init__(self):
        super().__init__()
        self.seen = []

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        tags = {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape} & {*func.tags}
        if func is torch.ops.aten.index.Tensor:
            tags = any(i is not None and i.dtype == torch.bool for i in args[1])
        if tags:
            self.seen.append(func)
        return func(*args, **(kwargs or {}))


@trained_recipes
def test_a_step_never_waits_for_the_device(name, recipe):
    data = random_data()
    model = make(name, data, **recipe)
    with torch.no_grad():
        model.refresh()
    steps = batches(model, data)
    with Synchronisations() as control:
        steps[0].rows.unique()
    with Synchronisations() as found:
        for batch in steps:
            model.loss(batch).backward()
    assert control.seen
    assert not found.seen


class HalfPrecision(TorchDispatchMode):
    """Notes whether any operation gives bfloat16."""

    seen = False

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        result = func(*args, **(kwargs or {}))
        self.seen |= getattr(result, "dtype", None) == torch.bfloat16
        return result


@trained_recipes
def test_mixed_precision_spares_scores_and_every_pass_of_a_hyperbolic_model(name, recipe):
    with HalfPrecision() as half:
        model = trained(name, random_data(), 1, model=recipe, trainer__precision="bf16-mixed").model
    assert all_scores(model).dtype == torch.float32
    assert not (model.full_precision and half.seen)
    assert half.seen or name != "kgcn"  # the watch itself works


class LargestTensor(TorchDispatchMode):
    size = 0

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        result = func(*args, **(kwargs or {}))
        if torch.is_tensor(result) and result.layout == torch.strided:
            self.size = max(self.size, result.untyped_storage().nbytes())
        return result


@trained_models
def test_memory_follows_the_edges_however_many_relations_there_are(name):
    data = random_data(entities=2000, items=500, relations=2000, triples=4000)
    model = make(name, data, dim=4)
    with LargestTensor() as largest:
        with torch.no_grad():
            model.refresh()
        model.loss(batches(model, data)[0]).backward()
    assert largest.size < 20 * 2**20  # entities x relations would be 32 MB


@every_model
def test_a_user_without_history_gets_the_popular_items(name):
    train = [(0, 5), (1, 5), (2, 5), (0, 3), (1, 3), (2, 4)]
    data = data_of((4, 6, 7, 1), train, [(0, 0)], [(1, 0), (3, 1)], [(0, 0, 6), (5, 0, 6)])
    rows = [row[2:] for row in recommend(make(name, data), data, 4) if row[0] == "u3"]
    assert rows == [("i5", 3), ("i3", 2), ("i4", 1), ("i0", 0)]
