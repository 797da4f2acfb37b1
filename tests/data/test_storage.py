"""The cache, the export and the `data` command."""

import csv
import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import numpy as np
import pytest
from data.samples import CLEAN, RATINGS, USERS, pairs

from lecf_bench.cli import main
from lecf_bench.data import load as loading
from lecf_bench.data.export import export
from lecf_bench.data.load import load_dataset
from lecf_bench.data.settings import DataSettings
from lecf_bench.support.errors import InputError


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "shop").mkdir()
    for name, content in CLEAN.items():
        (tmp_path / "shop" / name).write_bytes(content.encode())
    return tmp_path / "shop"


@pytest.fixture
def builds(monkeypatch):
    calls, build = [], loading.build
    monkeypatch.setattr(loading, "build", lambda *args: calls.append(1) or build(*args))
    return calls


def test_a_second_load_comes_from_the_cache(folder, builds):
    first, second = (load_dataset(DataSettings(str(folder))) for _ in range(2))
    np.testing.assert_equal(asdict(first), asdict(second))
    assert (len(builds), second.name, second.train.dtype) == (1, "shop", np.int64)
    assert sorted(path.name for path in folder.iterdir()) == sorted(CLEAN)


def test_a_changed_file_or_setting_rebuilds(folder):
    file, settings = folder / "interactions.csv", DataSettings(str(folder))
    first, stat = load_dataset(settings), file.stat()
    assert load_dataset(DataSettings(str(folder), split_seed=1)).fingerprint != first.fingerprint
    file.write_bytes(file.read_bytes().replace(b"NA", b"NB"))
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert "NB" in load_dataset(settings).user_ids


def test_a_damaged_or_unwritable_cache_does_no_harm(folder, tmp_path, monkeypatch):
    settings = DataSettings(str(folder))
    expected = load_dataset(settings).fingerprint
    [entry] = (tmp_path / "cache").rglob("*.npz")
    for size in (500, 0):
        entry.write_bytes(entry.read_bytes()[:size])
        assert load_dataset(settings).fingerprint == expected
    monkeypatch.setenv("LECF_BENCH_CACHE", str(entry))
    assert load_dataset(settings).fingerprint == expected


def test_two_runs_may_build_at_once(folder, tmp_path, monkeypatch):
    barrier, build = threading.Barrier(2, timeout=60), loading.build
    monkeypatch.setattr(loading, "build", lambda *args: (build(*args), barrier.wait())[0])
    settings = DataSettings(str(folder))
    with ThreadPoolExecutor(2) as pool:
        one, other = pool.map(load_dataset, [settings, settings])
    monkeypatch.delattr(loading, "build")
    assert one.fingerprint == other.fingerprint == load_dataset(settings).fingerprint
    assert len(list((tmp_path / "cache" / "built").iterdir())) == 1


@pytest.mark.parametrize("links", ["", "item,entity\na,a\nnull,a\ncafé,café\ncafé,null\nnew,g0\n"])
def test_an_export_reads_back_with_the_same_fingerprint(load, tmp_path, links):
    data = load(CLEAN | ({"links.csv": links} if links else {}), min_rating=3, drop_train=0.3)
    export(data, tmp_path / "out")
    assert load_dataset(DataSettings(str(tmp_path / "out"))).fingerprint == data.fingerprint


def test_an_export_never_overwrites(folder, tmp_path):
    data = load_dataset(DataSettings())
    for target in (folder, folder / "kg.csv", folder / "kg.csv" / "below"):
        with pytest.raises(InputError, match=r"already exists|Cannot export"):
            export(data, target)
    assert {path.name: path.read_bytes().decode() for path in folder.iterdir()} == CLEAN
    (tmp_path / "empty").mkdir()
    export(data, tmp_path / "empty")
    assert len(list((tmp_path / "empty").iterdir())) == 5


def test_the_data_command(folder, capsys):
    main(["data", str(folder), "--json", "data.min_rating=4"])
    report = json.loads(capsys.readouterr().out)
    liked = [row[0] for row in RATINGS if float(row[2]) >= 4]
    assert report["counts"]["positives"] == len(liked)
    assert report["dropped_rows"]["low_rating"] == len(RATINGS) - len(liked)
    assert report["degrees"]["user"]["max"] == max(map(liked.count, USERS))
    main(["data", str(folder), "data.min_rating=4"])
    printed = capsys.readouterr().out
    assert report["fingerprint"] in printed
    assert "a rating of 4 or more" in printed


def test_ids_reach_recommend_as_they_were_written(folder, tmp_path):
    run, file = str(tmp_path / "run"), tmp_path / "recs.tsv"
    main(["fit", "--model", "pop", "--data", str(folder), "--out", run, "data.split=user"])
    main(["recommend", run, "--out", str(file)])
    rows = list(csv.DictReader(file.read_text("utf-8").splitlines(), delimiter="\t"))
    data = load_dataset(DataSettings(str(folder), split="user"))
    assert sorted(row["user"] for row in rows) == sorted(USERS)
    assert {(row["user"], row["item"]) for row in rows} == pairs(data, "test")
