"""The closed-form models against their definitions on dense matrices."""

import numpy as np
import pytest
from support import all_scores, data_of, make, random_data

from lecf_bench.support.errors import InputError


def matrix(data):
    x = np.zeros((data.dataset.n_users, data.dataset.n_items))
    x[tuple(data.dataset.train.T)] = 1
    return x


@pytest.mark.parametrize("name", ["item-knn", "kg-knn"])
@pytest.mark.parametrize("seed", range(3))
def test_neighbour_scores_equal_a_dense_similarity(name, seed):
    data = random_data(seed, users=150, items=30, entities=50, pairs=500, triples=80)
    settings = {"user_exponent": 0.7, "history_exponent": 0.4, "candidate_exponent": 0.2}
    settings["popularity"] = 0.3
    x = matrix(data)
    count = x.sum(0)
    similarity = x.T @ (x / x.sum(1, keepdims=True).clip(1) ** 0.7)
    similarity /= np.outer(count.clip(1) ** 0.4, count.clip(1) ** 0.2)
    if name == "kg-knn":
        settings |= {"kg_weight": 0.6, "entity_exponent": 0.8, "kg_popularity_exponent": 0.3}
        near = np.eye(50)
        for head, _, tail in data.dataset.triples:
            near[head, tail] = near[tail, head] = 1
        near = near[:30]
        similarity += 0.6 * (near / near.sum(0).clip(1) ** 0.8) @ near.T * (1 + count) ** 0.3
    expected = x @ similarity + 0.3 * count / count.max()
    found = all_scores(make(name, data, **settings)).numpy()
    np.testing.assert_allclose(found[x == 0], expected[x == 0], rtol=1e-5)


@pytest.mark.parametrize(("users", "items"), [(60, 15), (15, 60), (1200, 1100)])
def test_ease_equals_the_closed_form_over_all_users_and_items(users, items):
    data = random_data(users=users, items=items, entities=items, pairs=8 * min(users, items))
    x = matrix(data)
    inverse = np.linalg.inv(x.T @ x + 2 * np.eye(items))
    expected = x @ (np.eye(items) - inverse / inverse.diagonal())
    np.testing.assert_allclose(all_scores(make("ease", data, l2=2)), expected, atol=1e-5)


def test_ease_refuses_a_catalogue_that_cannot_fit_and_names_the_size():
    n = 300_000
    train = np.stack(np.broadcast_arrays(np.arange(n) // 2, np.arange(n)), 1)
    data = data_of((n // 2, n, n, 0), train, [(0, 2)], [(0, 3)], [])
    with pytest.raises(InputError, match=r"300,000 x 300,000 items, which needs 1,005\.8 GB"):
        make("ease", data, memory_gb=1e6)
    with pytest.raises(InputError, match="memory_gb"):
        make("ease", random_data(), memory_gb=1e-9)


@pytest.mark.parametrize("shape", [(60, 15), (8, 40)])
@pytest.mark.parametrize(("alpha", "p", "xi"), [(0.7, 0, 0), (0, 0.4, 0), (0.5, 0.3, 0.4)])
def test_ease_with_side_information_and_relaxed(shape, alpha, p, xi):
    data = random_data(users=shape[0], items=shape[1], entities=shape[1] + 4, pairs=150, triples=90)
    x, features = matrix(data), {}
    for head, relation, tail in data.train_data.both_ways(inverse_relations=True).tolist():
        if head < shape[1]:
            features.setdefault((relation, tail), np.zeros(shape[1]))[head] = 1
    f = np.array([row for row in features.values() if row.sum() > 1])
    gram = x.T @ x + alpha**2 * f.T @ f
    penalty = 2 + gram.diagonal() * p / (1 - p)
    inverse = np.linalg.inv(gram + np.diag(penalty))
    weight = -inverse * np.maximum(penalty, (1 - xi) / inverse.diagonal())
    np.fill_diagonal(weight, 0)
    model = make("ease-kg", data, l2=2, kg_weight=alpha, dropout=p, relaxation=xi)
    np.testing.assert_allclose(all_scores(model), x @ weight, atol=1e-5)


@pytest.mark.parametrize(("order", "flatness"), [(8, 4), (3, 1.5)])
def test_chebycf_equals_its_filter_on_the_exact_spectrum(order, flatness):
    data = random_data(users=150, items=30, entities=30, pairs=600)
    x = matrix(data)
    degree = x.sum(0)
    r = x / np.sqrt(np.outer(x.sum(1).clip(1), degree))
    squares, v = np.linalg.eigh(r.T @ r)
    j = np.arange(order + 1)
    z = np.round(-np.cos(j * np.pi / order), 3)
    target = np.round(0.5 - 0.5 * np.sign(z) * abs(z) ** flatness, 3)
    curve = np.polynomial.Chebyshev.fit(-np.cos((j + 0.5) * np.pi / len(j)), target, order, [-1, 1])
    gain = curve(1 - 2 * squares) + 0.2 * (np.arange(30) >= 20)
    expected = x / degree**0.3 @ (v * gain @ v.T) * degree**0.3
    model = make("chebycf", data, order=order, flatness=flatness, rank=10)
    np.testing.assert_allclose(all_scores(model), expected, atol=1e-4)


def test_ials_ends_where_exact_solves_change_nothing():
    data = random_data(users=40, items=25, entities=25, pairs=400)
    model = make("ials", data, dim=5, l2=0.05, unobserved=0.2, epochs=300)

    def solve(x, v):
        ridges = 0.05 * (x.sum(1) + 0.2 * len(v))
        grams = [
            v.T * row @ v + 0.2 * v.T @ v + r * np.eye(5) for row, r in zip(x, ridges, strict=True)
        ]
        return np.linalg.solve(np.array(grams), (x @ v)[..., None])[..., 0]

    x, items = matrix(data), model.factors.vectors.double().numpy()
    users = solve(x, items)
    assert abs(users @ items.T).max() > 0.3
    np.testing.assert_allclose(all_scores(model), users @ items.T, atol=1e-4)
    np.testing.assert_allclose(solve(x.T, users), items, atol=2e-3)
