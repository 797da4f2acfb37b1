"""Recognising which layout a folder has, and reading it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from lecf_bench.data.limits import MAX_FILE_BYTES, MAX_ROWS, check_size
from lecf_bench.data.raw import PARTS, Ids, Raw, Table
from lecf_bench.data.readers.columns import Schema
from lecf_bench.data.readers.tables import read_table
from lecf_bench.data.readers.text import lines
from lecf_bench.support.errors import InputError, require

TRIPLES = Schema(("head", "relation", "tail"))
LINKS = Schema(("item", "entity"))
TABLE = r"\.((csv|tsv|txt)(\.gz|\.zip)?|parquet)"
LIST_BYTES = 2**24
"""The longest line that lists a user's items."""

Reader = Callable[[Path, Schema], Table]


def interaction_schema(timed: bool) -> Schema:
    """Timestamps are read only for a split that uses them."""
    return Schema(("user", "item"), ("rating", "label", *(["timestamp"] if timed else [])))


@dataclass(frozen=True)
class Layout:
    name: str
    interactions: dict[str, Path]
    kg: Path
    links: Path | None = None
    read_interactions: Reader = read_table
    triples: Schema = TRIPLES
    link_columns: Schema = LINKS
    min_rating: float | None = None
    linked_only: bool = False

    @property
    def files(self) -> list[Path]:
        return [*self.interactions.values(), self.kg, *([self.links] if self.links else [])]

    def read(self, timed: bool) -> Raw:
        schema = interaction_schema(timed)
        return Raw(
            self.name,
            {part: self.read_interactions(p, schema) for part, p in self.interactions.items()},
            read_table(self.kg, self.triples),
            read_table(self.links, self.link_columns) if self.links else None,
            self.min_rating,
            self.linked_only,
        )


class _Folder:
    def __init__(self, path: Path, files: list[Path]) -> None:
        self.path = path
        self.files = sorted(p for p in files if not p.name.startswith("."))

    def find(self, pattern: str, copies: bool = False) -> Path | None:
        """The file that matches. With `copies`, the layout is known to ship it in two forms."""
        found = [p for p in self.files if re.fullmatch(pattern, p.name, re.IGNORECASE)]
        names = " and ".join(p.name for p in found)
        require(copies or len(found) < 2, f"{self.path} holds {names}. Keep only one of them.")
        if not found:
            return None
        check_size(str(found[0]), found[0].stat().st_size, MAX_FILE_BYTES, "bytes")
        return found[0]

    def need(self, pattern: str, what: str, copies: bool = False) -> Path:
        if found := self.find(pattern, copies):
            return found
        raise InputError(f"{self.path} has no {what}. Add it.")

    def parts(self, whole: str, part: str, what: str) -> dict[str, Path]:
        """The one file that matches `whole`, or the files of a given split."""
        spellings = {"train": "train", "valid": "(valid|val|validation|dev)", "test": "test"}
        given = {name: p for name in PARTS if (p := self.find(part.format(spellings[name])))}
        if not given:
            return {"all": self.need(whole, what)}
        if single := self.find(whole):
            raise InputError(
                f"{self.path} holds both {single.name} and {next(iter(given.values())).name}. "
                "Keep either the one table or the split."
            )
        for name in ("train", "test"):
            require(name in given, f"{self.path} has a split without a {name} file. Add it.")
        return given


def find_layout(path: Path, files: list[Path]) -> Layout:
    """The layout that `files`, which lie in the folder `path`, make up."""
    folder = _Folder(path, files)
    for recognise in (_recbole, _kgcn_raw, _numbered):
        if layout := recognise(folder):
            return layout
    return Layout(
        "tables",
        folder.parts(
            "interactions" + TABLE,
            "{}" + TABLE,
            "interactions.csv (or .tsv, .parquet), nor train and test files",
        ),
        folder.need("kg" + TABLE, "kg.csv (or .tsv, .parquet) with head, relation and tail"),
        folder.find("links" + TABLE),
    )


def _recbole(folder: _Folder) -> Layout | None:
    if not folder.find(r".*\.inter", copies=True):
        return None
    whole = r"(?!.*\.(train|valid|val|validation|dev|test)\.inter).*\.inter"
    return Layout(
        "RecBole",
        folder.parts(whole, r".*\.{}\.inter", ".inter file"),
        folder.need(r".*\.kg", ".kg file"),
        folder.need(r".*\.link", ".link file"),
    )


def _kgcn_raw(folder: _Folder) -> Layout | None:
    links = folder.find(r"item_index2entity_id\.txt")
    ratings = folder.find(r"ratings\.csv|user_artists\.dat|bx-book-ratings\.csv")
    ratings = ratings or folder.find(r"ml-20m\.zip")
    if not (links and ratings):
        return None
    return Layout(
        "KGCN",
        {"all": ratings},
        folder.need(r"kg\.txt", "kg.txt"),
        links,
        triples=replace(TRIPLES, unnamed=TRIPLES.ids),
        link_columns=replace(LINKS, unnamed=LINKS.ids),
        min_rating=4.0 if ratings.name.lower().startswith(("ratings", "ml-20m")) else None,
        linked_only=True,
    )


def _numbered(folder: _Folder) -> Layout | None:
    """The layouts with a `kg_final.txt`, in which item `i` is entity `i`."""
    kg = folder.find(r"kg_final\.txt(\.zip|\.gz)?", copies=True)
    if not kg:
        return None
    layout = partial(Layout, kg=kg, triples=Schema(TRIPLES.ids, (), TRIPLES.ids, numeric=True))
    # KGCN's code leaves an .npy copy beside the text file, which is the one that people edit.
    if ratings := folder.find(r"ratings_final\.txt"):
        return layout("KGCN final", {"all": ratings}, read_interactions=_read_labelled)
    if ratings := folder.find(r"ratings_final\.npy"):
        return layout("KGCN final", {"all": ratings}, read_interactions=_read_array)
    parts = folder.parts(
        "interactions" + TABLE, "{}" + TABLE, "ratings_final.txt, nor train.txt and test.txt"
    )
    if "train" not in parts or ".txt" not in parts["train"].name.lower():
        return layout("tables", parts)
    if "\t" in next((line for line in lines(parts["train"], LIST_BYTES) if line.strip()), ""):
        return layout("KGGLM", parts, read_interactions=partial(_read_labelled, timed=True))
    return layout("KGAT", parts, read_interactions=_read_lists)


def _read_labelled(path: Path, schema: Schema, timed: bool = False) -> Table:
    columns = ("user", "item", "label", *(["timestamp"] if timed else []))
    return read_table(path, replace(schema, unnamed=columns, numeric=True))


def _read_array(path: Path, schema: Schema) -> Table:
    try:
        rows = np.lib.format.open_memmap(path, mode="r")  # Never unpickles.
    except (ValueError, EOFError) as error:
        raise InputError(
            f"{path} is truncated or is not an array of numbers. Copy it again."
        ) from error
    require(
        rows.ndim == 2 and rows.shape[1] == 3 and rows.dtype.kind in "iu" and len(rows) > 0,
        f"{path} must hold integer rows of user, item and label, not {rows.dtype} {rows.shape}.",
    )
    check_size(str(path), len(rows), MAX_ROWS, "rows")
    ids = {"user": Ids.of(rows[:, 0]), "item": Ids.of(rows[:, 1])}
    table = Table(str(path), ids, {"label": rows[:, 2].astype(np.float64)})
    bad = np.flatnonzero(~np.isin(rows[:, 2], (0, 1)))
    if len(bad):
        raise InputError(f"{table.where(bad[0])}: the label is not 0 or 1. Correct it.")
    return table


def _read_lists(path: Path, schema: Schema) -> Table:
    """KGAT's form: on each line a user, then its items."""
    users, counts, numbers = [], [], []
    items: list[int] = []
    codes: dict[str, int] = {}
    for number, line in enumerate(lines(path, LIST_BYTES), 1):
        require(
            not re.search(r"[^0-9\s]", line),
            f"{path}, line {number}: expected a user and its items as whole numbers between "
            "spaces. Correct the line, or name a table with a header .csv or .tsv.",
        )
        if fields := line.split():
            users.append(fields[0])
            counts.append(len(fields) - 1)
            numbers.append(number)
            items.extend(codes.setdefault(item, len(codes)) for item in fields[1:])
            check_size(str(path), len(items), MAX_ROWS, "rows")
    require(bool(items), f"{path} lists no items. Fill it, or copy it again.")
    line_of = np.repeat(np.arange(len(users)), counts)
    ids = {"user": Ids(line_of, users), "item": Ids(np.array(items), list(codes))}
    return Table(str(path), ids, locate=lambda row: f"line {numbers[line_of[row]]}")
