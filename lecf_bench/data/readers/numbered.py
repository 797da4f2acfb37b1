"""The files of the layouts that number their ids: lists of items, labelled rows and arrays."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from lecf_bench.data.limits import MAX_ROWS, check_size
from lecf_bench.data.raw import Ids, Table
from lecf_bench.data.readers.columns import Schema
from lecf_bench.data.readers.tables import NoRows, read_table
from lecf_bench.data.readers.text import Text
from lecf_bench.data.roles import ABSENT
from lecf_bench.support.errors import InputError, require

LIST_BYTES = 2**24
"""The longest line that lists a user's items."""
_LINES_TO_JUDGE = 1000

Reader = Callable[[Path, Schema], Table]


def reader_for(train: Path, schema: Schema) -> tuple[str, Reader] | None:
    """The layout's name and reader, if the file has whole numbers and no header."""
    filled = (line for line in Text(train, schema.encoding).lines(LIST_BYTES) if line.strip())
    top = list(islice(filled, _LINES_TO_JUDGE))
    if not top or re.search(r"[^0-9.\s]", top[0]) or schema.places:
        return None
    rows = [line.split() for line in top]
    widths = set(map(len, rows))
    if widths == {3} and {row[2] for row in rows} <= {"0", "1"} and schema.doubts:
        return "labelled rows", read_labelled
    if "\t" in top[0]:
        return "KGGLM", partial(read_labelled, timed=True)
    repeats = len({row[0] for row in rows}) < len(rows)
    require(
        not (len(widths) == 1 and min(widths) > 2 and repeats and schema.doubts)
        or schema.given.get("rating") == ABSENT,
        f"{train}: every line has {min(widths)} numbers and users repeat, so a line may be one "
        "interaction with its rating, not a list of items. If so, set data.columns.user=1 "
        f"data.columns.item=2 data.columns.rating=3. For lists, set data.columns.rating={ABSENT}.",
    )
    return "KGAT", read_lists


def read_labelled(path: Path, schema: Schema, timed: bool = False) -> Table:
    columns = ("user", "item", "label", *(["timestamp"] if timed else []))
    return read_table(path, replace(schema, unnamed=columns, numeric=True))


def read_array(path: Path, schema: Schema) -> Table:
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
        raise InputError(f"{table.where(int(bad[0]))}: the label is not 0 or 1. Correct it.")
    return table


def read_lists(path: Path, schema: Schema) -> Table:
    """KGAT's form: on each line a user, then its items."""
    users, counts, numbers = [], [], []
    items: list[int] = []
    codes: dict[str, int] = {}
    for number, line in enumerate(Text(path, schema.encoding).lines(LIST_BYTES), 1):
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
    if not items:
        raise NoRows(f"{path} lists no items. Fill it, or copy it again.")
    line_of = np.repeat(np.arange(len(users)), counts)
    ids = {"user": Ids(line_of, users), "item": Ids(np.array(items), list(codes))}
    return Table(str(path), ids, locate=lambda row: f"line {numbers[line_of[row]]}")
