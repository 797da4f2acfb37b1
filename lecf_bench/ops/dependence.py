"""Distance correlation (Székely et al., 2007), without the square matrix of distances."""

import torch
import torch.nn.functional as F
from torch import Tensor

_EPS = 1e-8
_OWN_DISTANCE = 1e-4  # KGIN's code adds _EPS under the root, which matters on the diagonal


def distance_correlation(rows: Tensor) -> Tensor:
    """The sum, over pairs of `rows` [m, n], of the distance correlation of their entries."""
    (m, n), x = rows.shape, rows.double()
    first, second = torch.triu_indices(m, m, device=x.device)
    products = _sum_of_products(x[first], x[second]) / n**2 + _OWN_DISTANCE**2 / n
    means = (_sum_of_distances(x) + _OWN_DISTANCE) / n
    a, b = means[first], means[second]
    squared = products - 2 * (a * b).mean(1) + a.mean(1) * b.mean(1)
    covariance = x.new_zeros(m, m).index_put((first, second), (squared.relu() + _EPS).sqrt())
    variance = covariance.diagonal()
    return (covariance / (variance[:, None] * variance + _EPS).sqrt()).triu(1).sum().to(rows.dtype)


def _sum_of_distances(x: Tensor) -> Tensor:
    """For each entry, the sum of its distances to the others of its row."""
    ordered, order = x.sort(1)
    at_or_below = torch.arange(1, x.shape[1] + 1, device=x.device)
    below, total = ordered.cumsum(1), ordered.sum(1, keepdim=True)
    sums = ordered * (2 * at_or_below - x.shape[1]) + total - 2 * below
    return sums.gather(1, order.argsort(1))


def _sum_of_products(a: Tensor, b: Tensor) -> Tensor:
    """For each row, the sum over all i and j of |a_i - a_j| |b_i - b_j|.

    In the order of a, each pair lies in the two halves of one block of a merge sort. Within a block
    in the order of b, cumulative sums over the lower half give each upper entry all its terms.
    """
    n = a.shape[1]
    a, by_a = a.sort(1)
    b = b.gather(1, by_a)
    level = torch.arange(max(n - 1, 1).bit_length(), device=a.device)[:, None]
    place = torch.arange(n, device=a.device)
    start = place >> (level + 1) << (level + 1)  # [levels, n]: where each place's block starts
    end = (start + (2 << level)).clamp(max=n)
    order = (start * n + b.argsort(1).argsort(1)[:, None]).argsort(2)  # [rows, levels, n]
    is_upper = (order >> level) & 1
    a, b = (x[:, None].expand_as(order).gather(2, order) for x in (a, b))

    terms = torch.stack([torch.ones_like(a), a, b, a * b]) * (1 - is_upper)
    before = F.pad(terms.cumsum(3), (1, 0))
    at_start, at_end = (before.gather(3, x.expand_as(terms)) for x in (start, end))
    # Each is a sum over the lower half, with plus for a smaller b and minus for a greater one.
    ones, of_a, of_b, of_ab = 2 * before[..., :-1] - at_start - at_end
    return 2 * (is_upper * (a * b * ones - a * of_b - b * of_a + of_ab)).sum((1, 2))
