import numpy as np
import pytest

from lecf_bench.files import write_json
from lecf_bench.records import write_columns

USERS, COLD = 300, 20


@pytest.fixture
def make_run(tmp_path):
    """Writes a run's folder with random figures around `skill`, and returns its users' figures."""
    shared = np.random.default_rng(0)
    history = np.r_[np.zeros(COLD, int), shared.geometric(0.2, USERS - COLD)]
    has_head = shared.random(USERS) < 0.7

    def make(folder, model="bpr", seed=0, skill=0.3, settings=None, trials=8, **changes):
        rng = np.random.default_rng(list(f"{model} {seed} {skill}".encode()))
        columns = {
            "train_items": history,
            "recall@20": rng.binomial(7, skill, USERS) / 7,
            "ndcg@20": rng.beta(2 * skill, 2 - 2 * skill, USERS),
            "head_recall@20": np.where(has_head, rng.binomial(2, skill, USERS) / 2, np.nan),
            "tail_recall@20": rng.binomial(3, skill, USERS) / 3,
        }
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
            "format": 1,
            "status": "finished",
            "model": model,
            "label": model,
            "data": "shop",
            "seed": seed,
            "fingerprint": "f1",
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
        names = [f'customer\t"{n}\n' for n in range(USERS)]
        lists = {key: values.tolist() for key, values in columns.items()}
        write_columns(tmp_path / folder / "users.tsv", {"user": names, **lists})
        return {key: values[COLD:] for key, values in columns.items()}

    return make


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command in `tmp_path`, checks its exit status and returns what it printed."""
    from lecf_bench.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        assert main(arguments) == status
        return capsys.readouterr()

    return run
