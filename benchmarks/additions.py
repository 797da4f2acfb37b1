"""What each addition of lecf-plus is worth: validation Recall@20 with that one thing changed."""

import argparse
from statistics import fmean

from lecf_bench import KGDataModule, resolve
from lecf_bench.evaluation.settings import HEADLINE
from lecf_bench.lecf.settings import LECFSettings
from lecf_bench.runs.training import Training
from lecf_bench.support.errors import DivergedError


def changes(s: LECFSettings) -> dict[str, dict[str, object]]:
    walks = {"walk_share": 0.0 if s.walk_share else 1.0}
    return {
        "as shipped": {},
        "no radial boost": {"radial": False},
        "no degrees in attention": {"degree_attention": False},
        "walks off" if s.walk_share else "walks on": walks,
        "edges shown" if s.hide_edges else "edges hidden": {"hide_edges": not s.hide_edges},
        "margin loss, no walks": {"loss": "margin", "walk_share": 0.0},
        "uniform candidates": {"negative_power": 0.0},
        "no user balance": {"user_balance": 0.0},
        "Riemannian SGD": {"optimizer": "rsgd", "lr": 3e-4, "momentum": 0.5},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", default="book")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--patience", type=int, default=10, help="in epochs")
    options = parser.parse_args()
    data = KGDataModule(options.data)
    for name, change in changes(resolve("lecf-plus", options.data).model).items():
        given = {
            "model": change,
            "threads": options.threads,
            "patience": options.patience,
            "trainer.enable_progress_bar": False,
        }
        configs = (
            resolve("lecf-plus", options.data, overrides=given | {"seed": seed})
            for seed in range(options.seeds)
        )
        try:
            recall = fmean(Training(config, data).run()["valid"][HEADLINE] for config in configs)
            print(f"| {name} | {100 * recall:.1f} |", flush=True)
        except DivergedError:
            print(f"| {name} | diverged |", flush=True)


if __name__ == "__main__":
    main()
