"""Try ten more settings around a shipped row's, to see whether its sweep missed something.

Each scales about half of the searched numbers, and of any `--also`, by a factor from 1/3 to 3,
whatever the sweep's ranges. It prints validation Recall@20 in percent, from seed 0.
"""

import argparse
import random
from contextlib import suppress
from typing import Any

from lecf_bench import InputError, KGDataModule, resolve
from lecf_bench.runs.training import Training
from lecf_bench.support.dotted import flatten
from lecf_bench.support.errors import DivergedError
from lecf_bench.tuning.automatic import sweep_for

SETTINGS = 10
QUIET = {"threads": 1, "trainer.enable_progress_bar": False}


def nearby(numbers: dict[str, Any], rng: random.Random) -> dict[str, Any]:
    changes = {}
    for key in rng.sample(sorted(numbers), (len(numbers) + 1) // 2):
        value = numbers[key] * 3 ** rng.uniform(-1, 1)
        is_whole = isinstance(numbers[key], int)
        changes[key] = max(1, round(value)) if is_whole else float(f"{value:.3g}")
    return changes


def audit(data_name: str, model: str, also: list[str]) -> str:
    data, shipped = KGDataModule(data_name), flatten(resolve(model, data_name).to_dict())

    def figure(changes: dict[str, Any]) -> float:
        config = resolve(model, data_name, overrides=QUIET | changes)
        return 100 * Training(config, data).run()["valid"]["recall@20"]

    keys = {*sweep_for(model, data_name, []).space.parameters, *also} - {"model.dim"}
    numbers = {key: shipped[key] for key in keys if shipped.get(key)}
    rng, tried = random.Random(0), []
    while len(tried) < SETTINGS:
        changes = nearby(numbers, rng)
        with suppress(InputError, DivergedError):  # not a setting that the model can take
            tried.append((figure(changes), " ".join(f"{k}={v}" for k, v in changes.items())))
    best, changes = max(tried)
    return f"| {data_name} | `{model}` | {figure({}):.2f} | {best:.2f} | `{changes}` |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="+", metavar="DATA/MODEL")
    parser.add_argument("--also", nargs="+", default=["model.batch_size"], metavar="KEY")
    options = parser.parse_args()
    print("| Data | Model | Shipped | Best of ten more | With |\n|---|---|--:|--:|---|")
    for row in options.rows:
        print(audit(*row.split("/"), options.also), flush=True)


if __name__ == "__main__":
    main()
