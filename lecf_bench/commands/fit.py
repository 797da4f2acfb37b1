import argparse
import sys
from pathlib import Path

from lecf_bench.commands import accept_config, accept_trust, metrics_table, summary
from lecf_bench.support.errors import require


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", help="a name, recbole:NAME or module:Class (default: lecf)")
    parser.add_argument("--data", help="a registered name or a folder (default: demo)")
    parser.add_argument("--seed", type=int, help="the model's seed (default: 0)")
    parser.add_argument("--out", type=Path, help="the run's folder (default: a new one in runs/)")
    parser.add_argument("--resume", type=Path, metavar="DIR", help="continue this run")
    parser.add_argument("--wandb", action="store_true", help="log to Weights & Biases")
    accept_trust(parser)
    accept_config(parser, "model.dim=32 trainer.max_epochs=5")


def run(args: argparse.Namespace) -> None:
    from lecf_bench.runs import experiment
    from lecf_bench.runs.config import resolve
    from lecf_bench.runs.loading import read_config
    from lecf_bench.runs.tracking import tracked, under_agent

    if args.resume:
        require(
            not (args.model or args.data or args.out or args.config),
            "--resume takes the model, the data and the settings from the run's folder.",
        )
        config = read_config(args.resume, args.overrides, trust=args.trust)
    elif under_agent():
        return _trial(args)
    else:
        config = resolve(args.model, args.data, args.config, args.overrides)
    with tracked(config, args.wandb) as tracker:
        if args.resume:
            outcome = experiment.resume(
                args.resume, args.overrides, tracker.on_epoch, trust=args.trust, force=args.force
            )
        else:
            outcome = experiment.fit(config, args.out, tracker.on_epoch)
        if outcome:
            tracker.conclude(outcome.record)
    if outcome:
        print(summary(outcome))


def _trial(args: argparse.Namespace) -> None:
    from lecf_bench.runs.config import resolve
    from lecf_bench.runs.tracking import agent_trial

    print("WANDB_SWEEP_ID is set, so this is a trial: no folder, no test.", file=sys.stderr)
    record = agent_trial(resolve(args.model, args.data, args.config, args.overrides, tuned=False))
    if record:
        print(record.get("error") or metrics_table({"valid": record["valid"]}))
