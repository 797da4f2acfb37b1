"""A run whose ranking was made elsewhere."""

import shlex
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from lecf_bench.data.readers.tables import file_or_frame
from lecf_bench.evaluation.outside import COLUMNS, read_lists
from lecf_bench.modeling.datamodule import KGDataModule
from lecf_bench.modeling.registry import OUTSIDE
from lecf_bench.runs import folders, results
from lecf_bench.runs.config import resolve
from lecf_bench.runs.experiment import Outcome
from lecf_bench.runs.records import read_record
from lecf_bench.support.dotted import flatten
from lecf_bench.support.errors import require
from lecf_bench.support.stored import CONFIG, RESULT

_SETTINGS = ("data.", "eval.", "seed", "pooled", "tuning_trials")


def evaluate(
    recommendations: Any,
    data: Any,
    label: str,
    *,
    out: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    force: bool = False,
) -> Outcome:
    """Test a file or a frame of (user, item, and rank or score), and keep the result as a run.

    `columns` and `encoding` describe that table, as `data.columns` and `data.encoding` do the data.
    """
    require(bool(label.strip()), "The label is empty. Give the row a name.")
    given = flatten(overrides or {})
    for key in given:
        require(key.startswith(_SETTINGS), f"A ranking made elsewhere has no setting {key}.")
    config = replace(resolve("pop", data, overrides=given, shipped=False), label=label)
    config = replace(config, model_name=OUTSIDE)
    loaded = KGDataModule(config.data, config.eval)
    dataset, split = loaded.dataset, loaded.test
    source = file_or_frame(recommendations, "recommendations")
    lists, counts = read_lists(source, COLUMNS.described(columns, encoding), dataset, split)
    words = [source.name, "--data", config.data.name, "--label", label, "--seed", str(config.seed)]
    words += [*config.data_arguments(), *["pooled=true"] * config.pooled]
    record = results.started(config, dataset, "", shlex.join(["lecf-bench", "evaluate", *words]))
    record = {**record, "valid": {}, "converged": True, "seconds_per_epoch": None, "rules": counts}
    folder = Path(out or folders.in_benchmark(Path("runs"), dataset.name, config))
    with folders.locked(folder):
        if (folder / CONFIG).exists():
            is_outside = (folder / RESULT).exists() and read_record(folder)["model"] == OUTSIDE
            remedy = "Give another --seed or --out" + ", or add --force" * is_outside
            require(force and is_outside, f"{folder} already holds a run. {remedy}.")
        else:
            folders.require_unused(folder)
        results.write_start(folder, record)
        return Outcome(folder, results.finish(folder, record, dataset, split, split.measure(lists)))
