import csv
import io
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from lecf_bench.modeling.registry import MODELS
from lecf_bench.reports import runs
from lecf_bench.reports.publishing import SUFFIXES, tables
from lecf_bench.reports.statistics import holm, paired_test


@pytest.fixture
def table(cli):
    def read(*arguments):
        text = cli("leaderboard", *arguments, "--format", "csv").out
        return {row["model"]: row for row in csv.DictReader(io.StringIO(text))}

    return read


def test_figures_significance_and_improvement(make_run, table, cli):
    # kgat leads on test and bpr on validation.
    skills = {"lecf": 0.55, "lecf-no-eq": 0.5, "kgat": 0.41, "bpr": 0.4, "cke": 0.2}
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
                tests[model, key] = paired_test([values], [figures["bpr"]]).p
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


@pytest.mark.parametrize("part", [".", "splits"])
def test_the_shipped_tables_follow_from_the_shipped_records(part):
    folder = runs.SHIPPED.parent / part
    expected = tables(folder)
    assert set(folder.glob(f"*.{SUFFIXES['html']}")) <= set(expected)
    for path, text in expected.items():
        assert path.read_text("utf-8") == text, f"run: lecf-bench leaderboard --publish {folder}"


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


def test_a_table_is_about_the_users_own_rows_or_those_named(make_run, table, cli):
    skills = {"mine:Model": 0.6, "lecf": 0.45, "recbole:KGIN": 0.3, "bpr": 0.2}
    for n, (model, skill) in enumerate(skills.items()):
        make_run(f"r/{n}", model, skill=skill)

    def about(*arguments):
        rows = table("r", *arguments)
        kinds = "recall@20 p", "recall@20 improv", "best_baseline"
        return [[name for name, r in rows.items() if r[key] not in ("", "False")] for key in kinds]

    assert about() == [["mine:Model"], ["mine:Model"], ["lecf"]]
    assert about("--ours", "bpr", "lecf") == [["lecf", "bpr"], ["lecf", "bpr"], ["mine:Model"]]
    rows = table("r")
    gain = float(rows["mine:Model"]["recall@20"]) / float(rows["lecf"]["recall@20"]) - 1
    assert float(rows["mine:Model"]["recall@20 improv"]) == pytest.approx(100 * gain, abs=0.01)
    assert "Did you mean 'lecf'" in cli("leaderboard", "r", "--ours", "lecv", status=2).err


def test_any_cut_off_comes_from_the_ranks_of_runs_and_of_published_records(table, cli):
    wanted = ["map@7", "recall@50", "precision@100"]
    cli("fit", "--model", "item-knn", "--out", "r/a")
    cli("fit", "--model", "pop", "--out", "r/b")
    cli("leaderboard", "r", "--publish", "pub")
    settings = "eval.ks=[7,50,100]", "eval.metrics=[map,precision]"
    expected = json.loads(cli("test", "r/a", "--json", *settings).out)["test"]
    for folder in ("r", "pub"):
        row = table(folder, "--metrics", *wanted, "--ours", "item-knn")["item-knn"]
        assert [float(row[k]) for k in wanted] == pytest.approx(
            [100 * expected[k] for k in wanted], abs=1e-4
        )
        assert all(row[f"{key} p"] for key in wanted)
    assert (
        "lack gini@20, recall@101"
        in cli("leaderboard", "r", "--metrics", "recall@101", "gini@20").err
    )


def test_a_lower_gini_is_best_and_novelty_is_in_bits(cli, table):
    cli("benchmark", "--models", "pop", "item-knn", "--seeds", 1, "eval.metrics=[gini,novelty]")
    rows = table("runs", "--ours", "item-knn")
    assert float(rows["item-knn"]["gini@20"]) < float(rows["pop"]["gini@20"])
    assert float(rows["item-knn"]["gini@20 improv"]) > 0
    assert 1 < float(rows["pop"]["novelty@20"]) < 8
    lines = cli("leaderboard", "runs", "--metrics", "gini@20").out.splitlines()
    assert [line.split()[1] for line in lines if "**" in line] == ["item-knn"]


def test_splits_pool_into_one_row(table, cli, tmp_path):
    command = ["benchmark", "--models", "pop", "bpr", "--seeds", 2, "trainer.max_epochs=2"]
    cli(*command, "--splits", 2)
    assert "starting" not in cli(*command, "--splits", 2).err
    cli(*command, "--splits", 3)
    rows, paths = table("runs"), sorted(tmp_path.glob("runs/demo/bpr/split*/seed*/result.json"))
    records = [json.loads(path.read_text()) for path in paths]
    assert len({record["split_digest"] for record in records}) == 3
    assert (rows["bpr"]["seeds"], rows["bpr"]["splits"], len(rows)) == ("2", "3", 2)
    mean = np.mean([100 * record["test"]["recall@20"] for record in records])
    assert float(rows["bpr"]["recall@20"]) == pytest.approx(mean, abs=1e-4)
    assert "seeds 0, 1, 2" in cli("leaderboard", "runs").out
    assert "users, seeds and splits" in cli("compare", "runs/demo/bpr", "runs/demo/pop").out
    cli("leaderboard", "runs", "--publish", "pub")
    assert table("pub") == rows
    shutil.rmtree("runs/demo/pop/split2")  # means over other splits share no table
    assert cli("leaderboard", "runs").out.count("# demo") == 2


def test_a_given_split_is_not_pooled_with_itself(cli):
    cli("data", "demo", "--export", "fixed")
    assert "not drawn at random" in cli("benchmark", "--data", "fixed", "--splits", 2, status=2).err


@pytest.mark.parametrize("split", ["time", "user-time", "leave-one-out"])
def test_a_split_by_time_is_not_pooled_with_itself(split, cli, tmp_path):
    rows = [f"{user},{(user + day) % 30},{day}\n" for user in range(20) for day in range(10)]
    (tmp_path / "interactions.csv").write_text("user,item,timestamp\n" + "".join(rows))
    asked = ("--data", tmp_path, "--models", "pop", "--splits", 2, f"data.split={split}")
    assert "not drawn at random" in cli("benchmark", *asked, status=2).err


def test_trials_show_the_informal_runs_behind_a_models_defaults(make_run, table, cli):
    for model in ("lecf", "lecf-no-sa", "cke", "mine:Model"):
        make_run(f"r/{model}", model)
    informal = {name: row["informal_runs"] for name, row in table("r").items()}
    count = str(MODELS["lecf"].informal_runs)
    assert informal == {"lecf": count, "lecf-no-sa": count, "cke": "0", "mine:Model": "0"}
    assert cli("leaderboard", "r").out.count(f"| 8 + {count} ") == 2


def test_a_note_names_the_rows_that_another_machine_timed(make_run, cli):
    make_run("r/a", "bpr")
    make_run("r/b", "cke")
    assert "Measured on Chip (2 threads).\n" in cli("leaderboard", "r").out
    make_run("r/c", "kgat", hardware={"device": "Card", "threads": 1, "processes": 1})
    assert "Measured on Chip (2 threads), but on Card for kgat.\n" in cli("leaderboard", "r").out
    make_run("r/d", "bpr", seed=1, hardware={"device": "Card", "threads": 1, "processes": 1})
    make_run("r/e", "pop")
    note = cli("leaderboard", "r").out.partition("but on Card for ")[2].partition(".")[0]
    assert set(note.split(", ")) == {"kgat", "bpr (1 of 2 runs)"}
