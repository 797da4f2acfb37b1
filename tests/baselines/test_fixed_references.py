"""item-knn, kg-knn and ease against their definitions on dense matrices."""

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
