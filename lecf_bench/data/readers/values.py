"""What a table's cells mean: SQL that reads them, and the checks of what it has read."""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

from lecf_bench.data.raw import Table
from lecf_bench.data.readers.columns import Schema
from lecf_bench.support.errors import InputError

_DAYS = ("%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y")
_DATES = [day + time for day in _DAYS for time in ("", " %H:%M", " %H:%M:%S")]
_SPACES = str.maketrans("\u00a0\u2007\u202f", "   ")
_REMEDIES = {
    "rating": "the rating is empty or not a plain number. Write it as 4, 4.5 or 4500.",
    "label": "the label is not 0 or 1. Correct it, or name the column 'rating'.",
    "timestamp": "the timestamp is empty or ambiguous. Write a number or 2024-01-31 12:00:00, "
    "or give its form, as in data.date_format=%d/%m/%Y.",
    "rank": "the rank is empty or not a plain number. Correct it.",
    "score": "the score is empty or not a finite number. Correct it.",
}


def clean_id(name: str, schema: Schema) -> str:
    """Without outer spaces, with composed accents, and with plain spaces for no-break ones."""
    name = name.strip()
    if name.isascii():
        return name
    return unicodedata.normalize("NFC", name.translate(_SPACES) if schema.doubts else name)


def number_sql(role: str, text: str, schema: Schema) -> str:
    """The cell `text` as a number, or NaN where it is unreadable."""
    plain = f"try_cast({text} AS DOUBLE)"
    if role == "timestamp" and schema.date_format:
        quoted = schema.date_format.replace("'", "''")
        ways = [f"epoch(try_strptime(trim({text}), '{quoted}'))"]
    elif role == "timestamp":  # every accepted form has a year of four digits
        ways = [
            plain,
            rf"CASE WHEN regexp_matches({text}, '^\s*\d{{4}}') "
            f"THEN epoch(try_cast({text} AS TIMESTAMPTZ)) "
            rf"WHEN regexp_matches({text}, '\d{{4}}') "
            f"THEN epoch(try_strptime(trim({text}), {_DATES})) END",
        ]
    elif role == "label":
        ways = [plain, f"try_cast(trim({text}) AS BOOLEAN)::INTEGER"]
    else:  # 4,5 has a decimal comma, but 4,500 could be either, so it stays unreadable
        comma = rf"regexp_replace({text}, '^(\s*-?\d+),(\d\d?|\d{{4,}})\s*$', '\1.\2')"
        ways = [plain, f"try_cast({comma} AS DOUBLE)"]
    return f"coalesce({', '.join(ways)}, 'nan')"


def check_values(table: Table, schema: Schema, header: dict[str, str]) -> None:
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
        if role in schema.places and len(table) > 1:
            wordy = ~rows_matching(role, "[0-9]")
            problem = "this looks like a header. Give data.columns names, not numbers."
            refuse(wordy & (wordy[0] and not wordy[1:].any()), problem)
    for role, values in table.numbers.items():
        readable = np.isin(values, (-1, 0, 1)) if role == "label" else np.isfinite(values)
        refuse(~readable, _REMEDIES[role])
