"""EASE (Steck, WWW 2019, arXiv:1905.03375), with side information and relaxed."""

from dataclasses import dataclass

import numpy as np
import psutil
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import lapack
from torch import Tensor

from lecf_bench.data.training import TrainData
from lecf_bench.modeling.closed_form import ClosedForm
from lecf_bench.modeling.histories import Histories, HistoryScorer
from lecf_bench.modeling.settings import ModelSettings, above_zero, fraction, non_negative
from lecf_bench.ops import constant, take, unique_rows
from lecf_bench.support.errors import require

_PEAK_MATRICES = 3  # float32 matrices of items x items that the solve holds at most
_ROWS_AT_ONCE = 1024


@dataclass
class EASESettings(ModelSettings):
    l2: float = above_zero(200.0)
    """The ridge penalty."""
    kg_weight: float = non_negative(0.0)
    """Each (relation, neighbour) of the graph counts as a user, with entries of this size."""
    dropout: float = fraction(0.0)
    """Adds the penalty that dropping interactions at this rate amounts to."""
    relaxation: float = fraction(0.0)
    """The most weight that an item may have on itself."""
    memory_gb: float = above_zero(8.0)
    """Refuse a solve that needs more than this, or more than is free."""


class EASE(ClosedForm):
    """s(u, .) = x_u B, where B = I - P / diag(P) and P is the inverse of X'X + l2 I.

    A user with one item adds to the diagonal alone, and an item that shares no user with another
    has only zeros in B. Both stay out of the solve, which changes no score.
    """

    Settings = EASESettings
    settings: EASESettings

    def build(self, data: TrainData) -> None:
        s, (row, item, value) = self.settings, self._entries(data)
        shares = row.bincount()[row] > 1
        rows, row = row[shares].unique(return_inverse=True)
        items, col = item[shares].unique(return_inverse=True)
        self._check_memory(len(items))
        slot = torch.full((data.n_items,), len(items))
        self.slot = constant(slot.index_copy_(0, items, torch.arange(len(items))))
        """Each item's row and column in `weight`."""

        def squares(chosen: Tensor | slice) -> Tensor:
            return slot[item[chosen]].bincount(value[chosen].square(), len(items) + 1).float()

        # X'X + diag(penalty) = D (Y'Y + I) D, with D diagonal and Y = X / D over shared rows.
        penalty = s.l2 + squares(slice(None)) * s.dropout / (1 - s.dropout)
        scale = (squares(~shares) + penalty).rsqrt()
        entries = (value[shares] * scale[col]).numpy(), (row.numpy(), col.numpy())
        y = sparse.csr_array(entries, shape=(len(rows) + 1, len(items) + 1))
        weight = torch.from_numpy(_ridge_inverse(y))
        column = torch.maximum(scale * penalty, (1 - s.relaxation) / (scale * weight.diagonal()))
        weight.mul_(-column).mul_(scale[:, None]).fill_diagonal_(0)
        self.weight = constant(weight)
        """B over the solved items, with a last row and column of zeros for all the others."""

    def _entries(self, data: TrainData) -> tuple[Tensor, Tensor, Tensor]:
        """The rows, items and values of X: users, then the features that several items have."""
        (row, item), weight = data.interactions.T, self.settings.kg_weight
        if weight:
            triples = data.both_ways(inverse_relations=True)
            triples = triples[triples[:, 0] < data.n_items]
            feature = unique_rows(triples[:, 1:])[1]
            shared = feature.bincount()[feature] > 1
            row = torch.cat([row, feature[shared] + data.n_users])
            item = torch.cat([item, triples[shared, 0]])
        return row, item, torch.where(row < data.n_users, 1.0, weight)

    def _check_memory(self, items: int) -> None:
        needed = _PEAK_MATRICES * 4 * items**2 / 2**30
        free, allowed = psutil.virtual_memory().available / 2**30, self.settings.memory_gb
        require(
            needed <= min(free, allowed),
            f"ease inverts a dense matrix of {items:,} x {items:,} items, which needs "
            f"{needed:,.1f} GB; {free:,.1f} GB are free and model.memory_gb is {allowed:g}. "
            "item-knn, ials and chebycf need no such matrix.",
        )

    def history_scorer(self) -> HistoryScorer:
        def scores(histories: Histories) -> Tensor:
            slots, start = take(self.slot, histories.items), histories.start[:-1]
            return F.embedding_bag(slots, self.weight, start, mode="sum").index_select(1, self.slot)

        return scores


def _ridge_inverse(y: sparse.csr_array) -> NDArray[np.float32]:
    """The inverse of Y'Y + I. Woodbury's identity moves the solve to the shorter side of Y."""
    n, columns = y.shape[1], y.T.tocsr()
    blocks = [slice(start, start + _ROWS_AT_ONCE) for start in range(0, n, _ROWS_AT_ONCE)]
    small = _ridge_inverse(columns) if y.shape[0] < n else None
    matrix = np.empty((n, n), dtype=np.float32)
    for rows in blocks:
        matrix[rows] = (
            (columns[rows] @ y).toarray() if small is None else -columns[rows] @ small @ y
        )
    matrix.flat[:: n + 1] += 1
    if small is not None:
        return matrix
    factor, failed = lapack.spotrf(matrix.T, overwrite_a=True)
    require(not failed, "ease cannot invert its matrix in float32. Raise model.l2.")
    half = lapack.spotri(factor, overwrite_c=True)[0].T
    half += np.tril(half, -1).T
    return half
