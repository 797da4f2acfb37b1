"""The paired test over users, and the correction for making many of them."""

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


def paired_test(a: np.ndarray, b: np.ndarray) -> Paired | None:
    """Student's two-sided paired t-test over the users with both figures, if there are two."""
    known = ~(np.isnan(a) | np.isnan(b))
    a, b = a[known], b[known]
    n = len(a)
    if n < 2:
        return None
    difference, error = float((a - b).mean()), float((a - b).std(ddof=1) / n**0.5)
    if abs(difference) < 1e-12:  # averaging equal figures over seeds leaves rounding errors
        difference, p = 0.0, 1.0
    else:
        p = float(2 * stdtr(n - 1, -abs(difference) / error)) if error else 0.0
    margin = float(stdtrit(n - 1, 1 - LEVEL / 2)) * error
    means = float(a.mean()), float(b.mean())
    return Paired(n, *means, difference, difference - margin, difference + margin, p)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment, which bounds the chance of any false finding."""
    p = np.array(p_values, dtype=float)
    order = p.argsort()
    p[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return p.tolist()
