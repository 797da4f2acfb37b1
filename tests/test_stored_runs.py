"""Run folders as each format's first release wrote them. Never write those in `stored/` again."""

import csv
import json
import shutil
from pathlib import Path

import pytest
import yaml

from lecf_bench import load_run, resolve
from lecf_bench.cli import main
from lecf_bench.data.export import export
from lecf_bench.modeling.registry import MODELS
from lecf_bench.runs.records import read_record
from lecf_bench.support.stored import FORMAT

STORED = Path(__file__).parent / "stored"


RUNS = sorted(path.parent for path in STORED.glob("*/*/best.ckpt"))


@pytest.fixture(params=RUNS, ids=lambda p: f"{p.parent.name}-{p.name}")
def run(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "run")


def test_the_present_format_has_stored_runs():
    assert list(STORED.glob(f"format-{FORMAT}/*/best.ckpt"))


def test_it_opens_to_its_recorded_figures(run):
    model, data = load_run(run)
    assert model.evaluate(data.test).metrics == pytest.approx(read_record(run)["test"])


def test_it_trains_on_from_its_last_epoch(run):
    before = (run / "epochs.tsv").read_text().splitlines()
    assert main(["fit", "--resume", str(run), f"trainer.max_epochs={len(before)}"]) == 0
    after = (run / "epochs.tsv").read_text().splitlines()
    assert after[: len(before)] == before
    assert len(after) == len(before) + MODELS[read_record(run)["model"]].trained


def test_it_makes_a_row_of_a_leaderboard(run, capsys):
    assert main(["leaderboard", str(run)]) == 0
    assert f"{100 * read_record(run)['test']['ndcg@20']:.2f}" in capsys.readouterr().out


def test_another_cut_off_is_a_dash_for_a_run_without_ranks(run, capsys):
    assert main(["leaderboard", str(run), "--metrics", "recall@7", "recall@20"]) == 0
    row = [line for line in capsys.readouterr().out.splitlines() if line.startswith("|")][2]
    assert (row.split("|")[2].strip() == "–") == (not (run / "ranks.npz").exists())


@pytest.mark.parametrize("folder", sorted(STORED.glob("*/published")), ids=lambda p: p.parent.name)
def test_published_records_give_the_table_that_was_published(folder, tmp_path, capsys):
    copy = shutil.copytree(folder, tmp_path / "copy")
    assert main(["leaderboard", "--publish", str(copy)]) == 0
    now, then = (csv.DictReader((f / "demo.csv").read_text().splitlines()) for f in (copy, folder))
    for new, old in zip(now, then, strict=True):
        assert {k: new[k] for k in old if k[-2:] != " p"}.items() <= old.items()


def test_it_is_published_and_tests_as_equal_to_itself(run, tmp_path, capsys):
    assert main(["leaderboard", str(run), "--publish", str(tmp_path / "out")]) == 0
    capsys.readouterr()
    assert main(["compare", str(run), str(tmp_path / "out/records"), "--json"]) == 0
    assert {test["p"] for test in json.loads(capsys.readouterr().out)["tests"]} == {1}


@pytest.mark.parametrize("folder", sorted(STORED.glob("*/sweep")), ids=lambda p: p.parent.name)
def test_a_sweep_goes_on_and_its_best_settings_apply(folder, tmp_path, capsys):
    copy = shutil.copytree(folder, tmp_path / "sweep")
    before = (copy / "trials.tsv").read_text().splitlines()
    best = resolve("bpr", files=[copy / "best.yaml"])
    assert best.tuning_trials == len(before) - 1
    settings = ["--data", "demo", "data.users=30", "data.items=40", "trainer.max_epochs=24"]
    more = ["--trials", str(len(before)), "--out", str(copy)]
    assert main(["sweep", "configs/sweeps/bpr.yaml", *settings, *more]) == 0
    assert (copy / "trials.tsv").read_text().splitlines()[:-1] == before


def test_a_run_of_format_1_reads_its_folder_by_the_rules_of_its_time(tmp_path):
    """Its release passed over `items.csv`, and over a column of 0 and 1."""
    run = shutil.copytree(STORED / "format-1/ease", tmp_path / "run")
    export(load_run(run)[1].dataset, tmp_path / "shop")
    (tmp_path / "shop/items.csv").write_text("item,colour\n0,red\n1,red\n")
    head, *rows = (tmp_path / "shop/train.tsv").read_text().splitlines()
    flagged = [f"{head}\tgift", *(f"{row}\t{n % 2}" for n, row in enumerate(rows))]
    (tmp_path / "shop/train.tsv").write_text("\n".join(flagged) + "\n")
    config = yaml.safe_load((run / "config.yaml").read_text())
    config["data"] = {"name": str(tmp_path / "shop")}
    (run / "config.yaml").write_text(yaml.safe_dump(config))
    model, data = load_run(run)
    assert model.evaluate(data.test).metrics == pytest.approx(read_record(run)["test"])
