"""Training time to equal validation Recall@20, against implicit, irspack and PyTorch Geometric.

It needs `pip install implicit irspack`. Every side gets the same split, 64 dimensions and threads,
and is measured by our evaluator. Imports, loading and validation are left out of the times.
"""

import argparse
import itertools
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from lecf_bench import KGDataModule, build_model, resolve
from lecf_bench.runs.training import Training
from lecf_bench.support import machine

CPU = torch.device("cpu")
OUR_BPR = [{"lr": lr, "l2": l2} for lr in (0.005, 0.015, 0.03) for l2 in (0.01, 0.003, 0.001)]
"""Nine settings, as implicit gets."""
LONGEST = 12
"""Our epochs on ml-1m."""
Curve = Iterator[tuple[float, float]]
"""Seconds of training so far, and validation Recall@20."""


def recall(data: KGDataModule, scorer: Callable[[torch.Tensor], torch.Tensor]) -> float:
    return data.valid.measure(data.valid.ranker(scorer, 20, CPU)).metrics["recall@20"]


def matrix(data: KGDataModule) -> csr_matrix:
    d = data.dataset
    return csr_matrix((np.ones(len(d.train), np.float32), d.train.T), (d.n_users, d.n_items))


def implicit_bpr(data: KGDataModule, threads: int, rate: float, penalty: float) -> Curve:
    from implicit.cpu.bpr import BayesianPersonalizedRanking

    model = BayesianPersonalizedRanking(
        64, rate, penalty, iterations=100, num_threads=threads, random_state=0
    )
    curve, seconds = [], []

    def after_epoch(epoch: int, elapsed: float, *_: Any) -> None:
        seconds.append(elapsed)
        users, items = map(torch.from_numpy, (model.user_factors, model.item_factors))
        curve.append((sum(seconds), recall(data, lambda block: users[block] @ items.T)))

    with threadpool_limits(1, "blas"):  # as implicit asks
        model.fit(matrix(data), show_progress=False, callback=after_epoch)
    return iter(curve)


def pyg_lightgcn(data: KGDataModule, epochs: int) -> Curve:
    """With our settings, and the sparse adjacency that is its fastest form."""
    from torch_geometric.nn import LightGCN
    from torch_geometric.utils import to_torch_csr_tensor

    s, d = resolve("lightgcn", data.dataset.name).model, data.train_data
    torch.manual_seed(0)
    nodes, pairs = d.n_users + d.n_items, d.interactions.T + torch.tensor([[0], [d.n_users]])
    row, col, _ = d.bipartite()
    degree = row.bincount(minlength=nodes).float()
    graph = to_torch_csr_tensor(torch.stack([row, col]), (degree[row] * degree[col]).rsqrt(), nodes)
    model = LightGCN(nodes, s.dim, s.layers, normalize=False)
    torch.nn.init.normal_(model.embedding.weight, std=0.1)
    optimizer, seconds = torch.optim.Adam(model.parameters(), s.lr, fused=True), 0.0
    for _ in range(epochs):
        started = time.perf_counter()
        for rows in torch.randperm(pairs.shape[1]).split(s.batch_size):
            users, items = pairs[:, rows]
            others = torch.randint_like(items, d.n_users, nodes)
            scored = torch.stack([users.repeat(2), torch.cat([items, others])])
            positive, negative = model(graph, scored).chunk(2)
            used = torch.cat([users, items, others])
            optimizer.zero_grad()
            model.recommendation_loss(positive, negative, used, lambda_reg=s.l2 / 2).backward()
            optimizer.step()
        seconds += time.perf_counter() - started
        with torch.no_grad():
            x = model.get_embedding(graph)
        yield seconds, recall(data, lambda block, x=x: x[block] @ x[d.n_users :].T)


class Reached(Exception):
    pass


def ours(
    name: str, data: KGDataModule, target: float, epochs: int, **settings: Any
) -> float | None:
    """Our seconds to the `target`, or None if we never get there."""

    def stop(row: dict[str, float]) -> None:
        if row["valid/recall@20"] >= target:
            raise Reached

    trainer = {"check_val_every_n_epoch": 1, "enable_progress_bar": False, "max_epochs": epochs}
    overrides = {"model": settings, "trainer": trainer, "patience": epochs}
    training = Training(resolve(name, data.dataset.name, overrides=overrides), data, stop)
    with suppress(Reached):
        training.run()
        return None
    return training.build_seconds + sum(row["seconds"] for row in training.monitor.history)


def show(peer: str, data: str, target: float, theirs: float, own: float | None) -> None:
    times = f"{own:.2f} | {theirs / own:.1f}x" if own else "not reached | "
    print(f"| {peer} | {data} | {100 * target:.1f} | {theirs:.2f} | {times} |", flush=True)


def best_of(curve: Curve) -> tuple[float, float]:
    """Its best figure, and its seconds to come within 1% of it."""
    points = list(curve)
    best = max(figure for _, figure in points)
    return best, next(seconds for seconds, figure in points if figure >= 0.99 * best)


def fastest(work: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    times = []
    for _ in range(repeats):
        started, result = time.perf_counter(), work()
        times.append(time.perf_counter() - started)
    return min(times), result


def bpr(threads: int) -> None:
    data = KGDataModule("ml-1m")
    grid = list(itertools.product((0.01, 0.03, 0.1), (0.01, 0.003, 0.001)))
    results = [best_of(implicit_bpr(data, threads, *settings)) for settings in grid]
    for label, (target, seconds) in (("defaults", results[0]), ("best of 9", max(results))):
        times = [ours("bpr", data, 0.99 * target, LONGEST, **settings) for settings in OUR_BPR]
        own = min(filter(None, times), default=None)
        show(f"implicit's BPR, {label}", "ml-1m", target, seconds, own)


def ease(threads: int) -> None:
    from irspack import DenseSLIMRecommender

    for name in ("book", "music", "ml-100k", "ml-1m"):
        data, repeats = KGDataModule(name), 1 if name == "book" else 5
        x, l2 = matrix(data), resolve("ease", name).model.l2
        theirs, peer = fastest(lambda x=x, l2=l2: DenseSLIMRecommender(x, l2).learn(), repeats)
        own, model = fastest(lambda data=data: build_model("ease", data), repeats)
        target = recall(data, lambda block, peer=peer: torch.tensor(peer.get_score(block.numpy())))
        equal = model.evaluate(data.valid).metrics["recall@20"] > target - 0.001
        show("irspack's EASE", name, target, theirs, own if equal else None)


def ials(threads: int) -> None:
    """Each side's best figure over the same settings, and its least time to come within 1%."""
    from irspack import IALSRecommender

    data, theirs, own = KGDataModule("ml-1m"), [], []
    x = matrix(data)
    for l2, weight, epochs in itertools.product((0.003, 0.01, 0.03), (0.1, 0.3, 1), (2, 3, 5, 10)):
        given = {"alpha0": weight, "reg": l2, "train_epochs": epochs, "n_threads": threads}
        with threadpool_limits(1, "blas"):
            seconds, peer = fastest(lambda g=given: IALSRecommender(x, 64, **g).learn(), 1)
        figure = recall(data, lambda block, peer=peer: torch.tensor(peer.get_score(block.numpy())))
        theirs.append((seconds, figure))
        given = {"unobserved": weight, "l2": l2, "epochs": epochs}
        seconds, model = fastest(lambda g=given: build_model("ials", data, **g), 1)
        own.append((seconds, model.evaluate(data.valid).metrics["recall@20"]))
    target, seconds = best_of(iter(sorted(theirs)))
    reached = min((time for time, figure in own if figure >= 0.99 * target), default=None)
    label = f"irspack's iALS (our best: {100 * max(figure for _, figure in own):.1f})"
    show(label, "ml-1m", target, seconds, reached)


def lightgcn(threads: int) -> None:
    for name in ("book", "ml-100k"):
        data = KGDataModule(name)
        target, seconds = best_of(pyg_lightgcn(data, epochs=120))
        show("PyG's LightGCN", name, target, seconds, ours("lightgcn", data, 0.99 * target, 300))


def main() -> None:
    comparisons = {"bpr": bpr, "ease": ease, "ials": ials, "lightgcn": lightgcn}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=comparisons, default=list(comparisons))
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    machine.prepare(options.threads)
    print("| Peer | Data | Recall@20 | Its seconds | Ours | Ratio |\n|---|---|--:|--:|--:|--:|")
    with threadpool_limits(options.threads):
        for name in options.models:
            comparisons[name](options.threads)


if __name__ == "__main__":
    main()
