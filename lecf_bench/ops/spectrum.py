"""Leading singular vectors of a sparse matrix."""

import torch
from torch import Tensor

from lecf_bench.ops.dense import inner
from lecf_bench.ops.sparse import Edges


def right_singular_vectors(
    edges: Edges, weight: Tensor, rank: int, *, spare: int, iterations: int
) -> Tensor:
    """[n_cols, <= rank], the largest first, by randomised subspace iteration.

    It iterates on `spare` more vectors than it returns. Those of singular value 0 are set to 0.
    """
    size = min(rank + spare, edges.n_cols)
    basis = (torch.rand(edges.n_cols, size) - 0.5).to(weight)  # the same on every device
    for _ in range(iterations):
        basis = torch.linalg.qr(edges.sum_to_cols(weight, edges.sum(weight, basis))).Q
    image = edges.sum(weight, basis).T.contiguous()
    squares, rotation = torch.linalg.eigh(inner(image, image).double())
    rotation = (rotation * (squares > 1e-6 * squares[-1])).flip(1)[:, :rank]
    return inner(basis.contiguous(), rotation.T.to(basis.dtype))
