"""The files of a run's folder that need no torch to read: its record and its tables."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from lecf_bench.errors import InputError, require
from lecf_bench.files import write_text

FORMAT = 1
"""The version of run folders, checkpoints and records."""

CONFIG = "config.yaml"
RESULT = "result.json"
EPOCHS = "epochs.tsv"
USERS = "users.tsv"
BEST = "best.ckpt"
LAST = "last.ckpt"

Record = dict[str, Any]


def check_format(content: Any, path: Path) -> None:
    version = content.get("format") if isinstance(content, dict) else None
    require(isinstance(version, int), f"{path} was not written by lecf-bench.")
    require(version == FORMAT, f"{path} has format {version}; upgrade lecf-bench to open it.")


def read_record(path: Path) -> Record:
    """The record in a JSON file, or in a run's folder."""
    path = path / RESULT if path.is_dir() else path
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read a run's record from {path}: {error}") from error
    check_format(record, path)
    return record


def tsv(rows: Iterable[Sequence[Any]]) -> str:
    """Tab-separated text; a field is quoted if it holds a tab, a quote or a line break."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue()


def write_columns(path: Path, columns: Mapping[str, Sequence[Any]]) -> None:
    write_text(path, tsv([list(columns), *zip(*columns.values(), strict=True)]))
