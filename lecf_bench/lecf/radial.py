"""The radial boost of `lecf-plus`: a node's degree sets its distance from a reference point."""

import torch.nn.functional as F
from torch import Tensor, nn

from lecf_bench.lecf.attention import DegreeCurves
from lecf_bench.ops import geometry


class RadialBoost(nn.Module):
    """Moves each point along its geodesic from a learned centre. Popular items end up central."""

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.centre = geometry.points(1, dim, 0.0)
        self.radius = DegreeCurves(2, start=1.5, slope=-0.1)

    def forward(self, x: Tensor, is_item: Tensor, degree: Tensor) -> Tensor:
        centre = self.centre[0]
        tangent = x.addcmul((x @ geometry.flip(centre))[:, None], centre)
        length = geometry.row_dot(geometry.flip(tangent), tangent).clamp(min=1e-12).sqrt()
        # A true bound, which only the rounding error of far points can break.
        length = length.maximum(tangent.detach().norm(dim=1) / (2 * centre[0].detach()))
        radius = F.softplus(self.radius(is_item.long(), degree)).clamp(max=geometry.MAX_RADIUS)
        return (tangent * (radius.sinh() / length)[:, None]).addcmul(radius.cosh()[:, None], centre)
