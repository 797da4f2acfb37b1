"""Real processes that share a sweep, through a journal file and through PostgreSQL.

The database tests need the URL of an empty database in LECF_BENCH_TEST_DATABASE.
"""

import os
import random
import subprocess
import sys
from contextlib import contextmanager

import pytest

from lecf_bench.runs.records import read_record
from lecf_bench.tuning import trials
from lecf_bench.tuning.search import sweep

URL = os.environ.get("LECF_BENCH_TEST_DATABASE")
needs_database = pytest.mark.skipif(not URL, reason="LECF_BENCH_TEST_DATABASE is not set")
FILE = "configs/sweeps/bpr.yaml"
HANGS = """
import sys
from lecf_bench.runs.monitor import Monitor
from lecf_bench.tuning import search, trials

trials.BEAT_SECONDS = 0.1
Monitor.on_validation_end = lambda *_: input("in mid-trial\\n")
file, out, storage, seed = sys.argv[1:]
settings = {"trainer.max_epochs": 2, "seed": int(seed)}
search.sweep(file, "demo", trials=3, out=out, storage=storage or None, overrides=settings)
"""


@contextmanager
def hanging_worker(out, storage, seed):
    command = [sys.executable, "-c", HANGS, FILE, str(out), storage or "", str(seed)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        try:
            assert worker.stdout.readline() == b"in mid-trial\n"
            yield
        finally:
            worker.kill()


@pytest.mark.parametrize("storage", [None, pytest.param(URL, marks=needs_database, id="postgres")])
def test_a_living_worker_keeps_its_trial_and_a_killed_one_loses_it(storage, tmp_path, monkeypatch):
    monkeypatch.setattr(trials, "BEAT_SECONDS", 0.1)
    monkeypatch.setattr(trials, "SILENT_SECONDS", 3)
    seed = random.SystemRandom().randrange(2**31) if storage else 0  # a study of its own
    theirs = tmp_path / ("another machine" if storage else "out")

    def work(out="out", storage=storage):
        settings = {"trainer.max_epochs": 2, "seed": seed}
        return sweep(
            FILE, "demo", trials=3, out=tmp_path / out, storage=storage, overrides=settings
        )

    with hanging_worker(theirs, storage, seed):
        assert [trial.status for trial in work().trials] == ["running", "finished", "finished"]
    outcome, alone = work(), work("alone", None)
    assert [(t.status, t.point, t.value) for t in outcome.trials] == [
        ("finished", t.point, t.value) for t in alone.trials
    ]
    assert outcome.config.tuning_trials == 3


@needs_database
def test_a_worker_with_an_empty_folder_gets_the_whole_result(tmp_path):
    settings = {"trainer.max_epochs": 1, "seed": random.SystemRandom().randrange(2**31)}
    for out in ("first", "second"):
        sweep(FILE, "demo", trials=2, out=tmp_path / out, storage=URL, overrides=settings)
    for name in ("best.yaml", "trials.tsv", "trials/1.json"):  # seconds included: nothing ran twice
        assert (tmp_path / "second" / name).read_text() == (tmp_path / "first" / name).read_text()


def test_a_database_that_cannot_be_opened_is_named_without_its_password(cli, tmp_path):
    url = f"postgresql+psycopg://me:secret@/none?host={tmp_path}"
    printed = cli("sweep", FILE, "--data", "demo", "--storage", url, status=2)
    assert "--storage" in printed.err and "secret" not in printed.err


def test_a_damaged_journal_loses_no_trial(cli, tmp_path):
    arguments = [
        "sweep",
        FILE,
        "--data",
        "demo",
        "--trials",
        2,
        "--out",
        "o",
        "trainer.max_epochs=1",
    ]
    table, journal = cli(*arguments).out, tmp_path / "o/journal.log"
    journal.write_bytes(b"}{\n" + journal.read_bytes())
    assert "Delete it" in cli(*arguments, status=2).err
    journal.unlink()
    assert cli(*arguments) == (table, "")


def test_two_workers_tune_and_train_each_thing_once(cli, tmp_path):
    arguments = ["--models", "bpr", "--tune", "--trials", 4, "--seeds", 2, "trainer.max_epochs=40"]
    cli("benchmark", *arguments, "--workers", 2)
    found = trials.read_trials(tmp_path / "runs/demo/bpr/sweep")
    assert [trial.status for trial in found] == ["finished"] * 4
    assert len({str(trial.point) for trial in found}) == 4
    first, second = (read_record(tmp_path / f"runs/demo/bpr/seed{seed}") for seed in (0, 1))
    assert first["valid"]["recall@20"] == max(trial.value for trial in found)
    assert first["config"]["model"] == second["config"]["model"]
