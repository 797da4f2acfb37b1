"""Opening the runs of format 1, which kept figures for each user in place of ranks."""

import base64
import csv
import io
import lzma
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lecf_bench.data.sources import NAMES
from lecf_bench.evaluation.groups import UserFigures
from lecf_bench.modeling.registry import code_in_format_1
from lecf_bench.support.stored import FORMAT, USERS

_STEPS = 240
"""Its published figures are multiples of 1/240. None of its metrics exceeds 1."""
_MISSING = 255
STOPPING = ("patience", "trainer.check_val_every_n_epoch")
"""Each model had its own."""


def record(content: Any) -> Any:
    if content["format"] == 1:
        content |= {"format": FORMAT, "split_digest": "", "graph_digest": "", "source_digest": ""}
        data = content.get("config", {}).get("data", {})
        content["split"] = f"data.split={data.get('split')}, seed {data.get('split_seed')}"
        content["code"] = code_in_format_1(str(content.get("model")))
        config(content.get("config", {}))
    return content


def is_format_1(config: Mapping[str, Any]) -> bool:
    """A `config.yaml` has no format number."""
    return "tuned_on" not in config


def config(content: dict[str, Any]) -> dict[str, Any]:
    """Without a setting, format 1 validated every epoch, and read folders by fewer rules."""
    data = content.get("data")
    if is_format_1(content) and isinstance(data, dict) and data.get("name") not in NAMES:
        data.setdefault("rules", 1)
    if is_format_1(content) and isinstance(content.get("trainer"), dict):
        content["trainer"].setdefault("check_val_every_n_epoch", 1)
    return content


def user_figures(path: Path, record: Mapping[str, Any]) -> UserFigures:
    """From a published record, or from the `users.tsv` beside it."""
    if "users" in record:
        return unpack(record["users"], record["test"])
    text = path.with_name(USERS).read_bytes().decode()
    try:
        head, *rows = csv.reader(io.StringIO(text), delimiter="\t")
        table = np.array([row[1:] for row in rows], dtype=float)
        return UserFigures.of(dict(zip(head[1:], table.T, strict=True)))
    except (ValueError, KeyError, csv.Error) as error:
        raise ValueError(f"{USERS} is damaged") from error


def pack(figures: UserFigures) -> dict[str, Any]:
    steps = np.stack(list(figures.columns.values()), 1) * _STEPS
    table = np.column_stack([figures.group, np.nan_to_num(steps.round(), nan=_MISSING)])
    packed = base64.b64encode(lzma.compress(table.astype(np.uint8).tobytes())).decode()
    return {"bounds": figures.bounds, "columns": list(figures.columns), "xz": packed}


def unpack(packed: Mapping[str, Any], means: Mapping[str, float]) -> UserFigures:
    """Columns with a known mean are shifted to it, which undoes the rounding's bias."""
    content = np.frombuffer(lzma.decompress(base64.b64decode(packed["xz"])), np.uint8)
    group, *table = content.reshape(-1, 1 + len(packed["columns"])).T
    columns = {}
    for key, steps in zip(packed["columns"], table, strict=True):
        values = np.where(steps == _MISSING, np.nan, steps / _STEPS)
        columns[key] = values + (means[key] - values.mean() if key in means else 0)
    return UserFigures(packed["bounds"], group, columns, np.arange(len(group)))


def rounded(figures: UserFigures, means: Mapping[str, float]) -> UserFigures:
    """Exact figures at the precision of published ones, so that equal runs test as equal."""
    return unpack(pack(figures), means)
