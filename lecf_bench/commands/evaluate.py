import argparse
from pathlib import Path

from lecf_bench.commands import accept_overrides, summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="RECS", help="user, item, and rank or score")
    parser.add_argument("--data", required=True, help="the data whose test split it is for")
    parser.add_argument("--label", required=True, help="its name in tables")
    parser.add_argument("--seed", type=int, help="tells several files of one label apart")
    parser.add_argument("--out", type=Path, help="default: runs/DATA/LABEL/seedN")
    parser.add_argument("--force", action="store_true", help="replace an earlier file's result")
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="ROLE=NAME",
        help="a column of RECS, by its name or its number from 1; repeatable",
    )
    parser.add_argument("--encoding", default="utf-8", help="of RECS (default: utf-8)")
    accept_overrides(parser, "data.split_seed=1 tuning_trials=20")


def run(args: argparse.Namespace) -> None:
    from lecf_bench.runs.outside import evaluate

    options = {"out": args.out, "overrides": args.overrides, "force": args.force}
    options |= {
        "columns": dict(c.partition("=")[::2] for c in args.column),
        "encoding": args.encoding,
    }
    print(summary(evaluate(args.file, args.data, args.label, **options)))
