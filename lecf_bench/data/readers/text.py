"""Files as text with plain line ends, whether or not they are compressed."""

import codecs
import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, TextIO

from lecf_bench.data.limits import MAX_FILE_BYTES, MAX_LINE_BYTES, MAX_ROWS, check_size
from lecf_bench.support.errors import InputError, require

MEMBERS = {"ml-20m.zip": "ratings.csv"}
"""Archives whose table is not named after them."""


@dataclass(frozen=True)
class Text:
    path: Path
    encoding: str = "utf-8"
    swap: tuple[str, str] = ("", "")
    """What to replace, and with what."""

    def lines(self, longest: int = MAX_LINE_BYTES) -> Iterator[str]:
        with self.open() as file:
            size = 0
            for number, line in enumerate(iter(lambda: file.readline(longest + 1), ""), 1):
                if len(line) > longest:
                    raise InputError(
                        f"{self.path}, line {number}: longer than {longest:,} bytes. "
                        "Shorten the line."
                    )
                size += len(line)
                check_size(self.path, size, MAX_FILE_BYTES, "bytes")
                yield line.replace(*self.swap)

    def copy(self, target: Path, skip: int) -> tuple[bool, bool]:
        """Write all but `skip` lines as UTF-8. Say if they hold a quote, and if the last ends."""
        count, quoted, ended = 0, False, True
        with self.open() as source, target.open("wb") as file:
            for _ in range(skip):
                source.readline()
            while block := source.read(2**20) + source.readline(MAX_LINE_BYTES):
                file.write(block.replace(*self.swap).encode(errors="surrogateescape"))
                count, ended = count + block.count("\n"), block.endswith("\n")
                quoted = quoted or '"' in block
                check_size(self.path, file.tell(), MAX_FILE_BYTES, "bytes")
                check_size(self.path, count, MAX_ROWS, "lines")
        return quoted, ended

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        """Bytes that do not decode pass through, so that the reader can name their line."""
        encoding = "utf-8-sig" if codecs.lookup(self.encoding).name == "utf-8" else self.encoding
        try:
            with io.TextIOWrapper(_open(self.path), encoding, "surrogateescape") as file:
                yield file
        except (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error) as error:
            problem = f"{self.path} is truncated or damaged ({error}). Copy it again."
            raise InputError(problem) from error
        except UnicodeError as error:
            problem = f"{self.path} is not {self.encoding} text. Correct data.encoding."
            raise InputError(problem) from error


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
