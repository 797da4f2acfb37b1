"""Time LECF's epoch against its per-edge transcription and the memory-traffic floor.

With --recbole-python, also time RecBole's CKE epoch, the yardstick for `lecf` and `lkgr`.
"""

import argparse
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import geoopt
import torch
from recbole_bridge import matched, recbole

from lecf_bench import KGDataModule, resolve
from lecf_bench.modeling.batches import Batches
from lecf_bench.runs.training import Training

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from lecf_reference import Reference

LECF = {"dim": 64, "kg_layers": 2, "cf_layers": 2, "batch_size": 8192}


def seconds(work: Callable[[], Any], repeats: int) -> float:
    """The median time of `work`, after one call that warms up."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times[1:])


def our_epoch(name: str, data: KGDataModule, epochs: int, **settings: Any) -> tuple[float, Any]:
    trainer = {"max_epochs": epochs, "check_val_every_n_epoch": 100, "enable_progress_bar": False}
    training = Training(resolve(name, overrides={"model": settings, "trainer": trainer}), data)
    return training.run()["seconds_per_epoch"], training.model


def plain_step(model: Any, data: KGDataModule, batches: Batches, repeats: int) -> float:
    """One step by gathers and geoopt's optimiser. Its choice of neighbours is not timed."""
    s, reference, batch = model.settings, Reference(model, data.train_data), next(iter(batches))
    torch.testing.assert_close(reference.margin_loss(batch), model.loss(batch), rtol=0.01, atol=0)
    points = model.point_parameters()
    stock = geoopt.optim.RiemannianSGD(points, s.lr, s.momentum, weight_decay=s.weight_decay)
    optimizers = stock, model.configure_optimizers()[1]

    def step() -> None:
        reference.margin_loss(batch).backward()
        for optimizer in optimizers:
            optimizer.step()
        model.zero_grad()

    torch.use_deterministic_algorithms(False)  # it would slow the gathers' backward pass
    return seconds(step, repeats)


def floor(model: Any) -> float:
    """A step's least memory traffic, at the speed of a plain copy.

    Each point is read by the forward pass, the backward pass and the optimiser, and written once;
    its gradient and its momentum are each written and read. Each layer's output and messages, and
    their gradients, are written and read. Repeated reads of neighbours count as cache hits.
    """
    s, edges = model.settings, model.interactions.chosen.edges
    outputs = sum(layer.n_rows for layer in model.generator.layers) + s.cf_layers * edges.n_rows
    floats = 8 * sum(p.numel() for p in model.point_parameters())
    floats += 4 * (outputs * (s.dim + 1) + s.cf_layers * len(edges) * s.width)
    source, target = torch.ones(2, 1 << 26)
    return floats / (2 * len(source)) * seconds(lambda: target.copy_(source), 5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", nargs="+", default=["book", "ml-1m"])
    parser.add_argument("--recbole-python", help="a Python that has RecBole and NumPy 1")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    for name in options.data:
        data = KGDataModule(name)
        row: dict[str, Any] = {"data": name}
        row["lecf_epoch"], model = our_epoch("lecf", data, options.repeats, **LECF)
        with torch.no_grad():
            model.refresh()
        batches = Batches(data.train_data, model.phases(), seed=0, epoch=int, device=model.device)
        row["floor_epoch"] = len(batches) * floor(model)
        row["per_edge_epoch"] = len(batches) * plain_step(model, data, batches, options.repeats)
        if options.recbole_python and name == "book":
            row["lkgr_epoch"], _ = our_epoch("lkgr", data, options.repeats, batch_size=2048)
            with recbole(options.recbole_python, data) as theirs:
                settings = matched("cke", 1e-3, 2048)[1]
                theirs("start", model="CKE", settings=settings, threads=options.threads)
                epochs = [theirs("epoch")["seconds"] for _ in range(options.repeats + 1)]
            row["recbole_cke_epoch"] = median(epochs[1:])
        print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
