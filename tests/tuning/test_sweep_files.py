"""The shipped sweep files, as wandb's own agent runs them, and files that are wrong."""

import os
from unittest.mock import MagicMock

import pytest
import yaml
from support import random_data
from wandb import wandb_agent

from lecf_bench import resolve
from lecf_bench.cli import main
from lecf_bench.modeling.registry import MODELS, SHIPPED, model_class
from lecf_bench.runs import tracking
from lecf_bench.support.dotted import flatten
from lecf_bench.support.errors import InputError
from lecf_bench.tuning.automatic import sweep_for
from lecf_bench.tuning.sweep_file import read_sweep_file

FILES = sorted((SHIPPED / "sweeps").glob("*.yaml"))
each_file = pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)


def agent_command(content, values, monkeypatch):
    agent = MagicMock(_sweep_command=content["command"], _function=None, _in_jupyter=False)
    monkeypatch.setattr(wandb_agent, "AgentProcess", process := MagicMock())
    args = {name: {"value": value} for name, value in values.items()}
    wandb_agent.Agent._command_run(
        agent, {"run_id": "r", "program": content["program"], "args": args}
    )
    return process.call_args.kwargs["command"]


@each_file
def test_every_value_from_the_agent_arrives_in_the_model(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {"WANDB_SWEEP_ID": "s"})
    configs, data = [], random_data().train_data
    monkeypatch.setattr(tracking, "agent_trial", configs.append)
    content = yaml.safe_load(path.read_text())
    lists = {
        name: p.get("values") or [p[key] for key in ("value", "min", "max") if key in p]
        for name, p in content["parameters"].items()
    }
    for n in range(max(map(len, lists.values()))):
        values = {name: options[n % len(options)] for name, options in lists.items()}
        command = agent_command(content, values, monkeypatch)
        assert main(command[command.index("lecf-bench") + 1 :]) == 0
        config = configs.pop()
        assert path.stem.startswith(config.model_name)
        model = model_class(config.model_name)(data, config.model, 0)
        arrived = flatten(config.to_dict() | {"model": vars(model.settings)})
        assert {name: arrived[name] for name in values} == values


@each_file
def test_the_defaults_lie_in_the_space(path):
    spec = read_sweep_file(path)
    defaults = flatten(
        resolve(spec.model, "demo", spec.files, spec.overrides, tuned=False).to_dict()
    )
    assert spec.run_cap
    assert spec.method == "grid" or spec.space.nearest(defaults)  # a grid has no first guess


@pytest.mark.parametrize("name", [name for name in MODELS if name != "pop"])
def test_a_models_own_sweep_can_try_its_defaults_and_its_published_settings(name):
    space = sweep_for(name, "demo", []).space
    for given in ({}, MODELS[name].published):
        settings = flatten(resolve(name, tuned=False, overrides={"model": given}).to_dict())
        settings["model.dim"] = 64  # as every sweep has it
        assert space.nearest(settings) == {key: settings[key] for key in space.parameters}


def test_every_model_with_settings_has_a_file():
    wanted = {name for name, entry in MODELS.items() if entry.group != "ablation"} - {"pop"}
    assert wanted - {read_sweep_file(path).model for path in FILES} == set()


def test_the_papers_grid_is_complete():
    spec = read_sweep_file("configs/sweeps/lecf-paper-grid.yaml")
    assert len({tuple(point.values()) for point in spec.space.grid(0)}) == 5 * 7 * 4 * 4
    assert spec.run_cap == spec.space.size


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"command": ["lecf-bench", "fit", "${arg}"]}, r"it has \$\{arg\}"),
        ({"command": ["lecf-bench", "fit"]}, "it has none"),
        ({"command": ["lecf-bench", "fit", "${args}", "--model"]}, "expected one argument"),
        ({"command": None}, "command must be a list"),
        ({"method": "best"}, "grid, random or bayes"),
        ({"metric": {"name": "test/recall@20", "goal": "maximize"}}, "valid/best_recall@20"),
        ({"paramters": {}}, "Did you mean 'parameters'"),
        ({"parameters": {"model.lr": 0.1}}, "model.lr needs"),
        ({"parameters": {"model.lr": {"min": 2, "max": 1}}}, "min below max"),
        ({"parameters": {"model.lr": {"distribution": "log_uniform"}}}, "log_uniform_values"),
        ({"parameters": {"data.split_seed": {"values": [0, 1]}}}, "cannot be searched"),
        ({"early_terminate": {"type": "hyperband"}}, "min_iter"),
    ],
)
def test_a_wrong_file_is_refused(change, message, tmp_path):
    content = yaml.safe_load((SHIPPED / "sweeps" / "bpr.yaml").read_text()) | change
    (tmp_path / "s.yaml").write_text(yaml.safe_dump(content))
    with pytest.raises(InputError, match=message):
        read_sweep_file(tmp_path / "s.yaml")
