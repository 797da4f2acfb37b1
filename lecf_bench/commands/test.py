import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from lecf_bench.commands import accept_overrides, accept_trust, metrics_table

if TYPE_CHECKING:
    from lecf_bench.modeling.datamodule import KGDataModule
    from lecf_bench.modeling.recommender import Recommender


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the run's folder")
    parser.add_argument("--json", action="store_true", help="print fractions, as JSON")
    accept_trust(parser)
    accept_overrides(parser, "eval.ks=[5,50] eval.metrics=[recall,mrr,coverage]")


def open_run(args: argparse.Namespace) -> "tuple[Recommender, KGDataModule]":
    """The run's model and data, in a process with the threads that the run had."""
    from lecf_bench.runs.loading import load_run, read_config
    from lecf_bench.support import machine

    machine.prepare(read_config(args.folder, trust=args.trust).threads)
    return load_run(args.folder, args.overrides, trust=args.trust, force=args.force)


def run(args: argparse.Namespace) -> None:
    model, data = open_run(args)
    splits = {
        "valid": model.evaluate(data.valid).metrics,
        "test": model.evaluate(data.test).metrics,
    }
    print(json.dumps(splits, indent=1) if args.json else metrics_table(splits))
