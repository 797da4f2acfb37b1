"""LECF's settings. Its ablations and extensions differ in nothing else."""

from dataclasses import dataclass

from lecf_bench.modeling.settings import (
    RankingSettings,
    above_zero,
    depth,
    fraction,
    non_negative,
    one_of,
)
from lecf_bench.support.errors import require


@dataclass
class LECFSettings(RankingSettings):
    kg_layers: int = depth(1)
    """L1: layers of the item attribute generator."""
    cf_layers: int = depth(2)
    """L2: LECF layers."""
    neighbours: int = above_zero(32)
    """t: neighbours that sparse attention keeps for each node, beside its self-loop."""
    width: int = above_zero(16)
    """The size of attributes and messages, and the number of anchor points."""
    kg_omega: float = above_zero(1.0)
    cf_omega: float = above_zero(1.0)
    """Layer l has weight omega^l in Eq. 19 and Eq. 20."""
    kg_layer_zero: bool = False
    cf_layer_zero: bool = False
    """Whether the free points count in Eq. 19 and Eq. 20."""
    init_scale: float = above_zero(0.03)
    init_boost: float = 1.5
    """log(beta) before training."""

    loss: str = "margin"
    batch_size: int = 8192
    optimizer: str = one_of("rsgd", "adam")
    """For the points."""
    lr: float = 0.002
    momentum: float = fraction(0.95)
    weight_decay: float = non_negative(0.01)
    """`lr`, `momentum` and `weight_decay` act on points; `weight_lr` and `l2` on weights."""
    weight_lr: float = above_zero(0.005)
    l2: float = 1e-5

    space: str = one_of("hyperbolic", "euclidean")
    attention: str = one_of("sparse", "random")
    """`sparse`, or `random` neighbours with uniform weights."""
    message: str = one_of("distance", "none", "coordinates")
    """What Eq. 13 sees of the two points: `distance`, `none` or raw `coordinates`."""
    transform: str = one_of("boost", "matrix", "none")
    """pi in Eq. 14: `boost`, `matrix` or `none`."""

    radial: bool = False
    """Move each final point to a radius predicted from its degree."""
    degree_attention: bool = False
    """Let attention see each neighbour's degree."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            self.space == "hyperbolic" or not (self.radial or self.transform == "matrix"),
            "model.radial and model.transform=matrix need model.space=hyperbolic.",
        )
