"""Opening compressed files, with a bound on what they expand to."""

import gzip
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from typing import IO

from lecf_bench.data.limits import MAX_FILE_BYTES, check_size
from lecf_bench.errors import InputError, require

MEMBERS = {"ml-20m.zip": "ratings.csv"}
"""Archives whose table is not named after them."""


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """The path of the content of `path`: a temporary copy for .gz and .zip, else itself."""
    if path.suffix.lower() not in (".gz", ".zip"):
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, "table")
        try:
            with _open(path) as source, plain.open("wb") as target:
                while block := source.read(2**24):
                    target.write(block)
                    check_size(f"{path}, unpacked,", target.tell(), MAX_FILE_BYTES, "bytes")
        except (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
            raise InputError(f"{path} is truncated or damaged ({error}). Copy it again.") from error
        yield plain


def _open(path: Path) -> IO[bytes] | BufferedIOBase:
    if path.suffix.lower() == ".gz":
        return gzip.open(path)
    name = MEMBERS.get(path.name, path.stem)
    with zipfile.ZipFile(path) as archive:
        members = [m for m in archive.infolist() if PurePosixPath(m.filename).name == name]
        require(len(members) == 1, f"{path} must hold one file named {name}. Unpack it yourself.")
        check_size(f"{path}, unpacked,", members[0].file_size, MAX_FILE_BYTES, "bytes")
        return archive.open(members[0])
