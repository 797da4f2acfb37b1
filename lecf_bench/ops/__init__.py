"""Tensor operations, with one code path for every device."""

from lecf_bench.ops.contrast import distinct, info_nce
from lecf_bench.ops.dense import Linear, constant, inner, take, xavier
from lecf_bench.ops.dependence import distance_correlation
from lecf_bench.ops.dropout import dropout_mask, kept, unit_rows
from lecf_bench.ops.factors import Factors
from lecf_bench.ops.keys import find, unique_rows
from lecf_bench.ops.pairs import FixedPairs, pair_products
from lecf_bench.ops.reach import Reach, RelationCells, RelationPairs
from lecf_bench.ops.sparse import Edges, offsets
from lecf_bench.ops.spectrum import right_singular_vectors
