"""One open goal and its game: the draft, its history, and the files that it is saved to."""

import codecs
import hashlib
import json
import os
import stat
import threading
from pathlib import Path
from typing import NamedTuple

from autotune.core.errors import InputError
from autotune.core.files import read_text, to_toml, write_whole
from autotune.studio.draft import Draft
from autotune.studio.edits.following import following
from autotune.studio.files.folder import OWN, inside
from autotune.studio.files.history import History

_STEPS_KEPT = 20  # each way, over a restart


class ChangedOutside(InputError):
    pass


class _Texts(NamedTuple):
    """None for a file that isn't there."""

    game: str | None
    goal: str | None


class _Group(NamedTuple):
    """A run of edits, such as one slide of a slider, of which only the last counts."""

    name: str
    before: History


def _text(path: Path | None) -> str | None:
    return read_text(inside(path)) if path and os.path.lexists(path) else None


def _check_writable(file: Path) -> None:
    if file.exists() and not (file.stat().st_mode & stat.S_IWUSR and os.access(file, os.W_OK)):
        fix = "Use Save as, or allow the file to be changed."
        raise InputError(file, "", "this file is read-only.", fix)


def _write_like_before(file: Path, text: str) -> None:
    """With the line ends and the opening mark that the designer's editor gave it."""
    before = file.read_bytes() if file.exists() else b""
    if b"\r\n" in before:
        text = text.replace("\n", "\r\n")
    file.parent.mkdir(parents=True, exist_ok=True)
    write_whole(file, text.encode("utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8"))


class Desk:
    def __init__(self, goal: Path, game: Path | None) -> None:
        self.goal_file = goal
        self.game_file = game
        self.lock = threading.RLock()
        self.revision = 0
        self._on_disk = self._disk()  # as it was when last read or saved
        self._history = History(self.saved)
        self._group: _Group | None = None
        name = hashlib.sha256(f"{goal} {game}".encode()).hexdigest()[:16]
        self._kept = OWN / f"{goal.stem}.{name}.json"
        self._restore()

    def _disk(self) -> _Texts:
        return _Texts(_text(self.game_file), _text(self.goal_file))

    @property
    def draft(self) -> Draft:
        return self._history.draft

    @property
    def saved(self) -> Draft:
        return self._draft_of(self._on_disk)

    def _draft_of(self, texts: _Texts) -> Draft:
        game, goal = texts
        file = self.game_file or self.goal_file
        return Draft(game or "", to_toml({"game": file.name}) if goal is None else goal, file.stem)

    @property
    def is_unsaved(self) -> bool:
        return self.draft != self.saved

    @property
    def has_own_work(self) -> bool:
        """Whether anything would be lost if the files were loaded again."""
        return self.is_unsaved or bool(self._history.redo)

    @property
    def can(self) -> dict[str, bool]:
        return {"undo": bool(self._history.undo), "redo": bool(self._history.redo)}

    def _restore(self) -> None:
        if not (kept := inside(self._kept)).exists():
            return
        now = self._on_disk
        try:
            record = json.loads(read_text(kept))
            *undo, draft = (Draft(*one) for one in record["drafts"])
            redo = (Draft(*one) for one in record.get("redo", []))
            self._history = History(draft, tuple(undo), tuple(redo))
            self._on_disk = _Texts(*record["on_disk"])
        except (ValueError, KeyError, TypeError):
            raise InputError(kept, "", "the unsaved work can't be read.", "Move it away.") from None
        if self._on_disk != now and not self.has_own_work:
            self._on_disk = now
            self._history = History(self.saved)

    def _keep(self) -> None:
        """So that unsaved work and its history outlive the server."""
        draft, undo, redo = self._history
        record = {
            "on_disk": self._on_disk,
            "drafts": [*undo[-_STEPS_KEPT:], draft],
            "redo": redo[-_STEPS_KEPT:],
        }
        kept = inside(self._kept)
        kept.parent.mkdir(exist_ok=True)
        write_whole(kept, json.dumps(record))

    def _before(self, group: str) -> History:
        goes_on = self._group and self._group.name == group
        return self._group.before if self._group and goes_on else self._history

    def draft_before(self, group: str) -> Draft:
        """The one that an edit of this group applies to. So there and back changes nothing."""
        return self._before(group).draft

    def change(self, draft: Draft, group: str = "") -> None:
        with self.lock:
            before = self._before(group)
            self._show(before.then(draft), _Group(group, before) if group else None)

    def step(self, back: bool) -> None:
        with self.lock:
            self._show(self._history.undone() if back else self._history.redone())

    def _show(self, history: History, group: _Group | None = None) -> None:
        self._group = group
        if history != self._history:
            self._history = history
            self.revision += 1
            self._keep()

    def changed_outside(self) -> list[str]:
        files = (self.game_file, self.goal_file)
        with self.lock:
            each = zip(files, self._on_disk, self._disk(), strict=True)
            return [file.as_posix() for file, known, now in each if file and known != now]

    def take_from_disk(self) -> None:
        """Only the files that have changed there. This can be undone."""
        with self.lock:
            known_game, known_goal = self._on_disk
            self._on_disk = game, goal = self._disk()
            draft = self.draft
            if game not in (None, known_game):
                draft = following(draft, draft._replace(game_text=game), pins_move=False)
            if goal not in (None, known_goal):
                draft = draft._replace(goal_text=goal)
            self.change(draft)
            self._keep()

    def save(self, overwrite: bool) -> None:
        with self.lock:
            if (changed := self.changed_outside()) and not overwrite:
                problem = "this was changed outside the studio."
                raise ChangedOutside(changed[0], "", problem, "Say which version to keep.")
            there = self._draft_of(self._disk())
            due = {}
            if self.game_file and self.draft.game_text != there.game_text:
                due["game"] = inside(self.game_file), self.draft.game_text
            if self.draft.goal_text != there.goal_text:
                due["goal"] = inside(self.goal_file), self.draft.goal_text
            for file, _ in due.values():
                _check_writable(file)
            for which, (file, text) in due.items():
                _write_like_before(file, text)
                # At once, in case the other can't be written.
                self._on_disk = self._on_disk._replace(**{which: _text(file)})
            self._on_disk = self._disk()
            self._group = None
            self._keep()
