"""Inner products between rows of one table. Their whole gradient is one sparse sum over it."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from lecf_bench.ops.bags import bag_sums
from lecf_bench.ops.dense import constant, take
from lecf_bench.ops.sparse import Edges, at_least_single, offsets


def pair_products(table: Tensor, left: Tensor, right: Tensor) -> tuple[Tensor, Tensor]:
    """`table[left] . table[right]`: [n], [k, n] -> [k, n]. Also half the squares of all those rows.

    It suits pairs that change in each step, such as a batch's users and their items.
    """
    return _PairProducts.apply(at_least_single(table), left, right)


class _PairProducts(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, table: Tensor, left: Tensor, right: Tensor) -> tuple[Tensor, Tensor]:
        ctx.set_materialize_grads(False)
        ctx.save_for_backward(table, left, right)
        own, products = take(table, left), []
        squares = torch.dot(own.view(-1), own.view(-1))
        for index in right:  # one at a time stays in the processor's cache
            other = take(table, index)
            squares += torch.dot(other.view(-1), other.view(-1))
            products.append(other.mul_(own).sum(1))
        return torch.stack(products), squares / 2

    @staticmethod
    def backward(ctx: Any, of_products: Tensor, of_squares: Tensor | None) -> tuple[Any, ...]:
        table, left, right = ctx.saved_tensors
        lefts, rights, weights = left.repeat(len(right)), right.flatten(), of_products.flatten()
        target, source, weight = [lefts, rights], [rights, lefts], [weights, weights]
        if of_squares is not None:
            used = torch.cat([left, rights])
            target, source = [*target, used], [*source, used]
            weight.append(of_squares.expand(len(used)))
        targets, order = torch.cat(target).int().sort(stable=True)
        start = offsets(targets.long(), len(table))
        grad = bag_sums(
            take(torch.cat(source), order), table, start, take(torch.cat(weight), order)
        )
        return grad, None, None


class FixedPairs(nn.Module):
    """Pairs of rows that serve many steps. Each is computed once, whichever way round it comes."""

    def __init__(self, first: Tensor, second: Tensor, n_rows: int) -> None:
        super().__init__()
        # Threads divide the rows among them, so pairs go to either of their rows in turn.
        stays = (first < second) == ((first + second) % 2 == 0)
        keys = torch.where(stays, first * n_rows + second, second * n_rows + first)
        keys = F.pad(keys.masked_fill(first == second, -1).flatten(), (1, 0), value=-1)
        keys, place = keys.unique(return_inverse=True)
        row, col = keys[1:] // n_rows, keys[1:] % n_rows
        self.place = constant(place[1:].view(first.shape))
        self.distinct = Edges(row, col, n_rows, n_rows)
        target, order = torch.cat([col, row]).sort(stable=True)
        self.both_ways = Edges(target, torch.cat([row, col])[order], n_rows, n_rows)
        self.pair = constant(order % max(len(row), 1))

    def dot(self, table: Tensor, lorentz: bool = False) -> Tensor:
        """The plain or the Lorentz product of each `distinct` pair."""
        return _FixedProducts.apply(self, at_least_single(table), lorentz)

    def spread(self, values: Tensor, own: float) -> Tensor:
        """From the distinct pairs to those that were given. A row paired with itself gets `own`."""
        return take(F.pad(values, (1, 0), value=own), self.place)


class _FixedProducts(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, pairs: FixedPairs, table: Tensor, lorentz: bool) -> Tensor:
        ctx.pairs, ctx.lorentz = pairs, lorentz
        ctx.save_for_backward(table)
        edges = pairs.distinct
        products = edges.dot(table, table)
        if lorentz:
            time = table[:, 0].contiguous()
            products.addcmul_(take(time, edges.row), take(time, edges.col), value=-2)
        return products

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Any, ...]:
        result = ctx.pairs.both_ways.sum(take(grad, ctx.pairs.pair), ctx.saved_tensors[0])
        if ctx.lorentz:
            result[:, 0].neg_()
        return None, result, None
