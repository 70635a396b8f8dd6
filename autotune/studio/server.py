"""The studio's server. It answers this machine alone, and only at its own secret address.

What the first picture doesn't need is imported where it is used, here and in `session.py`.
"""

import inspect
import json
import logging
import os
import secrets
import socket
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import optuna
from flask import Blueprint, Flask, Response, abort, request, send_from_directory
from flask.typing import ResponseReturnValue as Answer
from werkzeug.exceptions import HTTPException
from werkzeug.serving import WSGIRequestHandler, make_server

from autotune.core.errors import InputError
from autotune.core.estimate import NoValue
from autotune.core.files import Document
from autotune.formats.load import read_game
from autotune.report.pictures.draw import draw
from autotune.studio.faults import fault
from autotune.studio.files import beginnings, folder
from autotune.studio.files.desk import ChangedOutside, Desk
from autotune.studio.files.opening import files_of
from autotune.studio.files.uploads import copy_of_upload
from autotune.studio.session import CHANGES, REQUESTS, Session

HOST = "127.0.0.1"
_PAGE = Path(__file__).parent / "page"
_NAMES = (HOST, "localhost")  # of this machine
_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".html": "text/html",
    ".svg": "image/svg+xml",
}
_LARGEST_REQUEST = 10_000_000  # bytes
_OWN_PAGE = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'"
_A_REPORT = "sandbox allow-scripts allow-downloads allow-modals"  # it has scripts of its own


class Studio:
    def __init__(self, run_code: bool) -> None:
        self.run_code = run_code
        self.first = ""
        self.sessions: dict[str, Session] = {}
        self._opening = threading.Lock()

    def open(self, file: Path | str) -> Session:
        with self._opening:
            if str(file) not in self.sessions:
                goal, game = files_of(Path(file))
                if goal.as_posix() not in self.sessions:
                    self.sessions[goal.as_posix()] = Session(Desk(goal, game), self.run_code)
                self.sessions[str(file)] = self.sessions[goal.as_posix()]
            return self.sessions[str(file)]

    def open_afresh(self, file: str) -> None:
        """If its goal has been saved with another game's name, that game is opened."""
        desk = self.open(file).desk
        with suppress(InputError):
            if not desk.is_unsaved and files_of(desk.goal_file)[1] != desk.game_file:
                self.open(file).tutor.stop()
                with self._opening:
                    self.sessions = {n: s for n, s in self.sessions.items() if s.desk is not desk}

    def close(self) -> None:
        for session in self.sessions.values():
            session.stop_work()
            session.tutor.stop()
            session.searching.end_long()


def _file(folder: Path, name: str) -> Response:
    """Windows may have other types in its registry, and a browser then ignores the file."""
    return send_from_directory(folder, name, mimetype=_TYPES.get(Path(name).suffix))


def _answer(session: Session, name: str) -> Document:
    answer = getattr(session, name)
    try:
        inspect.signature(answer).bind(**request.json)
    except TypeError:
        abort(400)
    tab = request.headers.get("Studio-Tab")
    seen = request.headers.get("Studio-Revision", type=int)
    if name not in CHANGES or not tab or seen is None:
        return dict(answer(**request.json))
    session.tabs.check(tab, seen)
    before = session.desk.revision
    found = dict(answer(**request.json))
    if (revision := found.get("view", found).get("revision", before)) != before:
        session.tabs.note(tab, revision)
    return found


def _routes(studio: Studio) -> Blueprint:
    routes = Blueprint("studio", __name__)

    def session() -> Session:
        return studio.open(request.args["file"])

    @routes.get("/")
    @routes.get("/<name>")
    def page(name: str = "index.html") -> Answer:
        return _file(_PAGE, name)

    @routes.get("/manual/<name>")
    def manual_page(name: str) -> Answer:
        from autotune.studio import manual

        return manual.page(name) if name in manual.chapters() else _file(manual.home(), name)

    @routes.post("/ask/first")
    def first() -> Answer:
        return {"file": studio.first}

    @routes.post("/ask/start")
    def start() -> Answer:
        return {"examples": beginnings.example_cards(), "files": folder.own_files()}

    @routes.post("/ask/example")
    def example() -> Answer:
        return {"file": beginnings.copy_of_example(str(request.json["name"])).as_posix()}

    @routes.post("/ask/new")
    def new() -> Answer:
        kind = str(request.json["kind"])
        name = str(request.json["name"])
        return {"file": beginnings.blank_game(kind, name, request.json.get("squares")).as_posix()}

    @routes.post("/ask/upload")
    def upload() -> Answer:
        return {"file": copy_of_upload(request.json["files"]).as_posix()}

    @routes.get("/example/<name>.svg")
    def example_picture(name: str) -> Answer:
        return Response(draw(beginnings.example_game(name), rules=False), mimetype="image/svg+xml")

    @routes.post("/ask/<name>")
    def ask(name: str) -> Answer:
        if name not in REQUESTS:
            abort(404)
        if name == "view":
            studio.open_afresh(request.args["file"])
        # TOML has dates, infinity and NaN, which a browser's JSON doesn't.
        text = json.dumps(_answer(session(), name), default=str)
        return dict(json.loads(text, parse_constant=lambda _: None))

    @routes.get("/kit.pdf")
    def printed() -> Answer:
        from autotune.report.kit.artwork import Artwork
        from autotune.report.kit.pages import kit

        desk = session().desk
        artwork = Artwork(desk.game_file, check=folder.inside)
        pages = kit(desk.draft.game, request.args.get("paper", "a4"), artwork=artwork)
        return Response(pages, mimetype="application/pdf")

    @routes.get("/played/<any(games, turns):rows>.csv")
    def played(rows: str) -> Answer:
        return Response(session().played_sheet(by_turns=rows == "turns"), mimetype="text/csv")

    @routes.get("/report")
    def report() -> Answer:
        from autotune.report.page import game_page
        from autotune.search.checking import checked_closely
        from autotune.studio.figures import goal_of

        desk = session().desk
        draft = desk.draft
        goal = goal_of(desk.draft, desk.saved)
        game = read_game(draft.game.document, "")
        verdict = checked_closely(goal, game)[1] if goal else None
        return game_page(game, verdict, None, objective=goal), {
            "Content-Security-Policy": _A_REPORT
        }

    @routes.get("/study")
    def study() -> Answer:
        from autotune.report.study_files import REPORT

        search = session().searching.long
        page = search.finished.result.study / REPORT if search and search.finished else abort(404)
        return folder.inside(page).read_bytes(), {"Content-Security-Policy": _A_REPORT}

    return routes


def make_app(studio: Studio, token: str, port: int) -> Flask:
    app = Flask(__name__, static_folder=None)
    hosts = [f"{name}:{port}".removesuffix(":80") for name in _NAMES]
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.register_blueprint(_routes(studio), url_prefix=f"/{token}")

    @app.before_request
    def guard() -> None:
        given = request.path.split("/")[1].encode()
        origin = request.headers.get("Origin")
        host = request.headers.get("Host")
        is_ours = host in hosts and origin in (None, f"http://{host}")
        if not is_ours or not secrets.compare_digest(given, token.encode()):
            abort(403, "Open the whole address that `autotune studio` printed.")

    @app.after_request
    def headers(response: Response) -> Response:
        if response.mimetype != "application/pdf":  # which the browser's own viewer shows
            response.headers.setdefault("Content-Security-Policy", _OWN_PAGE)
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cache-Control"] = "no-store"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    @app.errorhandler(InputError)
    @app.errorhandler(NoValue)
    @app.errorhandler(OSError)
    def refused(error: Exception) -> Answer:
        """A refusal is an answer, and so leaves no error in the browser's console."""
        if isinstance(error, OSError):
            error = InputError(
                error.filename or "", "", f"{error.strerror}.", "Nothing was lost. Try again."
            )
        if not isinstance(error, InputError):
            error = InputError("", "", f"the answer {error}", "Try a smaller game.")
        if request.method == "GET":
            return Response(str(error), 400, mimetype="text/plain")
        return {"refused": fault(error) | {"outside": isinstance(error, ChangedOutside)}}

    @app.errorhandler(Exception)
    def failed(error: Exception) -> Answer:
        if isinstance(error, HTTPException):
            return error
        traceback.print_exception(error)
        return "This is a fault in autotune itself. The terminal has more.", 500

    return app


class _Handler(WSGIRequestHandler):
    disable_nagle_algorithm = True


def _warm_up() -> None:
    """So that the first re-tune doesn't wait for the search's kernels."""
    with suppress(Exception):  # the search itself will tell of a fault
        import autotune.studio.searches  # noqa: F401
        from autotune.search.strategies.warm_up import warm_up

        warm_up(False)


def serve(file: Path | None, port: int, run_code: bool, on_ready: Callable[[str], None]) -> None:
    """Until Ctrl-C."""
    studio = Studio(run_code)
    token = secrets.token_urlsafe(24)
    if file:
        studio.open(file)
        studio.first = folder.inside(file).as_posix()
    try:
        listening = socket.create_server((HOST, port), backlog=socket.SOMAXCONN)
    except OSError as error:
        problem = f"port {port} can't be used: {os.strerror(error.errno or 0)}."
        raise InputError("", "--port", problem, "Give another, or leave it out.") from None
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # its lines would have the token
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    with listening:
        port = listening.getsockname()[1]
        app = make_app(studio, token, port)
        server = make_server(HOST, port, app, True, request_handler=_Handler, fd=listening.fileno())
        on_ready(f"http://{HOST}:{port}/{token}/")
        later = threading.Timer(1, _warm_up)  # the first picture comes first
        later.daemon = True
        later.start()
        try:
            server.serve_forever()
        finally:
            studio.close()
