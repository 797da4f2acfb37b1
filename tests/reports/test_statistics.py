import json

import numpy as np
import pytest
from scipy import stats

from lecf_bench.reports.statistics import holm, paired_test


@pytest.mark.parametrize("n", [2, 5, 40, 3000])
def test_the_paired_test_agrees_with_scipy(n):
    a, b = np.random.default_rng(n).random((2, n)) + np.array([[0.03], [0]])
    test, expected = paired_test([a[None]], [b[None]]), stats.ttest_rel(a, b)
    assert (test.p, test.low, test.high) == pytest.approx(
        (expected.pvalue, *expected.confidence_interval())
    )


def test_equal_figures_do_not_differ():
    a = np.random.default_rng(0).random((1, 500))
    assert paired_test([a], [a]).p == paired_test([a.repeat(3, 0)], [a]).p == 1
    assert paired_test([a[:, :1]], [a[:, :1]]) is None


def test_where_only_seeds_vary_it_is_students_test_over_seeds():
    a, b = np.random.default_rng(0).random((2, 4))
    users = np.linspace(0, 1, 50)
    test = paired_test([a[:, None] + users], [b[:, None] + users])
    assert test.p == pytest.approx(stats.ttest_ind(a, b).pvalue)


def simulated(rng, seeds, of_seeds, taste):
    """Figures of 300 users: their taste for this model, each seed's luck, and noise."""
    return taste + of_seeds * rng.normal(size=(seeds, 1)) + rng.normal(size=(seeds, len(taste)))


@pytest.mark.parametrize(
    ("seeds", "of_seeds", "of_users"),
    [((3, 3), 0.08, 0), ((5, 5), 0.3, 0), ((2, 5), 0.1, 1), ((3, 3), 0, 1), ((2, 2), 0.1, 0.3)],
)
def test_equal_models_differ_one_time_in_twenty(seeds, of_seeds, of_users):
    rng, p, users_alone = np.random.default_rng(0), [], []
    for _ in range(1500):
        a, b = (simulated(rng, n, of_seeds, of_users * rng.normal(size=300)) for n in seeds)
        p.append(paired_test([a], [b]).p)
        users_alone.append(paired_test([a.mean(0)[None]], [b.mean(0)[None]]).p)
    assert 0.03 < np.mean(np.array(p) < 0.05) < 0.07
    assert np.mean(np.array(users_alone) < 0.05) > 0.1 * (of_users < 1)


@pytest.mark.parametrize(("of_splits", "of_users"), [(0.15, 0), (0.05, 2), (0.15, 1)])
def test_over_splits_equal_models_differ_one_time_in_twenty(of_splits, of_users):
    """Each split tests some of the same users, whose tastes persist."""
    rng, p = np.random.default_rng(0), []
    for _ in range(1500):
        users = [np.flatnonzero(rng.random(400) < 0.7) for _ in range(4)]
        tastes = of_users * rng.normal(size=(2, 400))
        a, b = ([simulated(rng, 1, of_splits, taste[own]) for own in users] for taste in tastes)
        p.append(paired_test(a, b, users).p)
    assert 0.03 < np.mean(np.array(p) < 0.05) < 0.07


def test_a_real_difference_is_found_and_the_interval_holds_it():
    rng, taste = np.random.default_rng(0), np.zeros(300)
    sides = ([[simulated(rng, 5, 0.05, taste + gap)] for gap in (0.3, 0)] for _ in range(400))
    tests = [paired_test(a, b) for a, b in sides]
    assert np.mean([test.p < 0.05 for test in tests]) > 0.95
    assert 0.93 < np.mean([test.low < 0.3 < test.high for test in tests]) < 0.99


@pytest.mark.parametrize("seed", range(10))
def test_holm_rejects_what_the_stepwise_procedure_rejects(seed):
    p = np.random.default_rng(seed).choice(np.geomspace(1e-4, 1, 30), 12)
    for level in (0.001, 0.01, 0.05, 0.5, 0.99):
        left = sorted(p)
        while left and left[0] < level / len(left):
            left.pop(0)
        assert [q < level for q in holm(p)] == [value not in left for value in p]


def test_compare_takes_every_seed_and_breaks_users_down(make_run, cli):
    seeds = [make_run(f"a/{seed}", "lecf", seed, 0.35) for seed in range(3)]
    b = make_run("b")
    a = {key: np.array([one[key] for one in seeds]) for key in b}
    tests = json.loads(cli("compare", "a", "b", "--json").out)["tests"]
    assert [test["p_holm"] for test in tests] == holm([test["p"] for test in tests])
    assert sum(test["users"] for test in tests if "training" in test["scope"]) == len(b["ndcg@20"])
    assert len(tests) == 2 + 4 + 2
    for test in tests:
        key, words, chosen = test["metric"], test["scope"].split(), slice(None)
        if "training" in words:
            span = [int(count) for count in words[2].split("-")]
            chosen = (span[0] <= b["train_items"]) & (b["train_items"] <= span[-1])
        elif words[0] != "all":
            key = f"{words[0]}_{key}"
        expected = vars(paired_test([a[key][:, chosen]], [b[key][None, chosen]]))
        assert {name: test[name] for name in expected} == pytest.approx(expected)
    assert (
        "With one seed, it leaves out the chance in training bpr." in cli("compare", "a", "b").out
    )


@pytest.mark.parametrize(
    ("changes", "path", "message"),
    [
        ({"fingerprint": "f2", "split_digest": "s2"}, "b", "cannot be compared"),
        ({"status": "running"}, "b", "has not finished"),
        ({"test_users": 3}, "b", "do not add up"),
        ({}, ".", "2 experiments"),
        ({}, "c", "does not exist"),
    ],
)
def test_compare_refuses(changes, path, message, make_run, cli):
    make_run("a", "lecf")
    make_run("b", **changes)
    assert message in cli("compare", "a", path, status=2).err
