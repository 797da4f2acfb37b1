"""What the repository's leaderboards promise."""

import shlex
from collections import Counter
from dataclasses import replace

import pandas as pd
import pytest

from lecf_bench import resolve
from lecf_bench.modeling.registry import code_of
from lecf_bench.reports.runs import SHIPPED, find_runs, with_metrics
from lecf_bench.runs.records import read_record
from lecf_bench.support.dotted import flatten, parse_overrides


def records(data):
    return [read_record(path) for path in SHIPPED.glob(f"{data}/*/seed*.json")]


@pytest.mark.parametrize("data", sorted(path.name for path in SHIPPED.iterdir()))
def test_each_run_converged_and_its_command_gives_its_settings(data):
    for record in records(data):
        _, _, _, model, _, name, _, seed, *settings = shlex.split(record["command"])
        config = resolve(model, name, overrides=parse_overrides([*settings, f"seed={seed}"]))
        assert config.to_dict() == record["config"], record["command"]
        assert record["converged"] or data == "lastfm", record["command"]  # where tables say so
        assert record["code"] == code_of(model), record["command"]


@pytest.mark.parametrize("data", sorted(path.name for path in SHIPPED.iterdir()))
def test_each_run_gives_its_figures_and_any_other_cut_off_from_its_ranks(data):
    for run in find_runs([SHIPPED / data]):
        stated = {key: run.record["test"][key] for key in ("recall@20", "ndcg@10")}
        bare = replace(run, record=run.record | {"test": {}})
        found = with_metrics(bare, [*stated, "recall@1", "recall@100"]).record["test"]
        assert len(found) == 4, run.path
        assert {key: found[key] for key in stated} == pytest.approx(stated), run.path
        assert 0 < found["recall@1"] < stated["recall@20"] < found["recall@100"], run.path


@pytest.mark.parametrize("data", ["book", "music", "ml-100k"])
def test_every_tuned_row_has_three_seeds(data):
    seeds = Counter(r["label"] for r in records(data) if r["config"]["tuning_trials"])
    assert len(seeds) > 20
    assert [name for name, count in seeds.items() if count < 3] == []


def test_every_sweep_of_twenty_trials_is_shipped_unless_the_readme_calls_it_lost():
    readme = (SHIPPED.parent / "README.md").read_text("utf-8")
    for path in SHIPPED.glob("*/*/seed0.json"):
        record, (data, label) = read_record(path), path.parts[-3:-1]
        config = record["config"]
        if config["tuning_trials"] >= 20 and config["tuned_model"] == record["model"]:
            is_lost = f"trials of `{label}` on `{data}` were lost" in readme
            assert (SHIPPED.parent / "trials" / data / f"{label}.tsv").exists() != is_lost, path


@pytest.mark.parametrize("path", sorted(SHIPPED.parent.glob("trials/*/*.tsv")), ids=str)
def test_a_tuned_row_has_the_winner_of_its_shipped_sweep(path):
    config = read_record(SHIPPED / path.parent.name / path.stem / "seed0.json")["config"]
    trials = pd.read_csv(path, sep="\t")
    if not config["tuning_trials"]:  # a path model, whose sweep only checks its defaults
        assert trials["valid/recall@20"][0] > 0.98 * trials["valid/recall@20"].max()
        return
    assert len(trials) == config["tuning_trials"]
    ended = trials[trials["status"].isin(["finished", "out of epochs"])]
    best = ended[ended["valid/recall@20"] == ended["valid/recall@20"].max()]
    points = best.filter(like="model.").to_dict("records")
    assert any(point.items() <= flatten(config).items() for point in points)
