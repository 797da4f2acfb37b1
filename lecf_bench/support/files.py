"""Writing files so that a reader sees the old content or the new, never a part."""

import csv
import io
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from platformdirs import user_cache_path

_DESCRIPTORS = ("/dev/stdout", "/dev/stderr", "/dev/fd/")


def cache_folder() -> Path:
    return Path(os.environ.get("LECF_BENCH_CACHE") or user_cache_path("lecf-bench")).expanduser()


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Open a binary file that takes the place of `path` once it is complete and on disk.

    A link stays a link, and a file keeps its mode. A pipe or a device is simply written to.
    """
    try:
        is_stream = path.exists() and (not path.is_file() or str(path).startswith(_DESCRIPTORS))
        with path.open("ab") if is_stream else _draft(path.resolve()) as file:
            yield file
    except OSError as error:
        if error.errno and (error.filename is None or str(error.filename).endswith(".partial")):
            raise type(error)(error.errno, error.strerror, str(path)) from error
        raise


@contextmanager
def _draft(path: Path) -> Iterator[IO[bytes]]:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        with partial.open("wb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=1, allow_nan=False) + "\n")


def delimited(rows: Iterable[Iterable[Any]], separator: str = "\t") -> str:
    """A table as text; a field is quoted if it holds the separator, a quote or a line break."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def spreadsheet_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def write_columns(path: Path, columns: Mapping[str, Sequence[Any]]) -> None:
    write_text(path, delimited([list(columns), *zip(*columns.values(), strict=True)]))
