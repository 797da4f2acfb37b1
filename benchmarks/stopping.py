"""What the rules of stopping and pruning save and lose, replayed on the curves of `curves.py`.

A loss is in points of validation Recall@20. A cost is the replayed time, as a share of the first
row's. Sweeps try a case's settings in 20 random orders.
"""

import json
import random
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import optuna
from optuna.pruners import BasePruner, MedianPruner, NopPruner, SuccessiveHalvingPruner

from lecf_bench.runs.stopping import has_stalled, validation_gap
from lecf_bench.tuning.pruning import OutOfReach


class Rule(NamedTuple):
    gap: Callable[[int], int]
    stalled: Callable[[int, int, list[float]], bool]


def patience(epochs: int) -> Rule:
    return Rule(lambda _: 2, lambda epoch, best_epoch, _: epoch - best_epoch >= epochs)


OURS = Rule(validation_gap, has_stalled)
STOPPING = {
    "Never stop; validate every second epoch": patience(10**6),
    "Never stop; our validations": Rule(validation_gap, lambda *_: False),
    "Patience 30": patience(30),
    "Patience 60": patience(60),
    "Patience 90": patience(90),
    "**Our rule**": OURS,
}
PRUNING: dict[str, Callable[[], BasePruner]] = {
    "None": NopPruner,
    "Halving from epoch 10": lambda: SuccessiveHalvingPruner(10, 2),
    "Halving from epoch 96": lambda: SuccessiveHalvingPruner(96, 2),
    "Median from epoch 96": lambda: MedianPruner(n_startup_trials=2, n_warmup_steps=96),
    "**Our rule**": lambda: OutOfReach(1000),
}


def replay(run: Any, rule: Rule, trial: optuna.Trial | None = None) -> tuple[float | None, float]:
    """The best figure, or None if pruned, and the seconds."""
    figures: list[float] = []
    best, best_epoch, pruned = 0.0, 0, False
    for place, figure in enumerate(run["curve"], 1):
        if (epoch := 2 * place) % rule.gap(epoch):
            continue
        figures.append(figure / 100)
        if figures[-1] > best:
            best, best_epoch = figures[-1], epoch
        if rule.stalled(epoch, best_epoch, figures):
            break
        if trial:
            trial.report(figures[-1], epoch)
            if pruned := trial.should_prune():
                break
    seconds = epoch * run["epoch_seconds"] + len(figures) * run["validation_seconds"]
    return None if pruned else best, seconds


def one_run(runs: list[Any], rule: Rule) -> tuple[float, float]:
    """The mean figure of the four best settings, and the time of all."""
    results = [replay(run, rule) for run in sorted(runs, key=lambda run: -max(run["curve"]))]
    return fmean(best or 0 for best, _ in results[:4]), sum(seconds for _, seconds in results)


def sweeps(runs: list[Any], pruner: Callable[[], BasePruner]) -> tuple[float, float]:
    """The mean winner, and the mean time."""
    winners, seconds = [], 0.0
    for order in range(20):
        study = optuna.create_study(direction="maximize", pruner=pruner())
        for run in random.Random(order).sample(runs, len(runs)):
            trial = study.ask()
            best, spent = replay(run, OURS, trial)
            study.tell(trial, best, optuna.trial.TrialState.PRUNED if best is None else None)
            seconds += spent
        winners.append(study.best_value)
    return fmean(winners), seconds / 20


def show(title: str, rules: dict[str, Any], measure: Any, cases: dict[str, list[Any]]) -> None:
    print(f"\n| {title} | Mean loss | Worst case | Cost |\n|---|--:|---|--:|")
    results = {name: {c: measure(cases[c], rule) for c in cases} for name, rule in rules.items()}
    first = next(iter(results.values()))
    for name, result in results.items():
        losses = {case: first[case][0] - result[case][0] for case in cases}
        worst = max(losses, key=losses.__getitem__)
        where = f"{losses[worst]:.2f}, {worst.replace('/', ' on ')}" if losses[worst] else ""
        cost = fmean(result[case][1] / first[case][1] for case in cases)
        print(f"| {name} | {fmean(losses.values()):.2f} | {where} | {cost:.0%} |")


def main() -> None:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    cases = defaultdict(list)
    for line in Path(__file__).with_name("curves.jsonl").read_text().splitlines():
        run = json.loads(line)
        cases[run["case"]].append(run)
    show("Stopping", STOPPING, one_run, cases)
    show("Pruning", PRUNING, sweeps, cases)


if __name__ == "__main__":
    main()
