"""A run's settings: typed defaults, the shipped YAML, files, then overrides."""

import json
import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, make_dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from lecf_bench.data.frames import as_name
from lecf_bench.data.roles import ALIASES
from lecf_bench.data.settings import DataSettings
from lecf_bench.data.sources import NAMES
from lecf_bench.evaluation.settings import EvalSettings
from lecf_bench.modeling.registry import MODELS, SHIPPED, model_class
from lecf_bench.runs.schema import TRAINER_KEYS, check_trainer, is_spread, typed
from lecf_bench.runs.stopping import LEAST_PATIENCE
from lecf_bench.support.dotted import flatten
from lecf_bench.support.errors import InputError, require
from lecf_bench.support.workers import folder_name

SPREAD = ("trainer.devices", "trainer.num_nodes", "trainer.strategy")
HARDWARE = (
    *SPREAD,
    "trainer.accelerator",
    "trainer.benchmark",
    "trainer.detect_anomaly",
    "trainer.deterministic",
    "trainer.enable_progress_bar",
    "trainer.profiler",
    "eval.memory_mb",
    "threads",
)
"""These say where and how a run is computed, not what is computed."""
TUNING = ("tuning_trials", "tuned_model", "tuned_on")
"""These say where the settings came from."""
LENGTH = ("patience", "trainer.max_epochs")
"""A sweep's winner may be given more of these, and is still its winner."""

COLUMN_KEYS = [f"data.columns.{role}" for role in ALIASES]
LOCAL_TUNED = Path("configs", "tuned")
"""In the working directory. A file there takes the place of the shipped one."""

Layer = Mapping[str, Any]


@dataclass
class RunConfig:
    model_name: str = "lecf"
    model: Any = None
    data: DataSettings = field(default_factory=DataSettings)
    eval: EvalSettings = field(default_factory=EvalSettings)
    trainer: dict[str, Any] = field(
        default_factory=lambda: {"accelerator": "cpu", "devices": 1, "max_epochs": 1000}
    )
    seed: int = 0
    patience: int | None = None
    """Stop after this many epochs without a better `eval.select`. Unset, `stopping.py` decides."""
    threads: int = 0
    """CPU threads; 0 leaves torch's choice. Their number changes a run's rounding."""
    label: str = ""
    """The run's name in tables, where the model's name is not enough."""
    pooled: bool = False
    """Whether tables pool it with the runs that differ in `data.split_seed`."""
    tuning_trials: int = 0
    """How many sweep trials chose these settings. A later change to any of them resets it."""
    tuned_model: str = ""
    tuned_on: str = ""
    """That sweep's model, and the fingerprint of its data."""

    def __post_init__(self) -> None:
        waits = self.patience is None or self.patience > 0
        require(waits, f"patience must be above 0, not {self.patience}.")
        require(0 <= self.threads <= 1024, f"threads must be from 0 to 1,024, not {self.threads}.")
        require(self.tuning_trials >= 0, "tuning_trials must be 0 or more.")
        check_trainer(self.trainer)

    def to_dict(self) -> dict[str, Any]:
        """Built-in types only, in the form of a `--config` file."""
        values = asdict(self)
        values["model"] = {"name": values.pop("model_name"), **values["model"]}
        return values

    def searched(self) -> dict[str, Any]:
        """The dotted settings that a sweep's result holds for."""
        flat = flatten(self.to_dict())
        kinds = ("model.", "trainer.", "patience", "eval.select")
        return {k: v for k, v in flat.items() if k.startswith(kinds) and k not in HARDWARE}

    def data_arguments(self) -> list[str]:
        """The `data.*` settings that are not the defaults, as arguments of a command."""
        usual, own = (
            flatten(asdict(x), "data.") for x in (DataSettings(self.data.name), self.data)
        )
        return [f"{key}={value}" for key, value in own.items() if value != usual.get(key)]

    def command(self) -> str:
        """The shortest `fit` command that gives these settings, here and in any other folder."""
        mine = flatten(self.to_dict())
        stacks = [_shipped(self.model_name, self.data.name, True, local) for local in (False, True)]

        def wrong(given: Layer) -> set[str]:
            configs = (_stack(self.model_name, self.data.name, s, [given]) for s in stacks)
            found = [flatten(config.to_dict()) for config in configs]
            return {key for key, value in mine.items() if any(value != f.get(key) for f in found)}

        keys = wrong({}) - {"seed", "trainer.enable_progress_bar", *TUNING}
        if wrong({key: mine[key] for key in keys}) & set(TUNING):
            keys |= set(TUNING)
        changed = [
            f"{key}={value if isinstance(value, str) else json.dumps(value, separators=(',', ':'))}"
            for key, value in mine.items()
            if key in keys
        ]
        names = ["--model", self.model_name, "--data", self.data.name, "--seed", str(self.seed)]
        return shlex.join(["lecf-bench", "fit", *names, *changed])


def read_yaml(path: str | Path) -> dict[str, Any]:
    """A YAML mapping. `configs/...` finds the shipped file when there is none on disk."""
    path = Path(path)
    if not path.exists() and path.parts[:1] == ("configs",):
        shipped = SHIPPED.joinpath(*path.parts[1:])
        path = shipped if shipped.exists() else path
    try:
        values = yaml.safe_load(path.read_bytes()) or {}
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"Cannot read {path}: {error}") from error
    require(isinstance(values, dict), f"{path} must hold keys and values, such as 'seed: 1'.")
    return {key: value for key, value in values.items() if key != "about"}


def resolve(
    model: str | None = None,
    data: Any = None,
    files: Sequence[str | Path | Layer] = (),
    overrides: Layer | None = None,
    *,
    shipped: bool = True,
    tuned: bool = True,
) -> RunConfig:
    """Stack and check a run's settings. `overrides` may be nested or have dotted keys.

    `data` is a name, a folder, a frame of interactions, or frames under the names of their files.
    A stored run is read without the `shipped` YAML, which may have changed since it was made.
    A sweep leaves out the model's own `tuned` file, so that it never builds on an earlier one.
    """
    given, data = given_layers(files, overrides), as_name(data)
    for layer in reversed(given):
        named_model, named_data = layer.pop("model.name", None), layer.pop("data.name", None)
        model, data = model or named_model, data or named_data
    model, data = str(model or "lecf"), str(data or "demo")
    return _stack(model, data, _shipped(model, data, tuned) if shipped else [], given)


def given_layers(files: Sequence[str | Path | Layer], overrides: Layer | None) -> list[dict]:
    layers = (file if isinstance(file, Mapping) else read_yaml(file) for file in files)
    return [flatten(layer) for layer in (*layers, overrides or {})]


def _stack(model: str, data: str, shipped: Sequence[Layer], given: Sequence[Layer]) -> RunConfig:
    settings = model_class(model).Settings
    schema = make_dataclass(
        "Settings", [("model", settings, field(default_factory=settings))], bases=(RunConfig,)
    )

    def merged(layers: Sequence[Layer]) -> RunConfig:
        values: dict[str, Any] = {}
        for layer in map(flatten, layers):
            if "tuning_trials" in layer:  # another sweep's result
                values |= {"tuned_model": "", "tuned_on": ""}
            values |= layer
        config = typed(schema, values, [*(f"trainer.{k}" for k in TRAINER_KEYS), *COLUMN_KEYS])
        named = {"model_name": model, "data": replace(config.data, name=data)}
        return RunConfig(**vars(config) | named)

    config = merged([*shipped, *given])
    last = max((n for n, layer in enumerate(given, 1) if "tuning_trials" in layer), default=0)
    if config.tuning_trials and not _still_tuned(config, merged([*shipped, *given[:last]])):
        return replace(config, tuning_trials=0, tuned_model="", tuned_on="")
    return config


def _still_tuned(config: RunConfig, result: RunConfig) -> bool:
    """Whether `config` is a sweep's `result`, or that with leave to train for longer."""
    name, now, then = config.model_name, config.searched(), result.searched()
    for key in LENGTH:
        # Only patience can be unset, and the stopping rule then waits at least this long.
        if (now[key] or LEAST_PATIENCE) >= (then[key] or LEAST_PATIENCE):
            now[key] = then[key]
    parent = MODELS[name].parent if name in MODELS else None
    return now == then and config.tuned_model in ("", name, parent)


def resolve_data(name: str, overrides: Mapping[str, Any]) -> DataSettings:
    """The settings of a data set alone, from `data.*` overrides."""
    schema = make_dataclass(
        "Settings", [("data", DataSettings, field(default_factory=DataSettings))]
    )
    return replace(typed(schema, overrides, COLUMN_KEYS).data, name=name)


def _shipped(model: str, data: str, tuned: bool, local: bool = True) -> list[Layer]:
    """A model's layers: its parent's, its own, its data set's, and the tuned one."""
    layers: list[Layer] = []
    if entry := MODELS.get(model):
        layers += _shipped(entry.parent, data, True, local) if entry.parent else []
        layers.append(read_yaml(SHIPPED / "models" / f"{model}.yaml"))
    if data in NAMES and (path := SHIPPED / "data" / f"{data}.yaml").exists():
        layers.append({"model": read_yaml(path).get(model, {})})
    name = Path(os.path.abspath(data)).name
    if tuned and (data in NAMES or name not in NAMES):  # ./book is not the registered book
        folders = [LOCAL_TUNED] * local + [SHIPPED / "tuned"]
        paths = (folder / folder_name(name) / f"{folder_name(model)}.yaml" for folder in folders)
        layers += [read_yaml(path) for path in paths if path.exists()][:1]
    return layers


def require_one_device(config: RunConfig) -> None:
    """Lightning would start a copy of the whole command for each further device."""
    require(
        not is_spread(config.trainer),
        "A worker trains on one device. Use --workers N to train on N devices.",
    )
