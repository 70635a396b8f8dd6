"""One open goal and its game: the draft, its history, and the files that it is saved to."""

import codecs
import hashlib
import json
import os
import stat
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from autotune.core.errors import InputError
from autotune.core.files import Value, read_text, to_toml, write_whole
from autotune.formats.table_sheets.reading import SheetName
from autotune.studio.draft import Draft
from autotune.studio.edits.following import following
from autotune.studio.files.earlier import EarlierFiles, digest
from autotune.studio.files.folder import OWN, inside
from autotune.studio.files.history import History
from autotune.studio.files.merging import merged
from autotune.studio.files.sheet_files import SheetFiles
from autotune.studio.sheets import Sheet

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


def _sheets_to_keep(sheets: Iterable[Sheet]) -> list[Value]:
    """Their rows, and which version of its file each lies in."""
    return [[*sheet.name, sheet.rows_as_json, digest(sheet.data)] for sheet in sheets]


def _kept_sheets(kept: list[Value], versions: Mapping[str, bytes]) -> tuple[Sheet, ...]:
    return tuple(
        Sheet(SheetName(file, tab), rows, versions.get(version, b""))
        for file, tab, rows, version in kept
    )


def _draft_to_keep(draft: Draft) -> list[Value]:
    return [draft.game_text, draft.goal_text, draft.name, *_sheets_to_keep(draft.sheets)]


def _kept_draft(kept: list[Value], versions: Mapping[str, bytes]) -> Draft:
    game_text, goal_text, name, *sheets = kept
    return Draft(game_text, goal_text, name, _kept_sheets(sheets, versions))


class Desk:
    def __init__(self, goal: Path, game: Path | None) -> None:
        self.goal_file = goal
        self.game_file = game
        self.lock = threading.RLock()
        self.revision = 0
        self._on_disk = self._disk()  # as it was when last read or saved
        self._sheet_files = SheetFiles(game or goal)
        self._history = History(self.saved)
        self._group: _Group | None = None
        name = hashlib.sha256(f"{goal} {game}".encode()).hexdigest()[:16]
        self._kept = OWN / f"{goal.stem}.{name}.json"
        self._earlier_files = EarlierFiles(self._kept.with_suffix(".sheets"))
        self.played_folder = self._kept.with_suffix(".played")  # for the games of the Play tab
        self._restore()

    def _disk(self) -> _Texts:
        return _Texts(_text(self.game_file), _text(self.goal_file))

    @property
    def draft(self) -> Draft:
        return self._history.draft

    @property
    def saved(self) -> Draft:
        return self._sheet_files.given_to(self._draft_of(self._on_disk))

    @property
    def previous(self) -> Draft:
        """The draft before the last step."""
        return self._history.undone().draft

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
        try:
            record = json.loads(read_text(kept))
            versions = self._earlier_files.by_digest()
            *undo, draft = (_kept_draft(one, versions) for one in record["drafts"])
            redo = (_kept_draft(one, versions) for one in record.get("redo", []))
            history = History(draft, tuple(undo), tuple(redo))
            self._on_disk = _Texts(*record["on_disk"])
            known = _kept_sheets(record.get("sheets", []), versions)
        except (ValueError, KeyError, TypeError):
            raise InputError(kept, "", "the unsaved work can't be read.", "Move it away.") from None
        self._sheet_files.recall(known, history.steps)
        self._history = history.with_each(self._sheet_files.refreshed)
        if not self.has_own_work and self.changed_outside():
            self._on_disk = self._disk()
            self._sheet_files.read_again()
            self._history = History(self.saved)

    def _keep(self) -> None:
        """So that unsaved work and its history outlive the server."""
        draft, undo, redo = self._history
        record = {
            "on_disk": self._on_disk,
            "sheets": _sheets_to_keep(self._sheet_files.known(one.name) for one in draft.sheets),
            "drafts": list(map(_draft_to_keep, [*undo[-_STEPS_KEPT:], draft])),
            "redo": list(map(_draft_to_keep, redo[-_STEPS_KEPT:])),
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
            draft = self._sheet_files.given_to(draft)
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

    def _sheets_changed_outside(self) -> list[str]:
        with self.lock:
            changed = self._sheet_files.changed_outside(self.draft)
        return list(dict.fromkeys(sheet.name.file for sheet in changed))

    def changed_outside(self) -> list[str]:
        files = (self.game_file, self.goal_file)
        with self.lock:
            each = zip(files, self._on_disk, self._disk(), strict=True)
            texts = [file.as_posix() for file, known, now in each if file and known != now]
            return self._sheets_changed_outside() + texts

    def _note_sheets(self, sheets: Iterable[Sheet]) -> None:
        """Each step keeps its own rows, but no step brings the rest of an older file back."""
        self._sheet_files.note(sheets)
        self._show(self._history.with_each(self._sheet_files.refreshed))

    def take_from_disk(self) -> None:
        """Only the files that have changed there. This can be undone."""
        with self.lock:
            known_game, known_goal = self._on_disk
            self._on_disk = game, goal = self._disk()
            before = self.draft
            self._note_sheets(sheets := self._sheet_files.changed_outside(before))
            draft = self.draft.with_sheets(sheets)
            if game not in (None, known_game):
                draft = self._sheet_files.given_to(draft._replace(game_text=game))
            if sheets or game not in (None, known_game):
                draft = following(before, draft, pins_move=False)
            if goal not in (None, known_goal):
                draft = draft._replace(goal_text=goal)
            self.change(draft)
            self._keep()

    def merge_sheets(self) -> list[str]:
        """Takes in those that have changed, and keeps the draft's own changes to them.

        Gives the rows and cells of which that couldn't be done.
        """
        with self.lock:
            before = self.draft
            theirs = self._sheet_files.changed_outside(before)
            mine = {sheet.name: sheet for sheet in before.sheets}
            overruled = []
            sheets = []
            for sheet in theirs:
                base = self._sheet_files.known(sheet.name).last_rows
                both = merged(base, mine[sheet.name].last_rows, sheet.rows)
                overruled += both.overruled
                sheets.append(sheet.with_rows(both.rows))
            self._note_sheets(theirs)
            self.change(following(before, self.draft.with_sheets(sheets), pins_move=False))
            self._keep()
            return overruled

    def save(self, overwrite: bool) -> list[str]:
        """A sheet is never written over what was done to it elsewhere.

        Gives notes on where new rows went.
        """
        with self.lock:
            if changed := self._sheets_changed_outside() if overwrite else self.changed_outside():
                problem = "this was changed outside the studio."
                raise ChangedOutside(changed[0], "", problem, "Say which version to keep.")
            there = self._draft_of(self._disk())
            due = {}
            if self.game_file and self.draft.game_text != there.game_text:
                due["game"] = inside(self.game_file), self.draft.game_text
            if self.draft.goal_text != there.goal_text:
                due["goal"] = inside(self.goal_file), self.draft.goal_text
            sheets = self._sheet_files.due(self.draft)
            for file in [*sheets, *(file for file, _ in due.values())]:
                _check_writable(file)
            notes = [note for sheet in self.draft.sheets for note in sheet.notes_on_new_rows()]
            for file, data in sheets.items():
                self._save_sheet(file, data)
            for which, (file, text) in due.items():
                _write_like_before(file, text)
                # At once, in case the other can't be written.
                self._on_disk = self._on_disk._replace(**{which: _text(file)})
            self._on_disk = self._disk()
            self._group = None
            self._keep()
            return notes

    def _save_sheet(self, file: Path, data: bytes) -> None:
        try:
            write_whole(file, data)
        except PermissionError:
            fix = "If it is open in a spreadsheet program, close it there. Then save again."
            raise InputError(file, "", "this file can't be written now.", fix) from None
        written = self._sheet_files.read_from(file, data, self.draft)
        self._sheet_files.note_saved(written)
        # A number that was typed as "50%" is now as the sheet gives it, which is no step to undo.
        draft = self._sheet_files.given_to(self.draft.with_sheets(written))
        self._show(self._history._replace(draft=draft))
        steps = self._history.steps
        self._earlier_files.keep_only(sheet.data for step in steps for sheet in step.sheets)
