"""Two CPU processes under DDP."""

import atexit
import os
import socket
import subprocess
import sys
from pathlib import Path

import torch
from support import all_scores, config_of, make, random_data, trained

from lecf_bench import EvalSettings, KGDataModule, load_run
from lecf_bench.runs.records import read_record
from lecf_bench.runs.training import Training

# Riemannian SGD, Adam on points, two phases, a bilevel step, and no training at all.
NAMES = ["lecf", "lecf-plus", "hgcf", "kgat", "hyper-know", "cke", "bpr", "pop"]


def odd_data():
    """An odd number of users, ranked in blocks of two."""
    dataset = random_data(users=13, pairs=110).dataset
    data = KGDataModule(dataset, EvalSettings(ks=[2], memory_mb=100 / 2**20))
    assert data.valid.ranker.block == 2
    return data


def worker(folder):
    @atexit.register  # registered first, so it runs last
    def note_the_state_at_exit():
        (folder / f"joined-{os.environ['RANK']}").write_text(
            str(torch.distributed.is_initialized())
        )

    for name in NAMES:
        batch = {} if name == "pop" else {"model__batch_size": 16}
        training = Training(config_of(name, 1, trainer__devices=2, **batch), odd_data())
        summary = training.run()
        result = {"weights": training.model.state_dict(), "valid": summary["valid"]}
        torch.save(result, folder / f"{name}-{training.trainer.global_rank}.pt")


def launch(*arguments, cwd):
    loopback = {"MASTER_ADDR": "127.0.0.1", "GLOO_SOCKET_IFNAME": socket.if_nameindex()[0][1]}
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=cwd,
        env=os.environ | loopback,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_ranks_agree_with_each_other_and_with_one_process(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    torchrun = ["-m", "torch.distributed.run", "--nproc-per-node=2", f"--master-port={port}"]
    launch(*torchrun, "--master-addr=127.0.0.1", __file__, str(tmp_path), cwd=tmp_path)
    # A process that exits without leaving its group aborts now and then.
    assert [path.read_text() for path in tmp_path.glob("joined-*")] == ["False", "False"]
    data = odd_data()
    for name in NAMES:
        first, second = (torch.load(tmp_path / f"{name}-{rank}.pt") for rank in range(2))
        torch.testing.assert_close(first, second, rtol=0, atol=0)
        model = make(name, data)
        start = all_scores(model)
        model.load_state_dict(first["weights"])
        assert model.evaluate(data.valid).metrics == first["valid"]
        assert torch.equal(start, all_scores(model)) == (name == "pop")
        if name in ("lecf", "bpr"):  # no random draw within a step, so the steps are the same
            alone = trained(name, data, 1, model__batch_size=16).model
            torch.testing.assert_close(all_scores(model), all_scores(alone), rtol=1e-3, atol=1e-4)


def test_the_command_launches_its_processes_and_writes_one_run(tmp_path):
    settings = [
        "trainer.devices=2",
        "trainer.max_epochs=2",
        "data.users=101",
        "eval.memory_mb=0.02",
    ]
    output = launch("-m", "lecf_bench", "fit", *settings, cwd=tmp_path)
    assert output.count("Saved in") == 1
    (folder,) = (tmp_path / "runs").iterdir()
    record = read_record(folder)
    assert record["hardware"]["processes"] == 2
    model, data = load_run(folder)
    assert model.evaluate(data.test).metrics == record["test"]


if __name__ == "__main__":
    worker(Path(sys.argv[1]))
