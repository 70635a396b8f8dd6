"""What is printed on the card of a table's row."""

from collections.abc import Iterator
from typing import NamedTuple

from autotune.core.section import Section
from autotune.core.words import capital, listed
from autotune.formats.braces import as_printed
from autotune.formats.row_pictures import picture_field
from autotune.formats.row_words import row_fillings
from autotune.formats.rule_words import glossary_of
from autotune.formats.table_sheets.headings import by_field, field_name
from autotune.formats.table_sheets.linking import sheet_of
from autotune.formats.table_sheets.reading import read_table
from autotune.games.game import Game
from autotune.report.card_faces import spaced
from autotune.report.rulebook.cards import Naming, cells_of
from autotune.report.rulebook.turn import StatementWords
from autotune.report.rulebook.words import Line
from autotune.rules.rows import Row, RowTable


class ShownField(NamedTuple):
    heading: str
    value: str


class Faces:
    def __init__(self, game: Game, table: RowTable) -> None:
        self._game = game
        self._table = table
        self._glossary = glossary_of(game)
        rows = Section(game.document, game.file).table("tables").tables(table.name)
        self._cells = dict(zip(table.index, (by_field(row.data) for row in rows), strict=True))
        self._headings = {field_name(key): key for row in rows for key in row}
        if (sheet := sheet_of(game.document, table.name)) and sheet.file in game.sheets:
            self._headings |= read_table(game.sheets[sheet.file], sheet).headings

    def _heading(self, field: str) -> str:
        return capital(" ".join(spaced(self._headings[field]).split()))

    def fields(self, row: Row) -> Iterator[ShownField]:
        """Those that the rules read. An empty cell stays off the card, and a 0 is printed."""
        for field, text in cells_of(self._table, row).items():
            is_filled = bool(str(self._cells[row.name].get(field, "")).strip())
            if is_filled and field in self._game.fields_read:
                yield ShownField(self._heading(field), text)

    def lacks_words(self, row: Row) -> bool:
        """It has rules of its own, and no words for them."""
        return row.do in self._game.texts_played and not row.words.strip()

    def lines(self, row: Row) -> list[Line]:
        """Its words, with the lines that the designer broke them into. Or else its steps."""
        if row.do and self.lacks_words(row):
            steps = list(map(Naming(self._game, row.name).of, row.do.statements))
            return list(StatementWords(self._game.texts.labels, self._game).lines(steps, 0))
        words = as_printed(row_fillings(self._table, row, self._glossary))
        return [Line(" ".join(part.split())) for part in words.splitlines() if part.strip()]

    def _fields_in_words(self) -> set[str]:
        glossary = self._glossary
        braces = (
            one for row in self._table.rows for one in row_fillings(self._table, row, glossary)
        )
        return {path[-1] for one in braces for path in one.paths if path[0] == self._table.name}

    def _columns_left_out(self) -> list[str]:
        """The fields that have something in them, and that neither a card nor a pile shows."""
        table = self._table
        used = {*self._game.fields_in_play, *self._fields_in_words(), picture_field(table)}
        filled = {key for row in self._cells.values() for key in row if str(row[key]).strip()}
        return [field for field in table.fields if field in filled - used]

    def note_on_columns(self) -> str | None:
        if not (fields := self._columns_left_out()):
            return None
        headings = listed(f"`{self._heading(field)}`" for field in fields)
        return (
            f"No rule reads {headings} in `{self._table.name}`, so the "
            f"cards leave {'them' if fields[1:] else 'it'} out. "
            f"To print a column, name it in the card's words, as in {{{fields[0]}}}."
        )
