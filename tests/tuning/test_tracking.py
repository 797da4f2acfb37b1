"""W&B itself, offline."""

from types import SimpleNamespace

import pytest
import wandb

from lecf_bench import KGDataModule
from lecf_bench.cli import main
from lecf_bench.runs.records import read_record

FIT = ["fit", "--model", "bpr", "trainer.max_epochs=30", "patience=2", "model.dim=8"]


@pytest.fixture
def runs(tmp_path, monkeypatch):
    """What each W&B run held when it was finished."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WANDB_MODE", "offline")
    monkeypatch.setenv("WANDB_ERROR_REPORTING", "false")
    for name in ("DIR", "CACHE_DIR", "CONFIG_DIR", "DATA_DIR"):
        monkeypatch.setenv(f"WANDB_{name}", str(tmp_path))
    found, rows, finish, log = [], [], wandb.Run.finish, wandb.Run.log

    def spy(run, exit_code):
        held = {"config": dict(run.config), "summary": dict(run.summary), "rows": rows}
        found.append(SimpleNamespace(exit_code=exit_code, **held))
        finish(run, exit_code)

    monkeypatch.setattr(wandb.Run, "finish", spy)
    monkeypatch.setattr(
        wandb.Run, "log", lambda run, row, **kw: (rows.append(row), log(run, row, **kw))
    )
    yield found
    wandb.teardown()


def test_the_summary_is_that_of_the_chosen_checkpoint(runs, tmp_path):
    every_epoch = "trainer.check_val_every_n_epoch=1"
    assert main([*FIT, "model.lr=0.5", every_epoch, "--wandb", "--out", "run"]) == 0
    [run], record = runs, read_record(tmp_path / "run")
    assert (run.exit_code, run.config["model.lr"], run.config["data.name"]) == (0, 0.5, "demo")
    curve = [row["valid/recall@20"] for row in run.rows]
    assert [row["valid/best_recall@20"] for row in run.rows] == [
        max(curve[: n + 1]) for n in range(record["epochs"])
    ]
    assert run.summary["valid/recall@20"] == record["valid"]["recall@20"] > curve[-1]
    assert run.summary["test/ndcg@10"] == record["test"]["ndcg@10"]
    assert list(tmp_path.glob("wandb/offline-run-*/*.wandb"))


def test_under_an_agent_a_run_is_a_trial(runs, tmp_path, monkeypatch):
    monkeypatch.setenv("WANDB_SWEEP_ID", "s")
    monkeypatch.setattr(
        KGDataModule, "test", property(lambda _: pytest.fail("read the test split"))
    )
    assert main([*FIT, "--model.lr=0.5"]) == 0
    assert main([*FIT, "--model.lr=1e+30"]) == 0
    good, bad = (run.summary for run in runs)
    assert good["valid/best_recall@20"] == good["valid/recall@20"] > 0
    assert not [key for key in good if "test" in key]
    assert (bad["status"], bad["valid/best_recall@20"]) == ("diverged", 0)
    assert not (tmp_path / "runs").exists()


def test_nothing_is_logged_unasked(tmp_path, monkeypatch):
    monkeypatch.setattr(wandb, "init", lambda **_: pytest.fail("started W&B"))
    assert main(["fit", "--model", "pop", "--out", str(tmp_path)]) == 0


def test_each_independent_task_of_a_job_logs(runs, monkeypatch):
    for name, value in {"JOB_ID": 7, "NTASKS": 4, "PROCID": 3, "LOCALID": 3, "NODEID": 0}.items():
        monkeypatch.setenv(f"SLURM_{name}", str(value))
    assert main(["fit", "--model", "pop", "--wandb"]) == 0
    assert runs[0].summary["status"] == "finished"


def test_a_tuned_benchmark_logs_each_trial_and_each_run(runs):
    arguments = ["--models", "bpr", "--tune", "--trials", "2", "--seeds", "1", "--wandb"]
    assert main(["benchmark", *arguments, "trainer.max_epochs=2"]) == 0
    *trials, run = runs
    assert [trial.summary["trial"] for trial in trials] == [0, 1]
    assert not [key for trial in trials for key in trial.summary if key.startswith("test/")]
    assert run.summary["valid/recall@20"] == max(t.summary["valid/best_recall@20"] for t in trials)
    assert "test/recall@20" in run.summary
