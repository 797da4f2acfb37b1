from dataclasses import asdict

import pytest
import torch
from lecf_reference import Reference, lorentz, random_lorentz_matrix
from support import all_scores, batches, make, random_data
from torch.utils._python_dispatch import TorchDispatchMode

from lecf_bench import resolve
from lecf_bench.modeling.registry import MODELS, SHIPPED
from lecf_bench.ops import geometry

FAMILY = [name for name in MODELS if name.startswith("lecf") and name != "lecf-paths"]
SMALL = {"dim": 5, "width": 3, "neighbours": 2, "kg_layers": 2, "cf_layers": 3, "batch_size": 16}
SMALL |= {"kg_omega": 0.7, "cf_omega": 1.3}


def scrambled(name, data, seed=0, **settings):
    """A float64 model in which no weight is at its trivial start and no point near the origin."""
    model = make(name, data, seed, **SMALL | settings).double()
    torch.manual_seed(seed)
    for p in model.parameters():
        if geometry.is_point(p):
            p.data = geometry.lift(0.6 * torch.randn_like(p.data[:, 1:]))
        else:
            p.data += 0.4 * torch.randn_like(p.data)
    return model


def final_points(model):
    with model.evaluating():
        return model.propagate()


def moved(name, seed):
    model = scrambled(name, random_data(seed), seed)
    points, scores = final_points(model), all_scores(model)
    matrix = random_lorentz_matrix(model.ambient_dim)
    model.move_points(matrix)
    point_error = (final_points(model) - points @ matrix.T).abs().max()
    return point_error, (all_scores(model) - scores).abs().max()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "name", ["lecf", "lecf-plus", "lecf-paths", "lecf-no-sa", "lecf-no-s1", "lecf-no-s2"]
)
def test_is_equivariant(name, seed):
    assert max(moved(name, seed)) < 1e-8


@pytest.mark.parametrize("name", ["lecf-no-eq", "lecf-matrix"])
def test_is_not_equivariant(name):
    assert min(moved(name, 0)) > 1e-2


VARIANTS = [(name, {}) for name in FAMILY] + [
    ("lecf", {"kg_layers": 1, "cf_layers": 1, "kg_layer_zero": True, "cf_layer_zero": True}),
    ("lecf", {"kg_layers": 3, "hide_edges": True}),
    ("lecf-no-hg", {"message": "coordinates", "hide_edges": True}),
]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("name", "settings"), VARIANTS)
def test_outputs_and_gradients_equal_the_equations(name, settings, seed):
    data = random_data(seed, entities=40)
    if name == "lecf-no-sa":  # with room for every neighbour, the random choice is no choice
        settings = {"neighbours": 100}
    model = scrambled(name, data, seed, loss="margin", user_balance=0, **settings)
    reference = Reference(model, data.train_data)
    points = final_points(model)
    torch.testing.assert_close(points[:, 1:] if reference.flat else points, reference.points())

    batch = batches(model, data)[0]
    losses = model.loss(batch), reference.margin_loss(batch)
    torch.testing.assert_close(*losses)
    parameters = list(model.parameters())
    ours, theirs = (
        torch.autograd.grad(loss, parameters, materialize_grads=True) for loss in losses
    )
    for p, a, b in zip(parameters, ours, theirs, strict=True):
        if geometry.is_point(p):  # only the part along the hyperboloid has a meaning
            a, b = (p.manifold.egrad2rgrad(p.data, g.clone()) for g in (a, b))
        torch.testing.assert_close(a, b, rtol=1e-6, atol=1e-8)
    if name == "lecf" and not settings:
        assert all(g.abs().max() > 0 for g in ours)


def test_final_points_lie_on_the_hyperboloid_and_rank_by_distance():
    model = scrambled("lecf-plus", random_data())
    x = final_points(model)
    torch.testing.assert_close(lorentz(x, x), -torch.ones(len(x), dtype=x.dtype))
    users, items = x[: model.n_users], x[model.n_users :]
    distance = model.nodes.manifold.dist(users[:, None], items[None])
    torch.testing.assert_close(all_scores(model), -distance.cosh())


@pytest.mark.parametrize("data", ["demo", *(p.name for p in SHIPPED.glob("tuned/*"))])
@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("lecf-no-hg", {"space": "euclidean"}),
        ("lecf-no-sa", {"attention": "random"}),
        ("lecf-no-s1", {"message": "none"}),
        ("lecf-no-s2", {"transform": "none"}),
        ("lecf-no-eq", {"message": "coordinates"}),
        ("lecf-matrix", {"transform": "matrix"}),
    ],
)
def test_an_ablation_changes_one_setting(name, change, data):
    before_own_sweep = resolve(name, data, tuned=False).model
    assert asdict(before_own_sweep) == asdict(resolve("lecf", data).model) | change


def test_random_attention_keeps_t_neighbours_and_the_loop_and_draws_again():
    model = make("lecf-no-sa", random_data(), **SMALL)
    graph, choices = model.interactions, set()
    expected = graph.degree().clamp(max=2)
    expected[model.n_users :] += 1
    for seed in range(3):
        torch.manual_seed(seed)
        model.refresh()
        assert torch.equal(graph.chosen.edges.degree(), expected)
        choices.add(tuple(graph.chosen.edges.col.tolist()))
    assert len(choices) == 3


@pytest.mark.parametrize("radius", [0, 5, 12])
@pytest.mark.parametrize("coincident", [True, False])
@pytest.mark.parametrize("name", FAMILY)
def test_float32_stays_finite(name, coincident, radius):
    data = random_data(pairs=25, entities=60, triples=20)
    assert {0, 1} <= set(data.train_data.user_degree().tolist())
    model = make(name, data, **SMALL)
    torch.manual_seed(0)
    for p in model.point_parameters():
        size = p.shape[1] - geometry.is_point(p)
        direction = torch.ones(len(p), size) if coincident else torch.randn(len(p), size)
        tangent = radius * torch.nn.functional.normalize(direction)
        p.data = geometry.exp0(tangent) if geometry.is_point(p) else tangent
    assert all_scores(model).isfinite().all()
    loss = model.loss(batches(model, data)[0])
    loss.backward()
    assert loss.isfinite()
    assert all(p.grad.isfinite().all() for p in model.parameters() if p.grad is not None)
    if radius <= geometry.MAX_RADIUS:  # optimisers never let a point get further out
        for optimizer in model.configure_optimizers():
            optimizer.step()
        assert all(p.isfinite().all() for p in model.parameters())


def test_no_tensor_of_edges_by_dimension():
    class Largest(TorchDispatchMode):
        size = 0

        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            out = func(*args, **(kwargs or {}))
            if isinstance(out, torch.Tensor) and out.layout == torch.strided:
                self.size = max(self.size, out.numel())
            return out

    data = random_data(users=30, items=30, entities=40, pairs=800, triples=600)
    model = make("lecf", data, dim=64, width=4, batch_size=16, kg_layers=2)
    with Largest() as largest:
        model.refresh()
        model.loss(batches(model, data)[0]).backward()
    edges = min(len(model.interactions.chosen.edges), len(model.generator.layers[0]))
    assert 0 < largest.size < edges * 64 / 8
