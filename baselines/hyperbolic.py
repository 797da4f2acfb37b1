"""Maps of the unit hyperboloid as scalar factors, for models that work on inner products."""

from torch import Tensor

from lecf_bench.ops import geometry
from lecf_bench.ops.geometry import MAX_RADIUS, distance

TINY = 1e-7


def length(x: Tensor) -> Tensor:
    """The length of each row, kept away from zero."""
    return geometry.length(x, TINY)


def exp_factors(length: Tensor, limit: float = MAX_RADIUS) -> tuple[Tensor, Tensor]:
    """`time` and `scale` such that exp0(v) = (time, scale * v), at a radius of at most `limit`."""
    grown = length.clamp(max=limit).expm1()  # the CPU vectorises this, but not cosh or sinh
    excess = grown.square() / (2 * grown + 2)
    return 1 + excess, (grown - excess) / length


def log_factor(cosh: Tensor) -> Tensor:
    """d / sinh d, from cosh d: log0(time, space) = log_factor(time) * space."""
    cosh = cosh.clamp(min=1 + 1e-6)
    return distance(cosh) * ((cosh - 1) * (cosh + 1)).rsqrt()
