"""One module per command. Each imports heavy libraries inside `run`, so that help is instant."""

import argparse
from collections.abc import Sequence


def accept_overrides(parser: argparse.ArgumentParser, example: str) -> None:
    """Collect the command's `key=value` arguments in `args.overrides`."""
    parser.set_defaults(overrides=[])
    parser.epilog = f"Change settings with key=value arguments, such as {example}."


def accept_config(parser: argparse.ArgumentParser, example: str) -> None:
    accept_overrides(parser, example)
    parser.add_argument(
        "--config", action="append", default=[], metavar="FILE", help="YAML settings; repeatable"
    )


def accept_trust(parser: argparse.ArgumentParser, force: str = "use an edited plug-in") -> None:
    parser.add_argument("--trust", action="store_true", help="import the plug-in that a run names")
    parser.add_argument("--force", action="store_true", help=force)


def accept_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workers", type=int, default=1, help="processes, which share the cores or the GPUs"
    )
    parser.add_argument("--storage", metavar="URL", help="share trials through this database")
    parser.add_argument("--wandb", action="store_true", help="log to Weights & Biases")


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Rows of text in left-aligned columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def metrics_table(splits: dict[str, dict[str, float]]) -> str:
    keys = list(next(iter(splits.values())))
    rows = [[name, *(f"{100 * row[key]:.2f}" for key in keys)] for name, row in splits.items()]
    return aligned([["(%)", *keys], *rows])
