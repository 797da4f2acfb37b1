"""What the comparisons with RecBole share: matched settings, its process, and its weights."""

import argparse
import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from lecf_bench import KGDataModule
from lecf_bench.data.training import TrainData
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.registry import model_class

_KGCN = {"layers": 1, "neighbours": 4}, {"n_iter": 1, "neighbor_sample_size": 4}
MATCHED: dict[str, tuple[str, dict[str, Any], dict[str, Any]]] = {
    "bpr": ("BPR", {"l2": 0.0}, {}),
    "lightgcn": ("LightGCN", {"layers": 2, "l2": 1e-5}, {"n_layers": 2, "require_pow": True}),
    "cke": ("CKE", {"l2": 1e-2}, {}),
    "kgcn": ("KGCN", _KGCN[0] | {"l2": 1e-7}, _KGCN[1]),
    "kgnn-ls": ("KGNNLS", _KGCN[0] | {"l2": 1e-7, "smoothing": 0.5}, _KGCN[1]),
}
"""Each model's name in RecBole, and RecBole's default settings in our terms and in its own."""


def parser(description: str | None, data: list[str], threads: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--recbole-python", required=True, help="a Python that has RecBole and NumPy 1"
    )
    parser.add_argument("--data", nargs="+", default=data)
    parser.add_argument("--models", nargs="+", choices=MATCHED, default=list(MATCHED))
    parser.add_argument("--batch-size", type=int, default=2048)
    parser.add_argument("--threads", type=int, default=threads)
    return parser


def matched(name: str, lr: float, batch_size: int) -> tuple[dict[str, Any], dict[str, Any]]:
    """The same model and optimiser, as our settings and as RecBole's."""
    _, ours, theirs = MATCHED[name]
    return (
        ours | {"dim": 64, "lr": lr, "batch_size": batch_size},
        theirs | {"embedding_size": 64, "learning_rate": lr, "train_batch_size": batch_size},
    )


def write_atomic_files(data: KGDataModule, folder: Path) -> None:
    """Our split in RecBole's format, with our indices as its ids."""
    d = data.dataset
    # RecBole never sees the test split. These rows only make it keep every user and item.
    everyone = np.arange(max(d.n_users, d.n_items))[:, None] % [d.n_users, d.n_items]
    valid = d.valid[np.isin(d.valid[:, 0], data.valid.ranker.users)]
    linked = np.intersect1d(np.arange(d.n_items), d.triples[:, ::2])  # RecBole fails on others
    folder.mkdir()
    for suffix, columns, rows in (
        ("train.inter", "user item", d.train),
        ("valid.inter", "user item", valid),
        ("test.inter", "user item", everyone),
        ("kg", "head relation tail", d.triples),
        ("link", "item entity", linked.repeat(2).reshape(-1, 2)),
    ):
        header = "\t".join(f"{column}_id:token" for column in columns.split())
        np.savetxt(folder / f"data.{suffix}", rows, "%d", "\t", header=header, comments="")


class RecBole:
    """Calls the methods of `recbole_worker.Worker` in its process."""

    def __init__(self, process: "subprocess.Popen[str]", folder: Path) -> None:
        self.process, self.folder = process, folder

    def __call__(self, method: str, **arguments: Any) -> Any:
        print(json.dumps([method, arguments]), file=self.process.stdin, flush=True)
        reply = self.process.stdout.readline()
        if not reply:
            raise SystemExit("RecBole's process stopped; its error is above.")
        return json.loads(reply)

    def state(self) -> dict[str, Tensor]:
        self("save", path="state.pt")
        return torch.load(self.folder / "state.pt", weights_only=True)


@contextmanager
def recbole(python: str, data: KGDataModule) -> Iterator[RecBole]:
    found = shutil.which(python)
    if not found:
        raise SystemExit(f"There is no Python at {python}.")
    command = [Path(found).absolute(), Path(__file__).resolve().with_name("recbole_worker.py")]
    with tempfile.TemporaryDirectory() as folder:
        write_atomic_files(data, Path(folder, "data"))
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, cwd=folder, **pipes) as process:
            yield RecBole(process, Path(folder))


@torch.no_grad()
def with_weights(
    name: str, data: TrainData, settings: dict[str, Any], state: dict[str, Tensor]
) -> Recommender:
    """Our model with a RecBole model's scoring weights and neighbours.

    `state` also holds RecBole's index of each of our ids, under `user_id`, `item_id` and, for a
    model with a knowledge graph, `entity_id`.
    """
    cls: Any = model_class(name)

    def rows(kind: str) -> Tensor:
        return state[f"{kind}_embedding.weight"][state[f"{kind}_id"]]

    if name not in ("kgcn", "kgnn-ls"):
        model = cls(data, settings)
        kinds = ("user", "item", "entity") if name == "cke" else ("user", "item")
        table = torch.cat([rows(kind) for kind in kinds])
        model.table[: len(table)] = table
        return model

    theirs, relations = state["entity_id"], state["relation_embedding.weight"]
    ours = theirs.new_zeros(len(state["adj_entity"]))
    ours[theirs] = torch.arange(len(theirs))

    class WithTheirNeighbours(cls):
        def _sample(self, data: TrainData) -> tuple[Tensor, Tensor]:
            return state["adj_relation"][theirs], ours[state["adj_entity"][theirs]]

    model = WithTheirNeighbours(replace(data, n_relations=len(relations)), settings)
    model.user_table.copy_(rows("user"))
    model.entity_table.copy_(rows("entity")[model.kept])
    model.relation_table.copy_(relations)
    for key, parameter in model.linears.named_parameters():
        parameter.copy_(state[f"linear_layers.{key}"])
    return model
