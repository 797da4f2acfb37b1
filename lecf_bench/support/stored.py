"""The names and the format number of what users keep: runs, sweeps and published records."""

import json
from pathlib import Path
from typing import Any

from lecf_bench.support.errors import InputError, require

FORMAT = 2

CONFIG = "config.yaml"
RESULT = "result.json"
EPOCHS = "epochs.tsv"
USERS = "users.tsv"
RANKS = "ranks.npz"
BEST = "best.ckpt"
LAST = "last.ckpt"
DATA = "data.npz"
RUN_FILES = (DATA, BEST, LAST, EPOCHS, USERS, RANKS, CONFIG, RESULT)
SWEEP = "sweep"
"""The folder of a model's sweep, beside its seeds."""
BEST_SETTINGS = "best.yaml"
TRIALS = "trials.tsv"
PUBLISHED = "seed[0-9]*.json"


def check_format(content: Any, path: Path) -> None:
    version = content.get("format") if isinstance(content, dict) else None
    require(isinstance(version, int), f"{path} was not written by lecf-bench.")
    require(version in (1, FORMAT), f"{path} has format {version}; upgrade lecf-bench to open it.")


def read_stored(path: Path) -> Any:
    """A JSON file of this format or an earlier one, as it was written."""
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {error}") from error
    check_format(content, path)
    return content
