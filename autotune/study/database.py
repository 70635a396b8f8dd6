"""A study shared through a database. The folder's journal stays the first place for each trial."""

import hashlib
import json
import threading
from queue import SimpleQueue
from urllib.parse import quote

import optuna
from optuna.trial import FrozenTrial

from autotune.core.errors import InputError
from autotune.formats.rule_words import without_words
from autotune.study.folder import Study, directions, essence
from autotune.study.for_optuna import best_of, with_listed_constraints

# No wait is endless: for the server, for the network, or for a table that someone has locked.
_WAITS = {"connect_timeout": 5, "tcp_user_timeout": 10_000, "options": "-c lock_timeout=3000"}


class _Storage(optuna.storages.RDBStorage):
    def get_best_trial(self, study_id: int) -> FrozenTrial:
        return best_of(self, study_id)


def _first_line(error: BaseException) -> str:
    return str(error.__cause__ or error).strip().partition("\n")[0]


class Database:
    def __init__(self, url: str) -> None:
        from sqlalchemy.engine import make_url
        from sqlalchemy.exc import ArgumentError

        example = "Write it as postgresql://user:password@host/database."
        try:
            self._url = make_url(url)
        except (ArgumentError, ValueError):
            raise InputError("", "--storage", "this is not a database URL.", example) from None
        if "@" in f"{self._url.host}{self._url.database}":
            raise InputError(
                "", "--storage", "the URL has a second @.", "Write an @ in a password as %40."
            )
        self.name = self._url.set(query={}).render_as_string(hide_password=True)
        if self._url.drivername in ("postgres", "postgresql"):
            self._url = self._url.set(drivername="postgresql+psycopg")
        options = {"connect_args": _WAITS} if self._url.get_backend_name() == "postgresql" else {}
        try:
            # Written out again, since Optuna takes braces for a template and prints what they hold.
            escaped = self._url.render_as_string(hide_password=False)
            self.storage = _Storage(escaped, engine_kwargs=options)
        except ImportError:
            fix = "Install it with: pip install 'game-autotune[postgres]'"
            raise InputError(
                self.name, "--storage", "the database's driver is missing.", fix
            ) from None
        except Exception as error:
            problem = f"the database can't be opened: {self._without_password(error)}"
            raise InputError(
                self.name, "--storage", problem, f"Check that it runs. {example}"
            ) from None
        self._queue: SimpleQueue[FrozenTrial | None] = SimpleQueue()
        self._sender: threading.Thread | None = None
        self._failure = ""

    def _without_password(self, error: BaseException) -> str:
        text = _first_line(error)
        for secret in filter(
            None, [self._url.password, *self._url.normalized_query.get("password", ())]
        ):
            text = text.replace(secret, "***").replace(quote(secret, safe=""), "***")
        return text

    def join(self, study: Study, stem: str, more: list[str]) -> None:
        """Fetch the trials that the folder lacks, and start sending those the database lacks."""
        parts = [essence(study.goal), without_words(study.game), *more]
        contents = json.dumps(parts, sort_keys=True, default=str)
        name = f"{stem}-{hashlib.sha256(contents.encode()).hexdigest()[:8]}"
        try:
            shared = optuna.create_study(
                storage=self.storage,
                study_name=name,
                directions=directions(study.objective),
                load_if_exists=True,
            )
            theirs = {_key(trial): trial for trial in shared.trials if "board" in trial.user_attrs}
        except Exception as error:
            problem = f"the study can't be opened there: {self._without_password(error)}"
            raise InputError(
                self.name,
                "--storage",
                problem,
                "Check the user's rights, and that no table is locked.",
            ) from None
        for trial in study.journal.optuna_trials():
            if not theirs.pop(_key(trial), None):
                self.send(trial)
        for trial in theirs.values():
            study.journal.append(trial)
        study.notes.append(f"The study is shared as {name} in {self.name}.")
        study.share = self.send
        self._sender = threading.Thread(target=self._send_all, args=[shared], daemon=True)
        self._sender.start()

    def send(self, trial: FrozenTrial) -> None:
        self._queue.put(trial)

    def _send_all(self, shared: optuna.Study) -> None:
        try:
            while trial := self._queue.get():
                shared.add_trial(with_listed_constraints(trial))
        except Exception as error:
            self._failure = self._without_password(error)

    def close(self) -> list[str]:
        """Wait until all is sent. Gives a note if the database went away."""
        self._queue.put(None)
        if self._sender:
            self._sender.join()
        if not self._failure:
            return []
        return [
            f"The database went away, or is locked ({self._failure}). Every trial is in the "
            "study folder, and the next run with --storage sends the rest."
        ]


def _key(trial: FrozenTrial) -> tuple[int, int | None, str]:
    board = trial.user_attrs["board"]
    own = [board["params"], board["changes"], board.get("games")]
    return board["seed"], board["burst"], json.dumps(own, sort_keys=True)
