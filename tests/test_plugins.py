"""A plug-in's runs belong to the code that made them, and a run imports only trusted code."""

import csv
import shutil
import sys
from pathlib import Path

import pytest

from lecf_bench import InputError, Recommender, load_run
from lecf_bench.modeling.plugins import source_digest
from lecf_bench.runs.records import read_record

QUICK = ["trainer.max_epochs=2", "data.users=50"]
FIT = ["fit", "--model", "mine:Model", "--out", "run", *QUICK]
BENCHMARK = ["benchmark", "--models", "mine:Model", *QUICK]
EDIT = "def encode(self):\n    return -self.users, self.items\n"
OPENERS = [["test"], ["recommend"], ["fit", "trainer.max_epochs=3", "--resume"]]


def test_an_edit_is_never_reused_or_averaged(plug_in, cli):
    plug_in()
    cli(*BENCHMARK, "--seeds", 1)
    plug_in("'''A docstring.'''  # and a comment")
    assert "starting" not in cli(*BENCHMARK, "--seeds", 1).err
    plug_in(EDIT)
    assert "code is" in cli(*BENCHMARK, "--seeds", 2, status=1).out
    rows = list(csv.DictReader(cli("leaderboard", "runs", "--format", "csv").out.splitlines()))
    assert [("code=" in row["model"], row["seeds"]) for row in rows] == [(True, "1")] * 2
    study = ["study", "efficiency", "--models", "mine:Model", "--seeds", 2, *QUICK]
    assert "code is" in cli(*study, status=2).err
    cli(*study, "--force")
    assert len({read_record(path)["code"] for path in Path("runs").glob("*/*/*")}) == 1


def test_a_sweep_does_not_go_on_with_other_code(plug_in, cli):
    plug_in()
    Path("s.yaml").write_text(
        "command: [fit, --model, 'mine:Model', '${args}']\n"
        "method: grid\nparameters: {model.lr: {values: [0.1, 0.2]}}"
    )
    cli("sweep", "s.yaml", "--trials", 1, *QUICK)
    plug_in(EDIT)
    assert "code is" in cli("sweep", "s.yaml", *QUICK, status=2).err


@pytest.mark.parametrize("command", OPENERS)
def test_old_weights_meet_new_code_only_by_force(command, plug_in, cli):
    Path("helper.py").write_text("SIGN = 1")
    plug_in("def refresh(self):\n    from helper import SIGN\n")
    cli(*FIT)
    before = read_record(Path("run"))["code"]
    Path("helper.py").write_text("SIGN = -1")
    plug_in.forget()
    assert "has changed" in cli(*command, "run", status=2).err
    assert "has changed" in cli(*command, "run", "--force").err
    assert read_record(Path("run"))["code"].startswith(f"{before}+") == (command[0] == "fit")


@pytest.mark.parametrize(("module", "counts"), [("layers", False), ("helper", True)])
def test_a_library_outside_site_packages_is_not_the_users_code(module, counts, plug_in, cli):
    Path("layers-1.0.dist-info").mkdir()
    Path("layers-1.0.dist-info/RECORD").write_text("layers.py,,\n")
    Path(f"{module}.py").write_text("SIGN = 1")
    plug_in(f"def refresh(self):\n    from {module} import SIGN\n")
    cli(*FIT)
    Path(f"{module}.py").write_text("SIGN = -1")
    plug_in.forget()
    assert ("has changed" in cli("test", "run", "--force").err) == counts


@pytest.mark.parametrize("command", OPENERS)
def test_a_received_run_imports_nothing_unasked(command, plug_in, cli, tmp_path, monkeypatch):
    plug_in()
    cli(*FIT)
    plug_in.forget()
    cli("test", "run")  # named before, in this place

    received = shutil.copytree("run", tmp_path / "received/run").parent
    shutil.copy("mine.py", received)
    monkeypatch.chdir(received)
    sys.path.remove(str(tmp_path))
    plug_in.forget()
    assert "--trust" in cli(*command, "run", status=2).err
    with pytest.raises(InputError, match="trust=True"):
        load_run("run")
    cli("leaderboard", "run")
    assert "mine" not in sys.modules
    cli(*command, "run", "--trust")


def test_a_class_without_a_file_is_told_apart_by_its_methods():
    def digest(number):
        names = {"__name__": "notebook", "Recommender": Recommender}
        exec(f"class Model(Recommender):\n def loss(self, batch): return {number}", names)
        return source_digest(names["Model"])

    assert digest(1) == digest(1) != digest(2)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def build(self, data): pass", "no parameter to train"),
        ("del encode", "needs the method encode"),
        ("def encode(self): return self.users, self.items.repeat(2, 1)", "for each item alone"),
    ],
)
def test_a_mistake_is_named(code, message, plug_in, cli):
    plug_in(code)
    assert message in cli(*FIT, status=2).err


def test_what_a_loss_logs_reaches_the_table_as_the_epochs_mean(plug_in, cli):
    plug_in("""
    def loss(self, batch, usual=loss):
        loss = usual(self, batch)
        self.log("twice", 2 * loss)
        self.log_dict({"loss": 7.0})
        return loss
    """)
    cli(*FIT, "model.batch_size=100")
    rows = list(csv.DictReader(Path("run/epochs.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(rows) == 2
    for row in rows:
        assert float(row["twice"]) == pytest.approx(2 * float(row["loss"]), rel=1e-5)
        assert float(row["model/loss"]) == 7
