"""Sharing jobs between independent processes, through a folder that all of them see."""

import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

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


@dataclass(frozen=True)
class Part:
    """Jobs that take about equally long."""

    seconds: Sequence[float]
    """Of each that is done."""
    left: int
    guess: Sequence[float] = ()
    """The seconds of similar jobs, to go by until one is done."""


def progress(parts: Sequence[Part], workers: int, what: str) -> str:
    """How much is done, and the time left. A part without any figure goes by all the others."""
    done = [seconds for part in parts for seconds in part.seconds]
    total = len(done) + sum(part.left for part in parts)
    left = sum(p.left * fmean(p.seconds or p.guess or done or [0]) for p in parts) / workers
    size, unit = (3600, "h") if left > 7200 else (60, "min") if left > 120 else (1, "s")
    return f"{len(done)} of {total} {what} done; about {left / size:.0f} {unit} left."
