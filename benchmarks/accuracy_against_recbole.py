"""Train each model with RecBole's trainer and with ours, and compare test Recall@20.

Both sides get the same split, settings and stopping rule, and our evaluator ranks for both:
RecBole's weights are copied into our model, which the tests show to score alike. Each finished
run is added to --out, and runs that are already there are skipped.
"""

import argparse
import json
import sys
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import torch
from recbole_bridge import MATCHED, RecBole, matched, parser, recbole, with_weights

from lecf_bench import KGDataModule, resolve
from lecf_bench.evaluation.settings import HEADLINE
from lecf_bench.runs.training import Training
from lecf_bench.support import files

SIDES = ("recbole", "ours")


def settings_of(name: str, options: argparse.Namespace) -> tuple[dict[str, Any], dict[str, Any]]:
    ours, theirs = matched(name, options.lr, options.batch_size)
    if name != "lightgcn":  # the other penalties differ in form, so neither side has any
        ours["l2"] = 0.0
        theirs |= {"reg_weight": 0.0, "reg_weights": [0.0, 0.0]}
    return ours, theirs


def train_ours(
    name: str, data: KGDataModule, seed: int, options: argparse.Namespace
) -> dict[str, float]:
    overrides = {
        "model": settings_of(name, options)[0],
        "seed": seed,
        "patience": options.patience,
        "trainer.max_epochs": options.max_epochs,
        "trainer.check_val_every_n_epoch": options.validate_every,
        "trainer.enable_progress_bar": False,
    }
    training = Training(resolve(name, overrides=overrides, shipped=False), data)
    record = training.run()
    test = training.evaluate(data.test).metrics[HEADLINE]
    return {"best_epoch": record["best_epoch"], "valid": record["valid"][HEADLINE], "test": test}


def train_theirs(
    name: str, data: KGDataModule, seed: int, options: argparse.Namespace, theirs: RecBole
) -> dict[str, float]:
    ours, settings = settings_of(name, options)
    settings["seed"] = seed
    theirs("start", model=MATCHED[name][0], settings=settings, threads=options.threads)
    best = {"best_epoch": 0, "valid": -1.0}
    for epoch in range(1, options.max_epochs + 1):
        theirs("epoch")
        if epoch % options.validate_every:
            continue
        model = with_weights(name, data.train_data, ours, theirs.state())
        valid = model.evaluate(data.valid).metrics[HEADLINE]
        if valid > best["valid"]:
            best, best_model = {"best_epoch": epoch, "valid": valid}, model
        if epoch - best["best_epoch"] >= options.patience:
            break
    return best | {"test": best_model.evaluate(data.test).metrics[HEADLINE]}


def table(runs: list[dict[str, Any]]) -> str:
    lines = ["| Data | Model | Seeds | RecBole | Ours | Difference |", "|---|---|--:|--:|--:|--:|"]
    for data, name in dict.fromkeys((run["data"], run["model"]) for run in runs):
        mine = [run for run in runs if (run["data"], run["model"]) == (data, name)]
        sides = [[100 * run["test"] for run in mine if run["side"] == side] for side in SIDES]
        if all(sides):
            cells = [f"{mean(x):.2f}" + (f" ± {stdev(x):.2f}" if x[1:] else "") for x in sides]
            cells.append(f"{mean(sides[1]) - mean(sides[0]):+.2f}")
            lines.append(f"| {data} | {name} | {min(map(len, sides))} | {' | '.join(cells)} |")
    return "\n".join(lines)


def main() -> None:
    arguments = parser(__doc__, ["music", "book"], threads=1)
    arguments.add_argument("--out", type=Path, default=Path("accuracy_against_recbole.json"))
    arguments.add_argument("--seeds", type=int, default=3)
    arguments.add_argument("--lr", type=float, default=1e-2)
    arguments.add_argument("--patience", type=int, default=6, help="in epochs")
    arguments.add_argument("--validate-every", type=int, default=2)
    arguments.add_argument("--max-epochs", type=int, default=100)
    options = arguments.parse_args()
    if not 0 < options.validate_every <= options.max_epochs:
        arguments.error("--validate-every must be from 1 to --max-epochs")
    torch.set_num_threads(options.threads)

    keys = ("lr", "batch_size", "patience", "validate_every", "max_epochs")
    result = {"settings": {key: getattr(options, key) for key in keys}, "runs": []}
    stored = json.loads(options.out.read_text()) if options.out.exists() else result
    if stored["settings"] != result["settings"]:
        arguments.error(f"{options.out} holds runs with other settings: {stored['settings']}")
    runs = stored["runs"]
    for source in options.data:
        data = KGDataModule(source)
        wanted = [
            {"data": source, "model": name, "seed": seed, "side": side}
            for name in options.models
            for seed in range(options.seeds)
            for side in SIDES
        ]
        with recbole(options.recbole_python, data) as theirs:
            for run in wanted:
                if any(run.items() <= done.items() for done in runs):
                    continue
                job = run["model"], data, run["seed"], options
                figures = train_ours(*job) if run["side"] == "ours" else train_theirs(*job, theirs)
                runs.append(run | figures)
                files.write_json(options.out, stored)
                print(json.dumps(runs[-1]), file=sys.stderr)
    print(table(runs))


if __name__ == "__main__":
    main()
