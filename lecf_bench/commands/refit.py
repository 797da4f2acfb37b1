import argparse
from pathlib import Path

from lecf_bench.commands import accept_overrides, accept_trust, summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a finished run's folder")
    parser.add_argument("--on", choices=("train+valid", "all"), required=True, help="all: no test")
    parser.add_argument("--out", type=Path, help="the new run's folder (default: one in runs/)")
    accept_trust(parser)
    accept_overrides(parser, "data.name=FOLDER, which reads the data afresh")


def run(args: argparse.Namespace) -> None:
    from lecf_bench.runs.refitting import refit

    options = {"trust": args.trust, "force": args.force}
    if outcome := refit(args.folder, args.on, args.out, args.overrides, **options):
        print(summary(outcome))
