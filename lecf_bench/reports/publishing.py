"""A folder of small, portable records, and the tables that follow from them."""

import shlex
from collections.abc import Iterable
from pathlib import Path

from lecf_bench.reports.formats import FORMATS
from lecf_bench.reports.leaderboard import Leaderboard, leaderboards
from lecf_bench.reports.rows import group_rows
from lecf_bench.reports.runs import Run, find_runs, record_files
from lecf_bench.runs.config import LENGTH, read_yaml
from lecf_bench.runs.records import Record, read_record, with_users
from lecf_bench.support.dotted import flatten
from lecf_bench.support.errors import require
from lecf_bench.support.files import write_json, write_text
from lecf_bench.support.stored import BEST_SETTINGS, SWEEP, TRIALS
from lecf_bench.support.workers import folder_name

SUFFIXES = {"markdown": "md", "csv": "csv", "html": "html"}


def portable(run: Run) -> Record:
    """The record with its users' ranks inside, and a data folder's name for its path."""
    record, config = run.record, run.record["config"]
    path, name = config["data"]["name"], record["data"]
    words = shlex.split(record["command"])
    # `benchmark` may hide the progress bar, which the command does not say.
    trainer = {k: v for k, v in config["trainer"].items() if k != "enable_progress_bar"}
    return {
        **with_users(run.path, record),
        "command": shlex.join(name if word == path else word for word in words),
        "config": config | {"data": config["data"] | {"name": name}, "trainer": trainer},
    }


def export(runs: Iterable[Run], folder: Path, force: bool = False) -> list[str]:
    """Write `folder`/records/DATA/LABEL/seedN.json, or replace it. Returns what was left out.

    The sweep that chose a run's settings goes to `folder`/trials/DATA/LABEL.tsv.
    """
    rows, left_out = group_rows(runs)
    sources: dict[Path, Run] = {}
    for run in (run for row in rows for run in row.runs):
        config = run.record["config"]
        split = f"split{config['data']['split_seed']}" * config["pooled"]
        path = folder / "records" / _row_path(run) / split / f"seed{run.record['seed']}.json"
        other = sources.setdefault(path, run)
        require(
            other is run,
            f"{other.path} and {run.path} differ, but both would be saved as {path}. "
            "Publish one of them, or train one with its own label=NAME.",
        )
    for path, run in sources.items():
        old = read_record(path) if path.exists() and not force else run.record
        require(
            (old["model"], old["fingerprint"]) == (run.record["model"], run.record["fingerprint"]),
            f"{path} is a record of {old['model']} on the fingerprint {old['fingerprint']}, and "
            f"{run.path} is of another model, split or graph. Publish elsewhere, or add --force.",
        )
    for path, record in {path: portable(run) for path, run in sources.items()}.items():
        write_json(path, record)
    for row in rows:
        if trials := next(filter(None, map(_trials_behind, row.runs)), None):
            path = folder / "trials" / f"{_row_path(row.runs[0])}.tsv"
            write_text(path, trials.read_text("utf-8"))
    return list(left_out.values())


def _row_path(run: Run) -> Path:
    """DATA/LABEL."""
    is_refit = run.record["config"]["data"]["train_on"] == "train+valid"
    label = folder_name(run.record["label"]) + "+valid" * is_refit
    return Path(folder_name(run.record["data"]), label)


def _trials_behind(run: Run) -> Path | None:
    """The table of the sweep that `benchmark --tune` left beside the run, if its winner ran."""
    config = run.record["config"]
    sweep = run.path.parent.joinpath(*[".."] * (1 + config["pooled"]), SWEEP)
    if not (config["tuning_trials"] and (sweep / BEST_SETTINGS).exists()):
        return None
    best = flatten(read_yaml(sweep / BEST_SETTINGS))
    fixed = {key: value for key, value in best.items() if key not in LENGTH}
    return sweep / TRIALS if fixed.items() <= flatten(config).items() else None


def tables(folder: Path) -> dict[Path, str]:
    """The text of every table that follows from `folder`/records."""
    runs = find_runs(record_files(folder / "records"))
    by_data: dict[str, list[Leaderboard]] = {}
    for board in leaderboards(runs) if runs else []:
        by_data.setdefault(folder_name(board.data), []).append(board)
    every = [board for boards in by_data.values() for board in boards]
    across = {folder / "index.html": FORMATS["html"](every)} if len(by_data) > 1 else {}
    return across | {
        folder / f"{data}.{suffix}": FORMATS[name](boards)
        for data, boards in by_data.items()
        for name, suffix in SUFFIXES.items()
    }


def write_tables(folder: Path) -> list[Path]:
    texts = tables(folder)
    require(bool(texts), f"There are no records in {folder / 'records'}. Give a folder of runs.")
    for path, text in texts.items():
        write_text(path, text)
    return list(texts)
