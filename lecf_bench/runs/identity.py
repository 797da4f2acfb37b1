"""Which settings make two runs the same experiment."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from lecf_bench.modeling.registry import MODELS, model_class
from lecf_bench.runs.config import HARDWARE, TUNING
from lecf_bench.support.dotted import flatten


def identity(config: Mapping[str, Any]) -> dict[str, Any]:
    """A run's dotted settings, less its seed, its hardware, their origin and its data's place."""
    ignored = {*HARDWARE, *TUNING, "seed", "data.name", "data.rules"}
    return {key: value for key, value in flatten(config).items() if key not in ignored}


def identities(configs: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Each one's `identity`. A setting of a built-in model that came later gets its default."""
    found = [identity(config) for config in configs]
    for name in {settings["model.name"] for settings in found} & set(MODELS):
        same = [settings for settings in found if settings["model.name"] == name]
        if len({frozenset(key for key in s if key.startswith("model.")) for s in same}) > 1:
            defaults = flatten({"model": asdict(model_class(name).Settings())})  # imports torch
            for settings in same:
                settings |= defaults | settings
    return found


def differing(*settings: Mapping[str, Any]) -> list[str]:
    """The keys on which some of the `settings` disagree."""
    keys = dict.fromkeys(key for one in settings for key in one)
    return [key for key in keys if any(one.get(key) != settings[0].get(key) for one in settings)]


def changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> str:
    """The differences in words; empty if there are none."""
    return "; ".join(
        f"{k} is {old.get(k)} there and {new.get(k)} here" for k in differing(old, new)
    )
