"""Keeping built data sets on disk, as arrays and JSON."""

import hashlib
import json
import logging
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from lecf_bench.data.dataset import Dataset
from lecf_bench.support.files import cache_folder, replacing

log = logging.getLogger(__name__)
ARRAYS = ("train", "valid", "test", "revealed", "triples")


def cached(request: Any, content: Any, build: Callable[[], Dataset]) -> Dataset:
    """The stored answer to `request`, unless `content` or the code of this package has changed.

    Entries are replaced atomically, so runs that build the same one at once need no lock.
    """
    path = cache_folder() / "built" / f"{_digest(request)}.npz"
    code = [module.read_bytes() for module in sorted(Path(__file__).parent.rglob("*.py"))]
    stamp = _digest([content, code])
    if dataset := read(path, stamp):
        return dataset
    dataset = build()
    try:
        write(path, stamp, dataset)
    except OSError as error:
        log.warning("Cannot cache the data set (%s). Set LECF_BENCH_CACHE to a folder.", error)
    return dataset


def _digest(value: Any) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:32]


def read(path: Path, stamp: str) -> Dataset | None:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            if stored["stamp"] != stamp:
                return None
            arrays = {name: stored[name].astype(np.int64) for name in ARRAYS}
            return Dataset(**arrays, **json.loads(stored["rest"].tobytes()))
    except (OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile, zlib.error):
        return None


def write(path: Path, stamp: str, dataset: Dataset, *, compress: bool = False) -> None:
    rest = {f.name: getattr(dataset, f.name) for f in fields(dataset) if f.name not in ARRAYS}
    arrays = {name: getattr(dataset, name).astype(np.int32) for name in ARRAYS}
    with replacing(path) as file:
        save: Any = np.savez_compressed if compress else np.savez
        save(file, stamp=stamp, rest=np.frombuffer(json.dumps(rest).encode(), "u1"), **arrays)
