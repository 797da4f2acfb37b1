"""The unit hyperboloid, <x, x> = -1. A point is a row whose first coordinate is time."""

import math
import warnings
from typing import Any

import torch
from torch import Tensor

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # geoopt scripts its functions, which torch deprecates
    import geoopt

MAX_RADIUS = 5.0
"""Optimisers keep points this near the origin. Beyond it float32 cannot tell near points apart."""

_NEAREST = 1 + 1e-6  # arcosh has no finite slope at 1


def lift(space: Tensor) -> Tensor:
    """The points with these space coordinates."""
    return torch.cat([(1 + space.square().sum(-1, keepdim=True)).sqrt(), space], -1)


def length(x: Tensor, least: float = 1e-12) -> Tensor:
    """The Euclidean length of each row, kept at `least` or more."""
    return _Length.apply(x, least)


class _Length(torch.autograd.Function):
    """The gradient of torch's norm takes three passes over `x`, and this one takes one."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, least: float) -> Tensor:
        size = torch.linalg.vector_norm(x, dim=-1).clamp_(min=least)
        ctx.save_for_backward(x, torch.where(size > least, size.reciprocal(), 0))
        return size

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        x, inverse = ctx.saved_tensors
        return x * (grad * inverse)[..., None], None


def exp0(tangent: Tensor) -> Tensor:
    """The exponential map at the origin: [..., n] -> [..., n + 1]."""
    size = length(tangent)[..., None]
    return torch.cat([size.cosh(), tangent * (size.sinh() / size)], -1)


def log0(x: Tensor) -> Tensor:
    """The logarithmic map at the origin: [..., n + 1] -> [..., n]."""
    space = x[..., 1:]
    size = length(space)[..., None]
    return space * (size.asinh() / size)


def as_points(x: Tensor) -> geoopt.ManifoldParameter:
    return geoopt.ManifoldParameter(x, manifold=geoopt.Lorentz())


def points(n: int, dim: int, scale: float) -> geoopt.ManifoldParameter:
    """`n` learnable points [n, dim + 1], mapped from tangent coordinates uniform in +-`scale`."""
    return as_points(exp0(torch.empty(n, dim).uniform_(-scale, scale)))


def is_point(parameter: Tensor) -> bool:
    return isinstance(parameter, geoopt.ManifoldParameter)


def flip(x: Tensor) -> Tensor:
    """`x` with time negated, so that a plain inner product with it is the Lorentz product."""
    sign = x.new_ones(x.shape[-1])
    sign[:1].neg_()
    return x * sign


def row_dot(a: Tensor, b: Tensor) -> Tensor:
    """The plain inner product of matching rows."""
    return (a * b).sum(-1)


def distance(cosh: Tensor) -> Tensor:
    """The distance between points with -<x, y> = `cosh`, with a finite slope everywhere."""
    cosh = cosh.clamp(min=_NEAREST)
    return _Arcosh.apply(cosh)


class _Arcosh(torch.autograd.Function):
    """`torch.acosh` from operations that the CPU vectorises."""

    @staticmethod
    def forward(ctx: Any, cosh: Tensor) -> Tensor:
        sinh = (cosh - 1).mul_(cosh + 1).sqrt_()
        ctx.save_for_backward(sinh)
        return (cosh + sinh).log_()

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Tensor:
        return grad / ctx.saved_tensors[0]


def normalise(z: Tensor) -> Tensor:
    """N(z) = z / sqrt(-<z, z>), for a sum of points whose weights add up to one or more."""
    return _Normalise.apply(z)


class _Normalise(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, z: Tensor) -> Tensor:
        time, space = z[..., :1], torch.linalg.vector_norm(z[..., 1:], dim=-1, keepdim=True)
        # Exactly, -<z, z> >= 1. The clamp catches only the rounding error of far points.
        scale = ((time - space) * (time + space)).clamp_(min=1).rsqrt_()
        point = z * scale
        ctx.save_for_backward(point, scale)
        return point

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Tensor:
        point, scale = ctx.saved_tensors
        out = grad * point
        along = out.sum(-1, keepdim=True)
        torch.addcmul(grad, along, point, out=out)
        out[..., :1] = grad[..., :1] - along * point[..., :1]
        return out.mul_(scale)


def boost_matrix(size: int, angle: float) -> Tensor:
    """The boost by a hyperbolic `angle` along the first space axis (Eq. 4)."""
    cosh, sinh = math.cosh(angle), math.sinh(angle)
    matrix = torch.eye(size, dtype=torch.float64)
    matrix[:2, :2] = matrix.new_tensor([[cosh, sinh], [sinh, cosh]])
    return matrix


def rotation_matrix(size: int, angle: float) -> Tensor:
    """The rotation by `angle` in the plane of the first two space axes."""
    cos, sin = math.cos(angle), math.sin(angle)
    matrix = torch.eye(size, dtype=torch.float64)
    matrix[1:3, 1:3] = matrix.new_tensor([[cos, -sin], [sin, cos]])
    return matrix
