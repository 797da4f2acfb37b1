"""The one reader of tables: delimited text, Parquet and data frames, all through DuckDB."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

from lecf_bench.data.limits import MAX_IDS, MAX_ROWS, check_size
from lecf_bench.data.raw import Ids, Table
from lecf_bench.data.readers.columns import Schema
from lecf_bench.data.readers.delimited import find_dialect, find_line, literal, load_rows
from lecf_bench.support.errors import InputError, require


def read_table(path: Path, schema: Schema) -> Table:
    """Read the columns of `schema` from a file, or say on which line that fails."""
    with _database(str(path)) as db:
        if path.suffix.lower() != ".parquet":
            return _read_text(db, path, schema)
        db.read_parquet(literal(path), hive_partitioning=False).create_view("given")
        return _read_typed(db, str(path), schema)


def read_frame(frame: Any, name: str, schema: Schema) -> Table:
    """Read a pandas, Polars or Arrow table."""
    source = f"the frame '{name}'"
    with _database(source) as db:
        db.register("given", frame)
        return _read_typed(db, source, schema)


@contextmanager
def _database(source: str) -> Iterator[duckdb.DuckDBPyConnection]:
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


def _read_text(db: duckdb.DuckDBPyConnection, path: Path, schema: Schema) -> Table:
    dialect = find_dialect(path, schema)
    found = schema.find(f"{path}, line {dialect.skip}", dialect.header)
    select = _select({role: f"c{index}" for role, index in found.items()}, schema)
    ended = load_rows(db, path, dialect, select)
    locate = partial(find_line, path, dialect)
    table = _collect(db, str(path), schema, dialect.header, found, locate)
    if dialect.skip > 1:
        table.notes.append(f"{path.name}: the data starts on line {dialect.skip + 1}.")
    if not ended:
        table.notes.append(f"{path.name}: the last line has no line end. Check that it is whole.")
    return table


def _read_typed(db: duckdb.DuckDBPyConnection, source: str, schema: Schema) -> Table:
    given = db.table("given")
    check_size(source, given.shape[0], MAX_ROWS, "rows")
    if schema.missing(given.columns):
        raise schema.lacking(source, given.columns)
    found = schema.find(source, given.columns)

    def text(index: int) -> str:
        kind, column = str(given.types[index]), f"#{index + 1}"
        if kind in ("FLOAT", "DOUBLE"):  # pandas turns 7 into 7.0 beside a missing value.
            return rf"nullif(regexp_replace({column}::VARCHAR, '\.0$', ''), 'nan')"
        return f"{column}{'::INTEGER' if kind == 'BOOLEAN' else ''}::VARCHAR"

    select = _select({role: text(index) for role, index in found.items()}, schema)
    db.execute(f"CREATE TABLE rows AS SELECT {select} FROM given")
    return _collect(db, source, schema, given.columns, found, lambda row: f"row {row + 1}")


def _select(columns: dict[str, str], schema: Schema) -> str:
    """SQL for the ids as text and the other columns as numbers, NaN where unreadable."""
    selected = []
    for role, text in columns.items():
        if role in schema.ids:
            selected.append(f"""coalesce({text}, '') AS "{role}" """)
            continue
        # 4,5 has a decimal comma, but 4,500 could be either, so it stays unreadable.
        comma = rf"regexp_replace({text}, '^(\s*-?\d+),(\d\d?|\d{{4,}})\s*$', '\1.\2')"
        other = {
            "rating": f"try_cast({comma} AS DOUBLE)",
            "label": f"try_cast(trim({text}) AS BOOLEAN)::INTEGER",
            "timestamp": rf"""CASE WHEN regexp_matches({text}, '^\s*\d{{4}}')
                THEN epoch(try_cast({text} AS TIMESTAMPTZ)) END""",
        }[role]
        selected.append(f"""coalesce(try_cast({text} AS DOUBLE), {other}, 'nan') AS "{role}" """)
    return ", ".join(selected)


def _collect(
    db: duckdb.DuckDBPyConnection,
    source: str,
    schema: Schema,
    header: list[str],
    found: dict[str, int],
    locate: Callable[[int], str],
) -> Table:
    def fetch(expression: str) -> NDArray[Any]:
        return np.asarray(db.sql(f"SELECT {expression} AS x FROM rows").fetchnumpy()["x"])

    count = db.table("rows").shape[0]
    require(count > 0, f"{source} has no rows of data. Fill it, or copy it again.")
    check_size(source, count, MAX_ROWS, "rows")
    table = Table(source, {}, {}, locate)
    for role in found:
        if role not in schema.ids:
            table.numbers[role] = fetch(f'"{role}"')
            continue
        db.execute(f'CREATE TYPE {role}_id AS ENUM (SELECT DISTINCT "{role}" FROM rows)')
        [(names,)] = db.sql(f"SELECT enum_range(NULL::{role}_id)").fetchall()
        check_size(source, len(names), MAX_IDS, f"{role} ids")
        codes = fetch(f'enum_code("{role}"::{role}_id)')
        table.ids[role] = Ids(codes, [unicodedata.normalize("NFC", n.strip()) for n in names])
    _check_values(table, schema, {role: header[found[role]].strip() for role in schema.ids})
    if unused := [name for i, name in enumerate(header) if name and i not in found.values()]:
        table.notes.append(f"{Path(source).name}: columns not used: {str(unused)[1:-1]}.")
    return table


_NUMBER_REMEDIES = {
    "rating": "the rating is empty or not a plain number. Write it as 4, 4.5 or 4500.",
    "label": "the label is not 0 or 1. Correct it, or name the column 'rating'.",
    "timestamp": "the timestamp is empty or ambiguous. Write a number or 2024-01-31 12:00:00.",
}


def _check_values(table: Table, schema: Schema, header: dict[str, str]) -> None:
    def refuse(bad: NDArray[np.bool_], problem: str) -> None:
        if bad.any():
            raise InputError(f"{table.where(int(bad.argmax()))}: {problem}")

    def rows_matching(role: str, pattern: str) -> NDArray[np.bool_]:
        matches, column = re.compile(pattern).search, table.ids[role]
        return np.array([bool(matches(name)) for name in column.names])[column.codes]

    repeats = [rows_matching(role, f"^\ufeff?{re.escape(name)}$") for role, name in header.items()]
    refuse(np.logical_and.reduce(repeats), "the header appears again. Remove this line.")
    for role in schema.ids:
        refuse(rows_matching(role, "^$"), f"the {role} id is empty. Fill it in or remove the row.")
        refuse(
            rows_matching(role, r"[\x00\r\n]"),
            f"the {role} id holds a line break or a null character. Check the quotes up to here.",
        )
        if schema.numeric:
            problem = f"the {role} id is not a whole number, as this layout needs. Correct it."
            refuse(rows_matching(role, "[^0-9]"), problem)
    for role, values in table.numbers.items():
        readable = np.isin(values, (-1, 0, 1)) if role == "label" else np.isfinite(values)
        refuse(~readable, _NUMBER_REMEDIES[role])
