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
        """That their files are now known to have these rows."""
        self._known |= {sheet.name: sheet for sheet in sheets}

    def recall(self, sheets: Iterable[Sheet]) -> None:
        """The rows that were known before a restart. A file with others has changed since."""
        self.note(self.known(s.name)._replace(rows_as_json=s.rows_as_json) for s in sheets)

    def read_again(self) -> None:
        self._known.clear()

    def read_from(self, file: Path, data: bytes, draft: Draft) -> list[Sheet]:
        """Those of the draft's sheets that lie in a file which has just been written."""
        readable = (sheet.name for sheet in draft.sheets if not sheet.fault)
        return [read_sheet(name, data) for name in readable if self.path(name) == file]

    def refreshed(self, draft: Draft) -> Draft:
        """With its own rows, in the files as they are known now."""
        sheets = []
        for own in draft.sheets:
            known = self.known(own.name)
            sheets.append(known._replace(rows_as_json=own.rows_as_json or known.rows_as_json))
        return draft._replace(sheets=tuple(sheets))

    def given_to(self, draft: Draft) -> Draft:
        """With each sheet that its text names. Unsaved rows outlast a slip in that text."""
        sheets = {sheet.name: sheet for sheet in self._edited_in(draft)}
        with suppress(InputError):
            for name in draft.sheets_named.values():
                sheets.setdefault(name, self.known(name))
        return self.refreshed(draft._replace(sheets=tuple(sheets[n] for n in sorted(sheets))))

    def _edited_in(self, draft: Draft) -> list[Sheet]:
        return [
            sheet
            for sheet in draft.sheets
            if sheet.rows_as_json not in ("", self.known(sheet.name).rows_as_json)
        ]

    def changed_outside(self, draft: Draft) -> list[Sheet]:
        """As they are now."""
        now = (self.on_disk(sheet.name) for sheet in draft.sheets)
        return [sheet for sheet in now if sheet != self.known(sheet.name)]

    def due(self, draft: Draft) -> Mapping[Path, bytes]:
        """What saving it writes."""
        files: dict[Path, bytes] = {}
        for sheet in self._edited_in(draft):
            path = self.path(sheet.name)
            files[path] = sheet.written_into(files.get(path, sheet.data))
        return files
