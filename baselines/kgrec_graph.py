"""KGRec's attention, with one row for each (head entity, relation) pair and none for a triple."""

import torch
from torch import Tensor

from lecf_bench.ops import Edges, RelationPairs, take

HEADS = 2
"""Of attention. Each has its share of the coordinates, and the lists below hold one for each."""


class AttentiveGraph(RelationPairs):
    def __init__(self, triples: Tensor, n_rows: int, n_cols: int, n_relations: int) -> None:
        super().__init__(triples, n_cols, n_relations)
        relation = torch.repeat_interleave(torch.tensor(self.counts, dtype=torch.long))
        self.pairs = Edges(relation, self.head, n_relations, n_rows)
        self.heads = Edges(torch.arange(len(self.head)), self.head, len(self.head), n_rows)
        self.edges = Edges(triples[:, 0], triples[:, 2], n_rows, n_cols)

    def per_pair(self, relations: Tensor) -> list[Tensor]:
        """Each pair's relation vector, which all the layers of a step share."""
        return [self.pairs.at_rows(part) for part in relations.chunk(HEADS, 1)]

    def logits(self, queries: list[Tensor], relations: list[Tensor]) -> list[Tensor]:
        """<q_h, q_t * r> / sqrt(width) for each triple."""
        return [
            self.dot(self.pairs.at_cols(q) * r, q) / q.shape[1] ** 0.5
            for q, r in zip(queries, relations, strict=True)
        ]

    def sum(self, weights: list[Tensor], x: Tensor, relations: list[Tensor]) -> Tensor:
        """Each head entity's weighted sum of x_t * r."""
        ones, sums = x.new_ones(len(self.head)), []
        for weight, part, r in zip(weights, x.chunk(HEADS, 1), relations, strict=True):
            of_pairs = self.tails.sum(take(weight, self.triple), part.contiguous()) * r
            sums.append(self.heads.sum_to_cols(ones, of_pairs))
        return torch.cat(sums, 1)

    def attend(
        self, logits: list[Tensor], triples: Tensor, x: Tensor, relations: list[Tensor]
    ) -> Tensor:
        """That sum under a softmax over the `triples` marked 1."""
        return self.sum([self.edges.softmax(part + triples.log()) for part in logits], x, relations)
