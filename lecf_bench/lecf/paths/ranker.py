"""The path ranker: cross-fitting its network, and scoring histories with it."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from lecf_bench.data.training import TrainData
from lecf_bench.lecf.paths.features import Features, KnowledgePaths, width
from lecf_bench.lecf.paths.network import Network
from lecf_bench.lecf.paths.settings import PathSettings
from lecf_bench.modeling.histories import Histories
from lecf_bench.ops import constant
from lecf_bench.support.memory import require_room
from lecf_bench.support.seeding import seeded

HISTORIES_AT_ONCE = 64  # one column each; narrow tables stay in the processor's cache


class PathRanker(nn.Module):
    """Its random numbers are drawn on the CPU, so every device gets the same folds."""

    def __init__(self, data: TrainData, settings: PathSettings, seed: int) -> None:
        super().__init__()
        self.settings, self.seed = settings, seed
        self.n_users, self.n_items = data.n_users, data.n_items
        triples = data.both_ways(inverse_relations=True)
        self.triples = constant(triples[triples[:, 0] < data.n_items])
        self.interactions = constant(data.interactions)
        self.network = Network(width(settings), settings.hidden)
        self.fitted = nn.Buffer(torch.tensor(False))
        self._features: Features | None = None
        queries = min(settings.queries, len(data.interactions))
        size = 8 * queries * min(settings.candidates, data.n_items) * width(settings)
        require_room(size, "Fitting the paths", "Lower model.queries or model.candidates.")

    def prepare(self) -> Features:
        """Build the graph on the present device, and fit the network unless that has been done."""
        device = self.interactions.device
        if self._features is None or self._features.popularity.device != device:
            knowledge = KnowledgePaths(self.triples, self.n_items)
            with seeded(device, self.seed, "factors"):
                self._features = Features(self.interactions, self.n_items, knowledge, self.settings)
        if not self.fitted:
            with seeded(device, self.seed, "folds"):
                self._fit(self._features.knowledge)
            self.fitted.fill_(True)
        return self._features

    def folds(self) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """The interactions that each fold keeps, those that it hides, and the users of those."""
        s, user = self.settings, self.interactions[:, 0]
        fold, left = torch.randint(s.folds, (len(user),)).to(user.device), s.queries
        degree = user.bincount(minlength=self.n_users)
        for number in range(s.folds):
            hidden = user[fold == number].bincount(minlength=self.n_users)
            users = ((hidden > 0) & (hidden < degree)).nonzero()[:, 0]
            users = users[torch.randperm(len(users))[:left]].sort().values
            if len(users):
                is_target = (fold == number) & torch.isin(user, users)
                yield self.interactions[~is_target], self.interactions[is_target], users
            left -= len(users)

    def examples(self, knowledge: KnowledgePaths) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """Blocks of features, of weighted targets, and of usable candidates."""
        for kept, hidden, users in self.folds():
            features = Features(kept, self.n_items, knowledge, self.settings)
            histories, targets = (
                Histories.of(rows, self.n_users, self.n_items) for rows in (kept, hidden)
            )
            for block in users.split(HISTORIES_AT_ONCE):
                history, wanted = histories[block], targets[block].matrix()
                candidates, sums, rough = features(history)
                weight = self._weight(1 + history.start.diff()) / wanted.sum(1)
                share = wanted.gather(1, candidates) * weight[:, None]
                found = share.any(1)
                yield sums[found], share[found], rough.gather(1, candidates).isfinite()[found]

    def _weight(self, degree: Tensor) -> Tensor:
        """A user's chance of having a held-out item, over that of having one in a fold."""
        return (1 - 0.75**degree) / (1 - (1 - 1 / self.settings.folds) ** degree)

    def _fit(self, knowledge: KnowledgePaths) -> None:
        parts = [torch.cat(part) for part in zip(*self.examples(knowledge), strict=True)]
        if parts and len(parts[0]):
            self.network.fit(parts[0], parts[1], parts[2], self.settings)
        else:  # with no user to learn from, the rough score alone ranks
            self.network.last.zero_()

    def blocks(self, histories: Histories) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """For each block of the histories: candidates, their log-chances, and the rough score."""
        features, rows = self.prepare(), torch.arange(histories.count, device=self.fitted.device)
        for block in rows.split(HISTORIES_AT_ONCE):
            candidates, sums, rough = features(histories[block])
            of_candidates = rough.gather(1, candidates)
            logits = self.network(sums) if self.network.last.any() else of_candidates.clamp(min=0)
            logits = logits.where(of_candidates.isfinite(), logits.amin(1, keepdim=True))
            yield candidates, logits.log_softmax(1), rough.clamp_(min=-1)
