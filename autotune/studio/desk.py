"""One open goal and its game: the draft, its history, and the files that it is saved to."""

import hashlib
import json
import os
import threading
from contextlib import suppress
from pathlib import Path

from autotune.core.errors import InputError
from autotune.core.files import free_name, is_table, parse_toml, read_text, to_toml, write_whole
from autotune.core.section import Section
from autotune.formats.load import load_game
from autotune.studio.draft import Draft
from autotune.studio.folder import OWN, inside

_HISTORY, _HISTORY_KEPT = 200, 20  # steps to undo; and after a restart


class ChangedOutside(InputError):
    pass


def _text(path: Path | None) -> str | None:
    return read_text(inside(path)) if path and os.path.lexists(path) else None


def _as_toml(sheet: Path) -> Path:
    game = load_game(sheet)
    if not game.document:
        raise InputError(sheet, "", "a matrix can't be edited.", "Write it as a flowchart.")
    if not (path := inside(sheet.with_suffix(".toml"))).exists():
        write_whole(path, to_toml(game.document))
    elif parse_toml(read_text(path), path) != game.document:
        problem = f"the studio works on a copy in TOML, and {path} says something else."
        raise InputError(sheet, "", problem, "Open that one, or move it away.")
    return path


def files_of(path: Path) -> tuple[Path, Path | None]:
    """The goal and its game. A game's own goal lies beside it, once it has one."""
    path = _as_toml(inside(path)) if is_table(inside(path)) else inside(path)
    text, document = read_text(path), {}
    with suppress(InputError):  # a game that can't be read can still be mended here
        document = parse_toml(text, path)
    if "model" in document:
        return path, None
    if "game" in document or "[goals]" in text:
        name = Section(parse_toml(text, path), str(path)).text("game")
        game = inside(path.parent / name.replace("\\", "/"))
        if is_table(game):
            raise InputError(path, "game", "this is a spreadsheet.", f"Open {game} itself.")
        read_text(game)
        return path, game
    goal = inside(path.with_stem(f"{path.stem}_goal"))
    with suppress(InputError):
        if not goal.exists() or files_of(goal)[1] == path:
            return goal, path
    return free_name(goal), path


class Desk:
    def __init__(self, goal: Path, game: Path | None) -> None:
        self.goal_file, self.game_file = goal, game
        self.lock, self.revision, self._group = threading.RLock(), 0, ""
        self._on_disk = self._disk()  # as it was when last read or saved
        self.draft = self.saved
        self._undo: list[Draft] = []
        self._redo: list[Draft] = []
        name = hashlib.sha256(f"{goal} {game}".encode()).hexdigest()[:16]
        self._kept = OWN / f"{goal.stem}.{name}.json"
        self._restore()

    def _disk(self) -> list[str | None]:
        return [_text(self.game_file), _text(self.goal_file)]

    @property
    def saved(self) -> Draft:
        (game, goal), file = self._on_disk, self.game_file or self.goal_file
        return Draft(game or "", to_toml({"game": file.name}) if goal is None else goal, file.stem)

    @property
    def is_unsaved(self) -> bool:
        return self.draft != self.saved

    @property
    def can(self) -> dict[str, bool]:
        return {"undo": bool(self._undo), "redo": bool(self._redo)}

    def _restore(self) -> None:
        if not (kept := inside(self._kept)).exists():
            return
        try:
            record = json.loads(read_text(kept))
            *undo, draft = (Draft(*one) for one in record["drafts"])
            self._undo, self.draft, self._on_disk = undo, draft, list(record["on_disk"])
        except (ValueError, KeyError, TypeError):
            raise InputError(kept, "", "the unsaved work can't be read.", "Move it away.") from None

    def keep(self) -> None:
        """So that unsaved work outlives the server."""
        with self.lock:
            kept = inside(self._kept)
            if not self.is_unsaved:
                return kept.unlink(missing_ok=True)
            kept.parent.mkdir(exist_ok=True)
            drafts = [*self._undo[-_HISTORY_KEPT:], self.draft]
            write_whole(kept, json.dumps({"on_disk": self._on_disk, "drafts": drafts}))

    def change(self, draft: Draft, group: str = "") -> None:
        """Changes of one `group` in a row, such as those of a slider, are undone together."""
        with self.lock:
            if draft != self.draft:
                if not group or group != self._group:
                    self._undo = [*self._undo[-_HISTORY:], self.draft]
                self._redo = []
                self._show(draft, group)

    def _show(self, draft: Draft, group: str = "") -> None:
        self.draft, self._group, self.revision = draft, group, self.revision + 1
        self.keep()

    def step(self, back: bool) -> None:
        with self.lock:
            source, target = (self._undo, self._redo) if back else (self._redo, self._undo)
            if source:
                target.append(self.draft)
                self._show(source.pop())

    def changed_outside(self) -> list[str]:
        files = (self.game_file, self.goal_file)
        with self.lock:
            each = zip(files, self._on_disk, self._disk(), strict=True)
            return [file.as_posix() for file, known, now in each if file and known != now]

    def take_from_disk(self) -> None:
        """Only the files that have changed there. This can be undone."""
        with self.lock:
            before, self._on_disk = self._on_disk, self._disk()
            each = zip(self.draft, self.saved, before, self._on_disk, strict=False)
            game, goal = (
                mine if old == new or new is None else saved for mine, saved, old, new in each
            )
            self.change(self.draft._replace(game_text=game, goal_text=goal))
            self.keep()

    def save(self, overwrite: bool) -> None:
        with self.lock:
            if (changed := self.changed_outside()) and not overwrite:
                problem = "this was changed outside the studio."
                raise ChangedOutside(changed[0], "", problem, "Say which version to keep.")
            self._on_disk = self._disk()
            files = (self.game_file, self.goal_file)
            for file, text, saved in zip(files, self.draft, self.saved, strict=False):
                if file and text != saved:
                    inside(file).parent.mkdir(parents=True, exist_ok=True)
                    write_whole(inside(file), text)
            self._on_disk, self._group = self._disk(), ""
            self.keep()
