"""The graph's files: triples as a table or as N-Triples, and tables of the items' attributes."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from lecf_bench.data.limits import MAX_ROWS, check_size
from lecf_bench.data.raw import Ids, Table
from lecf_bench.data.readers.columns import Schema
from lecf_bench.data.readers.tables import Frame, read_table
from lecf_bench.data.readers.text import Text
from lecf_bench.data.readers.values import clean_id
from lecf_bench.support.errors import InputError, require

ROLES = ("head", "relation", "tail")


def read_triples(source: Path | Frame, schema: Schema) -> Table:
    if isinstance(source, Path) and ".nt" in map(str.lower, source.suffixes):
        return _read_n_triples(source, schema)
    table = read_table(source, schema)
    relations, tails = (len(table.ids[role].names) for role in ROLES[1:])
    require(
        table.has_header or relations <= tails or bool(schema.places) or not schema.doubts,
        f"{table.source} has no header, and its second column has more values ({relations:,}) than "
        f"its third ({tails:,}), so the order may be head, tail, relation. If it is, set "
        "data.columns.relation=3; if not, data.columns.relation=2.",
    )
    return table


def _read_n_triples(path: Path, schema: Schema) -> Table:
    """An address is an id without its angle brackets. A literal keeps its quotes and its type."""
    import pyoxigraph as rdf

    def name(term: object) -> str:
        return clean_id(term.value if isinstance(term, rdf.NamedNode) else str(term), schema)

    numbers: list[dict[str, int]] = [{} for _ in ROLES]
    codes: list[int] = []
    try:
        with Text(path).open() as file:
            for triple in rdf.parse(file, rdf.RdfFormat.N_TRIPLES, lenient=True):
                terms = zip(numbers, (triple.subject, triple.predicate, triple.object), strict=True)
                codes += [known.setdefault(name(term), len(known)) for known, term in terms]
                check_size(path, len(codes) // 3, MAX_ROWS, "triples")
    except SyntaxError as error:
        raise InputError(f"{path} is not N-Triples: {error.msg}. Correct it.") from error
    require(bool(codes), f"{path} has no triples. Fill it, or copy it again.")
    columns = zip(ROLES, np.reshape(codes, (-1, 3)).T, numbers, strict=True)
    return Table(str(path), {role: Ids(column, list(known)) for role, column, known in columns})


@dataclass(frozen=True)
class Catalogue:
    titles: dict[str, str] = field(default_factory=dict)
    attributes: list[Table] = field(default_factory=list)
    """Triples whose heads are items, and whose tails are values."""


def read_items(source: Path | Frame, schema: Schema) -> Catalogue:
    """One row for each item. A title is a label, and every other column is a relation."""
    named = schema.given.get("item", "")
    errors = []
    for given in ({"item": named} if named and not named.isdecimal() else None, {}, {"item": "id"}):
        try:
            table = given is not None and read_table(
                source, replace(schema, given=given), rest=True
            )
        except InputError as error:
            errors.append(error)
        else:
            if table:
                return _catalogue(table, schema)
    raise min(errors, key=lambda error: "no column" in str(error))


def _catalogue(table: Table, schema: Schema) -> Catalogue:
    items, header = table.ids["item"], [name for name, _ in table.rest]
    places = schema.matches("title", header)
    titles, attributes = dict.fromkeys(items.names, ""), []
    for place, (relation, column) in enumerate(table.rest):
        if place in places[:1]:
            titles |= {items.at(n): " ".join(column.at(n).split()) for n in range(len(table))}
            continue
        values = [[" ".join(part.split()) for part in cell.split("|")] for cell in column.names]
        pairs = [(n, v) for n, code in enumerate(column.codes.tolist()) for v in values[code] if v]
        if pairs:
            rows, tails = zip(*pairs, strict=True)
            heads = Ids(items.codes[list(rows)], items.names)
            attributes.append(with_relation(table.source, heads, relation, Ids.of(tails)))
    return Catalogue(titles, attributes)


def with_relation(source: str, heads: Ids, relation: str, tails: Ids) -> Table:
    relations = Ids(np.zeros(len(heads), np.int8), [relation])
    return Table(source, dict(zip(ROLES, (heads, relations, tails), strict=True)))


def with_own_tails(table: Table) -> Table:
    """Make each tail an entity of its relation alone, named `relation: value`."""
    relations, tails = table.ids["relation"], table.ids["tail"]
    width = len(tails.names)
    pairs, codes = np.unique(
        relations.codes.astype(np.int64) * width + tails.codes, return_inverse=True
    )
    names = [f"{relations.names[n // width]}: {tails.names[n % width]}" for n in pairs.tolist()]
    return replace(table, ids=table.ids | {"tail": Ids(codes, names)})


def joined(tables: list[Table]) -> Table:
    if len(tables) == 1:
        return tables[0]
    source = " and ".join(dict.fromkeys(table.source for table in tables))
    ids = {role: Ids.joined([table.ids[role] for table in tables]) for role in tables[0].ids}
    return Table(source, ids, notes=[note for table in tables for note in table.notes])


def refuse_colliding_tails(kg: Table, items: set[str]) -> None:
    """A number as a tail may be an item, or an attribute that is numbered from its own range."""
    heads, tails = kg.ids["head"], kg.ids["tail"]
    if (set(heads.names) - items) & set(tails.names):
        return  # an entity that is both a head and a tail shows that the two share their ids
    collides = [name in items and bool(re.fullmatch("[0-9]+", name)) for name in tails.names]
    count = int(np.array(collides)[tails.codes].sum())
    require(
        not count,
        f"{kg.source}: {count:,} of {len(kg):,} triples have a number as their tail that is also "
        "an item's id. If those tails are items, set data.tails=entities. If they are attributes "
        "with numbers of their own, set data.tails=attributes.",
    )
