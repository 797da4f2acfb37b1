"""Record complete validation curves of random settings, for `stopping.py` to judge rules on.

Each curve runs until 150 epochs after its best one, and for at most 600. Lines are appended to
`--out` as they finish, so the command can be stopped and continued.
"""

import argparse
import json
import math
import random
import tempfile
from contextlib import suppress
from importlib import resources
from pathlib import Path
from statistics import median
from typing import Any

import yaml

from lecf_bench import fit, resolve

CASES = (
    *("bpr/book", "lightgcn/book", "bpr/ml-100k", "lecf/ml-100k"),
    *("lecf/music", "lightgcn/music", "kgin/music", "hgcf/music", "cke/music"),
)
EVERY, AFTER_BEST, LONGEST = 2, 150, 600


class Complete(Exception):
    """Ends a run before it can compute a test figure."""


def draw(model: str, number: int) -> dict[str, Any]:
    file = resources.files("lecf_bench.configs") / "sweeps" / f"{model}.yaml"
    chance, point = random.Random(f"{model} {number}"), {}
    for name, spec in yaml.safe_load(file.read_text())["parameters"].items():
        if "min" in spec:
            value = math.exp(chance.uniform(math.log(spec["min"]), math.log(spec["max"])))
            point[name] = float(f"{value:.3g}")
        else:
            point[name] = chance.choice(spec.get("values") or [spec["value"]])
    return point


def measure(case: str, point: dict[str, Any]) -> dict[str, Any]:
    rows: list[dict[str, float]] = []

    def on_epoch(row: dict[str, float]) -> None:
        rows.append(row)
        best = max(rows, key=lambda row: row.get("valid/recall@20", 0))
        if row["epoch"] >= min(best["epoch"] + AFTER_BEST, LONGEST):
            raise Complete

    trainer = {"check_val_every_n_epoch": EVERY, "enable_progress_bar": False}
    settings = point | {"trainer": trainer, "patience": LONGEST, "threads": 1}
    with tempfile.TemporaryDirectory() as folder, suppress(Complete, ArithmeticError):
        fit(resolve(*case.split("/"), overrides=settings), folder, on_epoch)
    validated = [row for row in rows if "evaluation_seconds" in row]
    return {
        "epoch_seconds": round(median(row["seconds"] for row in rows), 4),
        "validation_seconds": round(median(row["evaluation_seconds"] for row in validated), 4),
        "curve": [round(10_000 * row["valid/recall@20"]) for row in validated],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).with_name("curves.jsonl"))
    parser.add_argument("--cases", nargs="+", default=CASES, metavar="MODEL/DATA")
    parser.add_argument("--count", type=int, default=16, help="settings for each case")
    options = parser.parse_args()
    options.out.touch()
    done = [json.loads(line) for line in options.out.read_text().splitlines()]
    for number in range(options.count):
        for case in options.cases:
            if any((line["case"], line["number"]) == (case, number) for line in done):
                continue
            point = draw(case.split("/")[0], number)
            line = {"case": case, "number": number, "point": point, **measure(case, point)}
            with options.out.open("a") as file:
                print(json.dumps(line, separators=(",", ":")), file=file)


if __name__ == "__main__":
    main()
