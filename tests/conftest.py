import gc
import os
import sys
import textwrap

import pytest
import torch

from lecf_bench import KGDataModule
from lecf_bench.cli import main

PLUG_IN = """
import torch
from lecf_bench import Recommender

class Model(Recommender):
    def build(self, data):
        self.users = torch.nn.Parameter(0.1 * torch.randn(data.n_users, 8))
        self.items = torch.nn.Parameter(0.1 * torch.randn(data.n_items, 8))

    def encode(self):
        return self.users, self.items

    def loss(self, batch):
        gap = self.items[batch.negatives[:, 0]] - self.items[batch.items]
        return torch.nn.functional.softplus((self.users[batch.users] * gap).sum(1)).mean()
"""


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """One thread, and no cache or account of the person who runs the tests."""
    torch.set_num_threads(1)
    os.environ["OMP_NUM_THREADS"] = "1"
    os.environ["LECF_BENCH_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["WANDB_MODE"] = "offline"


@pytest.fixture(scope="module", autouse=True)
def quick_collections():
    """Garbage is collected after each run; spare that the objects of every imported library."""
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.fixture(scope="session")
def demo(isolated):
    return KGDataModule("demo")


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command in `tmp_path`, checks its exit status and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    """Writes `mine.py` in `tmp_path`, and forgets the earlier one as a new process would."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("LECF_BENCH_CACHE", str(tmp_path / "cache"))

    def forget():
        for name in ("mine", "helper"):
            sys.modules.pop(name, None)

    def write(more=""):
        (tmp_path / "mine.py").write_text(PLUG_IN + textwrap.indent(textwrap.dedent(more), "    "))
        forget()

    write.forget = forget
    yield write
    forget()
