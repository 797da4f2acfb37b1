import argparse
import json
from pathlib import Path

from lecf_bench.commands import accept_overrides


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME_OR_FOLDER", help="a registered name or a folder")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--export", type=Path, metavar="DIR", help="write the splits as tables")
    accept_overrides(parser, "data.split_seed=1")


def run(args: argparse.Namespace) -> None:
    from lecf_bench.data.export import export
    from lecf_bench.data.load import load_dataset
    from lecf_bench.data.report import describe, render
    from lecf_bench.runs.config import resolve_data

    dataset = load_dataset(resolve_data(args.name, args.overrides))
    if args.export:
        export(dataset, args.export)
    description = describe(dataset)
    print(json.dumps(description, indent=1) if args.json else render(description))
