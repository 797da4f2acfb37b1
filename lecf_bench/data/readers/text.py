"""Files as UTF-8 text with plain line ends, whether or not they are compressed."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any, TextIO

from lecf_bench.data.limits import MAX_FILE_BYTES, MAX_LINE_BYTES, MAX_ROWS, check_size
from lecf_bench.support.errors import InputError, require

MEMBERS = {"ml-20m.zip": "ratings.csv"}
"""Archives whose table is not named after them."""


def lines(path: Path, longest: int = MAX_LINE_BYTES) -> Iterator[str]:
    with _text(path) as file:
        size = 0
        for number, line in enumerate(iter(lambda: file.readline(longest + 1), ""), 1):
            if len(line) > longest:
                raise InputError(
                    f"{path}, line {number}: longer than {longest:,} bytes. Shorten the line."
                )
            size += len(line)
            check_size(path, size, MAX_FILE_BYTES, "bytes")
            yield line


def copy_text(path: Path, target: Path, skip: int) -> tuple[bool, bool]:
    """Write all but `skip` lines to `target`. Say if they hold a quote, and if the last ends."""
    count, quoted, ended = 0, False, True
    with _text(path) as source, target.open("wb") as file:
        for _ in range(skip):
            source.readline()
        while block := source.read(2**20):
            file.write(block.encode(errors="surrogateescape"))
            count, ended = count + block.count("\n"), block.endswith("\n")
            quoted = quoted or '"' in block
            check_size(path, file.tell(), MAX_FILE_BYTES, "bytes")
            check_size(path, count, MAX_ROWS, "lines")
    return quoted, ended


@contextmanager
def _text(path: Path) -> Iterator[TextIO]:
    """Bytes that are not UTF-8 pass through, so that the reader can name their line."""
    try:
        with io.TextIOWrapper(_open(path), "utf-8-sig", "surrogateescape") as file:
            yield file
    except (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is truncated or damaged ({error}). Copy it again.") from error


def _open(path: Path) -> Any:
    if path.suffix.lower() != ".zip":
        return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")
    name = MEMBERS.get(path.name, path.stem)
    with zipfile.ZipFile(path) as archive:
        members = [m for m in archive.infolist() if PurePosixPath(m.filename).name == name]
        require(len(members) == 1, f"{path} must hold one file named {name}. Unpack it yourself.")
        check_size(path, members[0].file_size, MAX_FILE_BYTES, "bytes")
        try:
            return archive.open(members[0])
        except RuntimeError as error:  # A password, or a rare kind of compression.
            raise InputError(f"Cannot open {name} in {path}. Unpack it yourself.") from error
