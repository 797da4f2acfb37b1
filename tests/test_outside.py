"""Rankings that were made elsewhere."""

import json
from pathlib import Path

import pandas as pd
import pytest

from lecf_bench import InputError, evaluate
from lecf_bench.evaluation.ranks import Ranks
from lecf_bench.runs.records import read_record


@pytest.mark.parametrize("column", ["rank", "score"])
def test_a_models_own_list_gives_its_figures(column, cli, tmp_path):
    cli("fit", "--model", "pop", "--out", "runs/pop", "eval.metrics=[map,novelty,gini]")
    cli("recommend", "runs/pop", "--k", 300, "--out", "recs.tsv")
    recs = pd.read_csv("recs.tsv", sep="\t", dtype=str)[["user", "item", column]]
    recs.sample(frac=1, random_state=0).to_csv("recs.csv", index=False)
    command = "evaluate", "recs.csv", "--data", "demo", "--label", "theirs"
    cli(*command, "eval.metrics=[map,novelty,gini]")
    own, outside = (read_record(tmp_path / f) for f in ("runs/pop", "runs/demo/theirs/seed0"))
    assert outside["test"] == own["test"]
    tests = json.loads(cli("compare", "runs/pop", "runs/demo/theirs", "--json").out)["tests"]
    assert {test["p"] for test in tests} == {1}
    cli("leaderboard", "runs", "--publish", "pub")
    assert "% Improv. of theirs" in Path("pub/demo.md").read_text("utf-8")
    assert "--force" in cli(*command, status=2).err
    cli(*command, "--force")
    assert "already holds a run" in cli(*command, "--force", "--out", "runs/pop", status=2).err
    assert "made elsewhere" in cli("recommend", "runs/demo/theirs/seed0", status=2).err


def frame(*rows):
    return pd.DataFrame([row.split() for row in rows], columns=["user", "item"])


DATA = {
    "train": frame("a 1", "b 1", "b 2", "c 1", "d 6"),
    "valid": frame("a 2"),
    "test": frame("a 3", "a 4", "b 5", "c 3"),
}


def test_each_rule_for_faulty_lists(tmp_path):
    recs = frame("a 1", "a 3", "a 2", "a 3", "a new", "a 4", "b 5", "b 6", "b odd", "stranger 3")
    recs["score"] = [9, 8, 7, 6, 5, 4, 1, 1, 1, 1]
    record = evaluate(recs, DATA, "theirs", out=tmp_path).record
    # a: seen items give way, while a repeat and an unknown id keep their places.
    # b: among equal scores the unknown id comes first, then the more popular item.
    assert Ranks.from_bytes((tmp_path / "ranks.npz").read_bytes()).rank.tolist() == [1, 4, 3, 0]
    assert (record["test"]["recall@20"], record["test_users"]) == (pytest.approx(2 / 3), 3)
    assert [*record["rules"].values()] == [1, 2, 2, 1, 2, 1]


@pytest.mark.parametrize(
    ("recs", "message"),
    [
        (frame("a 3"), "needs a column 'rank' or 'score'"),
        (frame("0 3").assign(rank=1), "names no user"),
        (frame("a x").assign(rank=1), "names no item"),
        (frame("a 3").assign(score=float("nan")), "the score is empty"),
        (frame("a 3").set_axis(["who", "item"], axis=1), "--column user=NAME"),
    ],
)
def test_a_table_that_cannot_be_meant_is_refused(recs, message, tmp_path):
    with pytest.raises(InputError, match=message):
        evaluate(recs, DATA, "theirs", out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
