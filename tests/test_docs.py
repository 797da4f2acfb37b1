"""The pages that readers follow step by step, run as written."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from support import config_of, needs_pyg_layers

from lecf_bench import fit, resume
from lecf_bench.reports import runs
from lecf_bench.runs.records import read_record


def blocks(page, kind):
    text = (Path(__file__).parents[1] / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{kind}\n(.*?)```", text, re.S)


def commands(text):
    return [shlex.split(line, comments=True)[1:] for line in text.splitlines()]


def cut_short(command):
    """With few epochs and trials. The path ranker has no epochs, so it gets fewer examples."""
    trains = command[0] in ("fit", "benchmark", "sweep", "study")
    is_short = any(word.startswith("trainer.max_epochs") for word in command)
    more = ["trainer.max_epochs=2"] * (trains and not is_short)
    if command[0] == "fit" and {"kg-paths", "lecf-paths"} & set(command):
        more += ["model.queries=200", "model.passes=2"]
    more += ["--trials", 2] * ("--trials" in command)
    more += ["--workers", 1] * ("--workers" in command)
    return [*command, *more]


@pytest.fixture
def my_model(cli, monkeypatch):
    Path("my_model.py").write_text("\n".join(blocks("new-model.md", "python")))
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("my_model", None)


@needs_pyg_layers
def test_each_plug_in_learns_and_reaches_a_leaderboard(my_model, cli):
    printed = [cli(*command).out for command in commands("".join(blocks("new-model.md", "sh")))]
    assert "% Improv. of my\\_model:MyModel" in printed[1]
    *own, pop = (read_record(p)["test"]["recall@20"] for p in sorted(Path().glob("runs/*/*/seed0")))
    assert len(own) == 5
    assert min(own) > 3 * pop


@pytest.mark.parametrize(
    "name", [pytest.param("my_model:Sage", marks=needs_pyg_layers), "my_model:Hyperboloid"]
)
def test_plug_ins_of_other_libraries_resume_exactly(name, my_model):
    straight = fit(config_of(name, 4), "straight").record
    fit(config_of(name, 2), "broken")
    assert resume("broken", {"trainer.max_epochs": 4}).record["test"] == straight["test"]


def test_a_plug_in_becomes_a_table_and_two_figures(my_model, cli, monkeypatch):
    """Two small copies of demo stand for the page's sets, with rows that stand for the shipped."""
    short = ["trainer.max_epochs=3"]
    for name, users in (("first", 60), ("second", 70)):
        cli("data", "demo", "--export", name, f"data.users={users}", "data.items=80")
        models = ["--models", "pop", "lightgcn", "lecf"]
        cli("benchmark", "--data", name, *models, "--seeds", 2, "--out", "theirs", *short)
    cli("leaderboard", "theirs", "--publish", "shipped")
    shutil.rmtree("theirs")
    monkeypatch.setattr(runs, "SHIPPED", Path("shipped/records").resolve())
    [page] = blocks("paper.md", "sh")
    steps = commands(page.replace("music", "first").replace("ml-100k", "second"))
    for command in steps:
        cli(*command, *["--trials", "3", *short] * (command[0] == "benchmark"))
    assert len(steps) == 6
    assert {read_record(path)["label"] for path in Path("runs").rglob("result.json")} == {"Mine"}
    damaged = read_record(Path("runs/graph-absent/first/Mine/seed0"))
    assert damaged["config"]["tuning_trials"] == 3
    table = Path("table.tex").read_text("utf-8")
    assert table.count(r"\multicolumn{4}") == 2
    assert r"\% Improv. of Mine" in table
    assert len([*Path("studies/first").glob("*.pdf"), *Path("studies/first").glob("*.png")]) == 4


def test_the_tutorial_explains_recommendations_to_a_new_user(cli, capsys):
    make_shop, ask = blocks("tutorial.md", "python")
    exec(make_shop, {})
    *_, last = [cli(*command).out for command in commands("".join(blocks("tutorial.md", "sh")))]
    head, *rows = last.splitlines()
    assert head.split() == blocks("tutorial.md", "text")[0].splitlines()[0].split()
    assert len(rows) == 3
    assert all(re.search(r"\tsame author as Book (3|11) \(Di Vale", row) for row in rows)
    exec(ask, {})
    assert rows[0].split("\t")[2] in capsys.readouterr().out


def test_the_commands_and_calls_for_recommending_work(cli):
    for command in commands("".join(blocks("recommending.md", "sh"))):
        printed = cli(*cut_short(command)).out
        assert len(printed.splitlines()) == 21 or "--explain" not in command
    exec(blocks("recommending.md", "python")[0], {})


@pytest.mark.parametrize(
    "page", ["baselines", "comparing", "lecf-plus", "paths", "running", "studies", "tuning"]
)
def test_a_pages_commands_work_in_order(page, cli):
    """Runs are cut short. `evaluate` needs implicit, and tests/test_outside.py covers it."""
    lines = "".join(blocks(f"{page}.md", "sh")).splitlines()
    own = commands("\n".join(line for line in lines if line.startswith("lecf-bench")))
    assert own
    for command in own:
        if command[0] != "evaluate":
            assert cli(*cut_short(command)).out
