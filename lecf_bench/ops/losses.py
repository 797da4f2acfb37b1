"""Losses that several models share. Each is a mean over the batch."""

import torch
import torch.nn.functional as F
from torch import Tensor


def mean(losses: Tensor, weight: Tensor | None) -> Tensor:
    return (losses if weight is None else losses * weight).mean()


def bpr(positive: Tensor, negative: Tensor, weight: Tensor | None = None) -> Tensor:
    return mean(F.softplus(negative - positive), weight)


def margin(
    positive: Tensor, negative: Tensor, gap: Tensor | float, weight: Tensor | None = None
) -> Tensor:
    return mean(F.relu(negative - positive + gap), weight)


def bce(positive: Tensor, negative: Tensor) -> Tensor:
    """Cross-entropy on logits, with the positives and the negatives weighted alike."""
    return (F.softplus(-positive).mean() + F.softplus(negative).mean()) / 2


def half_squares(*tensors: Tensor) -> Tensor:
    """Half the sum of squares of all entries."""
    return torch.stack([torch.dot(x.reshape(-1), x.reshape(-1)) for x in tensors]).sum() / 2
