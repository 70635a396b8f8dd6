"""The spreadsheets of one open game, as they were when they were last read or saved."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from autotune.core.errors import InputError
from autotune.core.files import reading
from autotune.formats.table_sheets.linking import path_of
from autotune.formats.table_sheets.reading import SheetName
from autotune.studio.draft import Draft
from autotune.studio.files.folder import inside
from autotune.studio.sheets import Sheet, read_sheet


class SheetFiles:
    def __init__(self, game_file: Path) -> None:
        self._game_file = game_file
        self._known: dict[SheetName, Sheet] = {}
        # What each file was before our own saves, back to its last change from elsewhere.
        self._earlier: dict[SheetName, set[bytes]] = {}

    def path(self, name: SheetName) -> Path:
        """The game's text says which file, so the page can name any. Only ours are read."""
        return inside(path_of(name.file, str(self._game_file)))

    def on_disk(self, name: SheetName) -> Sheet:
        try:
            if not os.path.isfile(path := self.path(name)):
                problem = f"the game has a table in {path.as_posix()}, but there is no such file."
                fix = "Copy the sheet there, or mend its name under [tables]."
                raise InputError("", "", problem, fix)
            with reading(path):
                data = path.read_bytes()
            return read_sheet(name, data)
        except InputError as error:
            return Sheet(name, fault=(error.file, error.key, error.problem, error.fix))

    def known(self, name: SheetName) -> Sheet:
        if name not in self._known:
            self._known[name] = self.on_disk(name)
        return self._known[name]

    def note(self, sheets: Iterable[Sheet]) -> None:
        """That their files were changed elsewhere, and now have these rows."""
        for sheet in sheets:
            self._known[sheet.name] = sheet
            self._earlier.pop(sheet.name, None)

    def note_saved(self, sheets: Iterable[Sheet]) -> None:
        for sheet in sheets:
            self._earlier.setdefault(sheet.name, set()).add(self.known(sheet.name).data)
            self._known[sheet.name] = sheet

    def recall(self, sheets: Iterable[Sheet], steps: Iterable[Draft]) -> None:
        """What was known before a restart. A file with other rows has changed since."""
        stepped = [sheet for draft in steps for sheet in draft.sheets if sheet.data]
        for sheet in sheets:
            now = self.known(sheet.name)
            self._known[sheet.name] = now._replace(rows_as_json=sheet.rows_as_json)
            if now.data == sheet.data:
                self._earlier[sheet.name] = {one.data for one in stepped if one.name == sheet.name}

    def read_again(self) -> None:
        self._known.clear()
        self._earlier.clear()

    def _is_earlier(self, sheet: Sheet) -> bool:
        """Whether only our own saves lie between its file and the one on disk."""
        is_ours = sheet.data in self._earlier.get(sheet.name, ())
        return is_ours and sheet.data != self.known(sheet.name).data

    def read_from(self, file: Path, data: bytes, draft: Draft) -> list[Sheet]:
        """Those of the draft's sheets that lie in a file which has just been written."""
        readable = (sheet.name for sheet in draft.sheets if not sheet.fault)
        return [read_sheet(name, data) for name in readable if self.path(name) == file]

    def refreshed(self, draft: Draft) -> Draft:
        """With its own rows, in the files as they are known now.

        A step from before our own Save keeps the file that it had, since rows alone can't bring
        back a formula. Tables that share a file share that too.
        """
        earlier = {one.name.file: one.data for one in draft.sheets if self._is_earlier(one)}
        sheets = []
        for own in draft.sheets:
            known = self.known(own.name)
            rows = own.rows_as_json or known.rows_as_json
            data = known.data if known.fault else earlier.get(own.name.file, known.data)
            sheets.append(known._replace(rows_as_json=rows, data=data))
        return draft._replace(sheets=tuple(sheets))

    def given_to(self, draft: Draft) -> Draft:
        """With each sheet that its text names. Unsaved rows outlast a slip in that text."""
        edited_files = {sheet.name.file for sheet in draft.sheets if self._is_edited(sheet)}
        sheets = {
            sheet.name: sheet
            for sheet in draft.sheets
            if self._is_edited(sheet)
            or (self._is_earlier(sheet) and sheet.name.file in edited_files)
        }
        with suppress(InputError):
            for name in draft.sheets_named.values():
                sheets.setdefault(name, self.known(name))
        return self.refreshed(draft._replace(sheets=tuple(sheets[n] for n in sorted(sheets))))

    def _is_edited(self, sheet: Sheet) -> bool:
        return sheet.rows_as_json not in ("", self.known(sheet.name).rows_as_json)

    def changed_outside(self, draft: Draft) -> list[Sheet]:
        """As they are now."""
        now = (self.on_disk(sheet.name) for sheet in draft.sheets)
        return [sheet for sheet in now if sheet != self.known(sheet.name)]

    def due(self, draft: Draft) -> Mapping[Path, bytes]:
        """What saving it writes."""
        files: dict[Path, bytes] = {}
        for sheet in self.refreshed(draft).sheets:
            if self._is_edited(sheet) or self._is_earlier(sheet):
                path = self.path(sheet.name)
                files[path] = sheet.written_into(files.get(path, sheet.data))
        return files
