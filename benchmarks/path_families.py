"""What the graph and each family of paths add to `kg-paths`: validation Recall@20 / NDCG@20."""

import argparse

from lecf_bench import resolve
from lecf_bench.lecf.paths.settings import FAMILIES
from lecf_bench.runs.training import Training

CHANGES = {"Nothing": {}, "The graph": {"data.kg": "none"}} | {
    f"`{family}`": {"model.families": [other for other in FAMILIES if other != family]}
    for family in FAMILIES
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    quiet = {"threads": options.threads, "trainer.enable_progress_bar": False}
    print(f"| Left out | {' | '.join(CHANGES)} |\n|---|{'--:|' * len(CHANGES)}")
    for data in options.data:
        cells = []
        for change in CHANGES.values():
            valid = Training(resolve("kg-paths", data, overrides=quiet | change)).run()["valid"]
            cells.append(f"{100 * valid['recall@20']:.1f} / {100 * valid['ndcg@20']:.1f}")
        print(f"| {data} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
