"""Ranking losses. Each is a mean over the batch."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor


def _mean(loss: Tensor, weight: Tensor | None) -> Tensor:
    return (loss if weight is None else loss * weight).mean()


def bpr(positive: Tensor, negative: Tensor, weight: Tensor | None = None) -> Tensor:
    return _mean(F.softplus(negative - positive), weight)


def margin(positive: Tensor, negative: Tensor, gap: float, weight: Tensor | None = None) -> Tensor:
    return _mean(F.relu(negative - positive + gap), weight)


def bce(positive: Tensor, negative: Tensor) -> Tensor:
    """Cross-entropy on logits, with the positives and the negatives weighted alike."""
    return (F.softplus(-positive).mean() + F.softplus(negative).mean()) / 2


def sampled_softmax(
    positive: Tensor, candidates: Tensor, focus: float = 0.0, weight: Tensor | None = None
) -> Tensor:
    """log(1 + R), where the soft rank R is the sum of exp(candidate - positive) over a row.

    With a `focus`, log(1 + R / (1 + focus)) is subtracted, so the loss levels off beyond that rank.
    """
    log_rank = candidates.logsumexp(1) - positive
    loss = F.softplus(log_rank)
    return _mean(loss - F.softplus(log_rank - math.log1p(focus)) if focus else loss, weight)


def half_squares(*tensors: Tensor) -> Tensor:
    """Half the sum of squares of all entries."""
    return torch.stack([torch.dot(x.reshape(-1), x.reshape(-1)) for x in tensors]).sum() / 2
