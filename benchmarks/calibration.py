"""How often do two groups of seeds of one model differ significantly? It should be 5%.

Give the folder of one experiment with 20 seeds or more, as `benchmark --seeds 20` makes it.
"""

import argparse

import numpy as np

from lecf_bench.reports.rows import group_rows
from lecf_bench.reports.runs import find_runs
from lecf_bench.reports.statistics import LEVEL, paired_test
from lecf_bench.reports.users import samples

DRAWS = 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+")
    print("| Model | Data | Seeds a side | Over users alone | Our test |\n|---|---|--:|--:|--:|")
    for folder in parser.parse_args().folders:
        [row], _ = group_rows(find_runs([folder]))
        [sample], rng = samples([row]), np.random.default_rng(0)
        for size in (1, 2, 3, 5):
            alone, ours = [], []
            for key in ("recall@20", "ndcg@20"):
                [figures] = sample.figures(key)
                for _ in range(DRAWS):
                    a, b = figures[rng.permutation(len(figures))[: 2 * size].reshape(2, -1)]
                    ours.append(paired_test([a], [b]).p)
                    alone.append(paired_test([a.mean(0)[None]], [b.mean(0)[None]]).p)
            shares = " | ".join(f"{np.mean(np.array(p) < LEVEL):.1%}" for p in (alone, ours))
            print(f"| {row.name} | {row.first['data']} | {size} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
