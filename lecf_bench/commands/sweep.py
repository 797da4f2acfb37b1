import argparse
import shlex
import sys
from pathlib import Path

from lecf_bench.commands import accept_config, accept_workers, aligned


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a W&B sweep file: configs/sweeps/bpr.yaml")
    parser.add_argument("--data", help="a registered name or a folder (default: the file's)")
    parser.add_argument(
        "--trials", type=int, help="the total over all workers and restarts (default: run_cap)"
    )
    parser.add_argument("--out", type=Path, help="the sweep's folder (default: sweeps/DATA/FILE)")
    parser.add_argument("--seed", type=int, help="seeds the search and the models (default: 0)")
    parser.add_argument("--no-prune", action="store_true", help="give every trial its full run")
    accept_workers(parser)
    accept_config(parser, "trainer.max_epochs=50")


def run(args: argparse.Namespace) -> int:
    from lecf_bench.support.stored import BEST_SETTINGS
    from lecf_bench.tuning.search import sweep

    outcome = sweep(
        args.file,
        args.data,
        trials=args.trials,
        out=args.out,
        files=args.config,
        overrides=args.overrides,
        workers=args.workers,
        storage=args.storage,
        prune=not args.no_prune,
        wandb=args.wandb,
    )
    print(aligned([list(map(str, row)) for row in outcome.table("{:.2%}".format)]))
    print(f"Split: {outcome.split}")
    statuses = [trial.status for trial in outcome.trials]
    if "running" in statuses:
        print("Other workers hold trials; the last one writes the final result.", file=sys.stderr)
    if not (outcome.best and outcome.config):
        print("No trial has finished, so there are no best settings.", file=sys.stderr)
        return int("running" not in statuses)
    config, best = outcome.config, outcome.folder / BEST_SETTINGS
    data = config.data_arguments()
    names = ["--model", config.model_name, "--data", config.data.name, "--seed", str(config.seed)]
    for sentence in outcome.edges:
        print(sentence)
    print(f"Trial {outcome.best.number} is the best. Train and test its settings with:")
    print(shlex.join(["lecf-bench", "fit", *names, "--config", str(best), *data]))
    return int("failed" in statuses)
