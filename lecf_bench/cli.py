"""The `lecf-bench` command: arguments and exit codes."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from itertools import pairwise

from lecf_bench.commands.output import reliable_stdout
from lecf_bench.support.dotted import parse_overrides
from lecf_bench.support.errors import DivergedError, InputError
from lecf_bench.support.signals import remembering_ctrl_c

COMMANDS = {
    "fit": "train a model, then test its best checkpoint",
    "test": "evaluate a run's best checkpoint again",
    "refit": "train a run's settings again on more of its data",
    "recommend": "list the best items for users or histories, with reasons",
    "export": "write a run's vectors",
    "evaluate": "test a ranking that was made elsewhere",
    "data": "describe or export a data set",
    "models": "list the models, or one model's settings",
    "sweep": "tune a model from a W&B sweep file, with no account",
    "benchmark": "train several models with several seeds",
    "leaderboard": "make a table from run records",
    "compare": "test whether two runs differ",
    "study": "make a figure and its table",
}
"""Each is a module of `lecf_bench.commands` with `add_arguments(parser)` and `run(args)`."""


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="lecf-bench", description="Benchmark knowledge-graph recommenders.", allow_abbrev=False
    )
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    parsers = {
        name: commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        for name, text in COMMANDS.items()
    }
    if not argv or argv[0] not in COMMANDS:
        if parser.parse_args(argv).version:
            print(import_module("importlib.metadata").version("lecf-bench"))
            parser.exit()
        parser.error("give a command; --help lists them")
    module, parser = import_module(f"lecf_bench.commands.{argv[0]}"), parsers[argv[0]]
    module.add_arguments(parser)
    parser.set_defaults(run=module.run)

    # Settings may stand anywhere, also after an option that takes several values.
    arguments: list[str] = []
    overrides: list[str] = []
    options = {name: action for action in parser._actions for name in action.option_strings}
    for before, argument in pairwise(argv):
        key, equals, _ = argument.partition("=")
        is_value = before in options and options[before].nargs != 0
        is_setting = equals and key.removeprefix("--").replace(".", "_").isidentifier()
        takes = parser.get_default("overrides") is not None and key not in options
        (overrides if takes and is_setting and not is_value else arguments).append(argument)
    args = parser.parse_args(arguments)
    args.overrides = parse_overrides(overrides)
    if getattr(args, "seed", None) is not None:
        args.overrides["seed"] = args.seed
    return args


def main(argv: Sequence[str] | None = None) -> int:
    """Exit with 0 on success, 2 on bad input, 130 on Ctrl-C and 1 on any other failure."""
    try:
        with reliable_stdout(), remembering_ctrl_c():
            args = parse(sys.argv[1:] if argv is None else argv)
            return args.run(args) or 0
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (InputError, DivergedError, OSError) as error:
        print(f"lecf-bench: {error}", file=sys.stderr)
        bad_path = FileExistsError | FileNotFoundError | IsADirectoryError | NotADirectoryError
        return 2 if isinstance(error, InputError | bad_path) else 1
    except KeyboardInterrupt:
        print("lecf-bench: interrupted.", file=sys.stderr)
        return 130
