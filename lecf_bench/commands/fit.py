import argparse
from pathlib import Path

from lecf_bench.commands import accept_overrides, metrics_table
from lecf_bench.errors import require


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", help="a name, recbole:NAME or module:Class (default: lecf)")
    parser.add_argument("--data", help="a registered name or a folder (default: demo)")
    parser.add_argument("--seed", type=int, help="the model's seed (default: 0)")
    parser.add_argument("--out", type=Path, help="the run's folder (default: a new one in runs/)")
    parser.add_argument(
        "--config", action="append", default=[], metavar="FILE", help="YAML settings; repeatable"
    )
    parser.add_argument("--resume", type=Path, metavar="DIR", help="continue this run")
    accept_overrides(parser, "model.dim=32 trainer.max_epochs=5")


def run(args: argparse.Namespace) -> None:
    from lecf_bench import experiment
    from lecf_bench.config import parse_overrides, resolve

    overrides = parse_overrides(args.overrides)
    if args.seed is not None:
        overrides["seed"] = args.seed
    if args.resume:
        require(
            not (args.model or args.data or args.out or args.config),
            "--resume takes the model, the data and the settings from the run's folder.",
        )
        outcome = experiment.resume(args.resume, overrides)
    else:
        outcome = experiment.fit(resolve(args.model, args.data, args.config, overrides), args.out)
    if outcome:
        record = outcome.record
        print(
            f"{record['label']} on {record['data']}, seed {record['seed']}: best epoch "
            f"{record['best_epoch']} of {record['epochs']}, {record['test_users']:,} test users"
        )
        print(metrics_table({"valid": record["valid"], "test": record["test"]}))
        print(f"Saved in {outcome.folder}")
