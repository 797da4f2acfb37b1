import json

import numpy as np
import pytest
from scipy import stats

from lecf_bench.reports.statistics import holm, paired_test


@pytest.mark.parametrize("n", [2, 5, 40, 3000])
def test_the_paired_test_agrees_with_scipy(n):
    a, b = np.random.default_rng(n).random((2, n)) + np.array([[0.03], [0]])
    test, expected = paired_test(a, b), stats.ttest_rel(a, b)
    assert (test.p, test.low, test.high) == pytest.approx(
        (expected.pvalue, *expected.confidence_interval())
    )


def test_equal_figures_do_not_differ():
    a = np.random.default_rng(0).random(500)
    assert paired_test(a, a).p == paired_test(np.mean([a] * 3, 0), a).p == 1
    assert paired_test(a[:1], a[:1]) is None


@pytest.mark.parametrize("seed", range(10))
def test_holm_rejects_what_the_stepwise_procedure_rejects(seed):
    p = np.random.default_rng(seed).choice(np.geomspace(1e-4, 1, 30), 12)
    for level in (0.001, 0.01, 0.05, 0.5, 0.99):
        left = sorted(p)
        while left and left[0] < level / len(left):
            left.pop(0)
        assert [q < level for q in holm(p)] == [value not in left for value in p]


def test_compare_averages_seeds_and_breaks_users_down(make_run, cli):
    seeds = [make_run(f"a/{seed}", "lecf", seed, 0.35) for seed in range(3)]
    b = make_run("b")
    a = {key: np.mean([one[key] for one in seeds], 0) for key in b}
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
        expected = stats.ttest_rel(a[key][chosen], b[key][chosen], nan_policy="omit")
        assert (test["users"] - 1, test["p"], test["low"], test["high"]) == pytest.approx(
            (expected.df, expected.pvalue, *expected.confidence_interval())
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
