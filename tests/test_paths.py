"""The path ranker: its sums, its cross-fitting, and its blend with LECF's points."""

import numpy as np
import pytest
import torch
from support import all_scores, config_of, data_of, make, random_data
from torch.utils._python_dispatch import TorchDispatchMode

from lecf_bench.lecf.paths.features import Features, KnowledgePaths, width
from lecf_bench.lecf.paths.settings import FAMILIES
from lecf_bench.modeling.histories import Histories
from lecf_bench.runs.training import Training


def ranker_of(data, **settings):
    paths = make("kg-paths", data, **settings).paths
    return paths, KnowledgePaths(paths.triples, paths.n_items)


@pytest.mark.parametrize("seed", range(2))
def test_features_are_sums_over_the_paths(seed):
    data = random_data(seed, users=30, items=20, entities=35, pairs=250, triples=70)
    paths, knowledge = ranker_of(data)
    x, near, relations = np.zeros((30, 20)), np.eye(20, 35), np.zeros((6, 20, 35))
    x[*data.dataset.train.T] = 1
    for item, relation, entity in paths.triples.tolist():
        near[item, entity] = relations[relation, item, entity] = 1
    history, count, degree = [2, 7, 11], x.sum(0), x.sum(1)
    owned = Histories(torch.zeros(3, dtype=torch.long), torch.tensor(history), 1, 20)
    [candidates], [found], _ = Features(paths.interactions, 20, knowledge, paths.settings)(owned)
    free = [n for n, item in enumerate(candidates.tolist()) if item not in history]

    def over_paths(links, weight, starts=history):
        def to(end):
            shared = ((j, m) for j in starts for m in np.flatnonzero(links[:, j] * links[:, end]))
            return sum(weight(j, middle) for j, middle in shared)

        return [to(end) for end in candidates[free].tolist()]

    expected = [
        over_paths(x, lambda j, user: 1),
        over_paths(x, lambda j, user: (count[j] * degree[user]) ** -0.5),
        over_paths(x, lambda j, user: 1 / count[j] / degree[user]),
        over_paths(near.T, lambda j, entity: 1 / near[:, entity].sum()),
        *(over_paths(r.T, lambda j, entity, r=r: 1 / r[:, entity].sum()) for r in relations),
    ]
    assert all(np.any(column) for column in expected[:4])
    for column in expected:
        assert any(np.allclose(column, own, rtol=1e-4) for own in found[free].T.numpy())


def test_no_feature_of_a_target_contains_its_own_edge():
    """Had the hidden interactions been any others, every feature would be just the same."""
    paths, knowledge = ranker_of(random_data(users=40, items=30, entities=50, pairs=600))
    kept, hidden, users = next(paths.folds())
    assert not {*map(tuple, kept.tolist())} & {*map(tuple, hidden.tolist())}
    assert len(kept) + len(hidden) == len(paths.interactions)

    def example(targets, rest=kept):
        paths.interactions = torch.cat([kept, targets]).unique(dim=0)
        paths.folds = lambda: [(rest, targets, users)]
        torch.manual_seed(0)
        [(features, shares, _)] = paths.examples(knowledge)
        return features, shares

    others = torch.stack([hidden[:, 0], (hidden[:, 1] + 1) % 30], 1)
    (features, shares), (twins, other_shares) = example(hidden), example(others)
    assert torch.equal(features, twins)
    assert not torch.equal(shares, other_shares)
    assert not torch.equal(example(hidden, torch.cat([kept, hidden]).unique(dim=0))[0], features)


def test_the_weights_do_not_grow_with_users_or_items():
    shapes = [
        {key: value.shape for key, value in make("kg-paths", data).state_dict().items()}
        for data in (random_data(), random_data(users=50, items=70, entities=90, pairs=400))
    ]
    assert shapes[0] == shapes[1]


def test_every_item_gets_a_rank_below_the_candidates():
    data = random_data(users=40, items=60, entities=80, pairs=900)
    model = make("kg-paths", data, candidates=5)
    scores, [(candidates, _, _)] = all_scores(model), model.paths.blocks(model.histories)
    assert torch.equal(scores.topk(5).indices.sort().values, candidates.sort().values)
    assert len(scores[0].unique()) > 30


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_works_alone(family):
    paths, knowledge = ranker_of(random_data(pairs=120), families=[family])
    assert next(paths.examples(knowledge))[0].shape[2] == width(paths.settings)


class LargestTensor(TorchDispatchMode):
    size = 0

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        result = func(*args, **(kwargs or {}))
        self.size = max(self.size, result.numel() if torch.is_tensor(result) else 0)
        return result


def test_hubs_cost_no_square():
    """One entity and one user have all 6,000 items, which makes 36 million pairs."""
    n = 6000
    train = [(0, item) for item in range(n)] + [(u, u * k) for u in range(1, 30) for k in (1, 2, 3)]
    data = data_of((30, n, n + 1, 1), train, [(1, 9)], [(2, 9)], [(i, 0, n) for i in range(n)])
    with LargestTensor() as largest:
        all_scores(make("kg-paths", data, folds=2))
    assert largest.size < n * n / 10


def test_the_blend_is_no_worse_than_either_part_and_learns_whom_to_trust(demo):
    training = Training(config_of("lecf-paths", 8), demo)
    blended, model = training.run()["valid"], training.model
    for share in (0, 1):
        model.points_share.fill_(share)
        alone = model.evaluate(demo.valid).metrics
        assert sum(demo.evaluation.merit(blended)) >= sum(demo.evaluation.merit(alone)) - 1e-3
    untrained = Training(config_of("lecf-paths", 1, model__lr=1e-9, model__weight_lr=1e-9), demo)
    untrained.run()
    assert untrained.model.points_share < model.points_share
