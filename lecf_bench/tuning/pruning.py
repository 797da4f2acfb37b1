"""Stopping trials that cannot win."""

from statistics import fmean
from typing import Any

from optuna import Study
from optuna.pruners import BasePruner, SuccessiveHalvingPruner
from optuna.trial import FrozenTrial

from lecf_bench.runs.stopping import TREND
from lecf_bench.support.errors import require

FIRST_JUDGED = 96
"""The epoch. Before it, a slow learner cannot be told from a poor one."""


class OutOfReach(BasePruner):
    """Prunes a trial that would not catch the leader even if it kept its pace to the last epoch.

    Its pace is its gain per epoch over the latest half of its run, so only a curve that bends
    upwards can do better. Optuna's own pruners compare trials at equal epochs instead, and so
    prune the slow learners that end best.
    """

    def __init__(self, last_epoch: int) -> None:
        self.last_epoch = last_epoch

    def prune(self, study: Study, trial: FrozenTrial) -> bool:
        epoch, curve = trial.last_step or 0, sorted(trial.intermediate_values.items())
        if epoch < FIRST_JUDGED or curve[0][0] > epoch / 2:
            return False
        then, before = _smoothed(curve, epoch / 2)
        lately, now = _smoothed(curve, epoch)
        pace = (now - before) / (lately - then)
        hope = now + pace * (self.last_epoch - lately)
        trials = study.get_trials(deepcopy=False)
        leader = max((other.value for other in trials if other.value is not None), default=0)
        return max(hope, *trial.intermediate_values.values()) < leader


def _smoothed(curve: list[tuple[int, float]], end: float) -> tuple[float, float]:
    """The mean epoch and figure of the last few validations up to epoch `end`."""
    epochs, figures = zip(*[point for point in curve if point[0] <= end][-TREND:], strict=True)
    return fmean(epochs), fmean(figures)


def read_bands(spec: Any) -> tuple[int, float] | None:
    """The first band and the factor between bands, from W&B's `early_terminate`."""
    if spec is None:
        return None
    require(
        isinstance(spec, dict) and spec.get("type") == "hyperband",
        "early_terminate must have 'type: hyperband'.",
    )
    numbers = {key: value for key, value in spec.items() if key not in ("type", "strict")}
    eta = numbers.pop("eta", 3)
    require(
        set(numbers) in ({"min_iter"}, {"max_iter", "s"})
        and all(type(value) is int and value > 0 for value in numbers.values())
        and isinstance(eta, int | float)
        and eta > 1,
        "early_terminate takes min_iter, or max_iter and s, all whole numbers above 0, "
        "and an eta above 1.",
    )
    return spec.get("min_iter") or max(1, int(spec["max_iter"] / eta ** spec["s"])), eta


def halving(first: int, eta: float) -> BasePruner:
    return SuccessiveHalvingPruner(first, reduction_factor=max(2, round(eta)))
