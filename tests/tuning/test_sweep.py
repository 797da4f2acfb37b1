import shlex
import shutil
from pathlib import Path

import pytest
import yaml

from lecf_bench import KGDataModule, resolve
from lecf_bench.cli import main
from lecf_bench.runs import config
from lecf_bench.runs.records import read_record
from lecf_bench.runs.training import Training
from lecf_bench.tuning import pruning, search
from lecf_bench.tuning.search import sweep
from lecf_bench.tuning.trials import read_trials

LOG_LR = {"model.lr": {"distribution": "log_uniform_values", "min": 1e-4, "max": 0.1}}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sweep_file(parameters=LOG_LR, method="bayes", epochs=2, **more):
    command = ["lecf-bench", "fit", "--model", "bpr", f"trainer.max_epochs={epochs}", "${args}"]
    with open("s.yaml", "w") as file:
        yaml.safe_dump(
            {"command": command, "method": method, "parameters": parameters} | more, file
        )
    return "s.yaml"


def results(outcome):
    return [(t.number, t.status, t.point, t.value) for t in outcome.trials]


@pytest.fixture
def trained(monkeypatch):
    """The learning rate of each trial that starts. Its `hook` runs before the trial does."""

    class Started(list):
        hook = None

    started = Started()

    def training(settings, *args):
        started.append(settings.model.lr)
        if started.hook:
            started.hook()
        return Training(settings, *args)

    monkeypatch.setattr(search, "Training", training)
    return started


def test_the_printed_command_reproduces_the_best_trial(capsys, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr(KGDataModule, "test", property(lambda _: pytest.fail("read the test split")))
        assert main(["sweep", sweep_file(), "--trials", "3", "--seed", "4", "data.users=90"]) == 0
    command = shlex.split(capsys.readouterr().out.splitlines()[-1])
    assert main([*command[1:], "--out", "run"]) == 0
    record = read_record(tmp_path / "run")
    rows = [row.split("\t") for row in (tmp_path / "sweeps/demo/s/trials.tsv").open()][1:]
    assert record["valid"]["recall@20"] == max(float(row[2]) for row in rows)
    assert record["config"]["tuning_trials"] == len(rows) == 3


def test_best_settings_can_be_shipped_and_do_not_move_the_next_search(tmp_path, monkeypatch):
    shutil.copytree(config.SHIPPED / "models", tmp_path / "shipped/models")
    monkeypatch.setattr(config, "SHIPPED", tmp_path / "shipped")
    default = resolve("bpr").model.lr
    first = sweep(sweep_file(), trials=4, out="a")
    assert first.trials[0].point == {"model.lr": default} != first.best.point

    (tmp_path / "shipped/tuned/demo").mkdir(parents=True)
    shutil.copy("a/best.yaml", "shipped/tuned/demo/bpr.yaml")
    assert resolve("bpr", "demo").model == first.config.model
    assert resolve("bpr", "demo").tuning_trials == 4
    assert results(sweep("s.yaml", trials=4, out="b")) == results(first)


def test_an_interrupted_sweep_ends_like_a_straight_one(trained):
    straight = sweep(sweep_file(), trials=6, out="a")
    rates = list(trained)
    assert len(set(rates)) == 6
    trained.clear()

    def interrupt():
        if len(trained) == 5:
            raise KeyboardInterrupt

    trained.hook = interrupt
    assert main(["sweep", "s.yaml", "--trials", "6", "--out", "b"]) == 130
    for _ in range(2):
        assert results(sweep("s.yaml", trials=6, out="b")) == results(straight)
    assert trained == [*rates[:5], *rates[4:]]


def test_two_workers_share_the_total(trained):
    def second_worker():
        trained.hook = None
        statuses = [t.status for t in sweep("s.yaml", trials=3).trials]
        assert statuses == ["running", "finished", "finished"]

    trained.hook = second_worker
    outcome = sweep(sweep_file(), trials=3)
    assert [t.status for t in outcome.trials] == ["finished"] * 3
    assert len(trained) == len(set(trained)) == outcome.config.tuning_trials == 3


def test_a_grid_goes_on_after_divergence():
    outcome = sweep(sweep_file({"model.lr": {"values": [1e30, 0.01, 0.001]}}, "grid"), trials=9)
    statuses = {t.point["model.lr"]: t.status for t in outcome.trials}
    assert statuses == {1e30: "diverged", 0.01: "finished", 0.001: "finished"}
    assert outcome.best.point == {"model.lr": 0.01}


def test_a_failed_trial_is_not_counted_and_is_tried_again(trained, tmp_path):
    trained.hook = lambda: 1 / (len(trained) - 1)
    arguments = ["sweep", sweep_file(method="random"), "--trials", "2", "--out", "out"]
    for status, counted in ((1, 1), (0, 2)):
        assert main(arguments) == status
        assert yaml.safe_load((tmp_path / "out/best.yaml").read_text())["tuning_trials"] == counted
    assert len(trained) == 3


def test_pruning_saves_epochs_and_keeps_the_winner():
    rates = {"model.lr": {"values": [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03]}}
    whole = sweep(sweep_file(rates, "grid", epochs=8), out="a")
    bands = {"type": "hyperband", "min_iter": 2, "eta": 2}
    cut = sweep(sweep_file(rates, "grid", epochs=8, early_terminate=bands), out="b")
    assert (cut.best.point, cut.best.value) == (whole.best.point, whole.best.value)
    pruned = [t.epochs for t in cut.trials if t.status == "pruned"]
    assert len(pruned) >= 2
    assert set(pruned) <= {2, 4}


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("model.dim=8", "model.dim is 64 there and 8 here"),
        ("data.split_seed=1", "fingerprint"),
        ("model.lr=0.1", "searches model.lr"),
        ("trainer.devices=2", "one device"),
    ],
)
def test_a_sweep_is_not_continued_with_other_settings(argument, message, capsys):
    arguments = ["sweep", sweep_file(), "--trials", "1"]
    assert main(arguments) == 0
    assert main([*arguments, argument]) == 2
    assert message in capsys.readouterr().err


def test_a_mistake_does_not_spoil_the_folder(capsys):
    assert main(["sweep", sweep_file(epochs=0), "--trials", "1"]) == 2
    assert "max_epochs must be" in capsys.readouterr().err
    assert main(["sweep", sweep_file(), "--trials", "1"]) == 0


def test_a_search_starts_from_the_defaults_and_the_published_settings():
    file = "configs/sweeps/hgcf.yaml"
    first, second = sweep(file, "demo", trials=2, overrides={"trainer.max_epochs": 1}).trials
    assert (first.point["model.lr"], first.point["model.margin"]) == (0.003, 0.5)
    assert (second.point["model.lr"], second.point["model.margin"]) == (0.001, 0.2)


def test_a_winner_on_the_edge_is_reported(cli, tmp_path):
    printed = cli("sweep", sweep_file({"model.lr": {"values": [1e-5, 0.01]}}, "grid"), "--out", "o")
    sentence = "model.lr=0.01 is at the high end of its range"
    assert sentence in printed.out
    assert sentence in (tmp_path / "o/best.yaml").read_text()


@pytest.mark.parametrize(("flag", "status"), [([], "pruned"), (["--no-prune"], "finished")])
def test_a_hopeless_trial_is_pruned_unless_that_is_turned_off(flag, status, cli, monkeypatch):
    monkeypatch.setattr(pruning, "FIRST_JUDGED", 6)
    rates = {"model.lr": {"values": [1e-9, 0.005]}}
    cli("sweep", sweep_file(rates, "random", epochs=10), "--out", "o", *flag)
    assert [trial.status for trial in read_trials(Path("o"))] == ["finished", status]
