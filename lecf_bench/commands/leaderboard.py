import argparse
import sys
from pathlib import Path

from lecf_bench.commands import accept_metrics
from lecf_bench.commands.output import check_out, write_out
from lecf_bench.support.errors import require

SUFFIXES = {".md": "markdown", ".csv": "csv", ".tex": "latex", ".html": "html"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folders", nargs="*", metavar="DIR", help="folders of runs (default: the shipped records)"
    )
    parser.add_argument(
        "--format", choices=SUFFIXES.values(), help="default: by the suffix of --out, or markdown"
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="default: standard output")
    parser.add_argument("--data", action="append", help="only this data set; repeatable")
    parser.add_argument(
        "--ours",
        nargs="+",
        default=[],
        metavar="LABEL",
        help="the rows to mark (default: your own)",
    )
    accept_metrics(parser)
    parser.add_argument("--caption", default="", help="of a LaTeX table")
    parser.add_argument("--label", help="of a LaTeX table (default: tab:results)")
    parser.add_argument("--models", nargs="+", default=[], help="only these models or labels")
    parser.add_argument("--shipped", action="store_true", help="add the shipped records to yours")
    parser.add_argument(
        "--publish",
        type=Path,
        metavar="FOLDER",
        help="save the runs as small records in FOLDER/records, and rewrite FOLDER's tables",
    )
    parser.add_argument(
        "--force", action="store_true", help="replace another split's record, or a protected --out"
    )


def run(args: argparse.Namespace) -> None:
    from lecf_bench.reports.formats import FORMATS
    from lecf_bench.reports.leaderboard import leaderboards, select_runs
    from lecf_bench.reports.publishing import export, write_tables

    if args.publish:
        require(
            not (args.format or args.out or args.shipped or args.ours or args.metrics),
            "--publish writes its own tables, so it takes no --format, --out, --shipped, --ours "
            "or --metrics.",
        )
        if args.folders:
            runs = select_runs(args.folders, data=args.data, models=args.models)
            for warning in export(runs, args.publish, args.force):
                print(warning, file=sys.stderr)
        print(*write_tables(args.publish), sep="\n")
        return

    check_out(args.out, args.force)
    name = args.format or SUFFIXES.get(args.out and args.out.suffix, "markdown")
    options = {key: value for key in ("caption", "label") if (value := getattr(args, key))}
    require(name == "latex" or not options, "--caption and --label go with --format latex.")
    runs = select_runs(args.folders, args.shipped, args.data, args.models)
    boards = leaderboards(runs, args.ours, args.metrics)
    for board in boards:
        for warning in board.warnings:
            print(warning, file=sys.stderr)
    write_out(args.out, [FORMATS[name](boards, **options)])
