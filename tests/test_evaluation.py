import math

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.spatial.distance import pdist
from sklearn.metrics import ndcg_score, recall_score
from support import data_of, random_data
from torch_geometric.metrics import LinkPredCoverage, LinkPredMAP

from lecf_bench import EvalSettings, InputError, KGDataModule
from lecf_bench.evaluation.groups import user_columns
from lecf_bench.evaluation.metrics import METRICS
from lecf_bench.evaluation.ranking import top_k
from lecf_bench.evaluation.ranks import Ranks
from lecf_bench.support.errors import DivergedError

CPU = torch.device("cpu")


def evaluate(split, scores):
    lists = split.ranker(lambda users: torch.as_tensor(scores)[users], split.depth, CPU)
    return split.measure(lists)


@pytest.fixture
def worked():
    """User 0 trains on item 0 and validates on 1. User 2 has no history."""
    return data_of(
        (3, 5, 5, 0),
        train=[(0, 0), (1, 0)],
        valid=[(0, 1)],
        test=[(0, 2), (0, 4), (1, 1), (1, 2), (1, 3), (2, 0)],
        triples=[],
        evaluation=EvalSettings(ks=[2], metrics=list(METRICS)),
    )


SCORES = [[9.0, 8, -3, -1, -2], [0.0, 0, 0, 0, 0], [1.0, 2, 3, 4, 5]]
# Rankings at test: user 0 gets 3, 4, 2; user 1 gets 1, 2, 3, 4; user 2 gets popularity's.


def test_worked_example(worked):
    result = evaluate(worked.test, SCORES)
    second, third = 1 / math.log2(3), 1 / math.log2(4)
    expected = {
        "recall@2": (1 / 2 + 2 / 3) / 2,
        "ndcg@2": (second / (1 + second) + 1) / 2,
        "precision@2": (1 / 2 + 1) / 2,
        "hit@2": 1,
        "mrr@2": (1 / 2 + 1) / 2,
        "coverage@2": 4 / 5,
        "recall@20": 1,
        "ndcg@20": ((second + third) / (1 + second) + 1) / 2,
        "precision@20": (2 / 20 + 3 / 20) / 2,
        "hit@20": 1,
        "mrr@20": (1 / 2 + 1) / 2,
        "coverage@20": 4 / 5,
    }
    expected |= {"map@2": (1 / 4 + 1) / 2, "map@20": ((1 / 2 + 2 / 3) / 2 + 1) / 2}
    assert {key: result.metrics[key] for key in expected} == pytest.approx(expected)
    assert result.ranks.rank.tolist() == [3, 2, 1, 2, 3, 1]
    columns = user_columns(result.ranks, [])
    assert result.metrics_all_users["recall@2"] == pytest.approx((1 / 2 + 2 / 3 + 1) / 3)
    assert result.metrics_all_users["mrr@20"] == pytest.approx((1 / 2 + 1 + 1) / 3)
    np.testing.assert_equal(columns["head_recall@20"], [np.nan, np.nan, 1])
    np.testing.assert_equal(columns["tail_recall@20"], [1, 1, np.nan])


def test_validation_masks_training_items_only(worked):
    assert evaluate(worked.valid, [[9.0, 1, 2, 0, 3]] * 3).metrics["mrr@20"] == pytest.approx(1 / 3)


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf])
def test_a_score_that_is_not_finite_fails(worked, bad):
    with pytest.raises(DivergedError):
        evaluate(worked.test, [[0, 0, 0, bad, 0]] * 3)


def test_a_split_without_a_user_to_evaluate_is_refused():
    with pytest.raises(InputError, match="nothing can be evaluated"):
        _ = data_of((2, 2, 2, 0), [(0, 0)], [(1, 1)], [(0, 1)], []).valid


@pytest.mark.parametrize("levels", [2, 7, 10**6])
@pytest.mark.parametrize(("items", "k"), [(9, 1), (9, 8), (9, 9), (9, 20), (700, 20), (9001, 20)])
def test_top_k_equals_a_stable_sort(levels, items, k):
    torch.manual_seed(levels)
    scores = -torch.randint(levels, (30, items)).float()
    scores[torch.rand(scores.shape) < 0.3] = -torch.inf
    scores[0, 3:] = -torch.inf
    scores[1, -1] = 1
    order = torch.randperm(items)
    values, places = scores[:, order].sort(descending=True, stable=True)
    found = top_k(scores, k, order, order.argsort())
    torch.testing.assert_close(found, (order[places[:, :k]], values[:, :k]))


@pytest.mark.parametrize("memory_mb", [1e-9, 1e-3, 32])
@pytest.mark.parametrize("seed", range(3))
def test_equals_scikit_learn(seed, memory_mb):
    dataset = random_data(seed, users=40, items=60, entities=60, pairs=500).dataset
    data = KGDataModule(dataset, EvalSettings(ks=[5, 100], memory_mb=memory_mb))
    scores = -np.random.default_rng(seed).integers(8, size=(40, 60)).astype(np.float32)
    result = evaluate(data.test, scores)

    truth, candidate = np.zeros((40, 60)), np.ones((40, 60), bool)
    truth[*dataset.test.T] = 1
    candidate[*dataset.train.T] = candidate[*dataset.valid.T] = False
    popularity = np.bincount(dataset.train[:, 1], minlength=60)
    untied = scores + popularity / 100 - np.arange(60) / 10_000
    users = np.intersect1d(dataset.test[:, 0], dataset.train[:, 0])
    lists = [(truth[u, candidate[u]], untied[u, candidate[u]]) for u in users]
    for k in (5, 20, 100):
        ndcg = np.mean([ndcg_score([y], [s], k=k) for y, s in lists])
        recall = np.mean([recall_score(y, (-s).argsort().argsort() < k) for y, s in lists])
        assert result.metrics[f"ndcg@{k}"] == pytest.approx(ndcg)
        assert result.metrics[f"recall@{k}"] == pytest.approx(recall)


@pytest.mark.parametrize("k", [1, 7, 50, 100])
def test_stored_ranks_give_any_cut_off_exactly(k):
    dataset = random_data(users=40, items=300, entities=300, pairs=3000).dataset
    scores = np.random.default_rng(k).random((40, 300))
    stored = evaluate(KGDataModule(dataset).test, scores).ranks.to_bytes()
    direct = evaluate(KGDataModule(dataset, EvalSettings([k], list(METRICS))).test, scores)
    columns = user_columns(Ranks.from_bytes(stored), direct.metrics)
    for name in ("recall", "ndcg", "precision", "hit", "mrr"):
        assert columns[f"{name}@{k}"].mean() == direct.metrics_all_users[f"{name}@{k}"]


@pytest.fixture(scope="module")
def listed():
    """Random lists of 8 items, and every metric of them."""
    dataset = random_data(users=40, items=60, entities=90, pairs=900, triples=150).dataset
    data = KGDataModule(dataset, EvalSettings([8], list(METRICS)))
    scores = torch.rand(40, 60, generator=torch.Generator().manual_seed(0)) + torch.arange(60) / 99
    lists = data.test.ranker(lambda users: scores[users], 100, CPU)
    assert (data.test.history > 0).all()
    return data, lists[:, :8], data.test.measure(lists).metrics


def test_map_and_coverage_equal_pytorch_geometric(listed):
    data, lists, found = listed
    users, items = torch.tensor(data.dataset.test).T.contiguous()
    truth = torch.stack([torch.searchsorted(data.test.users, users), items])
    for key, metric in (("map@8", LinkPredMAP(8)), ("coverage@8", LinkPredCoverage(8, 60))):
        metric.update(lists, truth)
        assert found[key] == pytest.approx(float(metric.compute()))


def test_gini_and_tail_share_equal_recbole(listed):
    metrics = pytest.importorskip("recbole.evaluator.metrics")
    data, lists, found = listed
    config = {"topk": [8], "metric_decimal_place": 9, "tail_ratio": 0.8}
    assert found["gini@8"] == pytest.approx(metrics.GiniIndex(config).get_gini(lists.numpy(), 60))
    untied = data.train_data.item_degree() - torch.arange(60) / 100
    in_tail = metrics.TailPercentage(config).get_tail(
        lists.numpy(), dict(enumerate(untied.tolist()))
    )
    assert found["tail@8"] == pytest.approx(in_tail.mean())


def test_novelty_and_diversity_equal_their_definitions(listed):
    data, lists, found = listed
    share = data.train_data.item_degree().clamp(min=1) / 40
    assert found["novelty@8"] == pytest.approx(float(-share[lists].log2().mean()))
    near = np.zeros((90, 91))
    for head, _, tail in data.dataset.triples:
        near[head, tail] = near[tail, head] = 1
    near[:, 90] = near.sum(1) == 0
    expected = np.mean([pdist(near[own], "cosine").mean() for own in lists.numpy()])
    assert found["diversity@8"] == pytest.approx(expected)


def test_novelty_equals_that_of_rectools(listed):
    metrics = pytest.importorskip("rectools.metrics")
    data, lists, found = listed
    cells = [(u, i, rank) for u, own in enumerate(lists.tolist()) for rank, i in enumerate(own, 1)]
    reco = pd.DataFrame(cells, columns=["user_id", "item_id", "rank"])
    train = pd.DataFrame(data.dataset.train, columns=["user_id", "item_id"])
    assert found["novelty@8"] == pytest.approx(metrics.MeanInvUserFreq(8).calc(reco, train))


def test_shortening_the_lists_improves_no_metric(listed):
    data, lists, found = listed
    short = data.test.measure(lists.masked_fill(torch.arange(8) >= 3, -1)).metrics
    for name, metric in METRICS.items():
        assert metric.sign * short[f"{name}@8"] < metric.sign * found[f"{name}@8"], name
