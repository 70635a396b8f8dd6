"""What a designer is working on: two texts, and the rows of any sheets. And what they say."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from autotune.core.errors import InputError
from autotune.core.estimate import NoValue
from autotune.core.files import Document, parse_toml
from autotune.core.section import Section, shown
from autotune.formats.load import read_game
from autotune.formats.table_sheets.linking import sheets_named, with_rows, without_links
from autotune.formats.table_sheets.reading import SheetName, read_table
from autotune.games.game import Game
from autotune.studio.rows import names_of
from autotune.studio.sheets import Sheet, files_with
from autotune.studio.texts import with_document

GAME = "game"
GOAL = "goal"


@contextmanager
def about(which: str) -> Iterator[None]:
    """Errors get the name of their text. The files on disk may say something else by now."""
    try:
        yield
    except InputError as error:
        raise InputError(error.file or which, error.key, error.problem, error.fix) from None
    except NoValue as error:
        raise InputError(which, "", f"the answer {error}", "Try a smaller game.") from None


@lru_cache(maxsize=8)
def _tables(text: str, which: str) -> Document:
    """These are shared: change only a copy."""
    return parse_toml(text, which)


@lru_cache(maxsize=4)
def _game(without_goal: "Draft") -> Game:
    with about(GAME):
        document = {"name": without_goal.name} | without_goal.whole_game
        game = read_game(document, "", strict=True)
        files = without_goal.sheet_files
    return replace(game, sheets=files) if files else game


def _check_that_it_keeps_its_rows(sheet: Sheet) -> None:
    """A sheet has notes and sums too, and a row that looks like one would be lost."""
    kept = names_of(read_table(sheet.written_into(sheet.data), sheet.name).rows)
    for name in names_of(sheet.rows):
        if name not in kept:
            problem = f"in the sheet, the row {shown(name)} would be taken for a note or a sum."
            raise InputError("", "", problem, "Give it another name, or a number.")


class Draft(NamedTuple):
    game_text: str  # empty for a model
    goal_text: str
    name: str  # of the game, if its text gives none
    sheets: tuple[Sheet, ...] = ()  # the desk gives it those that its text names

    @property
    def game(self) -> Game:
        return _game(self._replace(goal_text=""))

    @property
    def game_as_written(self) -> object:
        """Equal for two drafts that differ only in their goals."""
        return self.game_text, [sheet.rows_as_json for sheet in self.sheets]

    @property
    def game_tables(self) -> Document:
        """They can be read even while they make no legal game."""
        return _tables(self.game_text, GAME)

    @property
    def goal(self) -> Document:
        return _tables(self.goal_text, GOAL)

    @property
    def table_names(self) -> list[str]:
        """Of those in [tables]."""
        return list(Section(self.game_tables, GAME).table("tables"))

    @property
    def sheets_named(self) -> dict[str, SheetName]:
        return sheets_named(self.game_tables, GAME)

    def sheet_of(self, table: str) -> Sheet | None:
        """None if the text itself has its rows."""
        if not (name := self.sheets_named.get(table)):
            return None
        unread = Sheet(name, fault=(GAME, f"tables.{table}", "this is not read yet.", ""))
        return next((sheet for sheet in self.sheets if sheet.name == name), unread)

    @property
    def sheet_files(self) -> dict[str, bytes]:
        """As they would be saved, by the names that the text gives them."""
        return files_with(filter(None, map(self.sheet_of, self.sheets_named)))

    @property
    def whole_game(self) -> Document:
        """With the rows of its sheets, just as they would be read once it is saved."""
        return with_rows(self.game_tables, GAME, self.sheet_files)

    def rows(self, table: str) -> list[Document]:
        """Change only a copy."""
        if sheet := self.sheet_of(table):
            return sheet.rows
        return [row.data for row in Section(self.game_tables, GAME).table("tables").tables(table)]

    def shown_rows(self, table: str) -> list[Document]:
        sheet = self.sheet_of(table)
        return sheet.shown_rows if sheet else self.rows(table)

    def checked(self) -> "Draft":
        """Itself, if its game can be read."""
        _ = self.game
        return self

    def with_name(self, name: str) -> "Draft":
        if not name.strip():
            raise InputError("", "", "the game needs a name.", "Type one.")
        document = self.game_tables | {"name": name.strip()}
        return self._replace(game_text=with_document(self.game_text, document))

    def with_game(self, document: Document) -> "Draft":
        """Where it has rows for a table that lies in a sheet, they go to that sheet."""
        if "name" not in self.game_tables:
            document = {key: value for key, value in document.items() if key != "name"}
        draft = self
        for table in self.sheets_named:
            rows = document["tables"][table]
            if isinstance(rows, list) and rows != self.whole_game["tables"][table]:
                draft = draft.with_rows(table, rows)
            tables = document["tables"] | {table: self.game_tables["tables"][table]}
            document = without_links(document) | {"tables": tables}
        return draft._replace(game_text=with_document(self.game_text, document))

    def with_rows(self, table: str, rows: list[Document]) -> "Draft":
        if rows == self.rows(table):
            return self
        if not (old := self.sheet_of(table)):
            tables = self.game_tables["tables"] | {table: rows}
            return self.with_game(self.game_tables | {"tables": tables})
        new = old.with_rows(rows)
        _check_that_it_keeps_its_rows(new)
        return self.with_sheets([new])

    def with_sheets(self, sheets: Iterable[Sheet]) -> "Draft":
        """Each in the place of its own that has the same name."""
        new = {sheet.name: sheet for sheet in sheets}
        return self._replace(sheets=tuple(new.get(sheet.name, sheet) for sheet in self.sheets))

    def with_goal(self, document: Document) -> "Draft":
        if document == self.goal:
            return self
        return self._replace(goal_text=with_document(self.goal_text, document))
