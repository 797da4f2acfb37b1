"""The two spaces that LECF can live in, behind one set of operations.

In both, a point has a leading extra coordinate, a mean is a normalised sum, and the *gap*
between two points is an increasing function of their distance that is bilinear in their `query`
and `key`. That is what lets every step be an inner product or a weighted sum.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from lecf_bench.ops import FixedPairs, geometry, take


class Hyperbolic:
    """The gap is -<x, y>, the hyperbolic cosine of the distance."""

    def parameter(self, n: int, dim: int, scale: float) -> nn.Parameter:
        return geometry.points(n, dim, scale)

    def points(self, parameter: Tensor) -> Tensor:
        return parameter

    def query(self, x: Tensor) -> Tensor:
        """`query(x) . key(y)` is minus the gap."""
        return geometry.flip(x)

    def key(self, x: Tensor) -> Tensor:
        return x

    def gaps(self, pairs: FixedPairs, x: Tensor) -> Tensor:
        return pairs.spread(-pairs.dot(x, lorentz=True), own=1.0)

    def distance(self, gap: Tensor) -> Tensor:
        return geometry.distance(gap)

    def normalise(self, z: Tensor) -> Tensor:
        return geometry.normalise(z)

    def shift_scale(self, beta: Tensor, gap: Tensor) -> Tensor:
        """The factor that makes x + beta * e a point, from the gap between x and e."""
        return (1 + beta * (beta + 2 * gap.clamp(min=1))).rsqrt()

    def shifted_gap(self, beta: Tensor, xe: Tensor, xy: Tensor, ey: Tensor) -> Tensor:
        """The gap between N(x + beta * e) and y, from the three gaps among x, e and y."""
        return (xy + beta * ey) * self.shift_scale(beta, xe)


class Euclidean(Hyperbolic):
    """Points are (1, x) and the gap is the squared distance."""

    def parameter(self, n: int, dim: int, scale: float) -> nn.Parameter:
        return nn.Parameter(torch.empty(n, dim).uniform_(-scale, scale))

    def points(self, parameter: Tensor) -> Tensor:
        return F.pad(parameter, (1, 0), value=1.0)

    def query(self, x: Tensor) -> Tensor:
        one, space = x.split([1, x.shape[1] - 1], 1)
        return torch.cat([-space.square().sum(1, keepdim=True), 2 * space, -one], 1)

    def key(self, x: Tensor) -> Tensor:
        return torch.cat([x, x.square().sum(1, keepdim=True) - 1], 1)

    def gaps(self, pairs: FixedPairs, x: Tensor) -> Tensor:
        squares, edges = x.square().sum(1), pairs.distinct
        gaps = take(squares, edges.row) + take(squares, edges.col) - 2 * pairs.dot(x)
        return pairs.spread(gaps, own=0.0)

    def distance(self, gap: Tensor) -> Tensor:
        return gap.clamp(min=2e-6).sqrt()

    def normalise(self, z: Tensor) -> Tensor:
        return z / z[:, :1]

    def shift_scale(self, beta: Tensor, gap: Tensor) -> Tensor:
        return 1 / (1 + beta)

    def shifted_gap(self, beta: Tensor, xe: Tensor, xy: Tensor, ey: Tensor) -> Tensor:
        return (xy + beta * ey - beta * xe / (1 + beta)) / (1 + beta)


Space = Hyperbolic
SPACES = {"hyperbolic": Hyperbolic(), "euclidean": Euclidean()}


def layer_sum(layers: list[Tensor], omega: float) -> Tensor:
    """The sum in Eq. 19 and Eq. 20, before it is normalised. The first layer has weight one."""
    total = layers[0]
    for power, layer in enumerate(layers[1:], 1):
        total = total.add(layer, alpha=omega**power)
    return total
