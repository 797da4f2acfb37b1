"""Test every model on this machine's GPU, then time each at Yelp2018's size.

It times a few steps and a few blocks of users, and scales them up, so that all of it takes minutes.
"""

import argparse
import gc
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import torch
from scale import COUNTS, SIZES

from lecf_bench import ClosedForm, InputError, KGDataModule, resolve
from lecf_bench.modeling.batches import Batches
from lecf_bench.modeling.registry import MODELS, model_class
from lecf_bench.support import machine

REPEATS = 2


def seconds(work: Callable[..., Any], *args: Any) -> float:
    wait = torch.cuda.synchronize if torch.cuda.is_initialized() else lambda: None
    wait()
    started = time.perf_counter()
    work(*args)
    wait()
    return time.perf_counter() - started


def epoch_seconds(model: Any, data: KGDataModule) -> float:
    found = model.configure_optimizers()
    optimizers = found if isinstance(found, list) else [found]

    def step(batches: Any) -> None:
        batch = next(batches)
        model.loss(batch).backward()
        for number in batch.phase.optimizers or range(len(optimizers)):
            optimizers[number].step()
        model.zero_grad()

    total = seconds(torch.no_grad()(model.refresh))
    for phase in model.phases():
        loader = Batches(data.train_data, [phase], seed=0, epoch=lambda: 0, device=model.device)
        batches = (batch for _ in range(1 + REPEATS) for batch in loader)
        step(batches)  # the first loads kernels and allocates
        total += len(loader) * median(seconds(step, batches) for _ in range(REPEATS))
    return total


def evaluation_seconds(model: Any, data: KGDataModule) -> float:
    ranker, made = data.valid.ranker, []
    with model.evaluating():
        shared = seconds(lambda: made.append(model.scorer()))
        blocks = [
            seconds(ranker.rank_block, made[0], n, 20, model.device) for n in range(1 + REPEATS)
        ]
    return shared + len(ranker.blocks) * median(blocks[1:])


def row(name: str, data: KGDataModule, device: torch.device) -> str:
    started = time.perf_counter()
    model = model_class(name)(data.train_data, resolve(name, "yelp2018").model).to(device)
    build = time.perf_counter() - started
    epoch = 0.0 if isinstance(model, ClosedForm) else epoch_seconds(model, data)
    evaluation = evaluation_seconds(model, data)
    peak = f"{torch.cuda.max_memory_allocated() / 2**30:.1f}" if device.type == "cuda" else ""
    return f"{build:.2f} | {epoch:.2f} | {evaluation:.2f} | {peak}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--accelerator", default="gpu", help="cpu tries the script without a GPU")
    parser.add_argument("--models", nargs="+", default=list(MODELS))
    options = parser.parse_args()
    device, started = machine.device(options.accelerator), time.perf_counter()
    machine.prepare()
    print(machine.hardware(device), machine.versions(), flush=True)
    tests = Path(__file__).parents[1] / "tests" / "test_devices.py"
    failed = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", tests, "-k", "cuda or gpu"]
    ).returncode

    _, relations, counts = SIZES["yelp2018-size"]
    data = KGDataModule("demo", relations=relations, **dict(zip(COUNTS, counts, strict=True)))
    print("| Model | Build (s) | s/epoch | s/evaluation | Peak GPU GB |\n|---|--:|--:|--:|--:|")
    for name in options.models:
        try:
            print(f"| {name} | {row(name, data, device)} |", flush=True)
        except (InputError, torch.OutOfMemoryError) as error:
            print(f"| {name} | {str(error).splitlines()[0]} | | | |", flush=True)
        gc.collect()
        if device.type == "cuda":
            torch.cuda.empty_cache()
            torch.cuda.reset_peak_memory_stats()
    print(f"It took {time.perf_counter() - started:.0f} s.")
    return failed


if __name__ == "__main__":
    sys.exit(main())
