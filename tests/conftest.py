import os

import pytest
import torch

from lecf_bench import KGDataModule


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """One thread, and no cache or account of the person who runs the tests."""
    torch.set_num_threads(1)
    os.environ["OMP_NUM_THREADS"] = "1"
    os.environ["LECF_BENCH_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["WANDB_MODE"] = "offline"


@pytest.fixture(scope="session")
def demo(isolated):
    return KGDataModule("demo")
