"""Run folders as each format's first release wrote them. Never write those in `stored/` again."""

import shutil
from pathlib import Path

import pytest

from lecf_bench import load_run
from lecf_bench.cli import main
from lecf_bench.records import FORMAT, read_record

STORED = Path(__file__).parent / "stored"


@pytest.fixture(params=sorted(STORED.glob("*/*")), ids=lambda p: f"{p.parent.name}-{p.name}")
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
    assert (run / "epochs.tsv").read_text().splitlines()[:-1] == before


def test_it_makes_a_row_of_a_leaderboard(run, capsys):
    assert main(["leaderboard", str(run)]) == 0
    assert f"{100 * read_record(run)['test']['ndcg@20']:.2f}" in capsys.readouterr().out
