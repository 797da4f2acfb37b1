"""The fast tensor operations and optimisers, against plain ones."""

import geoopt
import pytest
import torch

from lecf_bench.ops import FixedPairs, dense, distance_correlation, geometry, pair_products
from lecf_bench.ops.dense import inner
from lecf_bench.ops.keys import unique_rows
from lecf_bench.ops.optim import ChartAdam, RiemannianSGD
from lecf_bench.ops.sparse import Edges


def assert_same_function(fast, plain, *inputs, **tolerance):
    inputs = [x.requires_grad_() for x in inputs]
    a, b = fast(*inputs), plain(*inputs)
    torch.testing.assert_close(a, b, **tolerance)
    grad = torch.randn_like(a)
    torch.testing.assert_close(*(torch.autograd.grad(y, inputs, grad) for y in (a, b)), **tolerance)


@pytest.mark.parametrize(("rows", "cols", "count"), [(7, 5, 12), (2, 2, 9), (3, 4, 0), (40, 9, 30)])
def test_sparse_operations_equal_gathers(rows, cols, count):
    torch.manual_seed(count)
    row, col = torch.randint(rows, (count,)).sort().values, torch.randint(cols, (count,))
    edges = Edges(row, col, rows, cols)
    a, b, w, m = (torch.randn(s).double() for s in [(rows, 3), (cols, 3), (count,), (count, 3)])
    into_rows, into_cols = torch.eye(rows).double()[:, row], torch.eye(cols).double()[:, col]
    assert_same_function(edges.dot, lambda a, b: (a[row] * b[col]).sum(1), a, b)
    assert_same_function(edges.sum, lambda w, b: into_rows * w @ b[col], w, b)
    assert_same_function(edges.sum_to_cols, lambda w, a: into_cols * w @ a[row], w, a)
    assert_same_function(edges.total, lambda m: into_rows @ m, m)
    assert_same_function(edges.at_rows, lambda a: a[row], a)
    assert_same_function(edges.at_cols, lambda b: b[col], b)
    assert_same_function(edges.softmax, lambda w: w.exp() / (into_rows @ w.exp())[row], w)


def test_softmax_of_a_hidden_row_is_zero_and_large_logits_do_not_overflow():
    edges = Edges(torch.tensor([0, 0, 1, 1]), torch.tensor([0, 1, 0, 1]), 2, 2)
    logits = torch.tensor([-torch.inf, -torch.inf, 500, 500])
    assert edges.softmax(logits).tolist() == [0, 0, 0.5, 0.5]


@pytest.mark.parametrize(
    ("m", "n", "d"), [(3, 4, 5), (300, 500, 65), (9000, 16, 17), (3000, 64, 32)]
)
def test_inner_equals_matmul(m, n, d):
    torch.manual_seed(0)
    a, b = torch.randn(m, d + 1)[:, 1:], torch.randn(n, d + 1)[:, 1:]
    assert_same_function(inner, lambda a, b: a @ b.T, a, b, rtol=1e-4, atol=1e-3)


def test_unique_rows_equals_torch():
    rows = torch.randint(4, (200, 3), generator=torch.Generator().manual_seed(0))
    torch.testing.assert_close(unique_rows(rows), rows.unique(dim=0, return_inverse=True))


def test_geometry_equals_geoopt():
    torch.manual_seed(0)
    manifold, v = geoopt.Lorentz(), torch.randn(2, 20, 4).double()
    x, y = geometry.exp0(v)
    torch.testing.assert_close(x, manifold.expmap0(torch.nn.functional.pad(v[0], (1, 0))))
    torch.testing.assert_close(geometry.log0(x), v[0])
    cosh = -geometry.row_dot(geometry.flip(x), y)
    torch.testing.assert_close(geometry.distance(cosh), manifold.dist(x, y))
    assert_same_function(geometry.distance, torch.acosh, cosh)
    plain = lambda z: z / (-manifold.inner(z, z, keepdim=True)).sqrt()  # noqa: E731
    assert_same_function(geometry.normalise, plain, x + y)
    for matrix in (geometry.boost_matrix(5, 0.7), geometry.rotation_matrix(5, 0.7)):
        assert not torch.allclose(x @ matrix.T, x)
        torch.testing.assert_close(manifold.dist(x @ matrix.T, y @ matrix.T), manifold.dist(x, y))


@pytest.mark.parametrize("momentum", [0, 0.9])
def test_riemannian_sgd_equals_geoopt(momentum):
    torch.manual_seed(0)
    start = geometry.exp0(0.4 * torch.randn(30, 5).double())
    ours, theirs = geometry.as_points(start.clone()), geometry.as_points(start.clone())
    settings = {"lr": 0.02, "momentum": momentum, "weight_decay": 0.1}
    fast, stock = (
        RiemannianSGD([ours], **settings),
        geoopt.optim.RiemannianSGD([theirs], **settings),
    )
    stock.state[theirs]["momentum_buffer"] = torch.zeros_like(start)
    for _ in range(8):
        grad = torch.randn_like(start)
        ours.grad, theirs.grad = grad.clone(), grad.clone()
        fast.step(), stock.step()
    assert (ours - start).abs().max() > 0.1
    torch.testing.assert_close(ours.data, theirs.data)


def test_chart_adam_equals_adam_on_space_coordinates():
    torch.manual_seed(0)
    space = torch.randn(30, 5).double().requires_grad_()
    points, target = geometry.as_points(geometry.lift(space.detach())), torch.randn(30, 6)
    optimizers = ChartAdam([points], 0.05, 0.1), torch.optim.AdamW([space], 0.05, weight_decay=0.1)
    for _ in range(5):
        for x, optimizer in zip((points, geometry.lift(space)), optimizers, strict=True):
            optimizer.zero_grad()
            (x - target).square().sum().backward()
            optimizer.step()
    torch.testing.assert_close(points.data, geometry.lift(space.detach()))


@pytest.mark.parametrize("optimizer", [RiemannianSGD, ChartAdam])
def test_points_stay_within_the_radius(optimizer):
    points = geometry.points(10, 4, 0.1)
    optimizer = optimizer([points], lr=50)
    for _ in range(20):
        points.grad = -1e3 * points.data
        optimizer.step()
    assert points[:, 0].acosh().max().item() == pytest.approx(geometry.MAX_RADIUS, abs=1e-4)


@pytest.mark.parametrize("changed", [lambda a, b: a.no_such_operator, lambda a, b: 2 * a @ b.T])
def test_inner_outlives_a_change_to_the_private_operator(changed, monkeypatch):
    monkeypatch.setattr(dense, "_onednn", changed)
    monkeypatch.setattr(dense, "_onednn_works", dense._onednn_works.__wrapped__)
    a = torch.randn(300, 64)
    assert torch.equal(inner(a, a), a @ a.T)


@pytest.mark.parametrize("n", [1, 2, 3, 8, 37])
def test_distance_correlation_equals_its_definition(n):
    def plain(rows):
        gaps = (rows[:, :, None] - rows[:, None]).abs() + 1e-4 * torch.eye(n).double()
        gaps = gaps - gaps.mean(1, keepdim=True)
        gaps = (gaps - gaps.mean(2, keepdim=True)).flatten(1)
        covariance = (gaps @ gaps.T / n**2 + 1e-8).sqrt()
        return (
            (covariance / (covariance.diag().outer(covariance.diag()) + 1e-8).sqrt()).triu(1).sum()
        )

    torch.manual_seed(n)
    assert_same_function(distance_correlation, plain, torch.randn(4, n).double())


def test_pair_products_equal_gathers():
    torch.manual_seed(0)
    left, right = torch.randint(9, (20,)), torch.randint(9, (3, 20))

    def fast(x):
        products, squares = pair_products(x, left, right)
        return products + squares

    def plain(x):
        return (x[left] * x[right]).sum(2) + (x[left].square().sum() + x[right].square().sum()) / 2

    table = torch.randn(11, 4).double()
    assert_same_function(fast, plain, table)
    assert_same_function(
        lambda x: pair_products(x, left, right)[0], lambda x: (x[left] * x[right]).sum(2), table
    )


@pytest.mark.parametrize("lorentz", [False, True])
def test_fixed_pairs_equal_gathers(lorentz):
    torch.manual_seed(0)
    first, second = torch.randint(7, (2, 3, 30))
    pairs, flip = FixedPairs(first, second, 8), geometry.flip if lorentz else torch.clone
    assert_same_function(
        lambda x: pairs.spread(pairs.dot(x, lorentz), own=5.0),
        lambda x: (flip(x[first]) * x[second]).sum(2).masked_fill(first == second, 5),
        torch.randn(8, 4).double(),
    )


def test_length_equals_the_norm():
    x = torch.randn(9, 4).double() * torch.arange(9)[:, None]
    assert_same_function(geometry.length, lambda x: x.norm(dim=1).clamp(min=1e-12), x)
