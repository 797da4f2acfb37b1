"""Results arrive whole, as text, and destroy nothing on their way."""

import csv
import os
import platform
import shutil
import stat
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from support import data_of, make

from lecf_bench import EvalSettings, recommend
from lecf_bench.support.machine import processor_name

posix = pytest.mark.skipif(os.name != "posix", reason="needs pipes, links and limits")
ITEMS = ["=1+1", "@home", "a,b", "Amélie ↑", *map(str, range(8))]


@pytest.fixture
def shop(cli):
    Path("shop").mkdir()
    tables = {
        "interactions": [("user", "item")]
        + [(f"+{u}", item) for u in range(30) for item in ITEMS[u % 3 :: 2]],
        "kg": [("head", "relation", "tail")] + [(item, "is", "thing") for item in ITEMS],
    }
    for name, rows in tables.items():
        with open(f"shop/{name}.csv", "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    cli("fit", "--model", "pop", "--data", "shop", "--out", "run")
    return cli("recommend", "run").out


def test_a_spreadsheet_gets_no_formula_and_the_tsv_exact_ids(shop, cli):
    cli("recommend", "run", "--out", "a.tsv"), cli("recommend", "run", "--out", "a.csv")
    exact = list(csv.reader(Path("a.tsv").read_text("utf-8").splitlines(), delimiter="\t"))[1:]
    safe = list(csv.reader(Path("a.csv").read_text("utf-8").splitlines()))[1:]
    assert {row[2] for row in exact} == set(ITEMS)
    assert safe == [
        [f"'{user}", rank, "'" * (item[0] in "=@") + item, score]
        for user, rank, item, score in exact
    ]


@posix
@pytest.mark.parametrize("target", ["shop/kg.csv", "run/best.ckpt", "link", "pub/records/*/*/*"])
def test_out_spares_inputs_and_results(target, shop, cli):
    Path("link").symlink_to("run/result.json")
    cli("leaderboard", "run", "--publish", "pub")
    [path] = Path().glob(target)
    before = path.read_bytes()
    assert "--force" in cli("recommend", "run", "--out", path, status=2).err
    if "shop/kg" not in target:
        cli("leaderboard", "run", "--out", path, status=2)
    assert path.read_bytes() == before


@posix
def test_out_keeps_a_link_a_mode_and_a_pipe(shop, cli):
    Path("private.tsv").touch(0o600)
    Path("link.tsv").symlink_to("private.tsv")
    cli("recommend", "run", "--out", "link.tsv")
    assert Path("link.tsv").is_symlink()
    assert stat.S_IMODE(Path("private.tsv").stat().st_mode) == 0o600
    assert Path("private.tsv").read_text("utf-8") == shop

    os.mkfifo("pipe")
    read = []
    reader = threading.Thread(target=lambda: read.append(Path("pipe").read_text("utf-8")))
    reader.start()
    cli("recommend", "run", "--out", "pipe")
    reader.join()
    assert (read, Path("pipe").is_fifo()) == ([shop], True)


@posix
def test_standard_output_is_utf_8_and_whole_or_an_error(tmp_path):
    import resource

    def leaderboard(limit):
        with open(tmp_path / "out", "wb") as file:
            return subprocess.run(
                [sys.executable, "-m", "lecf_bench", "leaderboard", "--data", "music"],
                env=os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "cp1252"},
                stdout=file,
                stderr=subprocess.PIPE,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
            )

    assert leaderboard(2**30).returncode == 0
    assert "↓" in (tmp_path / "out").read_text("utf-8")
    failed = leaderboard(1000)
    assert (failed.returncode, b"Traceback" in failed.stderr) == (1, False)


def test_publishing_keeps_the_record_of_another_split(cli):
    for seed in range(2):
        cli("fit", "--model", "pop", "--out", f"split{seed}", f"data.split_seed={seed}")
    for _ in range(2):
        cli("leaderboard", "split0", "--publish", "pub")
    before = Path("pub/records/demo/pop/seed0.json").read_bytes()
    assert "another model, split" in cli("leaderboard", "split1", "--publish", "pub", status=2).err
    assert Path("pub/records/demo/pop/seed0.json").read_bytes() == before
    cli("leaderboard", "split1", "--publish", "pub", "--force")


@posix
def test_linked_and_read_only_runs_count(cli):
    command = ["benchmark", "--models", "pop", "--seeds", 1]
    cli(*command, "--out", "archive")
    for lock in Path("archive").rglob(".*"):
        lock.unlink()
    files = sorted(Path("archive").rglob("*"))
    cli(*command, "--out", "archive")
    assert sorted(Path("archive").rglob("*")) == files  # not even a lock was written

    Path("runs").mkdir()
    Path("runs/linked").symlink_to("../archive/demo")
    Path("runs/loop").symlink_to(".")
    assert cli("leaderboard", "runs").out == cli("leaderboard", "archive").out
    shutil.rmtree("runs")


def test_recommendations_are_ranked_as_they_are_read():
    pairs = [(user, user % 7) for user in range(100)]
    one_user_a_block = EvalSettings(memory_mb=1e-9)
    data = data_of((100, 9, 9, 0), pairs, [(0, 7)], [(1, 8)], [], evaluation=one_user_a_block)
    model, ranked = make("pop", data), []
    scorer = model.scorer()
    model.scorer = lambda: lambda users: ranked.extend(users.tolist()) or scorer(users)
    rows = recommend(model, data, k=100_000)
    assert next(rows)[:2] == ("u0", 1)
    assert len(ranked) == 2
    assert sum(1 for _ in rows) == 100 * 8 - 2


@pytest.mark.parametrize("label", [r"$\bad$", "_x"])
def test_a_label_stays_text_in_a_figure(label, cli):
    cli("study", "sparsity", "--models", "pop", "--seeds", 1, f"label={label}")
    assert label in Path("studies/demo/sparsity.tsv").read_text()


@pytest.mark.parametrize("name", ["users.tsv", "data.npz"])
def test_a_run_replaces_no_file_that_it_finds_in_its_folder(name, shop, cli):
    Path("shop", name).write_text("mine")
    cli("recommend", "run", "--out", "recs.tsv")
    for command in (["fit", "--model", "pop"], ["evaluate", "recs.tsv", "--label", "x", "--force"]):
        assert name in cli(*command, "--data", "shop", "--out", "shop", status=2).err
    assert Path("shop", name).read_text() == "mine"


@pytest.mark.parametrize("splits", [1, 2])
def test_publishing_takes_along_the_sweep_that_chose_the_settings(cli, splits):
    common = "benchmark", "--models", "ease", "--seeds", 1, "--splits", splits
    cli(*common, "--tune", "--trials", 2)
    cli("leaderboard", "runs", "--publish", "pub")
    trials = Path("runs/demo/ease/sweep/trials.tsv").read_text()
    assert Path("pub/trials/demo/ease.tsv").read_text() == trials
    assert "enable_progress_bar" not in next(Path("pub").rglob("seed0.json")).read_text()
    Path("other.yaml").write_text("{tuning_trials: 2, model: {l2: 7.0}}")
    cli(*common, "--force", "--config", "other.yaml")
    cli("leaderboard", "runs", "--publish", "other")
    assert not Path("other/trials").exists()


@pytest.mark.parametrize("patience", [[], ["patience=5"]])
def test_the_sweep_goes_along_with_a_winner_that_trained_on_for_longer(cli, patience):
    tune = ["benchmark", "--models", "bpr", "--seeds", 1, "--tune", "--trials", 2]
    cli(*tune, "trainer.max_epochs=2", *patience)
    cli("fit", "--resume", "runs/demo/bpr/seed0", "trainer.max_epochs=3", "patience=200")
    cli("leaderboard", "runs", "--publish", "pub")
    trials = Path("runs/demo/bpr/sweep/trials.tsv").read_text()
    assert Path("pub/trials/demo/bpr.tsv").read_text() == trials


def test_a_record_tells_two_processors_of_one_name_apart():
    cpuinfo = "processor\t: 0\ncpu family\t: {}\nmodel\t\t: 1\nmodel name\t: AMD EPYC\n\n"
    assert processor_name(cpuinfo.format(23) * 2) == "AMD EPYC of family 23"
    assert processor_name("model name\t: Chip\n") == "Chip"
    assert processor_name("") == platform.machine()
