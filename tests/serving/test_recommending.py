"""Recommendations for named users and new histories, their reasons, and vectors."""

import io
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from support import config_of

from lecf_bench import InputError, TrainedRun, fit
from lecf_bench.benchmark import benchmark
from lecf_bench.modeling.histories import Histories

SMALL = {"data__users": 120, "data__items": 90}
EXPLAINING = ["item-knn", "kg-knn", "ease-kg", "ials", "chebycf", "kg-paths"]
EXPLAINING += ["lightgcn", "lecf", "lecf-plus", "lecf-paths"]


@pytest.fixture(scope="module")
def run_of(tmp_path_factory):
    runs = {}

    def get(name):
        if name not in runs:
            folder = fit(config_of(name, 12, **SMALL), tmp_path_factory.mktemp("run")).folder
            runs[name] = TrainedRun(folder)
            runs[name].folder = folder
        return runs[name]

    return get


def read(text):
    return pd.read_csv(io.StringIO(text), sep="\t", dtype=str, keep_default_na=False)


@pytest.mark.parametrize("name", EXPLAINING)
def test_removing_the_top_reason_costs_more_than_removing_a_random_item(name, run_of):
    run, rng, losses = run_of(name), np.random.default_rng(0), []
    ids = run.dataset.item_ids

    def score(history, item):
        return run.recommend(history=history, k=999).set_index("item").score[item]

    for user in np.flatnonzero(np.bincount(run.dataset.train[:, 0]) >= 5)[:6]:
        history = {ids[item] for item in run.dataset.train[run.dataset.train[:, 0] == user, 1]}
        top = run.explain(history=history, k=1).iloc[0]
        other, whole = rng.choice(sorted(history - {top.because_of})), score(history, top["item"])
        losses.append([whole - score(history - {x}, top["item"]) for x in (top.because_of, other)])
        assert losses[-1][0] == pytest.approx(top.contribution, rel=0.01, abs=1e-4)
    assert all(top > max(random, 0) for top, random in losses)


@pytest.mark.parametrize("name", ["kg-knn", "lightgcn", "lecf-plus", "bpr"])
def test_named_users_get_their_rows_of_the_whole_list(name, run_of):
    run = run_of(name)
    users, everyone = run.dataset.user_ids[3:90:40], run.recommend(k=5)
    expected = everyone[everyone.user.isin(users)].reset_index(drop=True)
    pd.testing.assert_frame_equal(run.recommend(users, k=5), expected, rtol=1e-4)


@pytest.mark.parametrize("name", ["lightgcn", "lecf", "lecf-plus"])
def test_a_trained_model_ranks_new_users_about_as_well_as_known_ones(name, tmp_path):
    known = fit(config_of(name, 16), tmp_path / "a").record
    new = fit(config_of(name, 16, data__split="cold-user"), tmp_path / "b").record
    assert new["test"]["recall@20"] > 0.75 * known["test"]["recall@20"] > 0.2


def test_lecf_stays_invariant_for_new_users(run_of):
    from lecf_reference import random_lorentz_matrix

    model = TrainedRun(run_of("lecf-plus").folder).model.double()
    histories = Histories(torch.tensor([0, 0, 0, 1]), torch.tensor([3, 9, 40, 7]), 2, 90)
    with model.evaluating():
        before = model.history_scorer()(histories)
    model.move_points(random_lorentz_matrix(model.ambient_dim))
    with model.evaluating():
        torch.testing.assert_close(model.history_scorer()(histories), before, atol=1e-3, rtol=0)


@pytest.mark.parametrize(
    ("name", "question", "message"),
    [
        ("bpr", {"history": []}, "only for the users it was trained on"),
        ("bpr", {"explain": True}, "cannot explain"),
        ("pop", {"explain": True}, "cannot explain"),
        ("pop", {"users": "nobody"}, "no user 'nobody'"),
        ("pop", {"history": ["nothing"]}, "Unknown item 'nothing'"),
        ("pop", {"histories": {"a": ["nothing"]}}, "name no item of the run"),
        ("pop", {"users": [], "history": []}, "only one of them"),
        ("pop", {"k": 0}, "above 0"),
    ],
)
def test_a_question_that_has_no_answer_is_refused(name, question, message, run_of):
    with pytest.raises(InputError, match=message):
        run_of(name).recommend(**question)


@pytest.mark.parametrize("name", ["ials", "lightgcn", "lecf-plus"])
def test_exported_vectors_rank_as_the_model_does(name, run_of, cli):
    assert "inner product" in cli("export", run_of(name).folder, "--out", "v").out
    users, items = (read(Path(f"v/{x}.tsv").read_text()) for x in ("users", "items"))
    scores = users.set_index("user").astype(float) @ items.set_index("item").astype(float).T
    listed = run_of(name).recommend(scores.index, k=5)
    found = [scores.at[user, item] for user, item in zip(listed.user, listed["item"], strict=True)]
    np.testing.assert_allclose(found, listed.score, rtol=1e-3, atol=1e-4)
    assert "--force" in cli("export", run_of(name).folder, "--out", "v", status=2).err


@pytest.mark.parametrize("name", ["kg-knn", "lecf-paths"])
def test_a_model_without_vectors_says_so(name, run_of):
    with pytest.raises(InputError, match="has no vectors"):
        run_of(name).vectors()


ORDERS = [(f"c{n}", f"{(n + step) % 4 + 4 * (n % 3):03}") for n in range(90) for step in range(3)]
FRAMES = {
    "interactions": pd.DataFrame(ORDERS, columns=["Kunde", "sku"]),
    "items": pd.DataFrame(
        [(f"{i:03}", f"=Book {i}", ["Ann", "Bo", "Cy"][i // 4 % 3]) for i in range(13)],
        columns=["sku", "title", "author"],
    ),
}


@pytest.fixture
def shop(cli):
    Path("shop").mkdir()
    for name, frame in FRAMES.items():
        frame.to_csv(f"shop/{name}.csv", index=False)
    cli("fit", "--model", "kg-knn", "--data", "shop", "--out", "run", "data.columns.user=Kunde")


def test_an_item_that_nobody_bought_is_recommended_with_its_reason(shop, cli):
    rows = read(cli("recommend", "run", "--history", "=Book 1", "--explain").out)
    rows = rows.set_index("item")
    assert list(rows.index[rows.because_of != ""].sort_values()) == ["000", "002", "003", "012"]
    expected = ["=Book 12", "001", "same author as =Book 1 (Ann)"]
    assert rows.loc["012", ["title", "because_of", "reason"]].tolist() == expected
    train = TrainedRun("run").dataset.train
    both = len({*train[train[:, 1] == 0, 0]} & {*train[train[:, 1] == 1, 0]})
    assert rows.reason["000"] == f"same author as =Book 1 (Ann, {both} users have both)"
    cli("recommend", "run", "--user", "c1", "--explain", "--out", "a.csv")
    assert pd.read_csv("a.csv").title.str.startswith("'=").all()


def test_a_file_of_histories_gives_what_each_gives_alone(shop, cli):
    Path("h.csv").write_text("Kunde;sku\nb;005\nb;005\na;001\na;gone\nb;006\nc;gone\n")
    printed = cli("recommend", "run", "--histories", "h.csv", "--k", 3)
    rows = read(printed.out)
    assert "Skipped 2 of 6 rows" in printed.err
    for user, history in {"a": ["001"], "b": ["005", "006"], "c": []}.items():
        alone = TrainedRun("run").recommend(history=history, k=3)
        assert rows[rows.user == user]["item"].tolist() == alone["item"].tolist()
    Path("bare.csv").write_text("005,1\n006,1\n", "utf-16")
    described = "data.columns.user=2", "data.columns.item=1", "data.encoding=utf-16"
    bare = read(cli("recommend", "run", "--histories", "bare.csv", "--k", 3, *described).out)
    assert bare["item"].tolist() == rows[rows.user == "b"]["item"].tolist()
    assert (
        "an input"
        in cli("recommend", "run", "--histories", "h.csv", "--out", "h.csv", status=2).err
    )


def test_a_run_outlives_its_data_and_a_refit_can_take_the_new(shop, cli):
    before = cli("recommend", "run").out
    with open("shop/interactions.csv", "a") as file:
        file.write("late,012\n")
    assert cli("recommend", "run").out == before
    cli("refit", "run", "--on", "all", "--out", "new", "data.name=shop")
    shutil.rmtree("shop")
    assert cli("recommend", "run").out == before
    cli("refit", "run", "--on", "all", "--out", "old")
    cli("recommend", "new", "--user", "late")
    cli("recommend", "old", "--user", "late", status=2)


def test_fit_and_benchmark_take_frames(shop, tmp_path):
    frames = FRAMES | {"interactions": FRAMES["interactions"].rename(columns={"Kunde": "user"})}
    outcome = fit("kg-knn", tmp_path / "framed", data=frames)
    pd.testing.assert_frame_equal(
        TrainedRun(outcome.folder).recommend(), TrainedRun("run").recommend()
    )
    [job] = benchmark(frames, ["kg-knn"], 1)
    assert job.record["test"] == outcome.record["test"]


def test_without_a_graph_the_models_that_need_none_work_and_the_rest_say_so(shop, cli):
    Path("shop/items.csv").unlink()
    options = "--data", "shop", "data.columns.user=Kunde", "trainer.max_epochs=1"
    assert "lecf needs a graph" in cli("fit", *options, status=2).err
    printed = cli("benchmark", "--seeds", 1, *options)
    assert "Skipped: kgin needs a graph" in printed.err
    done = {line.split()[0] for line in printed.out.splitlines() if "finished" in line}
    assert {"pop", "bpr", "lightgcn", "ease", "item-knn", "kg-paths", "lecf-paths"} < done
