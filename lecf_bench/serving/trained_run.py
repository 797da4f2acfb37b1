"""A trained run that answers in the data's own ids, with tables."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch

from lecf_bench.evaluation.ranking import Scorer
from lecf_bench.modeling.histories import Histories, HistoryScorer
from lecf_bench.modeling.registry import MODELS
from lecf_bench.ops import unique_rows
from lecf_bench.runs.loading import load_run, read_config
from lecf_bench.serving import lists, queries
from lecf_bench.serving.explanations import Explainer, Reason
from lecf_bench.support.errors import require

if TYPE_CHECKING:
    import pandas as pd

Answer = tuple[str, list[int], list[float], list[Reason]]
_REASON_COLUMNS = ("user", "item", "because_of", "contribution", "relation", "entity", "co_users")


class TrainedRun:
    """Opens a run once. Its arguments are those of `load_run`.

    A question gives one of `users` (ids), `history` (the ids or titles of one new user's items) and
    `histories` (a file, a frame or a mapping). Without any, it is about every user.
    """

    def __init__(
        self,
        folder: str | Path,
        overrides: Mapping[str, Any] | None = None,
        *,
        trust: bool = False,
        force: bool = False,
    ) -> None:
        config = read_config(Path(folder), trust=trust)
        self.name = config.model_name
        self.model, self.data = load_run(folder, overrides, trust=trust, force=force)
        self.ids, self.dataset = (
            queries.Ids(self.data.dataset, config.data.columns),
            self.data.dataset,
        )

    def recommend(
        self, users: Any = None, *, explain: bool = False, **question: Any
    ) -> "pd.DataFrame":
        """A row for each recommendation. `question` takes the arguments of `answers`."""
        return _table(self.rows(users, explain=explain, **question), self.columns(explain))

    def explain(self, users: Any = None, **question: Any) -> "pd.DataFrame":
        """A row for each reason: up to three for each recommendation, the strongest first."""
        data = self.dataset
        rows = (
            (
                name,
                data.item_ids[reason.item],
                data.item_ids[reason.history_item],
                reason.contribution,
                None if reason.relation is None else data.relation_ids[reason.relation],
                None if reason.entity is None else data.entity_ids[reason.entity],
                reason.co_users,
            )
            for name, _, _, reasons in self.answers(users, explain=True, **question)
            for reason in reasons
        )
        return _table(rows, list(_REASON_COLUMNS))

    def vectors(self) -> "dict[str, pd.DataFrame]":
        """`users` and `items`, indexed by id. Their inner products are the scores."""
        from lecf_bench.serving.vectors import vectors

        return vectors(self.model, self.data, self.name)

    def columns(self, explain: bool) -> list[str]:
        titles = ["title"] * bool(self.dataset.titles)
        return ["user", "rank", "item", "score", *titles, *["because_of", "reason"] * explain]

    def rows(self, users: Any = None, *, explain: bool = False, **question: Any) -> Iterator[list]:
        """The rows of `recommend`, ranked as they are read."""
        answers = self.answers(users, explain=explain, **question)
        return (row for answer in answers for row in self._rows(*answer, explain))

    def _rows(
        self, name: str, items: list[int], scores: list[float], reasons: list[Reason], explain: bool
    ) -> Iterator[list]:
        ids, titles = self.dataset.item_ids, self.dataset.titles
        by_item: dict[int, list[Reason]] = {}
        for reason in reasons:
            by_item.setdefault(reason.item, []).append(reason)
        for rank, (item, score) in enumerate(zip(items, scores, strict=True), 1):
            row = [name, rank, ids[item], score, *titles[item : item + 1]]
            if explain and item in by_item:
                own = by_item[item]
                row += [ids[own[0].history_item], "; ".join(map(self._in_words, own))]
            elif explain:
                row += ["", "no item of the history raises its score"]
            yield row

    def _in_words(self, reason: Reason) -> str:
        data, count = self.dataset, reason.co_users

        def title(item: int) -> str:
            return (data.titles and data.titles[item]) or data.item_ids[item]

        other, details = title(reason.history_item), []
        text = f"goes with {other}"
        if reason.relation is not None and reason.entity is not None:
            relation, entity = data.relation_ids[reason.relation], reason.entity
            text = f"linked to {other} by {relation}"
            if entity != reason.history_item:
                text = f"same {relation} as {other}"
                value = title(entity) if entity < data.n_items else data.entity_ids[entity]
                details.append(value.removeprefix(f"{relation}: "))
        if count:
            details.append(f"{count:,} user{' has' if count == 1 else 's have'} both")
        return f"{text} ({', '.join(details)})" if details else text

    def answers(
        self,
        users: Any = None,
        *,
        history: Any = None,
        histories: Any = None,
        k: int = 20,
        explain: bool = False,
        hide_test: bool = False,
        columns: Mapping[str, str] | None = None,
        encoding: str = "utf-8",
    ) -> Iterator[Answer]:
        """`columns` and `encoding` describe a table of `histories`."""
        given = [x for x in (users, history, histories) if x is not None]
        require(len(given) < 2, "Give users, a history or histories, but only one of them.")
        require(
            not explain or (self.model.ranks_histories() and self.name != "pop"),
            f"{self.name} cannot explain its scores, as it does not compute them from a history. "
            "These can: the neighbour, closed-form and path models, lightgcn and the LECF family.",
        )
        if history is None and histories is None:
            chosen = None if users is None else self.ids.users(users)
            found = lists.for_users(self.model, self._scorer, self.data, chosen, k, hide_test)
            return self._answers(found, self.dataset.user_ids, self._known if explain else None)
        schema = queries.COLUMNS.described(columns, encoding)
        query = (
            self.ids.history(history)
            if histories is None
            else self.ids.histories(histories, schema)
        )
        asked = query.histories.to(self.model.device)
        found = lists.for_histories(self.model, self._history_scorer, self.data, asked, k)
        return self._answers(found, query.names, asked if explain else None)

    def _answers(
        self, found: lists.Lists, names: list[str], histories: Histories | None
    ) -> Iterator[Answer]:
        for owner, items, scores in found:
            reasons = []
            if histories is not None:
                row, listed = (torch.tensor(x, device=self.model.device) for x in ([owner], items))
                with self.model.scoring():
                    reasons = [
                        *self._explainer.reasons(self._history_scorer, histories[row], listed)
                    ]
            yield names[owner], items, scores, reasons

    @cached_property
    def _scorer(self) -> Scorer:
        with self.model.scoring():
            return self.model.scorer_for(self.data.revealed)

    @cached_property
    def _history_scorer(self) -> HistoryScorer:
        require(
            self.model.ranks_histories(),
            f"{self.name} can rank only for the users it was trained on. For new ones, take a "
            "neighbour, closed-form or path model, lightgcn or one of the LECF family.",
        )
        with self.model.scoring():
            return self.model.history_scorer()

    @cached_property
    def _known(self) -> Histories:
        data, n_users = self.data, self.dataset.n_users
        owner, items = unique_rows(torch.cat([data.train_data.interactions, data.revealed]))[0].T
        users = None if len(data.revealed) else torch.arange(n_users)
        return Histories(owner, items, n_users, self.dataset.n_items, users).to(self.model.device)

    @cached_property
    def _explainer(self) -> Explainer:
        use_graph = MODELS[self.name].uses_kg if self.name in MODELS else self.model.needs_graph
        return Explainer(self.data.train_data, use_graph)


def _table(rows: Iterator[Any], columns: list[str]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(list(rows), columns=columns)
