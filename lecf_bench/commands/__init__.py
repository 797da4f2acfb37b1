"""One module per command. Each imports heavy libraries inside `run`, so that help is instant."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lecf_bench.runs.experiment import Outcome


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


def accept_metrics(parser: argparse.ArgumentParser) -> None:
    text = "such as recall@50 map@10; accuracy at any cut-off up to 100 needs no new run"
    parser.add_argument("--metrics", nargs="+", default=[], metavar="METRIC@K", help=text)


def metrics_table(splits: dict[str, dict[str, float]]) -> str:
    from lecf_bench.evaluation.metrics import shown

    splits = {name: figures for name, figures in splits.items() if figures}
    keys = list(next(iter(splits.values())))
    rows = [[name, *(f"{shown(k, row[k]):.2f}" for k in keys)] for name, row in splits.items()]
    return aligned([["(%)", *keys], *rows])


def summary(outcome: "Outcome") -> str:
    record = outcome.record
    facts = [f"{record['test_users']:,} test users" if record["test"] else "no test"]
    if record["valid"]:
        facts.insert(0, f"best epoch {record['best_epoch']} of {record['epochs']}")
    elif "epochs" in record:
        rows = record["config"]["data"]["train_on"]
        facts.insert(0, f"{record['epochs']} epoch{'s' * (record['epochs'] > 1)} on {rows}")
    lines = [f"{record['label']} on {record['data']}, seed {record['seed']}: {', '.join(facts)}"]
    lines.append(f"Split: {record['split']}")
    if rules := [f"{n:,} {rule}" for rule, n in record.get("rules", {}).items() if n]:
        lines.append(f"The file has {', '.join(rules)}.")
    if record["test"]:
        lines.append(metrics_table({"valid": record["valid"], "test": record["test"]}))
    return "\n".join([*lines, f"Saved in {outcome.folder}"])
