"""Run epochs and full evaluations, each model in a new process, and print time and peak memory.

`--data` takes a registered name, or `yelp2018-size`, `movie-size`, `book-size` or `book-size-x10`:
generated power-law data with that set's counts, trained with the settings shipped for that set.
"""

import argparse
import json
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from statistics import median
from typing import Any

from lecf_bench.modeling.registry import MODELS

COUNTS = ("users", "items", "interactions", "entities", "triples")
BOOK = (17_860, 14_967, 69_873, 77_903, 151_500)
SIZES = {
    "yelp2018-size": ("yelp2018", 42, (45_919, 45_538, 1_185_068, 136_499, 1_853_704)),
    "movie-size": ("movie", 32, (138_159, 16_954, 6_750_811, 102_569, 499_474)),
    "book-size": ("book", 25, BOOK),
    "book-size-x10": ("book", 25, tuple(10 * count for count in BOOK)),
}


def measure(name: str, data: str, options: argparse.Namespace) -> dict[str, Any]:
    from lecf_bench import DataSettings, resolve
    from lecf_bench.runs.training import Training

    like, relations, counts = SIZES.get(data, (data, 0, ()))
    trainer = {"max_epochs": options.epochs, "check_val_every_n_epoch": 1}
    trainer |= {"enable_progress_bar": False, "accelerator": options.accelerator}
    config = resolve(name, like, overrides={"trainer": trainer, "threads": options.threads})
    if counts:
        sizes = dict(zip(COUNTS, counts, strict=True))
        config = replace(config, data=DataSettings(relations=relations, **sizes))
    if data.endswith("-x10") and MODELS[name].trained:  # as many steps, each ten times as large
        config.model.batch_size *= 10
    training = Training(config)
    summary = training.run()
    return {
        "data": data,
        "model": name,
        "batch_size": getattr(config.model, "batch_size", None),
        "epoch": summary["seconds_per_epoch"],
        "evaluation": median(row["evaluation_seconds"] for row in training.monitor.history),
        "peak_gb": summary["peak_memory_mb"] / 1024,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", nargs="+", default=["yelp2018-size"])
    parser.add_argument("--models", nargs="+", default=[n for n, m in MODELS.items() if m.trained])
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--accelerator", default="cpu")
    options = parser.parse_args()
    print("| Data | Model | Batch | s/epoch | s/evaluation | Peak GB |\n|---|---|--:|--:|--:|--:|")
    for data in options.data:
        for name in options.models:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                row = pool.submit(measure, name, data, options).result()
            print(json.dumps(row), file=sys.stderr)
            figures = " | ".join(f"{row[key]:.3g}" for key in ("epoch", "evaluation", "peak_gb"))
            print(f"| {data} | {name} | {row['batch_size']} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
