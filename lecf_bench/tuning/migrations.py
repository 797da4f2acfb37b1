"""Going on with a sweep of format 1, whose shipped files had other ranges and stopping rules."""

import ast
import re
from dataclasses import replace
from typing import Any

from lecf_bench.evaluation.settings import HEADLINE
from lecf_bench.modeling.registry import code_in_format_1
from lecf_bench.runs.migrations import STOPPING
from lecf_bench.support.stored import FORMAT
from lecf_bench.tuning.space import Choice, Range, Space
from lecf_bench.tuning.sweep_file import SweepFile


def as_started(spec: SweepFile, stored: dict[str, Any]) -> SweepFile:
    """`spec` with what that release's own files supplied."""
    stopping = {key: stored.get(key, 1) for key in STOPPING if not _parameter(stored.get(key))}
    spec = replace(spec, files=[stopping, *spec.files])
    if spec.path.parts[-3:-1] != ("configs", "sweeps"):
        return spec
    parameters = {key: found for key, value in stored.items() if (found := _parameter(value))}
    return replace(spec, space=Space(parameters), bands=_bands(stored))


def definition(stored: dict[str, Any]) -> dict[str, Any]:
    """The content of its `sweep.json`, in today's form."""
    content = {"trainer.check_val_every_n_epoch": 1} | stored
    del content["tuning_trials"]
    bands = _bands(stored)
    return content | {
        "format": FORMAT,
        "code": code_in_format_1(stored["model.name"]),
        "eval.select": HEADLINE,
        "early_terminate": bands and list(bands),
    }


def _bands(stored: dict[str, Any]) -> tuple[int, float] | None:
    found = re.fullmatch(r"at epochs \((\d+).* with eta (.+)", stored["early_terminate"])
    return (int(found[1]), float(found[2])) if found else None


def _parameter(text: Any) -> Choice | Range | None:
    if not (isinstance(text, str) and text.startswith(("Choice(", "Range("))):
        return None
    call: Any = ast.parse(text, mode="eval").body
    fields = {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}
    return Choice(**fields) if text.startswith("Choice") else Range(**fields)
