"""A run outlives a kill, Ctrl-C and a full disk; a damaged checkpoint is named."""

import errno
import gc
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import config_of

from lecf_bench import fit, resume
from lecf_bench.cli import main
from lecf_bench.runs import monitor
from lecf_bench.runs.records import read_record

FIT = ["fit", "--model", "bpr", "model.lr=0.01", "patience=1000", "trainer.max_epochs=60"]
FIT += ["trainer.check_val_every_n_epoch=1"]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    main([*FIT, "--out", str(folder)])
    return folder


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(("name", "status"), [("SIGKILL", -9), ("SIGINT", 130), ("SIGTERM", 143)])
def test_a_signalled_run_resumes_to_the_same_result(name, status, whole, tmp_path):
    command = [sys.executable, "-m", "lecf_bench", *FIT, "--out", str(tmp_path)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not (tmp_path / "last.ckpt").exists() and process.poll() is None:
            time.sleep(0.002)
        process.send_signal(getattr(signal, name))
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == status
    assert read_record(tmp_path)["status"] != "finished"
    assert main(["test", str(tmp_path)]) == 0
    assert main(["fit", "--resume", str(tmp_path)]) == 0
    for key in ("test", "valid", "best_epoch", "epochs"):
        assert read_record(tmp_path)[key] == read_record(whole)[key]


def test_a_full_disk_at_any_write_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(monitor, "SAVING_SHARE", 1e9)
    config, fsync = config_of("bpr", 4, model__lr=0.01), os.fsync
    expected = fit(config, tmp_path / "whole").record["test"]
    for failing in itertools.count(1):  # write 0 is config.yaml, without which there is no run
        folder, writes = tmp_path / str(failing), itertools.count()

        def full(descriptor, failing=failing, writes=writes):
            if next(writes) >= failing:
                raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", full)
        try:
            fit(config, folder)
            break
        except OSError:
            monkeypatch.setattr(os, "fsync", fsync)
        assert not list(folder.glob(".*.partial"))
        assert resume(folder).record["test"] == expected
    assert failing > 10


@pytest.mark.parametrize("damage", ["truncated", "empty", "flipped", "other data"])
@pytest.mark.parametrize("file", ["best.ckpt", "last.ckpt"])
def test_a_bad_checkpoint_is_named_and_nothing_changes(damage, file, whole, tmp_path, capsys):
    folder = shutil.copytree(whole, tmp_path / "run")
    content = bytearray((folder / file).read_bytes())
    if damage == "other data":
        other = fit(config_of("bpr", 1, data__split_seed=1), tmp_path / "other").folder
        content = (other / file).read_bytes()
    elif damage == "flipped":
        content[len(content) // 2] ^= 1
    else:
        content = content[: len(content) // 2 * (damage == "truncated")]
    (folder / file).write_bytes(content)
    assert main(["fit", "--resume", str(folder), "trainer.max_epochs=61"]) == 2
    message = capsys.readouterr().err
    assert file in message
    assert ("other data" if damage == "other data" else "truncated") in message
    assert read_record(folder) == read_record(whole)
    assert main(["test", str(folder)]) == (2 if file == "best.ckpt" else 0)


def contents(folder):
    return {p.name: p.read_bytes() for p in folder.iterdir() if p.is_file() and p.name[0] != "."}


@pytest.mark.parametrize("limit", ["trainer.max_epochs=3", "trainer.max_steps=3"])
def test_a_run_cannot_be_resumed_to_a_shorter_length(limit, whole, tmp_path, cli):
    folder = shutil.copytree(whole, tmp_path / "run")
    assert "already trained for" in cli("fit", "--resume", folder, limit, status=2).err
    assert contents(folder) == contents(whole)


@pytest.mark.parametrize("call", ["fsync", "replace"])
def test_a_finished_run_outlives_a_failure_while_it_trains_on(call, tmp_path, monkeypatch):
    monkeypatch.setattr(monitor, "SAVING_SHARE", 1e9)
    settings = {"model__lr": 0.01, "trainer__check_val_every_n_epoch": 1}
    short = fit(config_of("bpr", 2, **settings), tmp_path / "short").folder
    expected = fit(config_of("bpr", 3, **settings), tmp_path / "long").record["test"]
    owner = os if call == "fsync" else Path
    works = getattr(owner, call)
    for failing in itertools.count():
        folder, calls = shutil.copytree(short, tmp_path / str(failing)), itertools.count()

        def fails(*args, failing=failing, calls=calls):
            if next(calls) >= failing:
                raise OSError(errno.ENOSPC, "No space left on device")
            return works(*args)

        monkeypatch.setattr(owner, call, fails)
        try:
            resume(folder, {"trainer.max_epochs": 3})
            break
        except OSError as error:
            assert call == "replace" or str(folder) in str(error)
            monkeypatch.setattr(owner, call, works)
        assert read_record(folder) == read_record(short)
        assert call == "replace" or contents(folder) == contents(short)
        assert resume(folder, {"trainer.max_epochs": 3}).record["test"] == expected
        assert contents(folder).keys() == contents(short).keys()
        assert not (folder / "continued").exists()
    assert failing > 6


@pytest.mark.parametrize("fault", ["return torch.nan * self.users.sum()", "raise OSError('gone')"])
def test_any_error_leaves_the_best_weights_and_test_says_so(fault, plug_in, cli, monkeypatch):
    monkeypatch.setattr(monitor, "SAVING_SHARE", 1e-9)
    plug_in(f"""
    def loss(self, batch, usual=loss):
        if self.current_epoch == 15:
            {fault}
        return usual(self, batch)
    """)
    settings = ["--model", "mine:Model", "model.lr=0.02", "trainer.check_val_every_n_epoch=1"]
    cli("fit", *settings, "--out", "broken", status=1)
    cli("fit", *settings, "--out", "whole", "trainer.max_epochs=15")
    printed, record = cli("test", "broken", "--json"), read_record(Path("whole"))
    assert json.loads(printed.out)["test"] == record["test"]
    assert f"best weights so far, of epoch {record['best_epoch']}" in printed.err
    assert record["best_epoch"] > 5
    assert len(Path("broken/epochs.tsv").read_text().splitlines()) == 16


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize(
    "command", [["benchmark", "--models", "pop"], ["sweep", "configs/sweeps/ease.yaml"]]
)
def test_ctrl_c_within_a_finaliser_still_stops_the_command(command, cli, monkeypatch):
    class Garbage:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    collections = []
    monkeypatch.setattr(gc, "collect", lambda: collections.append(bool(Garbage())))
    cli(*command, "--data", "demo", status=130)
    assert len(collections) == 1
