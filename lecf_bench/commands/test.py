import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from lecf_bench.commands import accept_overrides, accept_trust, metrics_table

if TYPE_CHECKING:
    from lecf_bench.serving.trained_run import TrainedRun


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the run's folder")
    parser.add_argument("--json", action="store_true", help="print fractions, as JSON")
    accept_trust(parser)
    accept_overrides(parser, "eval.ks=[5,50] eval.metrics=[recall,mrr,coverage]")


def open_run(args: argparse.Namespace) -> "TrainedRun":
    """The run, in a process with the threads that the run had."""
    from lecf_bench.runs.loading import read_config
    from lecf_bench.serving.trained_run import TrainedRun
    from lecf_bench.support import machine

    machine.prepare(read_config(args.folder, trust=args.trust).threads)
    return TrainedRun(args.folder, args.overrides, trust=args.trust, force=args.force)


def run(args: argparse.Namespace) -> None:
    run = open_run(args)
    model, data = run.model, run.data
    splits = {"valid": model.evaluate(data.valid).metrics} if data.has_valid else {}
    splits["test"] = model.evaluate(data.test).metrics
    table = f"Split: {data.dataset.report['split']}\n{metrics_table(splits)}"
    print(json.dumps(splits, indent=1) if args.json else table)
