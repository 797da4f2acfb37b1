import csv
from collections import Counter

import pytest
from matplotlib.image import imread

from lecf_bench.cli import main
from lecf_bench.runs.records import read_record

QUICK = ["--seeds", "2", "trainer.max_epochs=5", "model.dim=8", "data.users=80", "data.items=80"]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studies")

    def run(name, *arguments):
        places = ["--runs", str(folder / "runs"), "--out", str(folder)]
        assert main(["study", name, *places, *arguments]) == 0
        assert imread(folder / f"demo/{name}.png").std() > 0
        with (folder / f"demo/{name}.tsv").open() as file:
            return list(csv.DictReader(file, delimiter="\t"))

    run.runs = folder / "runs"
    return run


def test_ablation_reports_the_runs_means(study):
    rows = study("ablation", *QUICK)
    assert len(rows) == 7
    for row in rows:
        a, b = (read_record(study.runs / f"demo/{row['model']}/seed{n}") for n in range(2))
        mean = 50 * (a["test"]["recall@20"] + b["test"]["recall@20"])
        assert float(row["recall@20"]) == pytest.approx(mean, rel=1e-3)


def test_equivariance_moves_every_model_but_lecf(study):
    rows = study("equivariance", *QUICK)
    figures = Counter(model for model, _ in {(row["model"], row["ndcg@20"]) for row in rows})
    assert figures.pop("lecf") == 1
    assert len(figures) == 4
    assert min(figures.values()) > 1


def test_equivariance_refuses_a_flat_model(capsys):
    assert main(["study", "equivariance", "--models", "bpr"]) == 2
    assert "no points" in capsys.readouterr().err


def test_sparsity_keeps_the_users(study):
    rows = study("sparsity", "--models", "lightgcn", *QUICK)
    assert len({row["users"] for row in rows}) == 1
    assert len({row["recall@20"] for row in rows}) == len(rows) == 4


def test_efficiency_reports_each_model(study):
    rows = study("efficiency", "--models", "lecf", "hgcf", *QUICK)
    assert [row["model"] for row in rows] == ["lecf", "hgcf"]
    assert all(0 < float(row["s/epoch"]) < float(row["s to best"]) for row in rows)


def test_degrees_add_up_to_the_edges(study):
    totals = Counter()
    for row in study("degrees"):
        totals[row["nodes"]] += int(row["degree"]) * int(row["count"])
    assert totals == {"users": 6000, "items": 6000, "entities": 2 * 2100}
