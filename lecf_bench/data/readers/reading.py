"""Reading the tables of one data set, from files or frames, into one `Raw`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from lecf_bench.data.raw import Ids, Raw, Table
from lecf_bench.data.readers import knowledge
from lecf_bench.data.readers.columns import Schema
from lecf_bench.data.readers.tables import Frame, NoRows, read_table
from lecf_bench.data.settings import DataSettings
from lecf_bench.support.errors import require

Source = Path | Frame
INTERACTIONS = Schema(("user", "item"), ("rating", "label"))
TRIPLES = Schema(knowledge.ROLES)
LINKS = Schema(("item", "entity"))
ITEMS = Schema(("item",))
PAIRS = Schema(("head", "tail"), unnamed=("head", "tail", "weight"), numeric=True)


def configured(schema: Schema, settings: DataSettings, given: bool = True) -> Schema:
    """The schema with what the settings say about files. A layout's own encoding is its default."""
    return replace(
        schema,
        given=settings.columns if given else {},
        encoding=settings.encoding or schema.encoding,
        date_format=settings.date_format,
        doubts=settings.rules > 1,
    )


@dataclass(frozen=True)
class Layout:
    name: str
    interactions: Mapping[str, Source]
    kg: Source | None = None
    links: Source | None = None
    items: Source | None = None
    attributes: Mapping[str, Path] = field(default_factory=dict)
    """For each relation, a file that pairs items with values."""
    read_interactions: Callable[[Any, Schema], Table] = read_table
    columns: Schema = INTERACTIONS
    triples: Schema = TRIPLES
    link_columns: Schema = LINKS
    min_rating: float | None = None
    linked_only: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def files(self) -> list[Path]:
        sources = *self.interactions.values(), self.kg, self.links, self.items
        return [path for path in (*sources, *self.attributes.values()) if isinstance(path, Path)]

    def read(self, settings: DataSettings) -> Raw:
        notes, tables = list(self.notes), {}
        timed = ("timestamp",) * settings.rule.timed  # read only for a split that uses it
        schema = configured(replace(self.columns, numbers=self.columns.numbers + timed), settings)
        for part, source in self.interactions.items():
            try:
                tables[part] = self.read_interactions(source, schema)
            except NoRows:
                if part != "valid":
                    raise
                notes.append(f"{source.name} has no rows, so it is left out.")
        items = {name for table in tables.values() for name in table.ids["item"].names}
        catalogue = knowledge.Catalogue()
        if self.items:
            catalogue = knowledge.read_items(self.items, configured(ITEMS, settings))
            require(
                not items.isdisjoint(catalogue.titles),
                f"{self.items.name} lists none of the items of the interactions: it has ids such "
                f"as '{min(catalogue.titles)}', not '{min(items)}'. Use the same ids in both.",
            )
        kg, links = self._graph(settings, catalogue.attributes, items | set(catalogue.titles))
        rules = self.min_rating, self.linked_only
        return Raw(self.name, tables, kg, links, *rules, catalogue.titles, notes)

    def _graph(
        self, settings: DataSettings, attributes: list[Table], items: set[str]
    ) -> tuple[Table | None, Table | None]:
        for relation, path in self.attributes.items():
            heads, tails = read_table(path, configured(PAIRS, settings, given=False)).ids.values()
            attributes = [*attributes, knowledge.with_relation(str(path), heads, relation, tails)]
        graphs = [*map(knowledge.with_own_tails, attributes)]
        if not self.kg:
            return knowledge.joined(graphs) if graphs else None, None

        kg, links = knowledge.read_triples(self.kg, configured(self.triples, settings)), None
        if settings.tails == "attributes":
            kg = knowledge.with_own_tails(kg)
        elif settings.tails == "auto" and settings.rules > 1 and self.tails_may_collide:
            knowledge.refuse_colliding_tails(kg, items)
        if self.links:
            entity = {k: v for k, v in settings.columns.items() if k == "entity"}
            links = read_table(
                self.links, replace(configured(self.link_columns, settings), given=entity)
            )
        if links and graphs:  # heads are entities here, so each item gets one for its attributes
            of_items = knowledge.joined(graphs)
            heads = of_items.ids["head"]
            own, each = [f"item:{name}" for name in heads.names], np.arange(len(heads.names))
            graphs = [replace(of_items, ids=of_items.ids | {"head": Ids(heads.codes, own)})]
            pairs = {"item": Ids(each, heads.names), "entity": Ids(each, own)}
            links = knowledge.joined([links, Table(links.source, pairs)])
        return knowledge.joined([kg, *graphs]), links

    @property
    def tails_may_collide(self) -> bool:
        """A numbered layout, or a table of links, says which entities are items."""
        return not (self.links or self.triples.numeric)
