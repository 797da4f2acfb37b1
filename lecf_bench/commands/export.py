import argparse
from pathlib import Path

from lecf_bench.commands import accept_overrides, accept_trust


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the run's folder")
    parser.add_argument("--out", type=Path, metavar="FOLDER", required=True, help="where to write")
    accept_trust(parser, "use an edited plug-in, or replace files in --out")
    accept_overrides(parser, "trainer.accelerator=gpu")


def run(args: argparse.Namespace) -> None:
    from lecf_bench.commands.test import open_run
    from lecf_bench.serving.vectors import HOW_TO_RANK, write_vectors

    write_vectors(open_run(args).vectors(), args.out, args.force)
    print(f"{HOW_TO_RANK}Saved in {args.out}")
