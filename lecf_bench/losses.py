"""Losses that several models share. Each is a mean over the batch."""

import torch
import torch.nn.functional as F
from torch import Tensor


def bpr(positive: Tensor, negative: Tensor) -> Tensor:
    return F.softplus(negative - positive).mean()


def margin(positive: Tensor, negative: Tensor, gap: float) -> Tensor:
    return F.relu(negative - positive + gap).mean()


def bce(positive: Tensor, negative: Tensor) -> Tensor:
    """Cross-entropy on logits, with the positives and the negatives weighted alike."""
    return (F.softplus(-positive).mean() + F.softplus(negative).mean()) / 2


def half_squares(*tensors: Tensor) -> Tensor:
    """Half the sum of squares of all entries."""
    return torch.stack([torch.dot(x.reshape(-1), x.reshape(-1)) for x in tensors]).sum() / 2
