"""optuna-dashboard, on a copy of a study: looking can't change it, or collide with a run."""

import json
import socket
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

import optuna
from optuna.artifacts import FileSystemArtifactStore

from autotune.core.errors import InputError
from autotune.metrics.goals import pushed
from autotune.report.page import picture_of
from autotune.study.database import Database
from autotune.study.folder import Study, directions

HOST = "127.0.0.1"
_PICTURES = 200


def _copy(study: Study, artifacts: Path) -> optuna.storages.BaseStorage:
    storage = optuna.storages.InMemoryStorage()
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
        frozen.user_attrs = frozen.user_attrs | {"board": "; ".join(trial.words)}
        if picture := trial.number in pictured and picture_of(study, trial):
            # A finished trial refuses an upload, so its record of the picture is written here.
            artifact = f"{trial.number:08x}"  # the dashboard serves only hexadecimal ids
            (artifacts / artifact).write_text(picture, encoding="utf-8")
            name = f"trial-{trial.number}.svg"
            about = {"artifact_id": artifact, "filename": name, "encoding": None}
            frozen.system_attrs[f"artifacts:{artifact}"] = json.dumps(
                about | {"mimetype": "image/svg+xml"}
            )
        copy.add_trial(frozen)
    return storage


def serve(source: Study | Database, port: int, on_ready: Callable[[str], None]) -> None:
    """Serve until Ctrl-C. Port 0 takes a free one."""
    from socketserver import ThreadingMixIn
    from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

    import optuna_dashboard

    class Server(ThreadingMixIn, WSGIServer):
        daemon_threads = True
        request_queue_size = socket.SOMAXCONN

    class Quiet(WSGIRequestHandler):
        def log_message(self, *args: object, **kwargs: object) -> None:
            pass

    with tempfile.TemporaryDirectory() as artifacts:
        storage = source.storage if isinstance(source, Database) else _copy(source, Path(artifacts))
        app = optuna_dashboard.wsgi(storage, artifact_store=FileSystemArtifactStore(artifacts))
        try:
            server = make_server(HOST, port, app, Server, Quiet)
        except OSError as error:
            problem = f"port {port} can't be used: {error.strerror}."
            raise InputError(
                "", "--port", problem, "Give another, or 0 for any free one."
            ) from None
        with server:
            on_ready(f"http://{HOST}:{server.server_port}/dashboard")
            server.serve_forever()
