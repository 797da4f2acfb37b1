"""LECF's settings. Its ablations and extensions differ in nothing else."""

from dataclasses import dataclass

from lecf_bench.errors import require
from lecf_bench.settings import RankingSettings


@dataclass
class LECFSettings(RankingSettings):
    kg_layers: int = 1
    """L1: layers of the item attribute generator."""
    cf_layers: int = 2
    """L2: LECF layers."""
    neighbours: int = 32
    """t: neighbours that sparse attention keeps for each node, beside its self-loop."""
    width: int = 16
    """The size of attributes and messages, and the number of anchor points."""
    kg_omega: float = 1.0
    cf_omega: float = 1.0
    """Layer l has weight omega^l in Eq. 19 and Eq. 20."""
    kg_layer_zero: bool = False
    cf_layer_zero: bool = False
    """Whether the free points count in Eq. 19 and Eq. 20."""
    init_scale: float = 0.1
    init_boost: float = 0.0
    """log(beta) before training."""

    loss: str = "margin"
    batch_size: int = 8192
    optimizer: str = "rsgd"
    """For the points: `rsgd` or `adam`."""
    lr: float = 0.005
    momentum: float = 0.95
    weight_decay: float = 0.01
    """`lr`, `momentum` and `weight_decay` act on points; `weight_lr` and `l2` on weights."""
    weight_lr: float = 0.005
    l2: float = 1e-5

    space: str = "hyperbolic"
    """`hyperbolic` or `euclidean`."""
    attention: str = "sparse"
    """`sparse`, or `random` neighbours with uniform weights."""
    message: str = "distance"
    """What Eq. 13 sees of the two points: `distance`, `none` or raw `coordinates`."""
    transform: str = "boost"
    """pi in Eq. 14: `boost`, `matrix` or `none`."""

    radial: bool = False
    """Move each final point to a radius predicted from its degree."""
    degree_attention: bool = False
    """Let attention see each neighbour's degree."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.positive("kg_layers", "cf_layers", "neighbours", "width", "kg_omega", "cf_omega")
        self.positive("init_scale", "weight_lr")
        self.non_negative("weight_decay")
        self.fraction("momentum")
        self.one_of("optimizer", ("rsgd", "adam"))
        self.one_of("space", ("hyperbolic", "euclidean"))
        self.one_of("attention", ("sparse", "random"))
        self.one_of("message", ("distance", "none", "coordinates"))
        self.one_of("transform", ("boost", "matrix", "none"))
        require(
            self.space == "hyperbolic" or not (self.radial or self.transform == "matrix"),
            "model.radial and model.transform=matrix need model.space=hyperbolic.",
        )
