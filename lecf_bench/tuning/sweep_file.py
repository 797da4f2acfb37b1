"""Reading a W&B sweep file: what to run, what to vary and how to search."""

import argparse
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lecf_bench.evaluation.settings import HEADLINE
from lecf_bench.runs.config import read_yaml
from lecf_bench.support.dotted import parse_overrides
from lecf_bench.support.errors import InputError, require, unknown
from lecf_bench.tuning.pruning import read_bands
from lecf_bench.tuning.space import Space, read_parameter

METHODS = ("grid", "random", "bayes")
KEYS = ("method", "metric", "parameters", "command", "early_terminate", "run_cap")
FOR_WANDB = ("name", "description", "program", "project", "entity")
ARGUMENT_MACROS = ("${args}", "${args_no_hyphens}")


@dataclass(frozen=True)
class SweepFile:
    path: Path
    method: str
    space: Space
    bands: tuple[int, float] | None = None
    """From `early_terminate`: the first epoch at which to halve the trials, and the factor."""
    run_cap: int | None = None
    model: str | None = None
    data: str | None = None
    files: list[Any] = field(default_factory=list)
    overrides: dict[str, Any] = field(default_factory=dict)
    """The settings that the file's command fixes."""


def read_sweep_file(path: str | Path) -> SweepFile:
    content = read_yaml(path)
    try:
        return _interpret(Path(path), content)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _interpret(path: Path, content: dict[str, Any]) -> SweepFile:
    for key in content:
        if key not in KEYS + FOR_WANDB:
            raise unknown("key", str(key), KEYS + FOR_WANDB)
    method, parameters, cap = (content.get(key) for key in ("method", "parameters", "run_cap"))
    require(method in METHODS, f"method must be grid, random or bayes, not {method}.")
    require(cap is None or (type(cap) is int and cap > 0), "run_cap must be a number above 0.")
    if not (isinstance(parameters, dict) and parameters):
        raise InputError("There are no parameters to search.")
    space = Space({str(name): read_parameter(name, spec) for name, spec in parameters.items()})
    bands = read_bands(content.get("early_terminate"))
    fit, overrides = _fit_arguments(content.get("command"))
    if "metric" in content:
        select = _selected(content["metric"])
        require(
            select == overrides.get("eval.select", HEADLINE),
            f"The metric is valid/best_{select}, so command needs eval.select={select}.",
        )
    for name, parameter in list(space.parameters.items()):
        if name.startswith(("model.", "trainer.", "patience")) and name != "model.name":
            continue
        require(
            len(parameter.examples) == 1,
            f"{name} cannot be searched: trials are comparable only with one model, one seed and "
            "one split. Search model.*, trainer.* and patience.",
        )
        overrides[name] = space.parameters.pop(name).examples[0]
    return SweepFile(
        path, str(method), space, bands, cap, fit.model, fit.data, fit.config, overrides
    )


def _selected(metric: Any) -> str:
    name = str(metric.get("name")) if isinstance(metric, dict) else ""
    require(
        name.startswith("valid/best_")
        and metric.get("goal") == "maximize"
        and set(metric) <= {"name", "goal", "impute"},
        f"The metric must have a name such as valid/best_{HEADLINE}, and 'goal: maximize'.",
    )
    return name.removeprefix("valid/best_")


def _fit_arguments(command: Any) -> tuple[argparse.Namespace, dict[str, Any]]:
    require(
        isinstance(command, list) and "fit" in command,
        "command must be a list such as [lecf-bench, fit, --model, bpr, '${args}'].",
    )
    words = [str(word) for word in command[command.index("fit") + 1 :]]
    macros = [word for word in words if word.startswith("${")]
    require(
        len(macros) == 1 and macros[0] in ARGUMENT_MACROS,
        "After fit, command needs one macro, ${args} or ${args_no_hyphens}, to pass the values; "
        f"it has {', '.join(macros) or 'none'}.",
    )
    words.remove(macros[0])
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    for option in ("--model", "--data", "--seed"):
        parser.add_argument(option)
    parser.add_argument("--config", action="append", default=[])
    parser.add_argument("--wandb", action="store_true")
    try:
        fit, rest = parser.parse_known_args(words)
    except argparse.ArgumentError as error:
        raise InputError(f"In command, {error}.") from error
    return fit, parse_overrides(rest) | ({} if fit.seed is None else {"seed": fit.seed})
