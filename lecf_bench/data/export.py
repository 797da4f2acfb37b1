"""Writing a data set, split and in its own ids, as a folder that `--data` reads back."""

import tempfile
from pathlib import Path

import numpy as np

from lecf_bench.data.dataset import Dataset, Indices
from lecf_bench.data.raw import PARTS
from lecf_bench.support.errors import InputError, require
from lecf_bench.support.files import delimited, replacing

BLOCK = 2**16


def export(dataset: Dataset, folder: str | Path) -> None:
    """Write the splits, the graph and the links. The folder appears whole or not at all."""
    folder = Path(folder).expanduser().resolve()
    users, items, entities = dataset.user_ids, dataset.item_ids, dataset.entity_ids
    try:
        require(
            not folder.exists() or (folder.is_dir() and not any(folder.iterdir())),
            f"{folder} already exists and is not an empty folder. Export to a new one.",
        )
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".export-") as scratch:
            draft = Path(scratch, "draft")
            for part in PARTS:
                if len(rows := getattr(dataset, part)):
                    _write(draft / f"{part}.tsv", rows, user=users, item=items)
            # Listing every item keeps those without a positive in the catalogue.
            links = np.arange(dataset.n_items).repeat(2).reshape(-1, 2)
            if len(dataset.triples):
                graph = {"head": entities, "relation": dataset.relation_ids, "tail": entities}
                _write(draft / "kg.tsv", dataset.triples, **graph)
                _write(draft / "links.tsv", links, item=items, entity=entities)
            if dataset.titles or not len(dataset.triples):
                _write(
                    draft / "items.tsv",
                    links,
                    item=items,
                    title=dataset.titles or [""] * len(items),
                )
            if not folder.exists():
                draft.rename(folder)
                return
            for file in sorted(draft.iterdir()):  # The folder may be someone's working directory.
                file.rename(folder / file.name)
    except OSError as error:
        raise InputError(f"Cannot export to {folder}: {error.strerror}.") from error


def _write(path: Path, rows: Indices, **columns: list[str]) -> None:
    ids = [np.array(names, dtype=object) for names in columns.values()]
    with replacing(path) as file:
        file.write(delimited([columns]).encode())
        for block in np.split(rows, range(BLOCK, len(rows), BLOCK)):
            named = (names[block[:, i]] for i, names in enumerate(ids))
            file.write(delimited(zip(*named, strict=True)).encode())
