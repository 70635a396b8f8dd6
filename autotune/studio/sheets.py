"""A table of a draft that lies in one of the designer's spreadsheets."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.formats.table_sheets.reading import SheetName, read_table
from autotune.formats.table_sheets.writing import notes_on_new_rows, rewritten


class Sheet(NamedTuple):
    """The draft has only the rows. All else is the file's, and is kept as the file has it."""

    name: SheetName
    rows_as_json: str = ""  # so that drafts can be compared. Empty if it was never read
    data: bytes = b""  # of the whole file that the rows are written into
    fault: tuple[str, str, str, str] | None = None  # the parts of an InputError

    @property
    def rows(self) -> list[Document]:
        return self.checked().last_rows

    @property
    def last_rows(self) -> list[Document]:
        """Even if its file can no longer be read."""
        return list(json.loads(self.rows_as_json or "[]"))

    def checked(self) -> "Sheet":
        """Itself, if its file could be read."""
        if self.fault:
            raise InputError(*self.fault)
        return self

    def with_rows(self, rows: list[Document]) -> "Sheet":
        return self._replace(rows_as_json=json.dumps(rows))

    def written_into(self, data: bytes) -> bytes:
        return _rewritten(data, self.name, self.checked().rows_as_json)

    def notes_on_new_rows(self) -> list[str]:
        return [] if self.fault else notes_on_new_rows(self.data, self.name, self.rows)


def read_sheet(name: SheetName, data: bytes) -> Sheet:
    return Sheet(name, data=data).with_rows(read_table(data, name).rows)


@lru_cache(maxsize=8)
def _rewritten(data: bytes, name: SheetName, rows_as_json: str) -> bytes:
    rows = json.loads(rows_as_json)
    return data if rows == read_table(data, name).rows else rewritten(data, name, rows)


def files_with(sheets: Iterable[Sheet]) -> dict[str, bytes]:
    """Their files as they would be saved. Two tables may share a workbook."""
    files: dict[str, bytes] = {}
    for sheet in sheets:
        files[sheet.name.file] = sheet.written_into(files.get(sheet.name.file, sheet.data))
    return files
