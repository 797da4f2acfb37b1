"""Settings stay what users wrote, and say truly where they came from."""

import itertools
import shlex
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from support import config_of, data_of

from lecf_bench import EvalSettings, resolve
from lecf_bench.runs.records import read_record
from lecf_bench.runs.schema import typed
from lecf_bench.runs.training import Training
from lecf_bench.support.dotted import parse_overrides


@dataclass
class Texts:
    one: str = ""
    many: list[str] = field(default_factory=list)


def test_no_text_is_read_as_an_interpolation(monkeypatch):
    monkeypatch.setenv("X", "secret")
    for parts in itertools.product(["", "\\", "\\\\", "$", "${oc.env:X}", "${", "}"], repeat=3):
        text = "".join(parts)
        assert typed(Texts, {"one": text, "many": [text]}) == Texts(text, [text])


@pytest.mark.parametrize(
    ("model", "change", "is_tuned"),
    [
        ("ease", "model.l2=0.5", False),
        ("bpr", "trainer.max_epochs=3", False),
        ("bpr", "eval.select=ndcg@10", False),
        ("lecf-no-hg", "model.dim=8", False),
        ("lecf-no-hg", "seed=3", True),
        ("bpr", "model.dim=64", True),
        ("bpr", "trainer.max_epochs=5000", True),
        ("bpr", "patience=200", True),
        ("bpr", "patience=10", False),
        ("bpr", "threads=1", True),
        ("bpr", "data.split_seed=1", True),
    ],
)
def test_settings_are_tuned_only_while_they_are_the_sweeps(model, change, is_tuned):
    config = resolve(model, "music", overrides=parse_overrides([change]))
    assert bool(config.tuning_trials) == bool(config.tuned_on) == is_tuned
    _, _, _, name, _, data, _, seed, *settings = shlex.split(config.command())
    assert resolve(name, data, overrides=parse_overrides([*settings, f"seed={seed}"])) == config


def test_a_sweeps_result_is_used_from_the_working_directory_and_marked_on_another_split(cli):
    cli("sweep", "configs/sweeps/item-knn.yaml", "--data", "demo", "--trials", 4)
    best = "sweeps/demo/item-knn/best.yaml"
    assert resolve("kg-knn", files=[best]).tuning_trials == 0
    cli("benchmark", "--models", "item-knn", "--seeds", 1, "--config", best, "model.popularity=7")
    assert "item-knn ‡" in cli("leaderboard", "runs").out

    Path("configs/tuned/demo").mkdir(parents=True)
    shutil.copy(best, "configs/tuned/demo/item-knn.yaml")
    for seed, mark in ((0, " "), (1, "§")):
        cli("fit", "--model", "item-knn", "--out", seed, f"data.split_seed={seed}")
        assert f"| item-knn {mark}" in cli("leaderboard", seed).out.replace(" |", "  |")
    record = read_record(Path("0"))
    shutil.rmtree("configs")
    cli(*shlex.split(record["command"])[1:], "--out", "elsewhere")
    assert read_record(Path("elsewhere"))["config"] == record["config"]


@pytest.mark.parametrize(("select", "decides"), [("recall@20", "ndcg@20"), ("mrr@3", "mrr@3")])
def test_a_short_catalogue_still_chooses_its_best_epoch(select, decides):
    pairs = [(user, item) for user in range(40) for item in range(user % 3, 15, 3)]
    splits = [pairs[n::6] for n in range(6)]
    train = [pair for split in splits[2:] for pair in split]
    data = data_of((40, 15, 15, 0), train, *splits[:2], [], evaluation=EvalSettings(select=select))
    training = Training(config_of("bpr", 30, eval__select=select, model__lr=0.02), data)
    summary, rows = training.run(), training.monitor.history
    assert summary["valid"]["recall@20"] == 1
    assert summary["valid"][decides] == max(row.get(f"valid/{decides}", 0) for row in rows)
    assert summary["best_epoch"] > 2
