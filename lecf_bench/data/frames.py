"""Data that is in memory, kept as a folder so that runs, sweeps and workers can name it."""

import hashlib
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from lecf_bench.data.dataset import Dataset
from lecf_bench.data.export import export
from lecf_bench.support.errors import unknown
from lecf_bench.support.files import cache_folder
from lecf_bench.support.workers import folder_name

TABLES = ("interactions", "train", "valid", "test", "items", "kg", "links")


def as_name(data: Any) -> str | None:
    """What `data.name` takes, from a name, a frame, a mapping of frames or loaded data."""
    if data is None or isinstance(data, str | PathLike):
        return None if data is None else fspath(data)
    parent, dataset = cache_folder() / "frames", getattr(data, "__dict__", {}).get("dataset", data)
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=parent) as scratch:
        name = folder_name(dataset.name) if isinstance(dataset, Dataset) else "frames"
        draft = Path(scratch, "draft", name)
        if isinstance(dataset, Dataset):
            export(dataset, draft)
        else:
            _write(data if isinstance(data, Mapping) else {"interactions": data}, draft)
        content = [
            (p.name, hashlib.sha256(p.read_bytes()).digest()) for p in sorted(draft.iterdir())
        ]
        folder = parent / hashlib.sha256(repr([name, content]).encode()).hexdigest()[:16]
        with suppress(OSError):  # it is there already
            draft.parent.rename(folder)
    return str(folder / name)


def _write(frames: Mapping[str, Any], folder: Path) -> None:
    from lecf_bench.data.readers.tables import database  # a name needs no DuckDB

    folder.mkdir(parents=True)
    for name, frame in frames.items():
        if name not in TABLES:
            raise unknown("table", name, TABLES)
        with database(f"the frame '{name}'") as db:
            db.register("given", frame)
            db.table("given").write_parquet(str(folder / f"{name}.parquet"))
