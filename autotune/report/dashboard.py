"""optuna-dashboard, on a copy of a study: looking can't change it, or collide with a run."""

import json
import mimetypes
import socket
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterable
from http import HTTPStatus
from pathlib import Path
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import optuna
from optuna.artifacts import FileSystemArtifactStore
from optuna.study._frozen import FrozenStudy
from optuna.trial import FrozenTrial
from werkzeug import Response

from autotune.core.errors import InputError
from autotune.core.files import Document, Value, read_text, write_whole
from autotune.metrics.goals import pushed
from autotune.report.study_files import picture_of
from autotune.study import selection
from autotune.study.database import Database
from autotune.study.folder import Study, directions
from autotune.study.for_optuna import front_of, with_listed_constraints

HOST = "127.0.0.1"
NOTES = "notes.json"
USUAL_PORT = 8080
_PICTURES = 200


class _Copy(optuna.storages.InMemoryStorage):
    """Of one study. The dashboard's notes are its system attributes, and go to a file too."""

    def __init__(self, study: Study) -> None:
        super().__init__()
        self._file = study.folder / NOTES
        self._saving = threading.Lock()
        self._best = selection.best(study.trials, study.objective)

    def _notes(self) -> Document:
        try:
            return dict(json.loads(read_text(self._file))) if self._file.exists() else {}
        except (ValueError, TypeError):
            raise InputError(
                self._file, "", "the notes can't be read.", "Move the file away."
            ) from None

    def get_study_system_attrs(self, study_id: int) -> Document:
        return super().get_study_system_attrs(study_id) | self._notes()

    def set_study_system_attr(self, study_id: int, key: str, value: Value) -> None:
        if "note" not in key:
            return super().set_study_system_attr(study_id, key, value)
        with self._saving:
            write_whole(self._file, json.dumps(self._notes() | {key: value}, indent=2) + "\n")

    def get_all_studies(self) -> list[FrozenStudy]:
        studies = super().get_all_studies()
        for study in studies:
            study.system_attrs = study.system_attrs | self._notes()
        return studies

    def get_best_trial(self, study_id: int) -> FrozenTrial:
        assert self._best  # it is asked for only if a trial is complete
        return self.get_all_trials(study_id, deepcopy=False)[self._best.number]


def _for_looking(app: WSGIApplication) -> WSGIApplication:
    """Only notes can be written. The other buttons would delete a study, or seem to change it."""

    def guarded(request: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        method = request["REQUEST_METHOD"]
        path = request["PATH_INFO"]
        if method in ("GET", "HEAD") or (method == "PUT" and path.endswith("/note")):
            return app(request, respond)
        respond("403 Forbidden", [("Content-Type", "application/json")])
        return [json.dumps({"reason": "Only notes can be changed here."}).encode()]

    return guarded


def _copy(study: Study, artifacts: Path) -> optuna.storages.BaseStorage:
    storage = _Copy(study)
    name = study.folder.resolve().name
    copy = optuna.create_study(
        storage=storage, study_name=name, directions=directions(study.objective)
    )
    with warnings.catch_warnings(action="ignore"):  # Optuna calls this experimental
        copy.set_metric_names([goal.name for goal in pushed(study.objective)] or ["score"])
    met = sorted(
        (trial for trial in study.trials if trial.met), key=lambda t: (not t.kept, t.score)
    )
    pictured = {trial.number for trial in met[:_PICTURES]}
    for trial, frozen in zip(study.trials, study.journal.optuna_trials(), strict=True):
        shown = {key: value for key, value in frozen.user_attrs.items() if key != "board"}
        frozen.user_attrs = shown | {study.noun: "; ".join(trial.words)}
        if picture := trial.number in pictured and picture_of(study, trial):
            # A finished trial refuses an upload, so its record of the picture is written here.
            artifact = f"{trial.number:08x}"  # the dashboard serves only hexadecimal ids
            (artifacts / artifact).write_text(picture, encoding="utf-8")
            name = f"trial-{trial.number}.svg"
            about = {"artifact_id": artifact, "filename": name, "encoding": None}
            frozen.system_attrs[f"artifacts:{artifact}"] = json.dumps(
                about | {"mimetype": "image/svg+xml"}
            )
        copy.add_trial(with_listed_constraints(frozen))
    return storage


def _with_bodies(app: WSGIApplication) -> WSGIApplication:
    """The dashboard answers a saved note with no body, which its own page takes for a failure.

    The page would then send the next Save under the old version number, and have it refused.
    """

    def answered(request: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        if request["REQUEST_METHOD"] != "PUT":
            return app(request, respond)
        answer = Response.from_app(app, request, buffered=True)
        if answer.status_code == HTTPStatus.NO_CONTENT:
            answer = Response("{}", mimetype="application/json")
        return answer(request, respond)

    return answered


def _dashboard(storage: optuna.storages.BaseStorage, artifacts: Path) -> WSGIApplication:
    import optuna_dashboard

    # Its own front counts trials that miss the goal, and it has no setting for that.
    optuna_dashboard._app.get_pareto_front_trials = front_of
    mimetypes.add_type("text/javascript", ".js")  # whatever Windows' registry says
    app = optuna_dashboard.wsgi(storage, artifact_store=FileSystemArtifactStore(artifacts))
    return _for_looking(_with_bodies(app))


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = socket.SOMAXCONN

    def server_bind(self) -> None:
        # On Windows, reuse lets a second server take a port on which the first goes on answering.
        self.allow_reuse_address = sys.platform != "win32"
        super().server_bind()


class _Quiet(WSGIRequestHandler):
    def log_message(self, *args: object, **kwargs: object) -> None:
        pass


def _listening(app: WSGIApplication, port: int | None) -> WSGIServer:
    try:
        return make_server(HOST, USUAL_PORT if port is None else port, app, _Server, _Quiet)
    except OSError as error:
        if port is None:
            return _listening(app, 0)
        problem = f"port {port} can't be used: {error.strerror}."
        raise InputError("", "--port", problem, "Give another, or 0 for any free one.") from None


def serve(source: Study | Database, port: int | None, on_ready: Callable[[str], None]) -> None:
    """Serve until Ctrl-C. Port 0 takes a free one, and so does None if the usual one is taken."""
    with tempfile.TemporaryDirectory() as folder:
        artifacts = Path(folder)
        storage = source.storage if isinstance(source, Database) else _copy(source, artifacts)
        with _listening(_dashboard(storage, artifacts), port) as server:
            on_ready(f"http://{HOST}:{server.server_port}/dashboard")
            server.serve_forever()
