"""Delimited text: finding its header, loading it into DuckDB, and naming the line at fault."""

import csv
import glob
import re
import tempfile
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import duckdb

from lecf_bench.data.limits import MAX_LINE_BYTES
from lecf_bench.data.readers.columns import Schema
from lecf_bench.data.readers.text import Text
from lecf_bench.support.errors import InputError, require

SEPARATORS = "\t,;| "
HEADER_WITHIN = 30
MAX_REJECTS = 100_000
END = "end-of-the-table"
"""A row too short to be accepted. DuckDB drops all after an open quote in silence, this too."""


@dataclass(frozen=True)
class Dialect:
    separator: str
    header: list[str]
    skip: int
    """The number of lines before the first row of data."""
    has_header: bool = True


def literal(path: Path) -> str:
    """DuckDB reads a path as a pattern or an address unless it is escaped and absolute."""
    return glob.escape(str(path.resolve()))


def _fields(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator), [])


def _is_blank(line: str) -> bool:
    return not line.strip(SEPARATORS + '"\r\n')


def find_dialect(text: Text, schema: Schema) -> Dialect:
    """The header is the first line that names the columns; that also settles the separator.

    DuckDB's sniffer is not asked, as it may take rows of data for a title and skip them.
    """
    path = text.path
    filled = ((n, line) for n, line in enumerate(text.lines(), 1) if not _is_blank(line))
    top = list(islice(filled, HEADER_WITHIN))
    for number, line in top:
        if re.search("[\0\udc80-\udcff]", line):
            raise InputError(f"{path}, line {number}: {_explain('INVALID ENCODING')}")
    require(bool(top), f"{path} is empty. It needs the columns {', '.join(schema.ids)}.")
    readings = [Dialect(s, _fields(line, s), n) for n, line in top for s in SEPARATORS]
    by_name = replace(schema, given={k: v for k, v in schema.given.items() if not v.isdecimal()})
    # A title may name the columns in a sentence, so spaces are tried last.
    best = min(readings, key=lambda d: (len(by_name.missing(d.header)), d.separator == " "))
    if not by_name.missing(best.header) and not schema.missing(best.header):
        return best
    number, first = top[0]
    if schema.unnamed or schema.places:
        width = max(len(schema.unnamed), 1 + max(schema.places.values(), default=0))
        for separator in SEPARATORS:
            found = len(_fields(first.rstrip(), separator))
            header = schema.header_for(found)
            if found == width or (found > width and schema.places):
                if schema.missing(header):
                    raise schema.lacking(f"{path}, line {number}", header)
                return Dialect(separator, header, number - 1, has_header=False)
        raise InputError(
            f"{path}, line {number}: expected {width} fields "
            f"({', '.join(schema.header_for(width))}). Correct the line, or add a header."
        )
    if set(schema.ids) <= set(schema.missing(best.header)):
        best = max(readings[: len(SEPARATORS) - 1], key=lambda d: len(d.header))
    raise schema.lacking(f"{path}, line {best.skip}", best.header)


def load_rows(db: duckdb.DuckDBPyConnection, text: Text, dialect: Dialect, select: str) -> bool:
    """Create the table `rows` from the columns c0, c1 and so on. Say if the last line ends."""
    names = [f"c{index}" for index in range(len(dialect.header))]
    # The comparison answers for nearly every row, and is much faster than trim.
    filled = " OR ".join(f"{name} >= '!' OR trim({name}, ' \t') <> ''" for name in names)
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, "table")
        quoted, ended = text.copy(plain, dialect.skip)
        with plain.open("ab") as file:
            file.write(f"\n{END}\n".encode())
        # A thread that starts inside a quoted line break may take what follows for a row.
        db.execute(
            f"""CREATE TABLE rows AS SELECT {select} FROM read_csv($file, columns = $columns,
                delim = $separator, header = false, quote = '"', escape = '"',
                comment = '', auto_detect = false, hive_partitioning = false, store_rejects = true,
                rejects_limit = {MAX_REJECTS}, max_line_size = {MAX_LINE_BYTES},
                parallel = {not quoted})
            WHERE {filled}""",
            {
                "file": literal(plain),
                "columns": dict.fromkeys(names, "VARCHAR"),
                "separator": dialect.separator,
            },
        )
    _check_rejects(db, text, dialect)
    return ended


def find_line(text: Text, dialect: Dialect, row: int) -> str:
    """Where in the file a row of the table `rows` stands."""
    whole = (record for record in _records(text, dialect) if len(record[1]) >= len(dialect.header))
    numbers = (number for number, fields in whole if "".join(fields).strip(" \t"))
    line = next(islice(numbers, row, None), None)
    return f"line {line}" if line else f"row {row + 1}"


def _check_rejects(db: duckdb.DuckDBPyConnection, text: Text, dialect: Dialect) -> None:
    """DuckDB may have rejected empty rows, and must have rejected `END`."""

    def error(row: int | None, kind: str) -> InputError:
        [(line, _)] = deque(islice(_records(text, dialect), row), maxlen=1)
        return InputError(f"{text.path}, line {line}: {_explain(kind, len(dialect.header))}")

    rejects = db.sql("SELECT line, csv_line, error_type FROM reject_errors ORDER BY 1").fetchall()
    for row, content, kind in rejects:
        if not _is_blank(content) and content.strip() != END:
            raise error(row, kind)
    require(len(rejects) < MAX_REJECTS, f"{text.path} has too many empty rows. Remove them.")
    if not rejects or rejects[-1][1].strip() != END:
        raise error(None, "UNQUOTED VALUE")


def _records(text: Text, dialect: Dialect) -> Iterator[tuple[int, list[str]]]:
    """For error messages: each row with its first line, as a row may span several."""
    reader = csv.reader(islice(text.lines(), dialect.skip, None), delimiter=dialect.separator)
    number = dialect.skip + 1
    try:
        for fields in reader:
            yield number, fields
            number = dialect.skip + reader.line_num + 1
    except csv.Error:  # An open quote makes the rest of the file one overlong field.
        yield number, []


def _explain(kind: str, width: int = 0) -> str:
    return {
        "MISSING COLUMNS": f"fewer than {width} fields. The file may be truncated: "
        "copy it again, or complete the line.",
        "TOO MANY COLUMNS": f"more than {width} fields. Put a value that holds the separator "
        "in double quotes.",
        "UNQUOTED VALUE": "the quotes do not enclose a whole value. Close them and double those "
        "inside, or copy a truncated file again.",
        "INVALID ENCODING": "this is not UTF-8 text, or holds a null byte. Save it as UTF-8, or "
        "name its encoding, as in data.encoding=cp1252 or utf-16.",
        "LINE SIZE OVER MAXIMUM": f"longer than {MAX_LINE_BYTES:,} bytes. Remove long columns.",
    }.get(kind, "this is not a row of the table. Correct or remove it.")
