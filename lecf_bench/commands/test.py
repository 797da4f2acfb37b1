import argparse
import json
from pathlib import Path

from lecf_bench.commands import accept_overrides, metrics_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the run's folder")
    parser.add_argument("--json", action="store_true", help="print fractions, as JSON")
    accept_overrides(parser, "eval.ks=[5,50] eval.metrics=[recall,mrr,coverage]")


def run(args: argparse.Namespace) -> None:
    from lecf_bench.runs.experiment import load_run

    model, data = load_run(args.folder, args.overrides)
    splits = {
        "valid": model.evaluate(data.valid).metrics,
        "test": model.evaluate(data.test).metrics,
    }
    print(json.dumps(splits, indent=1) if args.json else metrics_table(splits))
