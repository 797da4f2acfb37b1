"""Time and profile every model on this machine's GPU.

It times a few steps and a few blocks of users, and scales them up. Workers build their models on
the CPU at the same time, and take turns on the GPU. `--data` is as for scale.py.
"""

import argparse
import gc
import multiprocessing
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import product
from statistics import median
from typing import Any

import torch
from scale import COUNTS, SIZES
from torch.profiler import ProfilerActivity, profile

from lecf_bench import ClosedForm, InputError, KGDataModule, resolve
from lecf_bench.modeling.batches import Batches
from lecf_bench.modeling.registry import MODELS, model_class
from lecf_bench.support import machine

REPEATS = 3
BLOCK_MB = 512
"""Of scores. The default suits a CPU's cache."""
HEAD = "| Data | Model | Build (s) | s/epoch | s/evaluation | Peak GB | Busy | Largest kernel |"


def seconds(work: Callable[..., Any], *args: Any) -> float:
    torch.cuda.synchronize()
    started = time.perf_counter()
    work(*args)
    torch.cuda.synchronize()
    return time.perf_counter() - started


def kernels(work: Callable[[], Any]) -> Counter[str]:
    """The seconds that the GPU spends in each kernel."""
    with profile(activities=[ProfilerActivity.CUDA]) as profiler:
        seconds(work)
    spent: Counter[str] = Counter()
    for event in profiler.profiler.kineto_results.events():
        if event.device_type() == torch.autograd.DeviceType.CUDA:
            spent[event.name()] += event.duration_ns() / 1e9
    return spent


def training(model: Any, data: KGDataModule) -> tuple[float, Counter[str]]:
    """One epoch's seconds, and its kernels'."""
    found = model.configure_optimizers()
    optimizers = found if isinstance(found, list) else [found]

    def step() -> None:
        batch = next(batches)
        model.loss(batch).backward()
        for number in batch.phase.optimizers or range(len(optimizers)):
            optimizers[number].step()
        model.zero_grad()

    total, spent = seconds(torch.no_grad()(model.refresh)), Counter()
    for phase in model.phases():
        loader = Batches(data.train_data, [phase], seed=0, epoch=lambda: 0, device=model.device)
        batches = (batch for _ in range(2 + REPEATS) for batch in loader)
        step()  # the first loads kernels and allocates
        total += len(loader) * median(seconds(step) for _ in range(REPEATS))
        spent.update({name: len(loader) * time for name, time in kernels(step).items()})
    return total, spent


def evaluation(model: Any, data: KGDataModule) -> tuple[float, Counter[str]]:
    """One evaluation's seconds, and its blocks' kernels'."""
    ranker, made = data.valid.ranker, []

    def block() -> None:
        ranker.rank_block(made[-1], 0, 20, model.device)

    with model.scoring():
        shared = min(seconds(lambda: made.append(model.scorer())) for _ in range(2))
        block()
        blocks, spent = ranker.n_users / ranker.block, kernels(block)
        total = shared + blocks * seconds(block)
    return total, Counter({name: blocks * time for name, time in spent.items()})


@cache
def data_module(name: str) -> KGDataModule:
    settings = resolve("bpr", overrides={"eval.memory_mb": BLOCK_MB}).eval
    if name not in SIZES:
        return KGDataModule(name, settings)
    _, relations, counts = SIZES[name]
    sizes = dict(zip(COUNTS, counts, strict=True))
    return KGDataModule("demo", settings, relations=relations, **sizes)


def on_gpu(model: Any, data: KGDataModule, build: float) -> tuple[str, Counter[str]]:
    torch.cuda.reset_peak_memory_stats()
    build += seconds(torch.no_grad()(lambda: model.cuda().refresh()))
    epoch, trained = (0.0, Counter()) if isinstance(model, ClosedForm) else training(model, data)
    ranking, ranked = evaluation(model, data)
    total, spent = (epoch, trained) if epoch else (ranking, ranked)
    peak, busy = torch.cuda.max_memory_allocated() / 2**30, spent.total() / total
    return f"{build:.1f} | {epoch:.3g} | {ranking:.3g} | {peak:.1f} | {busy:.0%}", spent


def row(size: str, name: str, turn: Any) -> tuple[str, Counter[str]]:
    """`Busy` is the kernels' share of an epoch, or of an evaluation if nothing is trained."""
    data, like = data_module(size), SIZES.get(size, [size])[0]
    _ = data.valid
    started = time.perf_counter()
    try:
        model = model_class(name)(data.train_data, resolve(name, like).model)
    except InputError as error:
        return f"| {size} | {name} | | | | | | {error} |", Counter()
    build = time.perf_counter() - started
    with turn:
        figures, spent = on_gpu(model, data, build)
        del model
        gc.collect()
        torch.cuda.empty_cache()
    [(largest, its_time)] = spent.most_common(1)
    return f"| {size} | {name} | {figures} | {its_time / spent.total():.0%} {largest:.70} |", spent


def start(threads: int) -> None:
    machine.prepare(threads)
    kernels(lambda: torch.eye(8, device="cuda").matrix_power(2))  # loads CUDA and its profiler


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", nargs="+", default=["yelp2018-size", "movie-size"])
    parser.add_argument("--models", nargs="+", default=list(MODELS))
    parser.add_argument("--workers", type=int, default=6)
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    print(machine.hardware(machine.device("gpu")), machine.versions())
    print(f"{HEAD}\n|---|---|--:|--:|--:|--:|--:|---|", flush=True)
    spawn = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(options.workers, spawn, start, (options.threads,))
    with spawn.Manager() as manager, pool:
        turn = manager.Lock()
        for job in [
            pool.submit(row, *case, turn) for case in product(options.data, options.models)
        ]:
            print(job.result()[0], flush=True)


if __name__ == "__main__":
    main()
