"""A game's document with its sheets' rows in it, and the way back to those sheets.

`cards = "cards.csv"` in [tables] becomes a list of inline rows, so that the document needs no
file. `[sheets.cards]` then says where they came from: for messages, and to write results.
"""

import re
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path

from autotune.core.files import Document, is_table, names_like, reading
from autotune.core.section import Section, shown
from autotune.formats.cells import column_letters
from autotune.formats.table_sheets.headings import NAME
from autotune.formats.table_sheets.percents import percent_fields
from autotune.formats.table_sheets.reading import SheetName, SheetTable, read_table
from autotune.games.game import Game

SHEETS = "sheets"
_WITH_A_TAB = re.compile(r"(.*?\.xlsx)\s*#(.*)", re.IGNORECASE)


def sheets_named(document: Document, file: str) -> dict[str, SheetName]:
    """By table: those that a game's file leaves to a sheet."""
    tables = Section(document, file).table("tables")
    return {table: _name_in(tables, table) for table in tables if type(tables.data[table]) is str}


def sheet_name(text: str) -> SheetName:
    """Such as "cards.csv", or "book.xlsx#Heroes"."""
    found = _WITH_A_TAB.fullmatch(text)
    return SheetName(found[1], found[2].strip()) if found else SheetName(text)


def _name_in(tables: Section, table: str) -> SheetName:
    text = tables.text(table)
    sheet = sheet_name(text)
    if not (sheet.file.lower().endswith(".txt") or is_table(Path(sheet.file))):
        fix = 'Name one such as "cards.csv", "book.xlsx" or "book.xlsx#Heroes".'
        if "://" in text:
            fix = f"Download it as .xlsx or .csv, into the game's folder. {fix}"
        tables.fail(table, f"{shown(text)} is not a spreadsheet's file.", fix)
    return sheet


def path_of(sheet_file: str, game_file: str) -> Path:
    return Path(game_file).parent / sheet_file.replace("\\", "/")


def open_sheets(document: Document, file: str) -> dict[str, bytes]:
    """By their files, as the game names them."""
    tables = Section(document, file).table("tables")
    sheets = {}
    for table, sheet in sheets_named(document, file).items():
        fix = "Give its path from the game file's folder."
        path = tables.file_in(Path(file).parent, table, sheet.file, fix)
        with reading(path):
            sheets[sheet.file] = path.read_bytes()
    return sheets


def with_rows(document: Document, file: str, sheets: Mapping[str, bytes]) -> Document:
    named = sheets_named(document, file)
    if not named:
        return document
    tables = dict(document["tables"])
    links = {}
    for name, sheet in named.items():
        table = read_table(sheets[sheet.file], sheet)
        tables[name] = deepcopy(table.rows)
        links[name] = _link(sheet, table)
    return document | {"tables": tables, SHEETS: links}


def _link(sheet: SheetName, table: SheetTable) -> Document:
    link = {
        "file": sheet.file,
        "tab": sheet.tab,
        "rows": {row[NAME]: at for row, at in zip(table.rows, table.row_numbers, strict=True)},
        "columns": {field: column_letters(index) for field, index in table.columns.items()},
        "percents": percent_fields(table),
        "faults": {
            field: {"at": fault.key, "problem": fault.problem, "fix": fault.fix}
            for field, fault in table.faults.items()
        },
    }
    return {key: value for key, value in link.items() if value}


def linked(document: Document) -> dict[str, SheetName]:
    """By table: where the rows of a whole document came from.

    If two tables are the same sheet, only the first can be written back to it.
    """
    links = Section(document, "").table(SHEETS)
    tables: dict[SheetName, str] = {}
    for table in links:
        if table in document.get("tables", {}):
            tables.setdefault(sheet_in(links.table(table)), table)
    return {table: sheet for sheet, table in tables.items()}


def sheet_of(document: Document, table: str) -> SheetName | None:
    """None if its rows are written in the game's own file."""
    links = Section(document, "").table(SHEETS)
    return sheet_in(links.table(table)) if table in links else None


def sheet_in(link: Section) -> SheetName:
    return SheetName(link.text("file"), link.text("tab", ""))


def notes_on(document: Document, file: str, sheets: Mapping[str, bytes]) -> list[str]:
    """What was made of the rows that could be meant another way."""
    named = dict.fromkeys(sheets_named(document, file).values())
    return [note for sheet in named for note in read_table(sheets[sheet.file], sheet).notes]


def without_links(document: Document) -> Document:
    """The same game, with its rows inline."""
    return {key: value for key, value in document.items() if key != SHEETS}


def as_written(document: Document, renamed: Mapping[str, str] | None = None) -> Document:
    """The same game, with the names of its sheets for their rows. Their files may be `renamed`."""
    names = {
        table: str(sheet._replace(file=(renamed or {}).get(sheet.file, sheet.file)))
        for table, sheet in linked(document).items()
    }
    return without_links(document) | {"tables": document["tables"] | names} if names else document


def names_beside(game_name: str, document: Document) -> dict[str, str]:
    """For the copies of a game's sheets: best.cards.csv lies beside best.toml."""
    names: dict[str, str] = {}
    for file in dict.fromkeys(sheet.file for sheet in linked(document).values()):
        plain = Path(f"{Path(game_name).stem}.{path_of(file, '').name}")
        taken = [name.casefold() for name in names.values()]
        names[file] = next(p.name for p in names_like(plain) if p.name.casefold() not in taken)
    return names


def files_of(game: Game) -> list[Path]:
    """Those that it was read from, which nothing may overwrite."""
    own = [Path(game.file)] if game.file else []
    return own + [path_of(sheet, game.file) for sheet in game.sheets]
