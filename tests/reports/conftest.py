import numpy as np
import pytest

from lecf_bench.evaluation.ranks import Ranks
from lecf_bench.support.files import write_json

USERS, COLD = 300, 20


def share_found(rank):
    return (rank > 0).mean() if len(rank) else np.nan


def gain(ranks):
    return sum(1 / np.log2(rank + 1) for rank in ranks if rank)


FIGURES = {
    "recall@20": lambda rank, head: share_found(rank),
    "ndcg@20": lambda rank, head: gain(rank) / gain(range(1, min(len(rank), 20) + 1)),
    "head_recall@20": lambda rank, head: share_found(rank[head == 1]),
    "tail_recall@20": lambda rank, head: share_found(rank[head == 0]),
}


@pytest.fixture
def make_run(tmp_path):
    """Writes a run's folder with random figures around `skill`, and returns its users' figures."""
    shared = np.random.default_rng(0)
    history = np.r_[np.zeros(COLD, int), shared.geometric(0.2, USERS - COLD)]
    held_out = 1 + shared.geometric(0.2, USERS)
    is_head = (shared.random(held_out.sum()) < 0.3).astype(int)
    ends = held_out.cumsum()[:-1]

    def make(folder, model="bpr", seed=0, skill=0.3, settings=None, trials=8, **changes):
        rng = np.random.default_rng(list(f"{model} {seed} {skill}".encode()))
        places = np.concatenate([1 + rng.permutation(100)[:count] for count in held_out])
        rank = np.where(rng.random(len(places)) < skill, 1 + places % 20, 0)
        columns = {"train_items": history}
        users = list(zip(np.split(rank, ends), np.split(is_head, ends), strict=True))
        for key, figure in FIGURES.items():
            columns[key] = np.array([figure(*user) for user in users])
        test = {key: float(columns[key][COLD:].mean()) for key in ("recall@20", "ndcg@20")}
        config = {
            "model": {"name": model, **({"lr": 0.1} if settings is None else settings)},
            "data": {"name": "/home/someone/shop"},
            "trainer": {"accelerator": ["cpu", "gpu"][seed % 2], "max_epochs": 300},
            "seed": seed,
            "label": changes.get("label", ""),
            "tuning_trials": trials,
        }
        record = {
            "format": 2,
            "status": "finished",
            "model": model,
            "label": model,
            "data": "shop",
            "seed": seed,
            "code": "r1",
            "fingerprint": "f1",
            "split_digest": "s1",
            "graph_digest": "g1",
            "source_digest": "p1",
            "split": "random, seed 0",
            "versions": {},
            "valid": {"recall@20": skill},
            "test": test,
            "test_users": USERS - COLD,
            "converged": True,
            "seconds_per_epoch": 30 * skill,
            "command": f"lecf-bench fit --model {model} --data /home/someone/shop --seed {seed}",
            "config": config,
            "hardware": {"device": "cpu", "cpu": "Chip", "threads": 2, "processes": 1},
        }
        write_json(tmp_path / folder / "result.json", record | changes)
        ranks = Ranks(100, history, held_out, rank, is_head, np.ones(USERS, int))
        (tmp_path / folder / "ranks.npz").write_bytes(ranks.to_bytes())
        return {key: values[COLD:] for key, values in columns.items()}

    return make
