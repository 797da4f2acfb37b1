"""The TransR loss (Lin et al., AAAI 2015) that CKE and KGAT train their entity vectors with."""

import torch
import torch.nn.functional as F
from torch import Tensor

from lecf_bench.ops import losses, take

_CHUNK = 32


def project(vectors: Tensor, relation: Tensor, projections: Tensor) -> Tensor:
    """`vectors[n] @ projections[relation[n]]`: [n, m, d], [n], [relations, d, k] -> [n, m, k].

    Rows are packed into chunks of one relation each, so a matrix is gathered per chunk and not per
    row. The number of chunks is a bound that follows from the shapes, so the host never waits.
    """
    (n, m, d), n_relations = vectors.shape, len(projections)
    chunks = (n + min(n, n_relations) * (_CHUNK - 1)) // _CHUNK
    ordered, order = relation.sort(stable=True)
    start = torch.searchsorted(ordered, torch.arange(n_relations + 1, device=relation.device))
    padding = -start.diff() % _CHUNK
    slot = torch.arange(n, device=relation.device) + take(padding.cumsum(0) - padding, ordered)
    of_chunk = relation.new_zeros(chunks).scatter_(0, slot // _CHUNK, ordered)
    slot = torch.empty_like(slot).scatter_(0, order, slot)

    packed = vectors.new_zeros(chunks * _CHUNK, m * d).index_add_(0, slot, vectors.flatten(1))
    projected = torch.bmm(packed.view(chunks, _CHUNK * m, d), take(projections, of_chunk))
    return take(projected.view(chunks * _CHUNK, m, projections.shape[2]), slot)


def transr_loss(
    vectors: Tensor, relation: Tensor, translations: Tensor, projections: Tensor, *, normalise: bool
) -> Tensor:
    """The mean of softplus(g(h, r, t) - g(h, r, t')), with g = |h W_r + r - t W_r|^2.

    `vectors` [n, 3, d] holds each triple's head, tail and corrupted tail, and `relation` [n] its
    row of `translations` [relations, k] and `projections` [relations, d, k]. With `normalise`, each
    of the three terms of g has unit length.
    """
    if normalise:
        head, tail, corrupt = project(vectors, relation, projections).unbind(1)
        query = F.normalize(head) + take(F.normalize(translations), relation)
        # Between unit tails, the difference of energies is one of inner products.
        true, false = ((query * F.normalize(t)).sum(1) for t in (tail, corrupt))
        return losses.bpr(2 * true, 2 * false)
    head, tails = vectors.split([1, 2], 1)
    gaps = project(head - tails, relation, projections) + take(translations, relation)[:, None]
    true, false = gaps.square().sum(2).unbind(1)
    return losses.bpr(-true, -false)
