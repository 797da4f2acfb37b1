"""The settings of the path ranker."""

from dataclasses import dataclass, field

from lecf_bench.modeling.settings import ModelSettings, above_zero, checked, non_negative, up_to
from lecf_bench.support.errors import unknown

FAMILIES = ("users", "entities", "relations", "chains", "factors", "regression")


@dataclass
class PathSettings(ModelSettings):
    families: list[str] = field(default_factory=lambda: list(FAMILIES))
    """The kinds of path that are summed."""
    candidates: int = up_to(4096, 200)
    """Items of each history that the network scores."""
    folds: int = checked(10, lambda x: 1 < x <= 100, "from 2 to 100")
    queries: int = up_to(1_000_000, 10_000)
    """The network trains on at most so many pairs of a user and a fold."""
    hidden: int = up_to(4096, 32)
    passes: int = up_to(1000, 8)
    network_lr: float = above_zero(0.01)
    network_decay: float = non_negative(0.05)
    most_edges: int = above_zero(1_000_000)
    """With more interactions than this, paths lead through a sample of the users."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for family in self.families:
            if family not in FAMILIES:
                raise unknown("family of paths", family, FAMILIES)
