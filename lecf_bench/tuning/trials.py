"""The trials that workers share. Each attempt at one is a trial of an Optuna study."""

import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

import optuna
from optuna.exceptions import UpdateFinishedTrialError
from optuna.trial import FrozenTrial, TrialState

from lecf_bench.support.files import write_json
from lecf_bench.support.stored import FORMAT, read_stored
from lecf_bench.support.workers import claim
from lecf_bench.tuning.space import Point, Space
from lecf_bench.tuning.storage import open_storage

BEAT_SECONDS, SILENT_SECONDS = 5.0, 30.0
"""A worker shows a database that it lives this often, and counts as dead after this long."""

_STATES = {"finished": TrialState.COMPLETE, "pruned": TrialState.PRUNED}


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
    curve: list[tuple[int, float]] = field(default_factory=list)
    """The epoch and the best figure so far, after each validation."""

    @property
    def done(self) -> bool:
        """A failure says nothing about the settings, so a restart tries them again."""
        return self.status in ("finished", "pruned", "diverged")


def read_trials(folder: Path) -> list[Trial]:
    paths = (path for path in folder.glob("trials/*.json") if path.stem.isdecimal())
    stored = (read_stored(path) for path in sorted(paths, key=lambda path: int(path.stem)))
    return [Trial(**{k: v for k, v in content.items() if k != "format"}) for content in stored]


class SharedTrials:
    """Finished trials in `folder` that the storage lacks are added to it."""

    def __init__(self, folder: Path, name: str, space: Space, url: str | None) -> None:
        self.folder, self.space, self.beats = folder, space, bool(url)
        self.storage = open_storage(folder, url)
        self.study = optuna.create_study(
            storage=self.storage, study_name=name, direction="maximize", load_if_exists=True
        )
        self.study_id = self.storage.get_study_id_from_name(name)
        self._heard: dict[int, tuple[int, float]] = {}
        done = {trial.number for trial in self.trials() if trial.done}
        for trial in read_trials(folder):
            if trial.done and trial.number not in done:
                self._end(self._begin(trial, worker=""), trial)

    def _attempts(self) -> list[tuple[FrozenTrial, Trial]]:
        found = self.study.get_trials(deepcopy=False)
        return [(one, Trial(**one.user_attrs["trial"])) for one in found if one.user_attrs["trial"]]

    def trials(self) -> list[Trial]:
        """For each number, the attempt that is done, or else the latest."""
        attempts = sorted((trial for _, trial in self._attempts()), key=lambda trial: trial.done)
        latest = {trial.number: trial for trial in attempts}
        return [latest[number] for number in sorted(latest)]

    def held(self) -> set[int]:
        """The numbers that living workers hold. The attempts of dead ones are ended."""
        for attempt, _ in self._attempts():
            if attempt.state == TrialState.RUNNING and self._is_dead(attempt):
                number = self.storage.get_trial_id_from_study_id_trial_number
                self._fail(number(self.study_id, attempt.number))
        return {t.number for one, t in self._attempts() if one.state == TrialState.RUNNING}

    def settle(self) -> bool:
        """Wait until each worker elsewhere has shown that it lives. Say if one has died."""
        before, first = self.held(), dict(self._heard)

        def silent() -> bool:
            running = {one.number for one, _ in self._attempts() if one.state == TrialState.RUNNING}
            return any(self._heard[n] == heard for n, heard in first.items() if n in running)

        while silent():
            time.sleep(BEAT_SECONDS / 10)
            self.held()
        return self.held() != before

    def _lock(self, worker: str) -> Path:
        return self.folder / "trials" / f".{worker}.lock"

    def _is_dead(self, attempt: FrozenTrial) -> bool:
        """A worker in this folder holds a lock, which the system frees. Others have to beat."""
        lock = self._lock(attempt.user_attrs["worker"])
        if lock.exists() or not self.beats:
            with claim(lock) as free:
                return free
        beat = attempt.user_attrs.get("beat", 0)
        if self._heard.get(attempt.number, (None,))[0] != beat:
            self._heard[attempt.number] = beat, time.monotonic()
        return time.monotonic() - self._heard[attempt.number][1] > SILENT_SECONDS

    @contextmanager
    def attempt(self, trial: Trial) -> Iterator[int | None]:
        """The attempt's id, or None if another worker got to its number or its point first."""
        worker = uuid.uuid4().hex
        with claim(self._lock(worker)):
            id = self._begin(trial, worker)
            try:
                if self._is_beaten(id, trial):
                    self.storage.set_trial_user_attr(id, "trial", None)
                    yield None
                else:
                    self.save(trial)
                    with self._beating(id):
                        yield id
                    self._end(id, trial)
            except UpdateFinishedTrialError:
                pass  # it was silent for so long that another worker has taken the trial over
            finally:
                self._fail(id)
        self._lock(worker).unlink(missing_ok=True)

    def _is_beaten(self, id: int, trial: Trial) -> bool:
        mine = self.storage.get_trial_number_from_id(id)
        return any(
            (other.done or (one.state == TrialState.RUNNING and one.number < mine))
            and (other.number == trial.number or self._repeats(other.point, trial.point))
            for one, other in self._attempts()
        )

    def _repeats(self, earlier: Point, point: Point) -> bool:
        """Only a finite space is sure to have an untried point for each number."""
        return earlier == point and len(self.trials()) <= self.space.size < float("inf")

    def _begin(self, trial: Trial, worker: str) -> int:
        template = optuna.trial.create_trial(
            state=TrialState.RUNNING,
            params=self.space.encode(trial.point),
            distributions=self.space.distributions,
            user_attrs={"trial": asdict(trial), "worker": worker},
        )
        return self.storage.create_new_trial(self.study_id, template)

    def _end(self, id: int, trial: Trial) -> None:
        state = _STATES.get(trial.status, TrialState.FAIL)
        with suppress(UpdateFinishedTrialError):
            self.storage.set_trial_user_attr(id, "trial", asdict(trial))
            values = [trial.value or 0.0] if state == TrialState.COMPLETE else None
            self.storage.set_trial_state_values(id, state, values)
            self.save(trial)

    def _fail(self, id: int) -> None:
        with suppress(UpdateFinishedTrialError):
            if not self.storage.get_trial(id).state.is_finished():
                self.storage.set_trial_state_values(id, TrialState.FAIL)

    @contextmanager
    def _beating(self, id: int) -> Iterator[None]:
        over = threading.Event()

        def beat(count: int = 0) -> None:
            while self.beats and not over.wait(BEAT_SECONDS):
                with suppress(Exception):  # a database that is gone fails the worker's next call
                    self.storage.set_trial_user_attr(id, "beat", count := count + 1)

        thread = threading.Thread(target=beat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            over.set()
            thread.join()

    def report(self, id: int, epoch: int, value: float, prune: Callable[..., bool]) -> bool:
        """Note a validation figure, and say whether to `prune` the attempt."""
        self.storage.set_trial_intermediate_value(id, epoch, value)
        return prune(self.study, self.storage.get_trial(id))

    def save(self, trial: Trial) -> None:
        path = self.folder / "trials" / f"{trial.number}.json"
        write_json(path, {"format": FORMAT, **asdict(trial)})
