"""Low-rank factors of a 0/1 matrix, by alternating least squares on all of its cells."""

import torch
from torch import Tensor, nn

from lecf_bench.ops.dense import constant, inner, take
from lecf_bench.ops.sparse import Edges


class Factors(nn.Module):
    """Keeps the columns' vectors. A row, old or new, gets its own from `fold_in`.

    Every cell is drawn to 0 with the weight `unobserved`, and each edge to 1. A vector's penalty is
    `l2` times its edges plus `unobserved` times the size of the other side.
    """

    def __init__(
        self, edges: Edges, dim: int, l2: float, unobserved: float, epochs: int, steps: int = 2
    ) -> None:
        super().__init__()
        self.l2, self.unobserved = l2, unobserved
        back, order, device = edges.transposed(), edges.by_col, edges.row.device
        start = torch.randn(edges.n_cols, dim, dtype=torch.float32)  # the same on every device
        cols = (start * 0.1 / dim**0.5).to(device)
        rows, errors = cols.new_zeros(edges.n_rows, dim), cols.new_ones(len(edges))
        for _ in range(epochs):
            squares, cols, rows = _rotated(cols, rows)
            rows, errors = self._solve(edges, rows, cols, squares, errors, steps)
            squares, rows, cols = _rotated(rows, cols)
            cols, errors = self._solve(back, cols, rows, squares, take(errors, order), steps)
            errors = torch.empty_like(errors).index_copy_(0, order, errors)
        self.squares, self.vectors = map(constant, _rotated(cols))

    def fold_in(self, edges: Edges, steps: int) -> Tensor:
        """The vectors of rows that have these `edges`."""
        start = self.vectors.new_zeros(edges.n_rows, self.vectors.shape[1])
        errors = self.vectors.new_ones(len(edges))
        return self._solve(edges, start, self.vectors, self.squares, errors, steps)[0]

    def _solve(
        self, edges: Edges, own: Tensor, other: Tensor, squares: Tensor, errors: Tensor, steps: int
    ) -> tuple[Tensor, Tensor]:
        """Conjugate gradients for all of `own`. `errors` is 1 - own . other for each edge."""
        penalty = self.l2 * (edges.degree()[:, None].to(own) + self.unobserved * max(len(other), 1))
        ridge = penalty + self.unobserved * squares
        if len(edges) < len(other):  # a few histories read a few rows
            diagonal = edges.total(take(other, edges.col).square_()).add_(ridge)
        else:
            diagonal = edges.sum(torch.ones_like(errors), other.square()).add_(ridge)
        direction, before = torch.zeros_like(own), torch.ones_like(own[:, :1])
        for _ in range(steps):
            residual = edges.sum(errors, other).addcmul_(ridge, own, value=-1)
            scaled = residual / diagonal
            size = (residual * scaled).sum(1, keepdim=True)
            direction, before = scaled.addcmul_(size / before, direction), size.clamp(min=1e-30)
            change = edges.dot(direction, other)
            curvature = edges.total(change.square()) + (ridge * direction.square()).sum(1)
            length = (residual * direction).sum(1) / curvature.clamp(min=1e-30)
            own = own.addcmul_(length[:, None], direction)
            errors = errors - take(length, edges.row) * change
        return own, errors


def _rotated(first: Tensor, *others: Tensor) -> tuple[Tensor, ...]:
    """The diagonal of first' first, and all tables, rotated until that is all there is to it.

    No score changes, and each row's system is then so nearly diagonal that two steps solve it.
    """
    squares, rotation = (x.to(first) for x in torch.linalg.eigh(inner(first.T, first.T).double()))
    return squares.clamp(min=0), *(inner(table, rotation.T) for table in (first, *others))
