"""Did early stopping end a run too soon? Train a copy on with more patience, on validation only."""

import argparse
from pathlib import Path

from lecf_bench.evaluation.settings import HEADLINE
from lecf_bench.modeling.closed_form import ClosedForm
from lecf_bench.modeling.registry import model_class
from lecf_bench.runs.loading import read_config
from lecf_bench.runs.records import read_record
from lecf_bench.runs.training import Training


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path, help="folders of finished runs")
    parser.add_argument("--patience", type=int, default=200, help="of the copies, in epochs")
    options = parser.parse_args()
    print("data", "model", "seed", "best epoch", "then", f"valid {HEADLINE} %", "then", sep="\t")
    for folder in options.runs:
        before = read_record(folder)
        if issubclass(model_class(before["model"]), ClosedForm):
            continue
        longer = {"patience": options.patience, "trainer.enable_progress_bar": False}
        config = read_config(folder, longer)
        training = Training(config)
        training.restore(folder)
        after = training.run()
        print(
            *(before[key] for key in ("data", "label", "seed")),
            *(record["best_epoch"] for record in (before, after)),
            *(f"{100 * record['valid'][HEADLINE]:.2f}" for record in (before, after)),
            sep="\t",
            flush=True,
        )


if __name__ == "__main__":
    main()
