import csv
from collections import Counter

import pytest
import torch
import torch.nn.functional as F
from lecf_reference import random_lorentz_matrix
from matplotlib.image import imread

from lecf_bench.cli import main
from lecf_bench.ops.geometry import flip, geoopt, lift
from lecf_bench.runs.records import read_record
from lecf_bench.studies.embedding import on_disk

QUICK = ["--seeds", "2", "trainer.max_epochs=5", "model.dim=8", "data.users=80", "data.items=80"]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studies")

    def run(name, *arguments):
        places = ["--runs", str(folder / "runs"), "--out", str(folder)]
        assert main(["study", name, *places, *arguments]) == 0
        assert imread(folder / f"demo/{name}.png").std() > 0
        assert (folder / f"demo/{name}.pdf").read_bytes().startswith(b"%PDF")
        with (folder / f"demo/{name}.tsv").open(encoding="utf-8") as file:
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


def test_knowledge_damages_the_graph_alone_and_keeps_a_labels_tuned_settings(study):
    sizes = QUICK[-2:]
    tuned = ["--tune", "--trials", "3", "--seeds", "1", "--out", str(study.runs), "label=mine"]
    assert main(["benchmark", "--models", "kg-knn", *tuned, *sizes]) == 0
    rows = study("knowledge", "--models", "mine", "item-knn", "--seeds", "1", *sizes)
    own, without = rows[:5], rows[5:]
    assert len({row["ndcg@20"] for row in own}) == 5
    assert len({row["ndcg@20"] for row in without}) == 1
    assert {row["p"] for row in without[1:]} == {"1"}
    records = [read_record(path) for path in study.runs.rglob("mine/seed0")]
    assert len({record["graph_digest"] for record in records}) == 5
    shared = {
        (r["split_digest"], str(r["config"]["model"]), r["config"]["tuning_trials"])
        for r in records
    }
    assert [trials for *_, trials in shared] == [3]


def test_groups_add_up_to_the_whole(study):
    rows = study("groups", "--models", "lecf", "pop", *QUICK)
    own = [row for row in rows if (row["model"], row["by"]) == ("lecf", "activity")]
    records = [read_record(study.runs / f"demo/lecf/seed{n}") for n in range(2)]
    total = sum(int(row["users"]) * float(row["recall@20"]) for row in own)
    mean = 50 * sum(record["test"]["recall@20"] for record in records)
    assert total / records[0]["test_users"] == pytest.approx(mean, rel=1e-3)
    head, tail = (
        float(r["recall@20"]) for r in rows if r["model"] == "pop" and r["by"] != "activity"
    )
    assert head > 99 > tail


def test_cold_start_needs_a_history_scorer_for_users_and_the_graph_for_items(study, tmp_path):
    options = ["--seeds", "1", "--runs", str(tmp_path), "trainer.max_epochs=1"]
    rows = study("cold-start", "--models", "kg-knn", "item-knn", "cke", *options)
    recall = {(row["model"], row["case"]): row["recall@20"] for row in rows}
    assert recall["cke", "new users"] == ""
    assert float(recall["item-knn", "new users"]) > 20
    assert float(recall["kg-knn", "new items"]) > float(recall["item-knn", "new items"])


def test_sensitivity_trains_every_combination(study):
    vary = ["--vary", "model.dim=2,4", "--vary", "model.l2=0.01,0.1,1"]
    rows = study("sensitivity", "--models", "ials", "--seeds", "1", *vary)
    assert len({(row["model.dim"], row["model.l2"], row["valid ndcg@20"]) for row in rows}) == 6
    assert len({row["valid ndcg@20"] for row in rows}) == 6


def test_embedding_draws_a_disk_or_a_plane(study):
    rows = study("embedding", "--models", "lecf", "hyper-know", "lightgcn", *QUICK)
    views = Counter((row["model"], row["view"] == "Poincaré disk") for row in rows)
    assert views == {("lecf", True): 80, ("hyper-know", True): 80, ("lightgcn", False): 80}


def test_the_disk_keeps_every_distance_of_points_in_a_plane():
    torch.manual_seed(0)
    flat = lift(F.pad(torch.randn(30, 2).double(), (0, 3)))
    disk = on_disk(flat @ random_lorentz_matrix(6).T, torch.rand(30).double())
    ball = geoopt.PoincareBallExact(torch.tensor(1.0).double())
    expected = (-flip(flat) @ flat.T).clamp(min=1).acosh()
    torch.testing.assert_close(ball.dist(disk[:, None], disk[None]), expected, atol=1e-4, rtol=0)
