"""A run's settings: typed defaults, the model's YAML, its tuned YAML, files, then overrides."""

import json
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, make_dataclass, replace
from importlib import resources
from pathlib import Path
from typing import Any

import yaml
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from lecf_bench.data.settings import DataSettings
from lecf_bench.errors import InputError, require, unknown
from lecf_bench.registry import MODELS, model_class
from lecf_bench.settings import EvalSettings

SHIPPED = Path(str(resources.files("lecf_bench.configs")))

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


def flatten(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested settings under dotted keys."""
    flat = {}
    for key, value in values.items():
        if isinstance(value, Mapping):
            flat.update(flatten(value, f"{prefix}{key}."))
        else:
            flat[f"{prefix}{key}"] = value
    return flat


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
    return values


def parse_overrides(arguments: Iterable[str]) -> dict[str, Any]:
    """`key=value` and `--key=value` arguments. Scalars stay text until their type is known."""
    values: dict[str, Any] = {}
    for argument in arguments:
        key, equals, text = argument.removeprefix("--").partition("=")
        require(bool(equals), f"Cannot read '{argument}': write a setting as key=value.")
        if text in ("None", "null"):
            values[key] = None
        elif key.startswith("trainer.") or (text.startswith("[") and key != "label"):
            try:
                values[key] = text if key == "trainer.max_time" else yaml.safe_load(text)
            except yaml.YAMLError as error:
                raise InputError(f"Cannot read the value in '{argument}'.") from error
        else:
            values[key] = text
    return values


def resolve(
    model: str | None = None,
    data: str | None = None,
    files: Sequence[str | Path] = (),
    overrides: Mapping[str, Any] | None = None,
    *,
    shipped: bool = True,
) -> RunConfig:
    """Stack and check a run's settings. `overrides` may be nested or have dotted keys.

    A stored run is read without the `shipped` YAML, which may have changed since it was made.
    """
    given: dict[str, Any] = {}
    for layer in (*map(read_yaml, files), overrides or {}):
        given.update(flatten(layer))
    named_model, named_data = given.pop("model.name", "lecf"), given.pop("data.name", "demo")
    model, data = model or str(named_model), data or str(named_data)

    values: dict[str, Any] = {}
    for path in shipped_files(model, data) if shipped else []:
        values.update(flatten(read_yaml(path)))
    values.update(given)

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


def shipped_files(model: str, data: str) -> list[Path]:
    if model not in MODELS:
        return []
    parent = MODELS[model].parent
    paths = [SHIPPED / "models" / f"{model}.yaml"]
    if data in {folder.name for folder in SHIPPED.glob("tuned/*")}:
        paths.append(SHIPPED / "tuned" / data / f"{model}.yaml")
    return (shipped_files(parent, data) if parent else []) + [p for p in paths if p.exists()]
