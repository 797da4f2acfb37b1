"""The commands on a run, as a user calls them."""

import csv
import json
import math
import subprocess
import sys
from collections import defaultdict

import lightning as L
import pytest
import torch
import yaml
from support import all_scores

from lecf_bench import InputError, KGDataModule, build_model, load_run, resolve
from lecf_bench.cli import COMMANDS, main
from lecf_bench.modeling.registry import MODELS, SHIPPED, model_class
from lecf_bench.runs.config import TUNING
from lecf_bench.support.dotted import flatten, parse_overrides

EVERY_EPOCH = "trainer.check_val_every_n_epoch=1"
FIT = ["fit", "--model", "lecf", "trainer.max_epochs=3", "model.dim=16", EVERY_EPOCH]


def table(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def record_of(folder):
    return json.loads((folder / "result.json").read_text())


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    assert main([*FIT, "--out", str(folder)]) == 0
    return folder


def test_the_folder_holds_the_run(run):
    record, epochs, users = record_of(run), table(run / "epochs.tsv"), table(run / "users.tsv")
    assert (record["format"], record["status"], record["converged"]) == (2, "finished", False)
    assert record["valid"]["recall@20"] == max(float(row["valid/recall@20"]) for row in epochs)
    warm = [float(row["ndcg@10"]) for row in users if row["train_items"] != "0"]
    assert len(warm) == record["test_users"]
    assert sum(warm) / len(warm) == pytest.approx(record["test"]["ndcg@10"])
    assert yaml.safe_load((run / "config.yaml").read_text())["model"]["dim"] == 16


def test_test_repeats_the_record(run, capsys):
    assert main(["test", str(run), "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert figures == {key: record_of(run)[key] for key in ("valid", "test")}


def test_metrics_follow_from_the_recommendations(run, tmp_path, demo):
    assert main(["recommend", str(run), "--k", "20", "--out", str(tmp_path / "a.tsv")]) == 0
    assert main(["recommend", str(run), "--hide-test", "--out", str(tmp_path / "b.tsv")]) == 0
    data, truth, ranks = demo.dataset, defaultdict(set), defaultdict(list)
    for user, item in data.test:
        truth[data.user_ids[user]].add(data.item_ids[item])
    for row in table(tmp_path / "a.tsv"):
        if row["item"] in truth[row["user"]]:
            ranks[row["user"]].append(int(row["rank"]))
    users = [name for name in {data.user_ids[u] for u in data.train[:, 0]} if truth[name]]

    def gain(places):
        return sum(1 / math.log2(place + 1) for place in places)

    recall = sum(len(ranks[u]) / len(truth[u]) for u in users) / len(users)
    ndcg = sum(gain(ranks[u]) / gain(range(1, min(20, len(truth[u])) + 1)) for u in users)
    assert recall == pytest.approx(record_of(run)["test"]["recall@20"], rel=1e-12)
    assert ndcg / len(users) == pytest.approx(record_of(run)["test"]["ndcg@20"], rel=1e-12)
    hidden = table(tmp_path / "b.tsv")
    assert len(hidden) == 20 * data.n_users
    assert not any(row["item"] in truth[row["user"]] for row in hidden)


def test_the_recorded_command_gives_the_same_result_in_another_process(run, tmp_path):
    command = record_of(run)["command"].split()[1:]
    done = subprocess.run(
        [sys.executable, "-m", "lecf_bench", *command], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "Warning" not in done.stderr
    assert "recall@20" in done.stdout
    assert "Epoch" not in done.stdout
    twin = tmp_path / "runs/lecf-demo-seed0"
    assert record_of(twin)["test"] == record_of(run)["test"]
    assert torch.equal(all_scores(load_run(twin)[0]), all_scores(load_run(run)[0]))


def test_another_seed_gives_another_result(run, tmp_path):
    main([*FIT, "--seed", "1", "--out", str(tmp_path)])
    assert record_of(tmp_path)["test"] != record_of(run)["test"]


def test_a_run_is_never_overwritten(run, tmp_path, monkeypatch, capsys):
    before = (run / "result.json").read_bytes()
    assert main([*FIT, "--out", str(run)]) == 2
    assert "already holds a run" in capsys.readouterr().err
    assert main(["fit", "--resume", str(run)]) == 0
    assert (run / "result.json").read_bytes() == before
    monkeypatch.chdir(tmp_path)
    assert main(["fit", "--model", "pop"]) == main(["fit", "--model", "pop"]) == 0
    assert len(list(tmp_path.glob("runs/*/result.json"))) == 2


def test_early_stopping_survives_a_resume(tmp_path):
    fit = ["fit", "--model", "bpr", "model.lr=0.3", "patience=3", EVERY_EPOCH, "--out"]
    main([*fit, str(tmp_path / "a")])
    record = record_of(tmp_path / "a")
    assert record["converged"]
    assert record["epochs"] == record["best_epoch"] + 3
    main([*fit, str(tmp_path / "b"), f"trainer.max_epochs={record['epochs'] - 1}"])
    for limit in (100, 200):
        main(["fit", "--resume", str(tmp_path / "b"), f"trainer.max_epochs={limit}"])
        for key in ("epochs", "best_epoch", "test", "converged"):
            assert record_of(tmp_path / "b")[key] == record[key]


def test_a_run_refused_at_its_start_leaves_its_folder_free(tmp_path):
    fit = ["fit", "--model", "kgat", "trainer.max_epochs=1", "--out", str(tmp_path)]
    assert main([*fit, "model.warm_start=nowhere"]) == 2
    assert main(fit) == 0


def test_a_diverged_run_is_recorded(tmp_path, capsys):
    assert main(["fit", "--model", "bpr", "model.lr=1e30", "--out", str(tmp_path)]) == 1
    assert "not finite" in capsys.readouterr().err
    assert record_of(tmp_path)["status"] == "diverged"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fit --model lcef", "Did you mean 'lecf'"),
        ("fit model.dimm=3", "Did you mean 'model.dim'"),
        ("fit --trainer.max_epoch=3", "Did you mean 'trainer.max_epochs'"),
        ("fit model.dim=big", "Bad value for model.dim"),
        ("fit model.dim=0", "model.dim must be above 0"),
        ("fit model.lr=nan", "model.lr must be finite"),
        ("fit model.loss=hinge", "model.loss must be bpr or margin or softmax"),
        ("fit trainer.max_epochs=many", "trainer.max_epochs must be"),
        ("fit trainer.accelerator=abacus", "trainer.accelerator must be"),
        ("fit trainer.accelerator=mps", "Apple's GPU (MPS) lacks"),
        ("fit trainer.precision=7", "Bad trainer settings"),
        ("fit trainer.max_epochs=1.5", "trainer.max_epochs must be a whole number"),
        ("fit trainer.min_epochs=few", "trainer.min_epochs must be"),
        ("fit trainer.devices=1.5", "trainer.devices must be"),
        ("fit trainer.max_time=5", "DD:HH:MM:SS"),
        ("fit eval.ks=[100000000000000000000]", "eval.ks"),
        ("fit eval.select=ndcg", "ndcg@10"),
        ("fit eval.select=ncdg@5", "Did you mean 'ndcg'"),
        ("fit threads=100000", "threads must be"),
        ("fit model.dim=1000000000", "GB of memory"),
        ("fit --model kgat model.widths=[1000000000]", "GB of memory"),
        ("fit --model cke model.dim=100000 model.relation_dim=100000", "GB of memory"),
        ("fit model.dim=100000000000000000000", "model.dim is too large"),
        ("fit --model lightgcn model.layers=1000000000", "model.layers must be from 1 to 100"),
        ("fit model.dim=${{oc.env:HOME}}", "Bad value for model.dim"),
        ("fit eval.ks=[0]", "eval.ks"),
        ("fit --config nowhere.yaml", "Cannot read nowhere.yaml"),
        ("fit --model nowhere:Model", "Cannot import 'nowhere'"),
        ("fit --model json:JSONDecoder", "no subclass"),
        ("fit --resume nowhere", "not a run"),
        ("fit --resume {run} model.dim=8", "keeps its model.dim"),
        ("test nowhere", "not a run"),
        ("recommend {run} --k 0", "--k must be above 0"),
    ],
)
def test_bad_input_names_its_cause(arguments, message, run, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(arguments.format(run=run).split()) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_settings_stack_in_order(tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_text("\ufeffmodel:\r\n  dim: 8\r\n  lr: 1e-5\r\nlabel: ${x}\r\n", encoding="utf-8")
    config = resolve("lecf-no-s1", files=[file], overrides=parse_overrides(["--model.dim=010"]))
    assert (config.model.dim, config.model.lr, config.model.message) == (10, 1e-5, "none")
    assert config.label == "${x}"
    with pytest.raises(InputError, match="key=value"):
        parse_overrides(["model.dim"])


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("tuned/*/*.yaml")), ids=str)
def test_a_tuned_file_applies_and_holds_only_what_differs(path):
    before, after = (
        flatten(resolve(path.stem, path.parent.name, tuned=tuned).to_dict())
        for tuned in (False, True)
    )
    changed = {k: v for k, v in after.items() if v != before.get(k) or k in TUNING}
    assert flatten(yaml.safe_load(path.read_text())) == changed


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("data/*.yaml")), ids=str)
def test_the_file_of_a_data_set_applies(path):
    for name, settings in yaml.safe_load(path.read_text()).items():
        assert settings.items() <= vars(resolve(name, path.stem, tuned=False).model).items()


@pytest.mark.parametrize("name", MODELS)
def test_a_default_has_one_source(name):
    """The class holds the defaults. Only a variant of another model has any in its YAML."""
    defaults = vars(model_class(name).Settings())
    listed = yaml.safe_load((SHIPPED / "models" / f"{name}.yaml").read_text()).get("model", {})
    assert bool(listed) == name.startswith(("lecf-", "ease-"))
    assert [key for key, value in listed.items() if value == defaults[key]] == []


@pytest.mark.parametrize("name", ["gpu", "multi-gpu", "multi-node"])
def test_trainer_presets_are_found_outside_the_checkout(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert resolve(files=[f"configs/trainer/{name}.yaml"]).trainer["accelerator"] == "gpu"


def test_a_stock_trainer_trains_and_a_checkpoint_loads_the_lightning_way(run, tmp_path):
    data = KGDataModule("demo")
    model = build_model("lecf", data, dim=16)
    trainer = L.Trainer(max_epochs=3, default_root_dir=tmp_path, accelerator="cpu")
    trainer.fit(model, data)
    assert model.evaluation.metrics["recall@20"] == pytest.approx(
        float(table(run / "epochs.tsv")[-1]["valid/recall@20"])
    )
    assert trainer.test(model, data)[0]["test/recall@20"] > 0
    loaded = type(model).load_from_checkpoint(
        run / "best.ckpt", data=data.train_data, weights_only=True
    )
    assert loaded.evaluate(data.test).metrics == record_of(run)["test"]


def test_help_imports_nothing_heavy():
    script = f"""
import contextlib, sys
from lecf_bench.cli import main
for command in [[], *([c] for c in {list(COMMANDS)})]:
    with contextlib.suppress(SystemExit):
        main([*command, "--help"])
main(["models"])
assert not {{"torch", "numpy", "lightning", "wandb", "duckdb"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def test_importing_and_loading_leave_the_process_as_it_was(run):
    script = f"""
import ctypes, logging, sys, warnings
import geoopt, lightning, pooch, scipy.special, torch
def state():
    levels = [logging.getLogger(name).level for name in ("", "lightning.pytorch")]
    switches = torch.utils.deterministic.fill_uninitialized_memory, torch.get_num_threads()
    return levels, switches, warnings.filters[:], sys.path[:], torch.get_rng_state().tolist()
torch.set_num_threads(3)
before, ctypes.CDLL = state(), None
from lecf_bench import *
model, data = load_run({str(run)!r})
next(recommend(model, data))
assert state() == before
"""
    subprocess.run([sys.executable, "-c", script], check=True)
