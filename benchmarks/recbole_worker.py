"""RecBole's side of the comparisons. It runs in an environment with RecBole and NumPy 1.

Each line of standard input is a JSON call to a method of `Worker`, and gets one line in reply.
The working directory holds the data set, as RecBole's atomic files under `data/`.
"""

import json
import logging
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import torch
from recbole.config import Config
from recbole.data import create_dataset, data_preparation
from recbole.data.dataloader import FullSortEvalDataLoader
from recbole.utils import get_model, get_trainer, init_seed

COMMON = {
    "data_path": ".",
    "benchmark_filename": ["train", "valid", "test"],
    "load_col": {
        "inter": ["user_id", "item_id"],
        "kg": ["head_id", "relation_id", "tail_id"],
        "link": ["item_id", "entity_id"],
    },
    "metrics": ["Recall", "NDCG"],
    "topk": [10, 20],
    "valid_metric": "Recall@20",
    "use_gpu": False,
    "show_progress": False,
}


def timed(work: Callable[[], Any], loader: Any, budget: float) -> dict[str, float]:
    """Seconds for `work` over all of `loader`, and the share of its batches that really ran.

    The loader ends early once `budget` seconds have passed. The batches that are left then count
    at the mean time of those that ran, leaving out the first, which pays for starting up.
    """
    cls, total, ends = type(loader), len(loader), []

    def batches(self: Any) -> Iterator[Any]:
        source = cls.__iter__(self)
        while len(ends) < total and (len(ends) < 3 or ends[-1] - started < budget):
            yield next(source)
            ends.append(time.perf_counter())

    loader.__class__ = type(cls.__name__, (cls,), {"__iter__": batches})
    started = time.perf_counter()
    work()
    seconds = time.perf_counter() - started
    loader.__class__ = cls
    if len(ends) < total:
        seconds += (total - len(ends)) * (ends[-1] - ends[0]) / (len(ends) - 1)
    return {"seconds": seconds, "share": len(ends) / total}


class Worker:
    def __init__(self) -> None:
        self.loaders: dict[Any, Any] = {}

    def start(self, model: str, settings: dict[str, Any], threads: int) -> None:
        """Build a new model and its trainer."""
        torch.set_num_threads(threads)
        config = Config(model, "data", config_dict=COMMON | settings)
        key = config["MODEL_TYPE"], config["train_batch_size"]
        if key not in self.loaders:
            self.loaders[key] = data_preparation(config, create_dataset(config))
        self.train, valid, _ = self.loaders[key]
        self.valid = FullSortEvalDataLoader(config, valid._dataset, valid._sampler)
        init_seed(config["seed"], config["reproducibility"])
        for name in ("general_dataloader", "kg_dataloader"):
            getattr(self.train, name, self.train).generator.manual_seed(config["seed"])
        self.model = get_model(model)(config, self.train._dataset)
        self.trainer = get_trainer(config["MODEL_TYPE"], model)(config, self.model)
        self.trainer.eval_collector.data_collect(self.train)
        self.epochs = 0

    def epoch(self, budget: float = float("inf")) -> dict[str, float]:
        self.epochs += 1
        return timed(
            lambda: self.trainer._train_epoch(self.train, self.epochs - 1), self.train, budget
        )

    def ranking(self, budget: float) -> dict[str, float]:
        return timed(
            lambda: self.trainer.evaluate(self.valid, load_best_model=False), self.valid, budget
        )

    def save(self, path: str) -> None:
        """Write the weights and the neighbours, with RecBole's index of each of our ids."""
        state = {**self.model.state_dict(), **self.model.other_parameter()}
        tokens = self.train._dataset.field2id_token
        for field in [f for f in ("user_id", "item_id", "entity_id") if f in tokens]:
            ours = torch.tensor([int(token) for token in tokens[field][1:]])
            state[field] = ours.new_zeros(int(ours.max()) + 1)
            state[field][ours] = torch.arange(1, len(ours) + 1)
        torch.save(state, path)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    worker, replies, sys.stdout = Worker(), sys.stdout, sys.stderr
    for line in sys.stdin:
        method, arguments = json.loads(line)
        print(json.dumps(getattr(worker, method)(**arguments)), file=replies, flush=True)
