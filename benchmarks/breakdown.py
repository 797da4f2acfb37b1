"""Where runs get their validation Recall@20: the points that each kind of held-out item adds."""

import argparse
from pathlib import Path

import numpy as np
import torch
from scipy.sparse import coo_array

from lecf_bench import KGDataModule, load_run

RARE = 50
"""An entity is rare if at most this many items are next to it."""


def kinds(data: KGDataModule, users: np.ndarray, items: np.ndarray) -> dict[str, np.ndarray]:
    d = data.dataset
    ends = np.concatenate([d.triples[:, ::2], d.triples[:, ::-2]])
    item, entity = np.unique(ends[ends[:, 0] < d.n_items], axis=0).T
    rare = np.bincount(entity)[entity] <= RARE
    near = coo_array((rare * 1, (item, entity)), (d.n_items, d.n_entities)).tocsr()
    owned = coo_array((np.ones(len(d.train)), tuple(d.train.T)), (d.n_users, d.n_items)).tocsr()
    tied = ((owned @ near)[users] * near[items]).sum(1) > 0
    top = np.isin(items, (-owned.sum(0)).argsort(kind="stable")[:20])
    light = owned.sum(1)[users] <= 3
    return {
        "Shares a rare entity; user has 1-3 items": tied & light,
        "Shares a rare entity; user has more": tied & ~light,
        "Otherwise among the 20 most popular": ~tied & top,
        "Neither": ~tied & ~top,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path, help="run folders on the same data")
    columns = {}
    for folder in parser.parse_args().runs:
        model, data = load_run(folder)
        split = data.valid
        with model.evaluating():
            ranked = split.ranker(model.scorer(), 20, model.device)
        users, items = np.divmod(split.keys.numpy(), data.dataset.n_items)
        share = 100 / np.bincount(users)[users] / len(split.users)
        found = torch.isin(split.keys, split.users[:, None] * data.dataset.n_items + ranked)
        columns |= {"Possible": share, str(folder): share * found.numpy()}
    print("| Held-out item |", " | ".join(columns), "|")
    for name, kind in kinds(data, users, items).items():
        print(f"| {name} |", " | ".join(f"{c[kind].sum():.1f}" for c in columns.values()), "|")


if __name__ == "__main__":
    main()
