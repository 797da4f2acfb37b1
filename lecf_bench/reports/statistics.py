"""The paired test over users, seeds and splits, and the correction for making many of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

LEVEL = 0.05


@dataclass(frozen=True)
class Paired:
    users: int
    a: float
    b: float
    difference: float
    low: float
    high: float
    """The 95% confidence interval of `a - b`."""
    p: float


def paired_test(
    a: Sequence[np.ndarray], b: Sequence[np.ndarray], users: Sequence[np.ndarray] = ()
) -> Paired | None:
    """A two-sided t-test of the mean difference. It needs two users with both figures.

    For each split, `a` and `b` hold figures [seeds, users], which are NaN where a user has none.
    With several splits, `users` holds each one's user indices. docs/comparing.md has the method.
    """
    known = [~(np.isnan(x[0]) | np.isnan(y[0])) for x, y in zip(a, b, strict=True)]
    if min(mask.sum() for mask in known) < 2:
        return None
    a, b = ([x[:, mask] for x, mask in zip(side, known, strict=True)] for side in (a, b))
    gaps = [x.mean(0) - y.mean(0) for x, y in zip(a, b, strict=True)]
    if len(gaps) == 1:
        shares = _shares(gaps[0])[None]
        repeats = [(x.mean(1), _shares(x)) for x in (a[0], b[0]) if (x != x[0]).any()]
    else:  # the splits' spread holds that of their seeds
        indices = [index[mask] for index, mask in zip(users, known, strict=True)]
        everyone = np.unique(np.concatenate(indices))
        shares = np.zeros((len(gaps), len(everyone)))
        for row, index, gap in zip(shares, indices, gaps, strict=True):
            row[everyone.searchsorted(index)] = _shares(gap)
        repeats = [(np.array([gap.mean() for gap in gaps]), shares)]
    error, freedom = _error(shares.mean(0), repeats)
    mean_a, mean_b = (float(np.mean([x.mean() for x in side])) for side in (a, b))
    difference = mean_a - mean_b
    if abs(difference) < 1e-12:  # averaging equal figures over seeds leaves rounding errors
        difference, p = 0.0, 1.0
    else:
        p = float(2 * stdtr(freedom, -abs(difference) / error)) if error else 0.0
    margin = float(stdtrit(freedom, 1 - LEVEL / 2)) * error
    interval = difference - margin, difference + margin
    return Paired(shares.shape[1], mean_a, mean_b, difference, *interval, p)


def _shares(figures: np.ndarray) -> np.ndarray:
    """Each user's share in the error of the mean: their squares add up to its variance."""
    n = figures.shape[-1]
    return (figures - figures.mean(-1, keepdims=True)) / (n * (n - 1)) ** 0.5


def _error(shares: np.ndarray, repeats: list[tuple[np.ndarray, np.ndarray]]) -> tuple[float, float]:
    """The standard error and Satterthwaite's degrees of freedom, with users and repeats random.

    Each of `repeats` holds the means [repeats] and the shares [repeats, users] of seeds or splits.
    """
    of_users = float(shares @ shares)
    of_repeats = sum(means.var(ddof=1) / len(means) for means, _ in repeats)
    in_both = sum(own.var(0, ddof=1).sum() / len(own) for _, own in repeats)
    variance = of_users + max(of_repeats - in_both, 0)
    doubt = of_users**2 / (len(shares) - 1)
    if repeats:
        counts = np.array([len(means) for means, _ in repeats])
        doubt += of_repeats**2 * (1 / counts**2 / (counts - 1)).sum() / (1 / counts).sum() ** 2
    return variance**0.5, max(variance**2 / doubt, 1) if doubt else 1


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment, which bounds the chance of any false finding."""
    p = np.array(p_values, dtype=float)
    order = p.argsort()
    p[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return p.tolist()
