"""Fetching and verifying the files of a registered data set."""

import hashlib
import os
import sys
import time
from pathlib import Path

from lecf_bench.data.sources import Source
from lecf_bench.support.errors import InputError, require
from lecf_bench.support.files import cache_folder, replacing

PAUSES = (0.5, 2.0)
"""Seconds before each further attempt."""


def raw_folder(name: str) -> Path:
    return Path(os.environ.get("LECF_BENCH_DATA") or cache_folder() / "data").expanduser() / name


def checksum(path: Path, kind: str = "sha256") -> str:
    """The file's `sha256`, or its `blob` id as git computes it."""
    blob = kind == "blob"
    digest = hashlib.sha1(b"blob %d\0" % path.stat().st_size) if blob else hashlib.sha256()
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest()


def fetch(name: str, source: Source) -> list[Path]:
    """The set's files, downloaded where missing. A file that is there is never replaced."""
    paths = {url: raw_folder(name) / url.rpartition("/")[2] for url in source.files}
    for url, path in paths.items():
        if path.exists():
            remedy = "Delete it to download it again, or pass its folder as your own data."
            _verify(path, source.files[url], f"{path} is not the published file", remedy)
            continue
        print(f"Downloading {url}\n{source.terms}", file=sys.stderr)
        try:
            _download(url, path, source.files[url])
        except OSError as error:  # Which the errors of `requests` are, too.
            missing = "".join(f"\n  {u}" for u, p in paths.items() if not p.exists())
            raise InputError(
                f"Cannot download '{name}' ({_cause(error)}). Put these files in "
                f"{path.parent}, or set LECF_BENCH_DATA to a folder that has them in {name}/:"
                f"{missing}"
            ) from error
    return list(paths.values())


def _status(error: OSError) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _cause(error: OSError) -> str:
    if status := _status(error):
        return f"HTTP status {status}"
    return str(error) if error.errno else type(error).__name__


def _download(url: str, path: Path, expected: str) -> None:
    """Try again after a broken connection or a busy server, but not after a refusal."""
    for pause in (*PAUSES, None):
        try:
            return _download_once(url, path, expected)
        except OSError as error:
            status = _status(error) or 500
            if pause is None or error.errno or (status < 500 and status not in (408, 429)):
                raise
            print(f"{_cause(error)}; trying again.", file=sys.stderr)
            time.sleep(pause)


def _download_once(url: str, path: Path, expected: str) -> None:
    import pooch

    with replacing(path) as file:
        pooch.HTTPDownloader(progressbar=True, chunk_size=2**16, timeout=30)(url, file, None)
        file.flush()
        remedy = f"Try again, or put a good copy in {path.parent}."
        _verify(Path(file.name), expected, f"The download of {url} is damaged", remedy)


def _verify(path: Path, expected: str, problem: str, remedy: str) -> None:
    kind, _, digest = expected.partition(":")
    found = checksum(path, kind)
    require(found == digest, f"{problem}: its {kind} checksum is {found}, not {digest}. {remedy}")
