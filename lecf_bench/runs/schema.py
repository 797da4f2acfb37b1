"""Giving settings their types: a dataclass's through OmegaConf, and the Trainer's by rule."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from lecf_bench.support.dotted import flatten
from lecf_bench.support.errors import InputError, require, unknown

Rule = tuple[Callable[[Any], bool], str]


def _one_of(*choices: Any) -> Rule:
    return (lambda x: x in choices), " or ".join(str(choice).lower() for choice in choices)


def _is_count(x: Any) -> bool:
    return type(x) is int and 0 < x < 2**63


_COUNT: Rule = _is_count, "a whole number above 0"
_SWITCH = _one_of(True, False)
TRAINER_KEYS: dict[str, Rule] = {
    "accelerator": _one_of("cpu", "gpu", "cuda", "auto", "mps"),
    "benchmark": _SWITCH,
    "check_val_every_n_epoch": _COUNT,
    "detect_anomaly": _SWITCH,
    "deterministic": _one_of(True, False, "warn"),
    "devices": (
        lambda x: _is_count(x) or x in ("auto", -1) or isinstance(x, list),
        "a number above 0, a list or auto",
    ),
    "enable_progress_bar": _SWITCH,
    "limit_train_batches": (
        lambda x: _is_count(x) or (type(x) is float and 0 < x <= 1),
        "a whole number above 0, or a share",
    ),
    "max_epochs": _COUNT,
    "max_steps": _COUNT,
    "max_time": (lambda x: bool(re.fullmatch(r"\d+(:\d+){3}", str(x))), "written as DD:HH:MM:SS"),
    "min_epochs": (lambda x: x == 0 or _is_count(x), "a whole number"),
    "num_nodes": _COUNT,
    "precision": (lambda x: isinstance(x, str | int), "such as 32 or bf16-mixed"),
    "profiler": _one_of("simple", "advanced", "pytorch"),
    "strategy": _one_of("auto", "ddp"),
}
"""The arguments of Lightning's Trainer that settings can reach."""
_UNSET_BY_NULL = ("benchmark", "deterministic", "max_time", "min_epochs", "precision", "profiler")


def check_trainer(settings: Mapping[str, Any]) -> None:
    for key, value in settings.items():
        allows, words = TRAINER_KEYS[key]
        unset = value is None and key in _UNSET_BY_NULL
        require(unset or allows(value), f"trainer.{key} must be {words}, not {value!r}.")


def is_spread(trainer: Mapping[str, Any]) -> bool:
    """Whether the settings ask for several processes."""
    several = trainer["devices"] != 1 or trainer.get("num_nodes", 1) != 1
    return several or trainer.get("strategy") == "ddp"


def typed(schema: type, values: Mapping[str, Any], also: Sequence[str] = ()) -> Any:
    """An instance of the dataclass `schema`, with dotted `values` converted and checked."""
    config = OmegaConf.structured(schema)
    defaults: Any = OmegaConf.to_container(config)
    known = {*flatten(defaults), *also} - {"model_name"}
    for key in values:
        if key not in known:
            raise unknown("setting", key, sorted(known))
    try:
        for key, value in values.items():
            OmegaConf.update(config, key, _literal(value), merge=False)
        return OmegaConf.to_object(config)
    except OmegaConfBaseException as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"Bad value for {error.full_key or key}: {cause}") from error


def _literal(value: Any) -> Any:
    """OmegaConf would read ${...} as an interpolation, which can fetch environment variables."""
    if isinstance(value, str):
        return re.sub(r"(\\*)\$\{", r"\1\1\\${", value)
    if isinstance(value, list | tuple):
        return [_literal(part) for part in value]
    if isinstance(value, Mapping):
        return {key: _literal(part) for key, part in value.items()}
    return value
