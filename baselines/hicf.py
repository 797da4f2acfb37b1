"""HICF (Yang et al., KDD 2022, arXiv:2207.09051)."""

from dataclasses import dataclass

import torch
from torch import Tensor

from lecf_bench.baselines.hgcf import HGCF, HGCFSettings
from lecf_bench.modeling.batches import Batch, Phase
from lecf_bench.modeling.settings import up_to
from lecf_bench.ops import pair_products, take


@dataclass
class HICFSettings(HGCFSettings):
    lr: float = 1e-3
    margin: float = 1.0
    negatives: int = up_to(1024, 12)
    """Uniform draws, of which the nearest to the positive item is trained on."""


class HICF(HGCF):
    """HGCF with hard negatives, and a margin that shrinks as a pair moves away from the origin."""

    Settings = HICFSettings
    settings: HICFSettings

    def phases(self) -> list[Phase]:
        return [Phase("interactions", self.settings.batch_size, self.settings.negatives)]

    @torch.no_grad()
    def negative(self, batch: Batch, tangents: Tensor) -> Tensor:
        items, drawn = self.final_points(tangents[self.n_users :]), batch.negatives.T
        products, _ = pair_products(items, batch.items, drawn)
        nearest = (take(items.square().sum(1), drawn) - 2 * products).min(0, keepdim=True).indices
        return drawn.gather(0, nearest)[0]

    def margin(self, user_time: Tensor, item_time: Tensor, cosh: Tensor) -> Tensor | float:
        ratio = (user_time + item_time - 1 - cosh) / (user_time * item_time)
        return self.settings.margin * ratio.sigmoid()
