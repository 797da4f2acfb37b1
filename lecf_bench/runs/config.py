"""A run's settings: typed defaults, the shipped YAML, files, then overrides."""

import json
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, make_dataclass, replace
from pathlib import Path
from typing import Any

import yaml
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from lecf_bench.data.settings import DataSettings
from lecf_bench.data.sources import NAMES
from lecf_bench.evaluation.settings import EvalSettings
from lecf_bench.modeling.registry import MODELS, SHIPPED, model_class
from lecf_bench.support.dotted import flatten
from lecf_bench.support.errors import InputError, require, unknown

TRAINER_KEYS = (
    "accelerator",
    "benchmark",
    "check_val_every_n_epoch",
    "detect_anomaly",
    "deterministic",
    "devices",
    "enable_progress_bar",
    "limit_train_batches",
    "max_epochs",
    "max_steps",
    "max_time",
    "min_epochs",
    "num_nodes",
    "precision",
    "profiler",
    "strategy",
)
"""The arguments of Lightning's Trainer that settings can reach."""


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
    patience: int = 60
    """Stop after this many epochs without a better validation Recall@20."""
    threads: int = 0
    """CPU threads; 0 leaves torch's choice. Their number changes a run's rounding."""
    label: str = ""
    """The run's name in tables, where the model's name is not enough."""
    tuning_trials: int = 0
    """How many sweep trials chose these settings; `sweep` writes it into its best settings."""

    def __post_init__(self) -> None:
        require(self.patience > 0, f"patience must be above 0, not {self.patience}.")
        require(self.threads >= 0, f"threads must be 0 or more, not {self.threads}.")

    def to_dict(self) -> dict[str, Any]:
        """Built-in types only, in the form of a `--config` file."""
        values = asdict(self)
        values["model"] = {"name": values.pop("model_name"), **values["model"]}
        return values

    def command(self) -> str:
        """The shortest `fit` command that gives these settings."""
        default = flatten(resolve(self.model_name, self.data.name).to_dict())
        changed = [
            f"{key}={value if isinstance(value, str) else json.dumps(value).replace(' ', '')}"
            for key, value in flatten(self.to_dict()).items()
            if key != "seed" and value != default.get(key)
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
    data: str | None = None,
    files: Sequence[str | Path] = (),
    overrides: Mapping[str, Any] | None = None,
    *,
    shipped: bool = True,
    tuned: bool = True,
) -> RunConfig:
    """Stack and check a run's settings. `overrides` may be nested or have dotted keys.

    A stored run is read without the `shipped` YAML, which may have changed since it was made.
    A sweep leaves out the model's own `tuned` file, so that it never builds on an earlier one.
    """
    given: dict[str, Any] = {}
    for layer in (*map(read_yaml, files), overrides or {}):
        given.update(flatten(layer))
    named_model, named_data = given.pop("model.name", "lecf"), given.pop("data.name", "demo")
    model, data = model or str(named_model), data or str(named_data)

    values: dict[str, Any] = {}
    for layer in (*(_shipped(model, data, tuned) if shipped else []), given):
        values.update(flatten(layer))

    settings = model_class(model).Settings
    schema = make_dataclass(
        "Settings", [("model", settings, field(default_factory=settings))], bases=(RunConfig,)
    )
    config = typed(schema, values, [f"trainer.{key}" for key in TRAINER_KEYS])
    return RunConfig(
        **{**vars(config), "model_name": model, "data": replace(config.data, name=data)}
    )


def resolve_data(name: str, overrides: Mapping[str, Any]) -> DataSettings:
    """The settings of a data set alone, from `data.*` overrides."""
    schema = make_dataclass(
        "Settings", [("data", DataSettings, field(default_factory=DataSettings))]
    )
    return replace(typed(schema, overrides).data, name=name)


def typed(schema: type, values: Mapping[str, Any], also: Sequence[str] = ()) -> Any:
    """An instance of the dataclass `schema`, with dotted `values` converted and checked."""
    config = OmegaConf.structured(schema)
    defaults: Any = OmegaConf.to_container(config)
    known = {*flatten(defaults), *also} - {"model_name"}
    for key, value in values.items():
        if key not in known:
            raise unknown("setting", key, sorted(known))
        try:
            text = value.replace("${", "\\${") if isinstance(value, str) else value
            OmegaConf.update(config, key, text, merge=False)
        except OmegaConfBaseException as error:
            raise InputError(f"Bad value for {key}: {str(error).splitlines()[0]}") from error
    return OmegaConf.to_object(config)


def _shipped(model: str, data: str, tuned: bool) -> list[dict[str, Any]]:
    """The layers of a built-in model: its parent's, its own, its data set's, and the tuned one."""
    if model not in MODELS:
        return []

    def layer(path: Path) -> dict[str, Any]:
        return read_yaml(path) if data in NAMES and path.exists() else {}

    parent = MODELS[model].parent
    return [
        *(_shipped(parent, data, tuned=True) if parent else []),
        read_yaml(SHIPPED / "models" / f"{model}.yaml"),
        {"model": layer(SHIPPED / "data" / f"{data}.yaml").get(model, {})},
        layer(SHIPPED / "tuned" / data / f"{model}.yaml") if tuned else {},
    ]


def require_one_device(config: RunConfig) -> None:
    """Lightning would start a copy of the whole command for each further device."""
    trainer = config.trainer
    require(
        trainer["devices"] == trainer.get("num_nodes", 1) == 1 and trainer.get("strategy") != "ddp",
        "A worker trains on one device. Start one worker for each, with the same --out, and "
        "choose its device with CUDA_VISIBLE_DEVICES.",
    )
