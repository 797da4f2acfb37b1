"""A sweep's folder. Each trial is one file, replaced atomically by the worker that claimed it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock

from lecf_bench.runs import migrations
from lecf_bench.runs.identity import changes
from lecf_bench.support.errors import require
from lecf_bench.support.files import write_json
from lecf_bench.support.stored import FORMAT, read_stored
from lecf_bench.support.workers import claim
from lecf_bench.tuning.pruning import Curve
from lecf_bench.tuning.space import Point


@dataclass
class Trial:
    number: int
    point: Point
    status: str = "running"
    """`running`, `finished`, `pruned`, `diverged` or `failed`."""
    value: float | None = None
    """The best validation figure."""
    tie_break: float = 0.0
    epochs: int = 0
    best_epoch: int | None = None
    converged: bool | None = None
    seconds: float = 0.0
    error: str = ""
    curve: Curve = field(default_factory=list)

    @property
    def done(self) -> bool:
        """A failure says nothing about the settings, so a restart tries them again."""
        return self.status in ("finished", "pruned", "diverged")


class Ledger:
    def __init__(self, folder: Path, definition: dict[str, Any]) -> None:
        """Open the sweep in `folder`, which must have been started with this `definition`."""
        self.folder = folder
        (folder / "trials").mkdir(parents=True, exist_ok=True)
        self.lock = FileLock(folder / ".lock")
        path, definition = folder / "sweep.json", {"format": FORMAT, **definition}
        with self.lock:
            if path.exists() and any(trial.status != "failed" for trial in self.trials()):
                changed = changes(migrations.sweep(read_stored(path)), definition)
                require(
                    not changed, f"{folder} holds another sweep: {changed}. Choose a new --out."
                )
            else:
                for trial in self.trials():
                    self._path(trial.number).unlink()
                write_json(path, definition)

    def _path(self, number: int) -> Path:
        return self.folder / "trials" / f"{number}.json"

    def get(self, number: int) -> Trial | None:
        if not self._path(number).exists():
            return None
        content = read_stored(self._path(number))
        del content["format"]
        return Trial(**content)

    def trials(self) -> list[Trial]:
        names = [path.stem for path in (self.folder / "trials").glob("*.json")]
        found = map(self.get, sorted(int(name) for name in names if name.isdecimal()))
        return [trial for trial in found if trial]

    def save(self, trial: Trial) -> None:
        write_json(self._path(trial.number), {"format": FORMAT, **asdict(trial)})

    @contextmanager
    def claim(self, number: int) -> Iterator[bool]:
        """Whether the trial is still to be run, and now this worker's."""
        with claim(self.folder / "trials" / f".{number}.lock") as mine:
            trial = self.get(number)
            yield mine and not (trial and trial.done)
