"""Milliseconds to recommend for one new history of five items, once a run is open."""

import argparse
import random
import time
from statistics import median

from lecf_bench import TrainedRun


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+")
    print("| Model | Recommending | With reasons |\n|---|--:|--:|")
    for folder in parser.parse_args().runs:
        run, rng, cells = TrainedRun(folder), random.Random(0), []
        bought = [run.dataset.item_ids[item] for item in run.dataset.train[:, 1]]
        for explain in (False, True):
            times = []
            for _ in range(50):
                history, started = rng.sample(bought, 5), time.perf_counter()
                run.recommend(history=history, explain=explain)
                times.append(time.perf_counter() - started)
            cells.append(f"{1000 * median(times):.1f}")
        print(f"| {run.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
