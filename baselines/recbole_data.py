"""Training data in the shape that RecBole's model classes read."""

from typing import Any

import numpy as np
import torch
from scipy.sparse import coo_matrix
from torch import Tensor

from lecf_bench.data.training import TrainData
from lecf_bench.ops import offsets

FIELDS = {
    "USER_ID_FIELD": "user_id",
    "ITEM_ID_FIELD": "item_id",
    "LABEL_FIELD": "label",
    "ENTITY_ID_FIELD": "entity_id",
    "HEAD_ENTITY_ID_FIELD": "head_id",
    "RELATION_ID_FIELD": "relation_id",
    "TAIL_ENTITY_ID_FIELD": "tail_id",
    "NEG_PREFIX": "neg_",
}


class RecBoleDataset:
    """Stands in for RecBole's Dataset. Its index 0 is padding, so each of ours is one higher."""

    uid_field, iid_field = "user_id", "item_id"

    def __init__(self, data: TrainData) -> None:
        self.user_num, self.item_num = data.n_users + 1, data.n_items + 1
        self.entity_num = data.n_entities + 1
        self.relation_num = data.n_relations + 2  # the last one stands for an interaction
        self.inter_num = len(data.interactions)
        self.users, self.items = (data.interactions + 1).T.contiguous()
        self.inter_feat = {"user_id": self.users, "item_id": self.items}
        self.head_entities, self.relations, self.tail_entities = (data.triples + 1).numpy().T

    def num(self, field: str) -> int:
        return getattr(self, field.replace("_id", "_num"))

    def inter_matrix(self, form: str = "coo") -> Any:
        cells = self.users.numpy(), self.items.numpy()
        shape = self.user_num, self.item_num
        return coo_matrix((np.ones(self.inter_num), cells), shape).asformat(form)

    def kg_graph(self, form: str, value_field: str) -> Any:
        cells = self.head_entities, self.tail_entities
        return coo_matrix((self.relations, cells), (self.entity_num,) * 2).asformat(form)

    def history_item_matrix(self, max_history_len: int | None = None) -> tuple[Tensor, ...]:
        return _padded(self.users, self.items, self.user_num, max_history_len)

    def history_user_matrix(self, max_history_len: int | None = None) -> tuple[Tensor, ...]:
        return _padded(self.items, self.users, self.item_num, max_history_len)


def _padded(row: Tensor, col: Tensor, n_rows: int, most: int | None) -> tuple[Tensor, ...]:
    """Each row's columns in random order and padded with 0, their mask, and their number."""
    shuffled = torch.randperm(len(row))
    row, order = row[shuffled].sort(stable=True)
    start = offsets(row, n_rows)
    lengths, place = start.diff().clamp(max=most or len(row)), torch.arange(len(row)) - start[row]
    ids, kept = row.new_zeros(n_rows, int(lengths.max())), place < lengths[row]
    ids[row[kept], place[kept]] = col[shuffled[order]][kept]
    return ids, (ids > 0).float(), lengths
