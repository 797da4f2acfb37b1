"""Each user's best items, in the data set's own ids."""

from collections.abc import Iterator

import torch

from lecf_bench.evaluation.ranking import Ranker
from lecf_bench.modeling.datamodule import KGDataModule
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.support.errors import require


def recommend(
    model: Recommender, data: KGDataModule, k: int = 20, hide_test: bool = False
) -> Iterator[tuple[str, int, str, float]]:
    """(user, rank, item, score) rows for every user: the ranking behind the test figures.

    Training and validation items are left out, and under `hide_test` test items too.
    """
    require(k > 0, f"--k must be above 0, not {k}.")
    dataset, split = data.dataset, data.test
    seen = torch.cat([split.seen, torch.tensor(dataset.test)]) if hide_test else split.seen
    everyone = torch.arange(dataset.n_users)
    # Test users are scored in the evaluator's own blocks, so that even rounding is the same.
    groups = split.users, everyone[~torch.isin(everyone, split.users)]
    with model.evaluating():
        scorer = model.scorer()
        rankers = [Ranker(g, seen, dataset.n_items, split.settings.memory_mb) for g in groups]
        parts = [ranker(scorer, k, model.device) for ranker in rankers]
    order = torch.cat(groups).argsort()
    items, scores = (torch.cat(part)[order] for part in zip(*parts, strict=True))
    return (
        (user, rank, dataset.item_ids[item], score)
        for user, row, values in zip(dataset.user_ids, items, scores, strict=True)
        for rank, (item, score) in enumerate(zip(row.tolist(), values.tolist(), strict=True), 1)
        if item >= 0
    )
