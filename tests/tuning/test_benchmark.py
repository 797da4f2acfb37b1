import pytest
from filelock import FileLock

from lecf_bench.benchmark import benchmark
from lecf_bench.cli import main
from lecf_bench.runs import experiment
from lecf_bench.runs.records import read_record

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
    monkeypatch.setattr(experiment, "fit", lambda config, out: fit(config, out, crash))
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
