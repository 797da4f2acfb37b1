"""Loading a data set by name, from a folder or from data frames."""

import logging
import os
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from lecf_bench.data.build import build
from lecf_bench.data.cache import cached
from lecf_bench.data.dataset import Dataset
from lecf_bench.data.demo import generate
from lecf_bench.data.download import checksum, fetch
from lecf_bench.data.positives import ANY_RATING
from lecf_bench.data.readers.layouts import find_layout
from lecf_bench.data.readers.reading import Layout
from lecf_bench.data.readers.tables import Frame
from lecf_bench.data.settings import DEMO_SIZES, DataSettings
from lecf_bench.data.sources import NAMES, SOURCES
from lecf_bench.support.errors import InputError, require, unknown

log = logging.getLogger(__name__)


def load_dataset(settings: DataSettings) -> Dataset:
    """Load `settings.name`. A registered name wins over a folder: write `./book` for that."""
    settings = replace(settings)  # Validates fields that were set after construction.
    if settings.name == "demo":
        return build("demo", generate(settings), settings)
    _refuse_demo_sizes(settings)
    try:
        return _load_files(settings)
    except OSError as error:
        raise InputError(f"Cannot read '{settings.name}': {error}.") from error


def from_frames(
    interactions: Any = None,
    kg: Any = None,
    links: Any = None,
    *,
    items: Any = None,
    train: Any = None,
    valid: Any = None,
    test: Any = None,
    settings: DataSettings | None = None,
) -> Dataset:
    """Build a data set from pandas, Polars or Arrow tables with the columns of a folder's files.

    Give either `interactions`, or `train`, `test` and optionally `valid`. The data set
    is called `frames` unless `settings` names it.
    """
    settings = replace(settings or DataSettings())
    _refuse_demo_sizes(settings)
    frames = {"all": interactions, "train": train, "valid": valid, "test": test}
    frames = {part: frame for part, frame in frames.items() if frame is not None}
    require(
        set(frames) in ({"all"}, {"train", "test"}, {"train", "valid", "test"}),
        "Pass either interactions, or train and test and optionally valid.",
    )
    parts = {p: Frame("interactions" if p == "all" else p, f) for p, f in frames.items()}
    others = {"kg": kg, "links": links, "items": items}
    graph = (None if frame is None else Frame(name, frame) for name, frame in others.items())
    raw = Layout("frames", parts, *graph).read(settings)  # type: ignore[arg-type]
    return _announced(build("frames" if settings.name == "demo" else settings.name, raw, settings))


def _load_files(settings: DataSettings) -> Dataset:
    name, source = settings.name, SOURCES.get(settings.name)
    if source:
        files = fetch(name, source)
        folder = files[0].parent
        settings = replace(
            settings,
            split=source.split if settings.split == "auto" else settings.split,
            min_rating=source.min_rating if settings.min_rating is None else settings.min_rating,
            linked_only=source.linked_only
            if settings.linked_only is None
            else settings.linked_only,
        )
    else:
        folder = _own_folder(name)
        files = list(folder.iterdir())
        name = Path(os.path.abspath(folder)).name
    layout = find_layout(folder, files, settings)
    checksums = {path.name: checksum(path) for path in layout.files}

    def read() -> Dataset:
        dataset = build(name, layout.read(settings), settings)
        require(
            checksums == {path.name: checksum(path) for path in layout.files},
            f"A file in {folder} changed while it was read. Run again.",
        )
        dataset.report.update(files=checksums, published=source.published if source else {})
        return replace(dataset, files=[str(path.resolve()) for path in layout.files])

    request = [
        str(folder.resolve()),
        bool(source),
        asdict(settings) | {"name": name, "train_on": ""},
    ]
    return _announced(cached(request, checksums, read))


def _announced(dataset: Dataset) -> Dataset:
    """Counting low ratings as positives is a common protocol, but should surprise nobody."""
    if ANY_RATING in (rule := dataset.report["positives_rule"]):
        log.warning("%s: the positives are %s.", dataset.name, rule)
    return dataset


def _own_folder(name: str) -> Path:
    folder = Path(name).expanduser()
    require(not folder.is_file(), f"{name} is a file. Pass the folder that holds the tables.")
    if not folder.is_dir():
        require(folder.name == name, f"The folder {name} does not exist.")
        raise unknown("data set or folder", name, NAMES)
    return folder


def _refuse_demo_sizes(settings: DataSettings) -> None:
    for key in DEMO_SIZES:
        require(
            getattr(settings, key) == getattr(DataSettings, key),
            f"data.{key} sets a size of the demo set only. Leave it out for other data.",
        )
