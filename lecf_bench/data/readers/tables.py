"""The one reader of tables: delimited text, Parquet and data frames, all through DuckDB."""

import csv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

from lecf_bench.data.limits import MAX_IDS, MAX_ROWS, check_size
from lecf_bench.data.raw import Ids, Table
from lecf_bench.data.readers.columns import Schema
from lecf_bench.data.readers.delimited import find_dialect, find_line, literal, load_rows
from lecf_bench.data.readers.text import Text
from lecf_bench.data.readers.values import check_values, clean_id, number_sql
from lecf_bench.data.roles import ABSENT
from lecf_bench.support.errors import InputError, require


class NoRows(InputError):
    """A table that has a header and nothing else."""


@dataclass(frozen=True)
class Frame:
    """A pandas, Polars or Arrow table, and what to call it."""

    name: str
    content: Any


def file_or_frame(given: Any, name: str) -> Path | Frame:
    return Path(given) if isinstance(given, str | PathLike) else Frame(name, given)


@dataclass(frozen=True)
class _Opened:
    source: str
    header: list[str]
    cells: list[str]
    """SQL for each column as text."""
    load: Callable[[str], list[str]]
    """Creates the table `rows` from a select list, and returns notes."""
    locate: Callable[[int], str] = lambda row: f"row {row + 1}"
    where: str = ""
    """Of the header, if it has a line."""
    has_header: bool = True


def read_table(source: Path | Frame, schema: Schema, *, rest: bool = False) -> Table:
    """Read the columns of `schema`, or say where that fails. `rest` keeps all others as text."""
    name = f"the frame '{source.name}'" if isinstance(source, Frame) else str(source)
    with database(name) as db:
        if isinstance(source, Frame):
            db.register("given", source.content)
        elif source.suffix.lower() == ".parquet":
            db.read_parquet(literal(source), hive_partitioning=False).create_view("given")
        else:
            return _collect(db, _open_text(db, source, schema), schema, rest)
        return _collect(db, _open_typed(db, name, schema), schema, rest)


@contextmanager
def database(source: str) -> Iterator[duckdb.DuckDBPyConnection]:
    config: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "temp_directory": "",
    }
    try:
        with duckdb.connect(config=config) as db:
            db.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
            yield db
    except (duckdb.OutOfMemoryException, duckdb.InterruptException):
        raise
    except (duckdb.Error, csv.Error) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"Cannot read {source}: {cause} Save it again as a table.") from error


def _open_text(db: duckdb.DuckDBPyConnection, path: Path, schema: Schema) -> _Opened:
    text = Text(path, schema.encoding, schema.swap)
    dialect = find_dialect(text, schema)

    def load(select: str) -> list[str]:
        notes = [f"the data starts on line {dialect.skip + 1}."] * (dialect.skip > 1)
        if not load_rows(db, text, dialect, select):
            notes.append("the last line has no line end. Check that it is whole.")
        return notes

    cells, where = [f"c{n}" for n in range(len(dialect.header))], f"{path}, line {dialect.skip}"
    locate = partial(find_line, text, dialect)
    return _Opened(str(path), dialect.header, cells, load, locate, where, dialect.has_header)


def _open_typed(db: duckdb.DuckDBPyConnection, source: str, schema: Schema) -> _Opened:
    given = db.table("given")
    check_size(source, given.shape[0], MAX_ROWS, "rows")
    if schema.missing(given.columns):
        raise schema.lacking(source, given.columns)

    def text(column: str, kind: str) -> str:
        if kind in ("FLOAT", "DOUBLE"):  # pandas turns 7 into 7.0 beside a missing value.
            return rf"nullif(regexp_replace({column}::VARCHAR, '\.0$', ''), 'nan')"
        if kind.endswith("[]"):
            return f"array_to_string({column}, '|')"
        return f"{column}{'::INTEGER' if kind == 'BOOLEAN' else ''}::VARCHAR"

    def load(select: str) -> list[str]:
        db.execute(f"CREATE TABLE rows AS SELECT {select} FROM given")
        return []

    cells = [text(f"#{n}", str(kind)) for n, kind in enumerate(given.types, 1)]
    return _Opened(source, given.columns, cells, load)


def _collect(db: duckdb.DuckDBPyConnection, opened: _Opened, schema: Schema, rest: bool) -> Table:
    source, header, cells = opened.source, [*map(str.strip, opened.header)], opened.cells
    found = schema.find(opened.where or source, header)
    unused = [n for n, name in enumerate(header) if name and n not in found.values()]
    as_text = [found[role] for role in schema.ids] + unused * rest
    numbers = [role for role in found if role not in schema.ids]
    judged = {"label", "rating"} & set(found) or schema.given.get("label") == ABSENT
    suspects = unused if "label" in schema.numbers and schema.doubts and not judged else []
    select = [f"coalesce({cells[n]}, '') AS text{n}" for n in as_text]
    select += [f'{number_sql(role, cells[found[role]], schema)} AS "{role}"' for role in numbers]
    select += [f"{number_sql('label', cells[n], schema)} AS flag{n}" for n in suspects]
    notes = opened.load(", ".join(select))

    def fetch(expression: str) -> NDArray[Any]:
        return np.asarray(db.sql(f"SELECT {expression} AS x FROM rows").fetchnumpy()["x"])

    def ids(n: int) -> Ids:
        db.execute(f"CREATE TYPE id{n} AS ENUM (SELECT DISTINCT text{n} FROM rows)")
        [(names,)] = db.sql(f"SELECT enum_range(NULL::id{n})").fetchall()
        check_size(source, len(names), MAX_IDS, f"{header[n]} ids")
        return Ids(fetch(f"enum_code(text{n}::id{n})"), [clean_id(x, schema) for x in names])

    if not (count := db.table("rows").shape[0]):
        raise NoRows(f"{source} has no rows of data. Fill it, or copy it again.")
    check_size(source, count, MAX_ROWS, "rows")
    if unused and not rest:
        notes.append(f"columns not used: {str([header[n] for n in unused])[1:-1]}.")
    table = Table(
        source,
        {role: ids(found[role]) for role in schema.ids},
        {role: fetch(f'"{role}"') for role in numbers},
        opened.locate,
        [f"{Path(source).name}: {note}" for note in notes],
        [(header[n], ids(n)) for n in unused if rest],
        opened.has_header,
    )
    check_values(table, schema, {role: header[found[role]] for role in schema.ids})
    for n in suspects:
        [(low, high, plain)] = db.sql(
            f"SELECT min(flag{n}), max(flag{n}), bool_and(flag{n} IN (-1, 0, 1)) FROM rows"
        ).fetchall()
        name = header[n] if opened.has_header else n + 1
        require(
            not (plain and low < high == 1),
            f"{source}: the column '{header[n]}' holds only yes and no, so it may say which rows "
            f"are positives. If it does, set data.columns.label='{name}'. To count every row, "
            f"set data.columns.label={ABSENT}.",
        )
    return table
