import csv
import io
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from lecf_bench.reports import runs
from lecf_bench.reports.publishing import SUFFIXES, tables
from lecf_bench.reports.statistics import holm


@pytest.fixture
def table(cli):
    def read(*arguments):
        text = cli("leaderboard", *arguments, "--format", "csv").out
        return {row["model"]: row for row in csv.DictReader(io.StringIO(text))}

    return read


def test_figures_significance_and_improvement(make_run, table, cli):
    # kgat leads on test and bpr on validation.
    skills = {"lecf": 0.5, "lecf-no-eq": 0.45, "kgat": 0.41, "bpr": 0.4, "cke": 0.2}
    users = {
        model: [
            make_run(
                f"r/{model}{seed}",
                model,
                seed,
                skill,
                valid={"recall@20": model != "kgat" and skill},
            )
            for seed in range(3)
        ]
        for model, skill in skills.items()
    }
    rows, tests = table("r"), {}
    assert list(rows) == list(skills)
    assert [name for name, row in rows.items() if row["best_baseline"] == "True"] == ["bpr"]
    for key in ("recall@20", "ndcg@20"):
        figures = {model: np.array([seed[key] for seed in users[model]]) for model in skills}
        for model, values in figures.items():
            assert float(rows[model][key]) == pytest.approx(100 * values.mean(), abs=1e-4)
            spread = 100 * values.mean(1).std(ddof=1)
            assert float(rows[model][f"{key} sd"]) == pytest.approx(spread, abs=1e-4)
            if model != "bpr":
                tests[model, key] = stats.ttest_rel(values.mean(0), figures["bpr"].mean(0)).pvalue
        gain = figures["lecf"].mean() / max(figures[m].mean() for m in ("kgat", "bpr")) - 1
        assert float(rows["lecf"][f"{key} improv"]) == pytest.approx(100 * gain, abs=1e-4)
    shown = [float(rows[model][f"{key} p"]) for model, key in tests]
    assert shown == pytest.approx(holm(list(tests.values())), rel=0.01, abs=0)

    lines = [line.split("|") for line in cli("leaderboard", "r").out.splitlines() if "|" in line]
    cells = {line[1].strip(): line[2] for line in lines[2:]}
    marked = {mark: [m for m in cells if mark in cells[m]] for mark in ("**", "<ins>", "↑", "↓")}
    assert marked == {"**": ["lecf"], "<ins>": ["lecf-no-eq"], "↑": list(skills)[:2], "↓": ["cke"]}
    assert float(cells["% Improv. of lecf"]) == round(float(rows["lecf"]["recall@20 improv"]), 2)


def test_rows_hold_one_experiment_each(make_run, table, cli):
    make_run("r/a0")
    make_run("r/a1", seed=1, converged=False)
    make_run("r/copy", seed=1, skill=0.9)
    make_run("r/a2", seed=2, status="running")
    make_run("r/b0", settings={"lr": 0.5})
    make_run("r/pop", "pop", settings={}, trials=0)
    make_run("r/cke", "cke", trials=0)
    seeds = {name: row["seeds"] for name, row in table("r", "r/a0").items()}
    assert seeds == {"bpr (lr=0.1)": "2", "bpr (lr=0.5)": "1", "pop": "1", "cke": "1"}
    printed = cli("leaderboard", "r")
    names = {line.split("|")[1].strip() for line in printed.out.splitlines() if "|" in line}
    assert {"bpr (lr=0.1) †", "bpr (lr=0.5)", "pop", "cke ‡"} < names
    for text in printed:
        assert "which repeats the run" in text
        assert "which has not finished" in text


def test_splits_get_separate_tables(make_run, cli):
    make_run("r/a")
    make_run("r/b", seed=1, fingerprint="f2", split_digest="s2")
    printed = cli("leaderboard", "r")
    assert printed.out.count("# shop") == 2
    assert "their own table" in printed.err


def test_another_graph_is_another_row_of_the_same_table(make_run, table, cli):
    make_run("r/a")
    make_run("r/b", seed=1, fingerprint="f2", graph_digest="g2")
    assert set(table("r")) == {"bpr (graph=g1)", "bpr (graph=g2)"}
    assert "another graph" in cli("leaderboard", "r").err
    cli("compare", "r/a", "r/b")


@pytest.mark.parametrize("key", ["model.cosine", "data.hops", "eval.metrics", "patience"])
def test_a_setting_that_came_later_does_not_split_a_row(key, table, cli, tmp_path):
    cli("benchmark", "--models", "bpr", "--seeds", "2", "trainer.max_epochs=1")
    path = tmp_path / "runs/demo/bpr/seed0/result.json"
    record = json.loads(path.read_text())
    *section, name = key.split(".")
    del (record["config"][section[0]] if section else record["config"])[name]
    path.write_text(json.dumps(record))
    assert {name: row["seeds"] for name, row in table("runs").items()} == {"bpr": "2"}


def test_published_records_give_the_same_table(make_run, table, cli, tmp_path, monkeypatch):
    for seed in range(2):
        make_run(f"r/a{seed}", "lecf", seed, 0.33)
        make_run(f"r/b{seed}", "bpr", seed)
    cli("leaderboard", "r", "--publish", "boards")
    for path in tmp_path.glob("boards/**/*.*"):
        assert "someone" not in path.read_text("utf-8")

    monkeypatch.setattr(runs, "SHIPPED", tmp_path / "boards/records")
    assert cli("leaderboard").out == (tmp_path / "boards/shop.md").read_text("utf-8")
    exact, packed = table("r")["lecf"], table()["lecf"]
    for key in ("recall@20", "ndcg@20"):
        assert exact[key] == packed[key]
        assert exact[f"{key} p"] == packed[f"{key} p"]
    assert set(table("r/a0", "--shipped")) == {"lecf", "bpr", "lecf (yours)"}
    assert set(table("--data", "shop", "--models", "bpr")) == {"bpr"}
    tests = json.loads(cli("compare", "shop/lecf/seed0.json", "r/a0", "--json").out)["tests"]
    assert {test["p"] for test in tests} == {1}


def test_two_variants_are_not_published_over_each_other(make_run, cli, tmp_path):
    make_run("r/a")
    make_run("r/b", settings={"lr": 0.5})
    assert "label=NAME" in cli("leaderboard", "r", "--publish", "boards", status=2).err
    assert not (tmp_path / "boards").exists()


def test_the_shipped_tables_follow_from_the_shipped_records():
    folder = runs.SHIPPED.parent
    expected = tables(folder)
    assert set(folder.glob(f"*.{SUFFIXES['html']}")) <= set(expected)
    for path, text in expected.items():
        assert path.read_text("utf-8") == text, "run: lecf-bench leaderboard --publish leaderboards"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda run: (run / "result.json").write_text("{"), "Cannot read"),
        (lambda run: (run / "result.json").write_text('{"format": 1}'), "has no 'status'"),
        (lambda run: (run / "ranks.npz").unlink(), "Cannot read the figures of users"),
        (lambda run: (run / "ranks.npz").write_text("PK"), "Cannot read the figures of users"),
        (lambda run: shutil.copy(run / "../a/ranks.npz", run), "do not add up"),
    ],
)
def test_a_damaged_run_is_named(damage, message, make_run, cli, tmp_path):
    make_run("r/a", "lecf")
    make_run("r/b")
    damage(tmp_path / "r/b")
    assert message in cli("leaderboard", "r", status=2).err


def test_reports_import_no_torch(make_run, tmp_path):
    make_run("r/a", "lecf")
    make_run("r/b")
    script = (
        "import sys; from lecf_bench.cli import main; "
        "assert main(['leaderboard', 'r', '--out', 't']) == main(['compare', 'r/a', 'r/b']) == 0;"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True)
