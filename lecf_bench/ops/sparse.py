"""The two sparse operations that graph models are built from.

`Edges.dot` is one inner product per edge and `Edges.sum` is a weighted sum of rows. Each is the
other's gradient, so neither pass ever holds a tensor of edges x dimension.
"""

import warnings
from typing import Any

import torch
from torch import Tensor, nn

from lecf_bench.ops.bags import Pieces
from lecf_bench.ops.dense import constant, take

with warnings.catch_warnings():  # torch warns that its first sparse tensor is a beta feature
    warnings.simplefilter("ignore")
    torch.sparse_csr_tensor([0, 1], [0], [0.0], (1, 1))


def offsets(index: Tensor, size: int) -> Tensor:
    """Where each of the values 0..size starts in the sorted `index`."""
    counts = index.new_zeros(size + 1).index_add_(0, index + 1, torch.ones_like(index))
    return counts.cumsum(0)


class Edges(nn.Module):
    """A fixed sparsity pattern of shape [n_rows, n_cols]; messages flow from `col` to `row`.

    Edges must come sorted by row, and may repeat. As an attribute of a model, the pattern follows
    it to its device and stays out of checkpoints. Building one sorts the edges, so build a
    graph once or once per epoch; within a step, drop an edge by giving it zero weight.
    """

    def __init__(self, row: Tensor, col: Tensor, n_rows: int, n_cols: int) -> None:
        super().__init__()
        torch._assert_async((row[1:] >= row[:-1]).all(), "Edges must be sorted by row.")
        self.n_rows, self.n_cols = n_rows, n_cols
        by_col = col.argsort(stable=True)
        self.row = constant(row.contiguous())
        self.col = constant(col.contiguous())
        self.row_start = constant(offsets(row, n_rows))
        self.by_col = constant(by_col)
        self.col_start = constant(offsets(col, n_cols))
        self.row_by_col = constant(take(row, by_col))

        # On a GPU, the kernel of `dot` promises a result only for sorted, distinct cells.
        keys = row * n_cols + col
        cell, cell_start, cell_col = None, self.row_start, self.col
        if not (keys[1:] > keys[:-1]).all():
            keys, cell = keys.unique(return_inverse=True)
            cell_start, cell_col = offsets(keys // n_cols, n_rows), keys % n_cols
        self.cell = None if cell is None else constant(cell)
        self.cell_start, self.cell_col = constant(cell_start), constant(cell_col)
        self._pieces: dict[tuple[bool, torch.device], Pieces] = {}

    def __len__(self) -> int:
        return len(self.row)

    def transposed(self) -> "Edges":
        """The same edges from `row` to `col`. Its edge n is our edge `by_col[n]`."""
        return Edges(take(self.col, self.by_col), self.row_by_col, self.n_cols, self.n_rows)

    def degree(self) -> Tensor:
        """The number of edges of each row."""
        return self.row_start.diff()

    def _add_up(
        self, transposed: bool, index: Tensor, table: Tensor, weight: Tensor | None = None
    ) -> Tensor:
        """The sum of `weight * table[index]` over the edges of each row, or of each column."""
        start = self.col_start if transposed else self.row_start
        if (key := (transposed, start.device)) not in self._pieces:
            self._pieces[key] = Pieces(start, cut=not start.is_cpu)
        return self._pieces[key].sums(index, table, weight)

    def dot(self, rows: Tensor, cols: Tensor) -> Tensor:
        """`rows[row] . cols[col]` for each edge: [n_rows, d], [n_cols, d] -> [edges]."""
        return _Dot.apply(self, at_least_single(rows), at_least_single(cols))

    def sum(self, weight: Tensor, cols: Tensor) -> Tensor:
        """Each row's sum of `weight * cols[col]`: [edges], [n_cols, d] -> [n_rows, d]."""
        return _Sum.apply(self, False, at_least_single(weight), at_least_single(cols))

    def sum_to_cols(self, weight: Tensor, rows: Tensor) -> Tensor:
        """The transpose of `sum`: [edges], [n_rows, d] -> [n_cols, d]."""
        return _Sum.apply(self, True, at_least_single(weight), at_least_single(rows))

    def total(self, values: Tensor) -> Tensor:
        """Each row's sum of per-edge `values`: [edges, ...] -> [n_rows, ...]."""
        return _Total.apply(self, False, at_least_single(values))

    def at_rows(self, rows: Tensor) -> Tensor:
        """`rows[row]`, for narrow tables: [n_rows, ...] -> [edges, ...]."""
        return _Spread.apply(self, False, rows)

    def at_cols(self, cols: Tensor) -> Tensor:
        """`cols[col]`, for narrow tables: [n_cols, ...] -> [edges, ...]."""
        return _Spread.apply(self, True, cols)

    def mean_weights(self, weight: Tensor) -> Tensor:
        """Non-negative per-edge `weight`, scaled to add up to one in each row that has any."""
        total = self.total(weight)
        return weight / take(torch.where(total > 0, total, 1), self.row)

    def softmax(self, logits: Tensor) -> Tensor:
        """A softmax over each row's edges. A row of nothing but -inf gives zeros."""
        logits = at_least_single(logits)
        peak = logits.new_full((self.n_rows,), torch.finfo(logits.dtype).min)
        peak.scatter_reduce_(0, self.row, logits.detach(), "amax")
        return self.mean_weights((logits - take(peak, self.row)).exp())


def at_least_single(x: Tensor) -> Tensor:
    """Sparse kernels run in float32 at least, whatever mixed precision hands them."""
    return x.float() if x.dtype in (torch.float16, torch.bfloat16) else x


class _Dot(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, edges: Edges, rows: Tensor, cols: Tensor) -> Tensor:
        ctx.edges = edges
        ctx.save_for_backward(rows, cols)
        zeros, shape = rows.new_zeros(len(edges.cell_col)), (len(rows), len(cols))
        pattern = torch.sparse_csr_tensor(
            edges.cell_start, edges.cell_col, zeros, shape, check_invariants=False
        )
        products = torch.sparse.sampled_addmm(pattern, rows, cols.T, beta=0).values()
        return products.clone() if edges.cell is None else take(products, edges.cell)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        rows, cols = ctx.saved_tensors
        _, need_rows, need_cols = ctx.needs_input_grad
        return (
            None,
            ctx.edges.sum(grad, cols) if need_rows else None,
            ctx.edges.sum_to_cols(grad, rows) if need_cols else None,
        )


class _Sum(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, edges: Edges, transposed: bool, weight: Tensor, x: Tensor) -> Tensor:
        ctx.edges, ctx.transposed = edges, transposed
        ctx.save_for_backward(weight, x if weight.requires_grad else None)
        if transposed:
            return edges._add_up(True, edges.row_by_col, x, take(weight, edges.by_col))
        return edges._add_up(False, edges.col, x, weight)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        weight, x = ctx.saved_tensors
        grad_weight = grad_x = None
        grad = grad.contiguous()
        if ctx.needs_input_grad[2]:
            grad_weight = ctx.edges.dot(*((x, grad) if ctx.transposed else (grad, x)))
        if ctx.needs_input_grad[3]:
            grad_x = _Sum.apply(ctx.edges, not ctx.transposed, weight, grad)
        return None, None, grad_weight, grad_x


class _Total(torch.autograd.Function):
    """Sums per-edge values into their rows or columns. `_Spread` is its gradient."""

    @staticmethod
    def forward(ctx: Any, edges: Edges, transposed: bool, values: Tensor) -> Tensor:
        ctx.edges, ctx.transposed = edges, transposed
        end, size = (edges.col, edges.n_cols) if transposed else (edges.row, edges.n_rows)
        if values.dim() != 2:
            return values.new_zeros(size, *values.shape[1:]).index_add_(0, end, values)
        index = edges.by_col if transposed else torch.arange(len(edges), device=end.device)
        return edges._add_up(transposed, index, values)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, _Spread.apply(ctx.edges, ctx.transposed, grad)


class _Spread(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, edges: Edges, transposed: bool, x: Tensor) -> Tensor:
        ctx.edges, ctx.transposed = edges, transposed
        return x.contiguous().index_select(0, edges.col if transposed else edges.row)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, _Total.apply(ctx.edges, ctx.transposed, at_least_single(grad))
