"""Recognising which layout a folder has."""

import re
from dataclasses import replace
from pathlib import Path

from lecf_bench.data.limits import MAX_FILE_BYTES, check_size
from lecf_bench.data.readers import numbered
from lecf_bench.data.readers.reading import INTERACTIONS, LINKS, TRIPLES, Layout, configured
from lecf_bench.data.readers.text import Text
from lecf_bench.data.settings import DataSettings
from lecf_bench.support.errors import InputError, require

TABLE = r"\.((csv|tsv|txt)(\.gz|\.zip)?|parquet)"
SPELLINGS = {
    "train": "train",
    "valid": "(valid|val|validation|dev)",
    "test": "test",
    "revealed": "revealed",
}
NUMBERED_TRIPLES = replace(TRIPLES, unnamed=TRIPLES.ids, numeric=True)


class _Folder:
    def __init__(self, path: Path, files: list[Path], settings: DataSettings) -> None:
        self.path, self.settings = path, settings
        self.files = sorted(p for p in files if not p.name.startswith("."))

    def find(self, *patterns: str, copies: bool = False) -> Path | None:
        """The file of the first pattern that has one. `copies` allows it in two forms."""
        for pattern in patterns:
            found = [p for p in self.files if re.fullmatch(pattern, p.name, re.IGNORECASE)]
            names = " and ".join(p.name for p in found)
            require(copies or len(found) < 2, f"{self.path} holds {names}. Keep only one of them.")
            if found:
                check_size(str(found[0]), found[0].stat().st_size, MAX_FILE_BYTES, "bytes")
                return found[0]
        return None

    def lacks(self, what: str) -> InputError:
        names = [path.name for path in self.files]
        found = ", ".join(names[:12]) + ", and more" * (len(names) > 12) or "nothing"
        return InputError(f"{self.path} has no {what}. It holds {found}.")

    def parts(self, whole: Path | None, part: str, what: str) -> dict[str, Path]:
        """The table of all the interactions, or the files of a given split."""
        given = {name: p for name, word in SPELLINGS.items() if (p := self.find(part.format(word)))}
        if whole and given:
            require(
                self.settings.split != "auto",
                f"{self.path} holds both {whole.name} and {next(iter(given.values())).name}. Set "
                "data.split=given to keep that split, or data.split=random to split the first.",
            )
        if whole and not (given and self.settings.split == "given"):
            return {"all": whole}
        if not given:
            raise self.lacks(what)
        for name in ("train", "test"):
            require(name in given, f"{self.path} has a split without a {name} file. Add it.")
        return given


def find_layout(path: Path, files: list[Path], settings: DataSettings) -> Layout:
    """The layout that `files`, which lie in the folder `path`, make up."""
    folder = _Folder(path, files, settings)
    layout = _recbole(folder) or _kgcn_raw(folder) or _hin(folder) or _tables(folder)
    if settings.rules > 1 and not layout.items:
        layout = replace(layout, items=folder.find("items" + TABLE))
    unread = [file.name for file in folder.files if file not in layout.files and file.is_file()]
    return replace(layout, notes=[f"Files not read: {', '.join(unread[:12])}."] * bool(unread))


def _recbole(folder: _Folder) -> Layout | None:
    if not folder.find(r".*\.inter", copies=True):
        return None
    whole = folder.find(r"(?!.*\.(train|valid|val|validation|dev|test)\.inter).*\.inter")
    kg, links = folder.find(r".*\.kg"), folder.find(r".*\.link")
    if kg and not links:
        raise folder.lacks(".link file, which ties its items to the graph")
    return Layout("RecBole", folder.parts(whole, r".*\.{}\.inter", ".inter file"), kg, links)


def _kgcn_raw(folder: _Folder) -> Layout | None:
    links = folder.find(r"item_index2entity_id\.txt")
    ratings = folder.find(
        r"ratings\.csv|user_artists\.dat|bx-book-ratings\.csv", r"ml-20m\.zip", r"ratings\.dat"
    )
    if not (links and ratings):
        return None
    if not (kg := folder.find(r"kg\.txt")):
        raise folder.lacks(f"kg.txt, the graph that goes with {links.name}")
    name = ratings.name.lower()
    columns = {
        "bx-book-ratings.csv": replace(INTERACTIONS, encoding="latin-1", swap=('\\"', '""')),
        "ratings.dat": replace(
            INTERACTIONS, unnamed=("user", "item", "rating", "timestamp"), swap=("::", "\t")
        ),
    }
    return Layout(
        "KGCN",
        {"all": ratings},
        kg,
        links,
        columns=columns.get(name, INTERACTIONS),
        triples=replace(TRIPLES, unnamed=TRIPLES.ids),
        link_columns=replace(LINKS, unnamed=LINKS.ids),
        min_rating=4.0 if name.startswith(("ratings", "ml-20m")) else None,
        linked_only=True,
    )


def _hin(folder: _Folder) -> Layout | None:
    """Yelp as a heterogeneous network: a file of pairs for each relation."""
    if not (ratings := folder.find(r"user_business\.dat")):
        return None
    named = ((re.fullmatch(r"business_(\w+)\.dat", path.name), path) for path in folder.files)
    return Layout(
        "HIN",
        {"all": ratings},
        attributes={match[1]: path for match, path in named if match},
        columns=replace(INTERACTIONS, unnamed=("user", "item", "rating"), numeric=True),
    )


def _tables(folder: _Folder) -> Layout:
    """Plain tables, and the layouts in which ids are numbers and item `i` is entity `i`."""
    # KGCN's code leaves an .npy copy beside the text file, which is the one that people edit.
    final = folder.find(r"ratings_final\.txt", r"ratings_final\.npy")
    whole = final or folder.find("interactions" + TABLE)
    if not (whole or folder.find("train" + TABLE)):
        whole = folder.find("(ratings|orders|purchases|events)" + TABLE)
    what = "interactions.csv (or .tsv, .parquet), nor train and test files"
    older = final and folder.settings.rules == 1
    parts = {"all": final} if final and older else folder.parts(whole, "{}" + TABLE, what)

    layout = Layout("tables", parts)
    if final and "all" in parts:
        reader = numbered.read_array if final.suffix == ".npy" else numbered.read_labelled
        layout = Layout("KGCN final", parts, read_interactions=reader)
    elif "train" in parts and ".txt" in parts["train"].name.lower():
        found = numbered.reader_for(parts["train"], configured(INTERACTIONS, folder.settings))
        layout = Layout(found[0], parts, read_interactions=found[1]) if found else layout
    if kg := folder.find(r"kg_final\.txt(\.zip|\.gz)?", copies=True):
        return replace(layout, kg=kg, triples=NUMBERED_TRIPLES)
    if kg := folder.find("kg" + TABLE, r"kg\.nt(\.gz|\.zip)?"):
        is_numbered = layout.name != "tables" and ".txt" in kg.name.lower()
        triples = NUMBERED_TRIPLES if is_numbered else TRIPLES
        return replace(layout, kg=kg, triples=triples, links=_links(folder))
    return replace(
        layout, items=folder.find("items" + TABLE, "(products|catalog(ue)?|movies)" + TABLE)
    )


def _links(folder: _Folder) -> Path | None:
    """MovieLens has a links.csv of its own, which names no entity."""
    path = folder.find("links" + TABLE)
    if path and path.name == "links.csv" and "entity" not in folder.settings.columns:
        header = next(Text(path, folder.settings.encoding or "utf-8").lines(), "")
        return None if header.strip().replace('"', "") == "movieId,imdbId,tmdbId" else path
    return path
