"""Settings under dotted keys, such as `model.dim`."""

from collections.abc import Iterable, Mapping
from typing import Any

import yaml

from lecf_bench.support.errors import InputError, require


def flatten(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested settings under dotted keys."""
    flat = {}
    for key, value in values.items():
        if isinstance(value, Mapping):
            flat.update(flatten(value, f"{prefix}{key}."))
        else:
            flat[f"{prefix}{key}"] = value
    return flat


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
