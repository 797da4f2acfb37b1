"""The one rule of patience, and the pruner, on curves with known shapes."""

import math

import optuna
import pytest
from support import trained

from lecf_bench.runs.stopping import has_stalled, validation_gap
from lecf_bench.tuning.pruning import OutOfReach, read_bands

EPOCHS = [epoch for epoch in range(1, 1001) if epoch % validation_gap(epoch) == 0]


def stops_at(curve):
    for count, epoch in enumerate(EPOCHS, 1):
        seen = EPOCHS[:count]
        if has_stalled(epoch, max(seen, key=curve), [*map(curve, seen)]):
            return epoch
    return None


def test_a_curve_that_peaks_at_once_stops_early():
    assert stops_at(lambda epoch: 1 / epoch) == 44


def test_patience_grows_with_the_run():
    assert stops_at(lambda epoch: -abs(epoch - 384)) == 480


def test_a_curve_that_climbs_back_from_a_sag_goes_on():
    def sag(epoch):  # popularity first; it passes that figure again only after epoch 120
        return 1.0 if epoch <= 2 else min(epoch, 192) / 120

    assert stops_at(sag) > 192


def test_a_real_run_follows_the_rule_and_a_given_patience_replaces_it(demo):
    frozen = {"model__lr": 1e-30, "model__dim": 4}
    history = trained("bpr", demo, 100, **frozen).monitor.history
    validated = [row["epoch"] for row in history if "valid/recall@20" in row]
    assert validated == [1, 2, 3, *range(4, 16, 2), *range(16, 45, 4)]
    assert len(trained("bpr", demo, 100, patience=5, **frozen).monitor.history) == 6


def test_a_run_stops_when_its_rate_has_decayed(demo):
    training = trained("bpr", demo, 100, model__lr_decay=0.7)
    assert len(training.monitor.history) == 10  # the first validation with 0.7 ** epoch < 0.05
    assert training.monitor.out_of_patience


def pruned_at(curve, leader):
    study = optuna.create_study(direction="maximize", pruner=OutOfReach(1000))
    study.add_trial(optuna.trial.create_trial(value=leader))
    trial = study.ask()
    for epoch in EPOCHS:
        trial.report(curve(epoch), epoch)
        if trial.should_prune():
            return epoch
    return None


def test_a_flat_trial_far_behind_is_pruned_and_a_slow_learner_is_not():
    assert pruned_at(lambda epoch: 0.05, leader=0.1) == 96
    assert pruned_at(lambda epoch: 0.011 * math.log2(epoch), leader=0.1) is None


@pytest.mark.parametrize("power", [0.1, 0.3, 0.5, 0.8, 1.0])
@pytest.mark.parametrize("start", [0.0, 0.22])
def test_a_winner_whose_curve_never_bends_upwards_is_not_pruned(start, power):
    def curve(epoch):  # ends at 0.35
        return start + (0.35 - start) * (epoch / 1000) ** power

    assert pruned_at(curve, leader=0.34) is None


def test_a_steady_climber_that_would_end_behind_is_pruned():
    assert pruned_at(lambda epoch: 0.22 + 0.1 * epoch / 1000, leader=0.34) == 96


def test_a_trial_that_has_led_is_never_pruned():
    assert pruned_at(lambda epoch: 0.2 / epoch, leader=0.1) is None


@pytest.mark.parametrize("spec", [{"min_iter": 3}, {"max_iter": 27, "s": 2}])
def test_the_first_band_is_that_of_wandb(spec):
    assert read_bands({"type": "hyperband", **spec}) == (3, 3)
