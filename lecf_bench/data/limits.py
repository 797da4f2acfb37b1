"""The largest inputs that are accepted."""

from lecf_bench.errors import require

MAX_FILE_BYTES = 4 * 2**30
MAX_ROWS = 100_000_000
MAX_IDS = 20_000_000


def check_size(what: str, count: int, limit: int, unit: str) -> None:
    require(
        count <= limit,
        f"{what} is too large: {count:,} {unit}, where the limit is {limit:,}. Use a subset.",
    )
