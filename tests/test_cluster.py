"""Under SLURM, as its variables and signals show it to a task."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from support import config_of

from lecf_bench import InputError, fit
from lecf_bench.runs import cluster
from lecf_bench.runs.records import read_record

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")


def variables(task=0, tasks=1, **more):
    values = {"JOB_ID": 7, "JOB_NAME": "j", "STEP_ID": 0, "NODELIST": "localhost", "NODEID": 0}
    values |= {"NTASKS": tasks, "PROCID": task, "LOCALID": task, **more}
    return {f"SLURM_{name}": str(value) for name, value in values.items()}


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    return lambda *args, **more: os.environ.update(variables(*args, **more))


def test_independent_tasks_each_make_a_whole_run_and_ignore_lightnings_checkpoints(slurm):
    alone = fit(config_of("bpr", 2), "alone")
    other = fit(config_of("bpr", 1, seed=5), "other")
    Path("hpc_ckpt_1.ckpt").write_bytes((other.folder / "last.ckpt").read_bytes())
    for task in (0, 3):
        slurm(task, tasks=4)
        assert fit(config_of("bpr", 2)).record["test"] == alone.record["test"]
    assert len(list(Path("runs").iterdir())) == 2


@pytest.mark.parametrize("out", [None, "run"])
def test_a_requeued_job_resumes_its_own_run(out, slurm, monkeypatch):
    config, asked, epochs = config_of("bpr", 4), [], []
    whole = fit(config, "whole").record

    def requeue(command, check):  # as SLURM does
        asked.append(command)
        signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(cluster.subprocess, "run", requeue)
    slurm(ARRAY_JOB_ID=5, ARRAY_TASK_ID=2)
    with pytest.raises(SystemExit, match="143"):
        fit(config, out, lambda row: signal.raise_signal(signal.SIGUSR1))
    assert asked == [["scontrol", "requeue", "5_2"]]

    slurm(ARRAY_JOB_ID=5, ARRAY_TASK_ID=2, RESTART_COUNT=1)
    assert fit(config, out, lambda row: epochs.append(row["epoch"])).record["test"] == whole["test"]
    assert epochs == [2, 3, 4]
    slurm(ARRAY_JOB_ID=5, ARRAY_TASK_ID=3, RESTART_COUNT=1)
    with pytest.raises(InputError, match="already holds a run"):
        fit(config, out or "runs/bpr-demo-seed0")


def test_several_nodes_need_a_task_for_each_device(slurm):
    slurm(tasks=2)
    with pytest.raises(InputError, match="--nodes=2 --ntasks-per-node=4"):
        fit(config_of("bpr", 1, trainer__devices=4, trainer__num_nodes=2))


@pytest.mark.parametrize(
    ("tasks", "setting"),
    [
        ([{}], "trainer.devices=2"),
        ([{"tasks": 2}, {"task": 1, "tasks": 2, "LOCALID": 0, "NODEID": 1}], "trainer.num_nodes=2"),
    ],
)
def test_two_processes_make_one_run(tasks, setting, tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
    env = os.environ | {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": port, "WANDB_DIR": str(tmp_path)}
    env["GLOO_SOCKET_IFNAME"] = socket.if_nameindex()[0][1]
    command = [sys.executable, "-m", "lecf_bench", "fit", "--model", "bpr", "--wandb", setting]
    command.append("trainer.max_epochs=2")
    started = [subprocess.Popen(command, cwd=tmp_path, env=env | variables(**t)) for t in tasks]
    assert [process.wait(300) for process in started] == [0] * len(tasks)
    [folder] = (tmp_path / "runs").iterdir()
    assert read_record(folder)["hardware"]["processes"] == 2
    assert len(list(tmp_path.glob("wandb/offline-run-*"))) == 1
