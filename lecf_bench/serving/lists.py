"""Best items for known users and for histories, ranked block by block as they are read."""

import heapq
from collections.abc import Iterator

import torch
from torch import Tensor

from lecf_bench.evaluation.ranking import Ranker, Scorer
from lecf_bench.modeling.datamodule import KGDataModule
from lecf_bench.modeling.histories import Histories, HistoryScorer
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.support.errors import require

Lists = Iterator[tuple[int, list[int], list[float]]]
"""A user or a history, with its items and their scores, best first."""


def recommend(
    model: Recommender, data: KGDataModule, k: int = 20, hide_test: bool = False
) -> Iterator[tuple[str, int, str, float]]:
    """(user, rank, item, score) rows for every user: the ranking behind the test figures.

    Training and validation items are left out, and under `hide_test` test items too.
    """
    with model.evaluating():
        scorer = model.scorer_for(data.revealed)
    users, items = data.dataset.user_ids, data.dataset.item_ids
    return (
        (users[user], rank, items[item], score)
        for user, *listed in for_users(model, scorer, data, None, k, hide_test)
        for rank, (item, score) in enumerate(zip(*listed, strict=True), 1)
    )


def for_users(
    model: Recommender,
    scorer: Scorer,
    data: KGDataModule,
    users: list[int] | None,
    k: int,
    hide_test: bool,
) -> Lists:
    """For these users or else for all, in the data's order."""
    _check(k)
    dataset, known = data.dataset, data.train_data
    seen = torch.cat([data.seen, torch.tensor(dataset.test)]) if hide_test else data.seen
    if users is None:
        # Test users are scored in the evaluator's own blocks, so that even rounding is the same.
        everyone = torch.arange(dataset.n_users)
        is_tested = torch.isin(everyone, torch.tensor(dataset.test[:, 0]))
        groups = [everyone[is_tested], everyone[~is_tested]]
    else:
        groups = [torch.tensor(sorted(users), dtype=torch.long)]
        seen = seen[torch.isin(seen[:, 0], groups[0])]
    lengths = known.user_degree() + data.revealed[:, 0].bincount(minlength=dataset.n_users)
    size = data.evaluation.memory_mb
    rankers = [Ranker(known.item_degree(), lengths, group, seen, size) for group in groups]
    return heapq.merge(*(_lists(model, scorer, ranker, k) for ranker in rankers))


def for_histories(
    model: Recommender, score: HistoryScorer, data: KGDataModule, histories: Histories, k: int
) -> Lists:
    _check(k)
    seen, lengths = torch.stack([histories.owner, histories.items], 1), histories.start.diff()
    popularity, each = data.train_data.item_degree(), torch.arange(histories.count)
    ranker = Ranker(popularity, lengths.cpu(), each, seen.cpu(), data.evaluation.memory_mb)
    return _lists(model, lambda block: score(histories[block]), ranker, k)


def _check(k: int) -> None:
    require(k > 0, f"--k must be above 0, not {k}.")


def _lists(model: Recommender, scorer: Scorer, ranker: Ranker, k: int) -> Lists:
    for block, users in enumerate(ranker.blocks):
        with model.scoring():
            items, scores, broken = ranker.rank_block(scorer, block, k, model.device)
        ranker.check(broken)
        lengths: Tensor = (items >= 0).sum(1)
        for user, n, *listed in zip(
            users, lengths.tolist(), items.cpu(), scores.cpu(), strict=True
        ):
            yield int(user), listed[0][:n].tolist(), listed[1][:n].tolist()
