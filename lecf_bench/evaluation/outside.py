"""Top-K lists from a table that another tool wrote. No rule here can raise a figure above what
the same scores would give a model of the suite."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from lecf_bench.data.dataset import Dataset
from lecf_bench.data.pairs import pack
from lecf_bench.data.readers.columns import Schema
from lecf_bench.data.readers.tables import Frame, read_table
from lecf_bench.evaluation.held_out import HeldOut
from lecf_bench.support.errors import InputError, require

COLUMNS = Schema(("user", "item"), ("rank", "score"))


def read_lists(
    source: Path | Frame, schema: Schema, dataset: Dataset, split: HeldOut
) -> tuple[Tensor, dict[str, int]]:
    """The lists of the split's users, and how often each rule applied."""
    try:
        table = read_table(source, schema)
    except InputError as error:  # its remedies name the settings that describe the data's own files
        text = str(error).replace("data.columns.", "--column ")
        raise InputError(text.replace("data.encoding", "--encoding")) from error
    require(bool(table.numbers), f"{table.source} needs a column 'rank' or 'score'.")
    badness = table.numbers["rank"] if "rank" in table.numbers else -table.numbers["score"]
    user = table.ids["user"].index_in(dataset.user_ids)
    item = table.ids["item"].index_in(dataset.item_ids)
    for role, found, ids in (("user", user, dataset.user_ids), ("item", item, dataset.item_ids)):
        require(
            bool((found >= 0).any()),
            f"{table.source} names no {role} of {dataset.name}: it has ids such as "
            f"'{table.ids[role].at(0)}', not '{ids[0]}'. Use the data's own ids.",
        )
    users = split.users.numpy()
    is_seen = np.isin(pack(user, item.clip(min=0)), pack(*split.seen.numpy().T)) & (item >= 0)
    counts = {"rows of unknown users": (user < 0).sum(), "seen items": is_seen.sum()}
    kept = np.isin(user, users) & ~is_seen
    row, item = users.searchsorted(user[kept]), item[kept].astype(np.int64)
    tie_break = np.where(item < 0, -1, split.ranker.place.numpy()[item])
    order = np.lexsort((tie_break, badness[kept], row))
    row, item = row[order], item[order]
    is_first = np.zeros(len(row), bool)
    is_first[np.unique(pack(row, item + 1), return_index=True)[1]] = True
    place = np.arange(len(row)) - row.searchsorted(row)
    lists = np.full((len(users), min(split.depth, dataset.n_items)), -1)
    fills = is_first & (place < lists.shape[1])
    lists[row[fills], place[fills]] = item[fills]
    length = np.bincount(row, minlength=len(users))[split.history.numpy() > 0]
    full = min(max(split.settings.ks), dataset.n_items)
    counts |= {
        "unknown items": (item < 0).sum(),
        "repeats": (~is_first & (item >= 0)).sum(),
        f"lists shorter than {full}": ((length > 0) & (length < full)).sum(),
        "users without a list": (length == 0).sum(),
    }
    return torch.from_numpy(lists), {rule: int(count) for rule, count in counts.items()}
