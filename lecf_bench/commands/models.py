import argparse

from lecf_bench.commands import aligned
from lecf_bench.modeling.registry import MODELS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", help="print this model's settings instead")
    parser.add_argument("--data", help="with a name: the settings tuned for this data set")


def run(args: argparse.Namespace) -> None:
    if args.name:
        import yaml

        from lecf_bench.runs.config import resolve

        print(yaml.safe_dump(resolve(args.name, args.data).to_dict(), sort_keys=False), end="")
        return
    rows = [(name, entry.group, entry.summary) for name, entry in MODELS.items()]
    rows.append(("recbole:NAME", "wrapped", "A RecBole model; needs the recbole extra"))
    rows.append(("package.module:Class", "your own", "A subclass of lecf_bench.Recommender"))
    print(aligned(rows))
