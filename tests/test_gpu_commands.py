"""What a user does with a GPU, from the command line. All of it skips without one."""

import json
from importlib.util import find_spec

import pytest
import torch
from support import FOR_SMALL_DATA, trained

from lecf_bench.baselines.recbole_models import SUPPORTED
from lecf_bench.modeling.registry import MODELS

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
GPU = "trainer.accelerator=gpu"


def record(folder):
    return json.loads((folder / "result.json").read_text())


def recall(folder):
    return record(folder)["test"]["recall@20"]


@pytest.mark.parametrize("name", MODELS)
def test_a_run_of_the_gpu_opens_on_either_device(name, cli, tmp_path):
    cli("fit", "--model", name, "--out", "run", "trainer.max_epochs=2", GPU)
    assert record(tmp_path / "run")["hardware"]["device"] == torch.cuda.get_device_name()
    lists = [cli("recommend", "run", "--k", 5, *more).out.splitlines() for more in ([GPU], [])]
    on_gpu, on_cpu = ({tuple(line.split()[:3]) for line in lines} for lines in lists)
    assert len(on_gpu) == len(on_cpu) > 100
    assert len(on_gpu & on_cpu) > 0.9 * len(on_cpu)  # rounding may swap close scores


@pytest.mark.parametrize("name", ["item-knn", "kg-knn", "ease", "ials", "kg-paths", "lecf-paths"])
def test_reasons_for_a_new_history(name, cli):
    cli("fit", "--model", name, "--out", "run", "trainer.max_epochs=2")
    ask = ("recommend", "run", "--history", 3, 11, "--k", 3, "--explain")
    on_gpu, on_cpu = (cli(*ask, *more).out.splitlines() for more in ([GPU], []))
    assert len(on_cpu) > 3
    assert [line.split()[:3] for line in on_gpu] == [line.split()[:3] for line in on_cpu]


@pytest.mark.parametrize("name", ["bpr", "lecf"])
@pytest.mark.parametrize(("first", "then"), [("gpu", "gpu"), ("gpu", "cpu"), ("cpu", "gpu")])
def test_a_run_resumes_on_either_device(name, first, then, cli, tmp_path):
    cli(
        "fit",
        "--model",
        name,
        "--out",
        "run",
        "trainer.max_epochs=2",
        f"trainer.accelerator={first}",
    )
    cli("fit", "--resume", "run", "trainer.max_epochs=4", f"trainer.accelerator={then}")
    assert record(tmp_path / "run")["epochs"] == 4


@pytest.mark.parametrize("precision", ["bf16-mixed", "16-mixed"])
@pytest.mark.parametrize("name", [name for name in MODELS if MODELS[name].trained])
def test_mixed_precision_keeps_the_loss(name, precision, demo):
    full, mixed = (
        trained(name, demo, 2, trainer__accelerator="gpu", trainer__precision=bits).model
        for bits in ("32-true", precision)
    )
    assert mixed.epoch_loss() == pytest.approx(full.epoch_loss(), rel=0.1)


@pytest.mark.parametrize("name", [name for name in MODELS if MODELS[name].trained])
def test_deterministic_runs_repeat_exactly(name, demo):
    runs = [
        trained(name, demo, 2, trainer__accelerator="gpu", trainer__deterministic=True)
        for _ in range(2)
    ]
    torch.testing.assert_close(*(run.model.state_dict() for run in runs), rtol=0, atol=0)


def test_workers_tune_on_one_gpu(cli, tmp_path):
    tuning = ("--tune", "--trials", 4, "--workers", 2, "--seeds", 2)
    cli("benchmark", "--data", "demo", "--models", "bpr", *tuning, "trainer.max_epochs=4", GPU)
    assert all(recall(tmp_path / f"runs/demo/bpr/seed{seed}") > 0 for seed in range(2))


@pytest.mark.skipif(not find_spec("recbole"), reason="needs RecBole")
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", SUPPORTED)
def test_recbole_models_train(name, demo):
    options = {"trainer__accelerator": "gpu", "model": FOR_SMALL_DATA.get(name, {})}
    model = trained(f"recbole:{name}", demo, 1, **options).model
    assert model.device.type == "cuda"
    assert model.evaluate(demo.valid).metrics["recall@20"] > 0
