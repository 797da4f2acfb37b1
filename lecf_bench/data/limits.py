"""The largest inputs that are accepted."""

from pathlib import Path

from lecf_bench.support.errors import InputError

MAX_FILE_BYTES = 4 * 2**30
MAX_LINE_BYTES = 2**17
MAX_ROWS = 100_000_000
MAX_IDS = 20_000_000


def check_size(what: str | Path, count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise InputError(f"{what} is too large: the limit is {limit:,} {unit}. Use a subset.")
