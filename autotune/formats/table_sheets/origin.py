"""Where each cell of a table came from, so that a message leads the designer to it."""

from autotune.core.errors import InputError
from autotune.core.section import Section
from autotune.formats.table_sheets.linking import SHEETS, sheet_in
from autotune.formats.table_sheets.reading import cell_key


class Origin:
    """Its sheet, if the table has one, or else the game's file."""

    def __init__(self, top: Section, table: str) -> None:
        self._file = top.file
        self._table = table
        links = top.table(SHEETS)
        self._link = links.table(table)
        self._sheet = str(sheet_in(self._link)) if table in links else ""

    def of(self, row: str, field: str) -> tuple[str, str]:
        """The file and the key of a cell."""
        rows = self._link.table("rows")
        columns = self._link.table("columns")
        if row in rows and field in columns:
            return self._sheet, cell_key(columns.text(field), rows.whole(row), row)
        return self._file, f"tables.{self._table}.{row}.{field}"

    @property
    def percents(self) -> list[str]:
        """The fields that the sheet shows as percentages."""
        return self._link.texts("percents")

    @property
    def faults(self) -> dict[str, InputError]:
        """By field: those that only the sheet showed, such as a formula with no result."""
        faults = self._link.table("faults")
        return {
            field: InputError(self._sheet, *map(faults.table(field).text, ("at", "problem", "fix")))
            for field in faults
        }
