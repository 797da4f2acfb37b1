"""Training on more than the training split."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest
import torch
from support import config_of

from lecf_bench import KGDataModule, TrainedRun, fit, load_run, refit
from lecf_bench.runs.records import read_record
from lecf_bench.runs.training import Training


def test_a_refit_is_a_run_of_the_best_length_on_train_and_validation(demo, tmp_path):
    first = fit(config_of("bpr", 60, model__lr=0.1, patience=4), tmp_path / "first")
    again = refit(first.folder, "train+valid", tmp_path / "again").record
    assert again["epochs"] == first.record["best_epoch"] < first.record["epochs"]
    assert (again["valid"], again["test_users"]) == ({}, first.record["test_users"])
    assert again["test"]["recall@20"] > first.record["test"]["recall@20"]

    data = demo.dataset
    merged = replace(
        data, train=np.unique(np.r_[data.train, data.valid], axis=0), valid=data.valid[:0]
    )
    by_hand = Training(config_of("bpr", again["epochs"], model__lr=0.1), KGDataModule(merged))
    by_hand.run()
    assert torch.equal(by_hand.model.table, load_run(tmp_path / "again")[0].table)


def test_tables_mark_a_refit_and_its_command_repeats_it(cli):
    cli("benchmark", "--models", "bpr", "--seeds", 2, "model.lr=0.1", "patience=2")
    for seed in range(2):
        cli("refit", f"runs/demo/bpr/seed{seed}", "--on", "train+valid", "--out", f"runs/r{seed}")
    cli("refit", "runs/demo/bpr/seed0", "--on", "all", "--out", "runs/all")
    printed = cli("leaderboard", "runs", "--format", "csv")
    rows = {row["trained_on"]: row for row in csv.DictReader(io.StringIO(printed.out))}
    assert {key: row["seeds"] for key, row in rows.items()} == {"train": "2", "train+valid": "2"}
    assert "trained on everything" in printed.err
    assert "¶ Trained on the training and the validation split" in cli("leaderboard", "runs").out
    assert "no test split" in cli("test", "runs/all", status=2).err
    cli("leaderboard", "runs", "--publish", "pub")
    cli(*rows["train+valid"]["command"].split()[1:], "--out", "repeat")
    tests = [cli("test", folder).out for folder in ("repeat", "runs/r0")]
    assert tests[0] == tests[1]


@pytest.mark.parametrize("split", ["random", "cold-user"])
def test_only_a_refit_on_everything_sees_the_test(split, tmp_path):
    first = fit(config_of("item-knn", 1, data__split=split), tmp_path / "first").folder
    for on, parts in (("train+valid", 0), ("all", 1)):
        run = TrainedRun(refit(first, on, tmp_path / on).folder)
        data, trained = run.dataset, {*map(tuple, run.data.train_data.interactions.tolist())}
        assert {*map(tuple, np.r_[data.train, data.valid])} <= trained
        assert len(trained & {*map(tuple, data.test)}) == parts * len(data.test)
    listed = run.recommend()[["user", "item"]].itertuples(index=False, name=None)
    assert len(trained) == 6000
    assert {(data.user_ids[u], data.item_ids[i]) for u, i in trained}.isdisjoint(listed)


def test_a_refit_keeps_what_validation_chose_and_the_tuning(tmp_path):
    config = config_of("lecf-paths", 3, data__users=80, data__items=60)
    first = fit(replace(config, tuning_trials=5), tmp_path / "first").folder
    refit(first, "all", tmp_path / "again")
    shares = [float(load_run(tmp_path / name)[0].points_share) for name in ("first", "again")]
    assert shares[0] == shares[1] != 0.5
    assert read_record(tmp_path / "again")["config"]["tuning_trials"] == 5


def test_a_sweep_needs_validation(cli):
    command = "sweep", "configs/sweeps/ease.yaml", "--data", "demo", "data.valid_ratio=0"
    assert "needs a validation split" in cli(*command, status=2).err
