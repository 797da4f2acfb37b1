"""When to validate and when to stop: one rule for every model.

It scales with the run, since one model's epoch may do the work of ten of another's.
`benchmarks/stopping.py` replays it on complete curves.
"""

from collections.abc import Sequence

LEAST_PATIENCE = 40
"""Epochs. Validation can sag for over 30, after popularity is learnt and before the rest is."""
PATIENCE_SHARE = 0.25
LEAST_RATE = 0.05
"""A run also stops once `model.lr_decay` has brought its rates below this share of their start."""
TREND = 3
"""Validations in each of the two windows that tell whether a curve is rising."""


def validation_gap(epoch: int) -> int:
    """An epoch is validated if this divides it: 2 from epoch 4, 4 from 16, 8 from 64 and so on."""
    return 1 if epoch < 4 else 2 if epoch < 16 else max(4, 2 ** epoch.bit_length() // 16)


def has_stalled(epoch: int, best_epoch: int, figures: Sequence[float]) -> bool:
    """Whether the best epoch lies far enough back, and the validation `figures` are not rising."""
    waited = epoch - best_epoch >= max(LEAST_PATIENCE, PATIENCE_SHARE * best_epoch)
    return waited and sum(figures[-TREND:]) <= sum(figures[-2 * TREND : -TREND])
