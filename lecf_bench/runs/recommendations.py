"""Each user's best items, in the data set's own ids."""

import heapq
from collections.abc import Iterator

import torch
from torch import Tensor

from lecf_bench.evaluation.ranking import Ranker, Scorer
from lecf_bench.modeling.datamodule import KGDataModule
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.support.errors import require


def recommend(
    model: Recommender, data: KGDataModule, k: int = 20, hide_test: bool = False
) -> Iterator[tuple[str, int, str, float]]:
    """(user, rank, item, score) rows for every user: the ranking behind the test figures.

    Training and validation items are left out, and under `hide_test` test items too. Users are
    ranked block by block as the rows are read.
    """
    require(k > 0, f"--k must be above 0, not {k}.")
    dataset, split = data.dataset, data.test
    seen = torch.cat([split.seen, torch.tensor(dataset.test)]) if hide_test else split.seen
    everyone = torch.arange(dataset.n_users)
    # Test users are scored in the evaluator's own blocks, so that even rounding is the same.
    groups = split.users, everyone[~torch.isin(everyone, split.users)]
    rankers = [Ranker(data.train_data, users, seen, split.settings.memory_mb) for users in groups]
    with model.evaluating():
        scorer = model.scorer()
    lists = heapq.merge(*(_lists(model, scorer, ranker, k) for ranker in rankers))
    return (
        (dataset.user_ids[user], rank, dataset.item_ids[item], score)
        for user, items, scores in lists
        for rank, (item, score) in enumerate(zip(items.tolist(), scores.tolist(), strict=True), 1)
        if item >= 0
    )


def _lists(
    model: Recommender, scorer: Scorer, ranker: Ranker, k: int
) -> Iterator[tuple[int, Tensor, Tensor]]:
    for block, users in enumerate(ranker.blocks):
        with model.scoring():
            items, scores, broken = ranker.rank_block(scorer, block, k, model.device)
        ranker.check(broken)
        yield from zip(users.tolist(), items.cpu(), scores.cpu(), strict=True)
