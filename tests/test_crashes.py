"""A run outlives a kill, Ctrl-C and a full disk; a damaged checkpoint is named."""

import errno
import itertools
import os
import shutil
import signal
import subprocess
import sys
import time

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
