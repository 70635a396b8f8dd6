"""Optuna's journal file. Only finished trials reach it, each as one line."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

import optuna
from optuna.storages import JournalStorage
from optuna.storages.journal import BaseJournalBackend
from optuna.trial import FrozenTrial

from autotune.core.files import Document
from autotune.study.trial import Trial, from_attrs

STUDY_NAME = "autotune"
_CREATE_STUDY, _CREATE_TRIAL = 0, 4  # Optuna's codes in the file
Log = Document
Direction = Literal["minimize", "maximize"]


class _Backend(BaseJournalBackend):
    """Logs in memory, with new ones added to a file. The study folder's lock guards that file."""

    def __init__(self, logs: list[Log], path: Path | None = None) -> None:
        self.logs = logs
        self.path = path

    def read_logs(self, log_number_from: int) -> list[Log]:
        return self.logs[log_number_from:]

    def append_logs(self, logs: list[Log]) -> None:
        if self.path:
            lines = "".join(json.dumps(log, separators=(",", ":")) + "\n" for log in logs)
            try:
                with self.path.open("ab") as stream:
                    stream.write(lines.encode())
                    stream.flush()
                    os.fsync(stream.fileno())
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(self.path)) from None
        self.logs += logs


class Journal:
    def __init__(self, path: Path) -> None:
        """Reads the lines itself: Optuna is slow on a long study, and stops at a damaged line."""
        self.path = path
        self.trials: list[Trial] = []
        self.damaged: list[int] = []
        self._opening: list[Log] = []
        self._study: optuna.Study | None = None
        self._whole = 0
        for _ in self._logs(first_reading=True):
            pass

    def _logs(self, first_reading: bool = False) -> Iterator[Log]:
        if not self.path.exists():
            return
        with self.path.open("rb") as stream:
            for line_number, line in enumerate(stream, 1):
                if not line.endswith(b"\n"):  # torn by a crash: that trial never finished
                    return
                try:
                    log = json.loads(line)
                    if first_reading:
                        self._whole += len(line)
                        self._take(log)
                except (ValueError, KeyError, TypeError, AttributeError):
                    self.damaged += [line_number] if first_reading else []
                if line_number not in self.damaged:
                    yield log

    def _take(self, log: Log) -> None:
        if log["op_code"] == _CREATE_STUDY:
            self._opening.append(log)
        elif log["op_code"] == _CREATE_TRIAL and "board" in log.get("user_attrs", ()):
            # Any other was made by a user's own call to Optuna. It stays in the file, unread.
            self.trials.append(from_attrs(len(self.trials), log["user_attrs"]))
            if not self._opening:
                raise ValueError("a trial with no study")

    def optuna_trials(self) -> list[FrozenTrial]:
        if not self.trials:
            return []
        storage = JournalStorage(_Backend(list(self._logs())))
        every = optuna.load_study(study_name=STUDY_NAME, storage=storage).get_trials(deepcopy=False)
        return [trial for trial in every if "board" in trial.user_attrs]

    def open_for_writing(self, directions: Sequence[Direction]) -> None:
        if self.path.exists():
            os.truncate(self.path, self._whole)
        Path(f"{self.path}.lock").unlink(missing_ok=True)  # left by a reader that was killed
        storage = JournalStorage(_Backend(self._opening[:1], self.path))
        if not self._opening:
            optuna.create_study(storage=storage, study_name=STUDY_NAME, directions=directions)
        self._study = optuna.load_study(study_name=STUDY_NAME, storage=storage)

    def append(self, frozen: FrozenTrial) -> Trial:
        assert self._study
        self._study.add_trial(frozen)
        self.trials.append(from_attrs(len(self.trials), frozen.user_attrs))
        return self.trials[-1]
