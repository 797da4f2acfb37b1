import argparse
import sys
from itertools import chain
from pathlib import Path

from lecf_bench.commands import accept_overrides
from lecf_bench.support.files import tsv, write_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the run's folder")
    parser.add_argument("--k", type=int, default=20, help="items per user (default: 20)")
    parser.add_argument("--out", type=Path, help="a TSV file (default: standard output)")
    parser.add_argument("--hide-test", action="store_true", help="leave out test items too")
    accept_overrides(parser, "trainer.accelerator=gpu")


def run(args: argparse.Namespace) -> None:
    from lecf_bench.runs.experiment import load_run
    from lecf_bench.runs.recommendations import recommend

    model, data = load_run(args.folder, args.overrides)
    rows = recommend(model, data, args.k, args.hide_test)
    text = tsv(chain([("user", "rank", "item", "score")], rows))
    if args.out:
        write_text(args.out, text)
    else:
        sys.stdout.write(text)
