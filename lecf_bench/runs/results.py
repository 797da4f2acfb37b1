"""Writing a run's record and its test results."""

from pathlib import Path

import yaml

from lecf_bench.data.dataset import Dataset
from lecf_bench.evaluation.groups import user_columns
from lecf_bench.evaluation.held_out import Evaluation, HeldOut
from lecf_bench.runs.config import RunConfig
from lecf_bench.runs.records import Record
from lecf_bench.support import machine
from lecf_bench.support.files import replacing, write_columns, write_json, write_text
from lecf_bench.support.stored import CONFIG, FORMAT, RANKS, RESULT, USERS


def started(config: RunConfig, dataset: Dataset, code: str, command: str) -> Record:
    return {
        "format": FORMAT,
        "status": "running",
        "model": config.model_name,
        "label": config.label or config.model_name,
        "data": dataset.name,
        "split": dataset.report.get("split", "given"),
        "seed": config.seed,
        "code": code,
        "fingerprint": dataset.fingerprint,
        "split_digest": dataset.split_digest,
        "graph_digest": dataset.graph_digest,
        "source_digest": dataset.source_digest,
        "command": command,
        "config": config.to_dict(),
        "versions": machine.versions(),
        "hardware": {},
    }


def write_start(folder: Path, record: Record) -> None:
    write_text(folder / CONFIG, yaml.safe_dump(record["config"], sort_keys=False))
    write_json(folder / RESULT, record)


def finish(
    folder: Path, record: Record, dataset: Dataset, split: HeldOut | None, test: Evaluation | None
) -> Record:
    """A run that trained on everything has no split to test on."""
    record = {**record, "status": "finished", "test": {}, "test_users": 0}
    if split and test:
        columns = {key: x.tolist() for key, x in user_columns(test.ranks, test.metrics).items()}
        names = [dataset.user_ids[user] for user in split.users.tolist()]
        write_columns(folder / USERS, {"user": names, **columns})
        with replacing(folder / RANKS) as file:
            file.write(test.ranks.to_bytes())
        record["test"], record["test_users"] = test.metrics, int((test.ranks.history > 0).sum())
        record["test_all_users"], record["all_test_users"] = test.metrics_all_users, len(names)
    write_json(folder / RESULT, record)
    return record
