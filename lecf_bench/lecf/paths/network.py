"""The small network that weighs a candidate's path sums."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from lecf_bench.lecf.paths.settings import PathSettings
from lecf_bench.ops import take

_ROUNDING = 1e-5
"""A smaller feature may be rounding error, which must not set its scale."""
_BATCH = 64
_ROWS_FOR_SCALES = 50_000


class Network(nn.Module):
    """Two hidden layers. `fit` alone changes the weights, so to a Trainer they are buffers."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        first, second, last = (
            nn.Linear(width, hidden),
            nn.Linear(hidden, hidden),
            nn.Linear(hidden, 1),
        )
        self.first, self.first_bias = nn.Buffer(first.weight.data), nn.Buffer(first.bias.data)
        self.second, self.second_bias = nn.Buffer(second.weight.data), nn.Buffer(second.bias.data)
        self.last = nn.Buffer(last.weight.data[0])
        self.scale, self.mean, self.deviation = (nn.Buffer(torch.ones(width)) for _ in range(3))

    def _weights(self) -> tuple[Tensor, ...]:
        return self.first, self.first_bias, self.second, self.second_bias, self.last

    def _compressed(self, features: Tensor) -> Tensor:
        """Close to linear near 0, and logarithmic beyond a feature's median."""
        ratio = features / self.scale
        return ratio.abs().log1p_().copysign_(ratio)

    def _inputs(self, features: Tensor) -> Tensor:
        return self._compressed(features).sub_(self.mean).div_(self.deviation)

    def forward(self, features: Tensor) -> Tensor:
        return _logits(self._inputs(features), self._weights())

    def fit(self, features: Tensor, targets: Tensor, usable: Tensor, s: PathSettings) -> None:
        """Minimise the cross-entropy of `targets` among each query's `usable` candidates."""
        rows = features.flatten(0, 1)
        rows = take(
            rows, torch.randint(len(rows), (_ROWS_FOR_SCALES,))[: len(rows)].to(rows.device)
        )
        sizes = rows.abs().T.contiguous()
        sizes.masked_fill_(sizes < _ROUNDING, torch.nan)
        self.scale.copy_(sizes.nanquantile(0.5, 1).nan_to_num(1))
        deviation, mean = torch.std_mean(self._compressed(rows), 0, correction=0)
        self.mean.copy_(mean)
        self.deviation.copy_(deviation + 0.01)
        for block in features.split(_BATCH):
            block.copy_(self._inputs(block))

        kept = self._weights()
        weights = [weight.to(features, copy=True).requires_grad_() for weight in kept]
        orders = (torch.randperm(len(features)).to(features.device) for _ in range(s.passes))
        batches = [batch for order in orders for batch in order.split(_BATCH)]
        optimizer = torch.optim.AdamW(weights, weight_decay=s.network_decay, fused=True)
        for step, batch in enumerate(batches):
            done = (step + 0.5) / len(batches)  # the rate rises for a fifth, then falls to 0
            optimizer.param_groups[0]["lr"] = s.network_lr * min(5 * done, 1.25 * (1 - done))
            with torch.enable_grad():
                logits = _logits(take(features, batch), weights)
                chances = logits.masked_fill(~take(usable, batch), -1e4).log_softmax(1)
                wanted = take(targets, batch)
                loss = -(chances * wanted).sum() / wanted.sum()
            for weight, gradient in zip(weights, torch.autograd.grad(loss, weights), strict=True):
                weight.grad = gradient
            optimizer.step()
        for buffer, weight in zip(kept, weights, strict=True):
            buffer.copy_(weight.detach())


def _logits(inputs: Tensor, weights: Sequence[Tensor]) -> Tensor:
    first, first_bias, second, second_bias, last = weights
    hidden = F.silu(F.linear(inputs.to(first.dtype), first, first_bias))
    return (hidden + F.silu(F.linear(hidden, second, second_bias))) @ last
