"""A model's vectors as tables, for a vector database or another language."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch

from lecf_bench.modeling.datamodule import KGDataModule
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.support.errors import require
from lecf_bench.support.files import replacing, write_text

HOW_TO_RANK = """\
Rank a user's items by the plain inner product of the user's row in users.tsv with each row of
items.tsv, highest first, and leave out the items that the user has. Do not normalise the rows, and
do not use cosine or Euclidean distance: any Lorentz sign or change of coordinates is already in
them. Users without a training item have no row; give them the most popular items.
"""


def vectors(model: Recommender, data: KGDataModule, name: str) -> dict[str, pd.DataFrame]:
    require(
        model.scores_by_vectors(),
        f"{name} has no vectors whose product gives its scores. Use recommend instead.",
    )
    with model.evaluating():
        users, items = (x.detach().cpu().numpy() for x in model.encode())
    known = torch.unique(data.train_data.interactions[:, 0]).numpy()
    user_ids = np.array(data.dataset.user_ids, dtype=object)[known]
    return {
        "users": pd.DataFrame(users[known], pd.Index(user_ids, name="user")).add_prefix("v"),
        "items": pd.DataFrame(items, pd.Index(data.dataset.item_ids, name="item")).add_prefix("v"),
    }


def write_vectors(tables: dict[str, pd.DataFrame], folder: Path, force: bool) -> None:
    paths = {folder / f"{name}.tsv": table for name, table in tables.items()}
    for path in (*paths, folder / "README.txt"):
        require(force or not path.exists(), f"{path} exists. Choose another --out, or add --force.")
    for path, table in paths.items():
        with replacing(path) as file:
            table.to_csv(file, sep="\t", lineterminator="\n")
    write_text(folder / "README.txt", HOW_TO_RANK)
