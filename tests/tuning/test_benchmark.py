import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from lecf_bench.benchmark import benchmark
from lecf_bench.cli import main
from lecf_bench.runs import experiment
from lecf_bench.runs.records import read_record
from lecf_bench.support.dotted import flatten
from lecf_bench.tuning.trials import read_trials

QUICK = {"trainer.max_epochs": 3, "trainer.enable_progress_bar": False}


def command(out, *more):
    return main(["benchmark", "--out", str(out), "--seeds", "1", "trainer.max_epochs=2", *more])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def test_models_times_seeds_and_nothing_twice(tmp_path, capsys):
    arguments = ["--models", "pop", "bpr", "--seeds", "2", "model.dim=8"]
    assert command(tmp_path, *arguments) == 0
    found = {p.parent.relative_to(tmp_path).as_posix() for p in tmp_path.rglob("result.json")}
    assert found == {f"demo/{model}/seed{n}" for model in ("pop", "bpr") for n in (0, 1)}
    record = read_record(tmp_path / "demo/bpr/seed1")
    assert (record["seed"], record["config"]["model"]["dim"]) == (1, 8)
    before = contents(tmp_path)
    assert command(tmp_path, *arguments, "trainer.enable_progress_bar=false") == 0
    assert contents(tmp_path) == before

    capsys.readouterr()
    assert main(["leaderboard", str(tmp_path), "--format", "csv"]) == 0
    mean = (
        record["test"]["recall@20"] + read_record(tmp_path / "demo/bpr/seed0")["test"]["recall@20"]
    ) / 2
    assert f",{100 * mean:.4f}," in capsys.readouterr().out
    assert main(["compare", str(tmp_path / "demo/bpr"), str(tmp_path / "demo/pop/seed0")]) == 0
    assert "tail items" in capsys.readouterr().out


def test_an_interrupted_run_is_resumed(tmp_path, monkeypatch):
    [straight] = benchmark(models=["bpr"], seeds=1, out=tmp_path / "a", overrides=QUICK)

    def crash(row):
        raise OSError("No space left on device")

    fit = experiment.fit
    monkeypatch.setattr(experiment, "fit", lambda config, out, _: fit(config, out, crash))
    for status in ("failed", "finished"):
        [job] = benchmark(models=["bpr"], seeds=1, out=tmp_path / "b", overrides=QUICK)
        assert job.status == status
    assert job.record["test"] == straight.record["test"]


def test_one_failure_does_not_stop_the_rest(tmp_path, capsys):
    for _ in range(2):
        assert command(tmp_path, "--models", "bpr,pop", "model.lr=1e30") == 1
    assert "diverged earlier" in capsys.readouterr().out
    assert read_record(tmp_path / "demo/pop/seed0")["status"] == "finished"


def test_a_folder_with_other_settings_is_left_alone(tmp_path, capsys):
    assert command(tmp_path, "--models", "bpr") == 0
    before = contents(tmp_path)
    assert command(tmp_path, "--models", "bpr", "model.dim=8") == 1
    assert "model.dim is 64 there and 8 here" in capsys.readouterr().out
    assert contents(tmp_path) == before


@pytest.mark.parametrize("lock", [".claim", ".lock"])
def test_a_run_that_another_process_holds_is_skipped(lock, tmp_path):
    (tmp_path / "demo/pop/seed0").mkdir(parents=True)
    with FileLock(tmp_path / "demo/pop/seed0" / lock):
        jobs = benchmark(models=["pop"], seeds=2, out=tmp_path, overrides=QUICK)
    assert [job.status for job in jobs] == ["busy", "finished"]


@pytest.mark.parametrize("arguments", [["brp"], ["model.dmi=8"], ["seed=1"], ["--seeds", "0"]])
def test_bad_input_is_refused_before_any_training(arguments, tmp_path):
    assert command(tmp_path, "--models", "pop", "bpr", *arguments) == 2
    assert not list(tmp_path.iterdir())


TUNE = ["benchmark", "--tune", "--seeds", 2, "trainer.max_epochs=2"]


def test_one_command_tunes_trains_and_prints_the_table(cli, plug_in, tmp_path):
    plug_in()
    arguments = [*TUNE, "--models", "mine:Model", "ease", "pop"]
    printed = cli(*arguments, "--trials", 3)
    assert "6 of 12 trials and runs done; about" in printed.err
    assert "| ease" in printed.out.replace("**", "")
    for name in ("mine-Model", "ease"):
        trials = read_trials(tmp_path / "runs/demo" / name / "sweep")
        record = read_record(tmp_path / "runs/demo" / name / "seed0")
        assert record["config"]["tuning_trials"] == len(trials) == 3
        assert record["valid"]["recall@20"] == max(trial.value for trial in trials)
    assert read_record(tmp_path / "runs/demo/pop/seed1")["config"]["tuning_trials"] == 0

    again = cli(*arguments, "--trials", 3)
    assert "trial 0" not in again.err and "starting" not in again.err
    assert again.out == printed.out


def test_a_plug_in_declares_its_space_and_a_given_setting_is_not_searched(cli, plug_in, tmp_path):
    plug_in('search_space = {"lr": {"values": [0.001, 0.1]}, "dim": {"values": [4, 8]}}')
    cli(*TUNE, "--models", "mine:Model", "model.dim=4")
    trials = read_trials(tmp_path / "runs/demo/mine-Model/sweep")
    assert [trial.point for trial in trials] == [{"model.lr": 0.001}, {"model.lr": 0.1}]


def test_an_ablation_takes_the_result_of_its_parents_sweep(cli, tmp_path):
    cli(*TUNE, "--models", "lecf-no-eq", "--trials", 2, "--seeds", 1, "model.dim=4")
    config = read_record(tmp_path / "runs/demo/lecf-no-eq/seed0")["config"]
    best = max(read_trials(tmp_path / "runs/demo/lecf/sweep"), key=lambda trial: trial.value)
    assert (config["model"]["lr"], config["tuned_model"]) == (best.point["model.lr"], "lecf")


def test_a_run_of_format_1_is_reused_with_its_own_stopping_rule(tmp_path):
    stored = Path(__file__).parents[1] / "stored/format-1/lecf"
    folder = shutil.copytree(stored, tmp_path / "demo/lecf/seed0")
    settings = flatten(read_record(folder)["config"])
    for key in ("seed", "patience", "trainer.check_val_every_n_epoch"):
        del settings[key]
    before = contents(folder)
    [job] = benchmark(seeds=1, out=tmp_path, overrides=settings)
    assert (job.status, contents(folder)) == ("finished", before)
