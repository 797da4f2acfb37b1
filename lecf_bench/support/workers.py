"""Sharing jobs between independent processes, through a folder that all of them see."""

import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from lecf_bench.support.errors import DivergedError, InputError


@contextmanager
def claim(path: Path) -> Iterator[bool]:
    """Whether this process got the lock. The system frees it when its holder dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


def folder_name(text: str) -> str:
    return re.sub(r"[^\w.+-]+", "-", text).strip(".") or "-"


def reason(error: Exception) -> str:
    """One line on a job's failure. An unexpected one also has its traceback printed."""
    if isinstance(error, InputError | DivergedError | OSError):
        return str(error)
    traceback.print_exception(error)
    return f"{type(error).__name__}: {error}".splitlines()[0]


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
