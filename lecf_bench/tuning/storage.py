"""Optuna's storage for a sweep: a journal file in its folder, or a database."""

import time
from functools import cache
from pathlib import Path

import optuna
from optuna.storages import BaseStorage, JournalStorage, RDBStorage
from optuna.storages.journal import JournalFileBackend, JournalFileOpenLock

from lecf_bench.support.errors import InputError

JOURNAL = "journal.log"


def open_storage(folder: Path, url: str | None) -> BaseStorage:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    if url:
        return _database(url)
    path = str(folder / JOURNAL)
    try:
        return JournalStorage(JournalFileBackend(path, JournalFileOpenLock(path)))
    except ValueError as error:
        raise InputError(
            f"{path} is damaged. Delete it; the sweep goes on from the files in trials/."
        ) from error


@cache
def _database(url: str) -> BaseStorage:
    """Workers that start together race to create the tables, so a loser tries again."""
    for attempts_left in (2, 1, 0):
        try:
            database = RDBStorage(url, engine_kwargs={"pool_pre_ping": True})
            break
        except ImportError as error:
            raise InputError(
                "--storage needs the database's driver. For PostgreSQL, install the postgres "
                "extra and write postgresql+psycopg://USER@HOST/NAME."
            ) from error
        except Exception as error:
            if not attempts_left:
                cause = str(error).splitlines()[0].replace(url, "URL")  # which may hold a password
                raise InputError(f"Cannot open the database of --storage: {cause}") from None
            time.sleep(0.5)
    return optuna.storages.get_storage(database)
