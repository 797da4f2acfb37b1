"""LECF's points and the path ranker in one model."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor, nn

from lecf_bench.data.training import TrainData
from lecf_bench.evaluation.held_out import HeldOut
from lecf_bench.evaluation.ranking import Scorer, largest
from lecf_bench.lecf.model import LECF
from lecf_bench.lecf.paths.ranker import PathRanker
from lecf_bench.lecf.paths.settings import PathSettings
from lecf_bench.lecf.settings import LECFSettings
from lecf_bench.modeling.batches import Phase
from lecf_bench.modeling.histories import Histories, HistoryScorer
from lecf_bench.modeling.settings import above_zero, checked

SHARES = (0.0, 0.15, 0.3, 0.45, 0.6, 0.8, 1.0)


@dataclass
class LECFPathsSettings(LECFSettings, PathSettings):
    steps: int = above_zero(12)
    """An epoch has at most so many: on larger data, batches grow beyond `batch_size`."""
    points_share: float | None = checked(None, lambda x: x is None or 0 <= x <= 1, "from 0 to 1")
    """The points' weight in the score. Unset, each validation chooses it."""


class LECFPaths(LECF):
    """A weighted mean of two logits: the paths', and minus the distance over the temperature.

    The paths read no point and the distance is invariant, so the scores are invariant too.
    """

    Settings = LECFPathsSettings
    settings: LECFPathsSettings

    def build(self, data: TrainData) -> None:
        super().build(data)
        self.paths = PathRanker(data, self.settings, self.seed)
        self.histories = Histories.of(data.interactions, data.n_users, data.n_items)
        share = self.settings.points_share
        self.points_share = nn.Buffer(torch.tensor(0.5 if share is None else share))
        self._validated: dict[tuple[int, ...], tuple[Tensor, Tensor]] = {}
        """The paths' result for each block of validation users, which no epoch changes."""

    def phases(self) -> list[Phase]:
        [phase], least = super().phases(), len(self.histories.items) / self.settings.steps
        return [replace(phase, batch_size=max(phase.batch_size, math.ceil(least)))]

    def refresh(self) -> None:
        super().refresh()
        self.paths.prepare()

    def _by_paths(self, histories: Histories) -> tuple[Tensor, Tensor]:
        """Candidates, and how far each one's logit lies above that of any other item."""
        parts = [(found, logits) for found, logits, _ in self.paths.blocks(histories)]
        candidates, logits = (torch.cat(part) for part in zip(*parts, strict=True))
        return candidates, logits - logits.quantile(0.1, 1, keepdim=True)

    def _parts(self, revealed: Tensor) -> tuple[Scorer, Callable[[Tensor], tuple[Tensor, Tensor]]]:
        """For a block of users: the points' products, and the result of `_by_paths`."""
        histories = self.histories
        if len(revealed):
            histories = Histories.of(revealed.to(self.device), self.n_users, self.n_items)
        score = super().history_scorer() if len(revealed) else None

        def by_paths(users: Tensor) -> tuple[Tensor, Tensor]:
            found = self._validated.get(tuple(users.tolist())) or self._by_paths(histories[users])
            return found[0].to(users.device), found[1].to(users.device)

        return (lambda users: score(histories[users])) if score else super().scorer(), by_paths

    def _closeness(self, products: Tensor) -> Tensor:
        return -self.space.distance(-products) / self.settings.temperature

    def _blend(self, products: Tensor, candidates: Tensor, logits: Tensor) -> Tensor:
        scores = self._closeness(products).mul_(self.points_share)
        return scores.scatter_add_(1, candidates, (1 - self.points_share) * logits.to(scores))

    def scorer(self) -> Scorer:
        return self.scorer_for(self.histories.items[:0])

    def scorer_for(self, revealed: Tensor) -> Scorer:
        by_points, by_paths = self._parts(revealed)
        return lambda users: self._blend(by_points(users), *by_paths(users))

    def history_scorer(self) -> HistoryScorer:
        by_points = super().history_scorer()
        return lambda histories: self._blend(by_points(histories), *self._by_paths(histories))

    def chosen_on_validation(self) -> dict[str, Any]:
        return {"points_share": round(float(self.points_share), 4)}

    def validation_step(self, batch: HeldOut, batch_idx: int) -> None:
        with self.evaluating():
            by_points, by_paths = self._parts(batch.revealed)
            for users in batch.ranker.blocks:
                self._validated[tuple(users.tolist())] = by_paths(users.to(self.device))
            if self.settings.points_share is None:
                self.points_share.fill_(self._best_share(batch, by_points))
        super().validation_step(batch, batch_idx)
        self.log("points_share", self.points_share, sync_dist=True)

    def _best_share(self, split: HeldOut, by_points: Scorer) -> float:
        """Under any share, a user's best items are candidates or among the nearest points."""
        ranker = split.ranker
        lists: list[list[Tensor]] = [[] for _ in SHARES]
        for users, masked in zip(ranker.blocks, ranker.masked, strict=True):
            candidates, logits = self._validated[tuple(users.tolist())]
            products = by_points(users.to(self.device))
            products.view(-1).index_fill_(0, masked.to(self.device), -torch.inf)
            of_candidates, depth = products.gather(1, candidates), min(split.depth, self.n_items)
            of_others, others = largest(products.scatter_(1, candidates, -torch.inf), depth)
            items, products = (
                torch.cat([candidates, others], 1),
                torch.cat([of_candidates, of_others], 1),
            )
            paths = torch.cat([logits, logits.new_zeros(others.shape)], 1)
            for share, found in zip(SHARES, lists, strict=True):
                scores = share * self._closeness(products) + (1 - share) * paths
                best, places = scores.masked_fill_(products.isinf(), -torch.inf).topk(depth)
                found.append(items.gather(1, places).masked_fill_(best.isinf(), -1).cpu())
        merits = [sum(split.settings.merit(split.measure(torch.cat(x)).metrics)) for x in lists]
        return SHARES[merits.index(max(merits))]
