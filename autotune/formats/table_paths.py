"""Paths into a game's [tables]: a column is "cards.cost", and a cell is "cards.Gold.cost"."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, NoReturn

from autotune.core.chances import to_fraction
from autotune.core.errors import suggest
from autotune.core.files import Document, Value
from autotune.core.section import shown
from autotune.formats.columns import column_kind, number_in
from autotune.formats.flags import flag_in, flag_like
from autotune.formats.table_sheets.headings import DO, field_name
from autotune.games.game import Game

Refuse = Callable[[str, str], NoReturn]
# A table with one of these names is reached as "tables.players.cost".
_PARTS_OF_A_GAME = ("numbers", "counters", "players", "play", "piles", "rules", "figures", "tables")


class TableCell(NamedTuple):
    path: str
    steps: tuple[str, str, int, str]  # in the game's document, where it may have no value yet
    value: Value  # an empty cell of numbers has 0
    flag: int | None = None  # in a column of yes and no: 1 or 0


class Reached(NamedTuple):
    cells: Sequence[TableCell]
    is_a_column: bool


def column_path(table: str, field: str) -> str:
    prefix = "tables." if table in _PARTS_OF_A_GAME else ""
    return f"{prefix}{table}.{field}"


def cell_path(table: str, row: str, field: str) -> str:
    return column_path(table, f"{row}.{field}")


def reached_by(document: Document, path: str, refuse: Refuse) -> Reached | None:
    """None if the path leads elsewhere. The document is that of a game that has been read."""
    tables = document.get("tables", {})
    table, _, rest = path.partition(".")
    if table == "tables" and tables:
        table, _, rest = rest.partition(".")
        if table not in tables:
            refuse(f"the game has no table {shown(table)}.", suggest(table, tables))
    elif table in _PARTS_OF_A_GAME or not tables:
        return None
    elif table not in tables:
        fix = suggest(table, [*tables, *_PARTS_OF_A_GAME[:-1]])
        for part in ("numbers", "counters"):
            fix = f'Write "{part}.{path}".' if table in document.get(part, {}) else fix
        refuse(f"the game has no table {shown(table)}.", fix)
    row, field = _row_and_field(tables[table], table, rest, refuse)
    if field == "name":
        refuse("the rules and the results know a row by its name.", "Leave the names as they are.")
    cells = column_cells(tables[table], table, field)
    if row is not None:
        return Reached([cells[row]], is_a_column=False)
    # A die among numbers stays a die.
    numbers = [cell for cell in cells if to_fraction(cell.value) is not None]
    return Reached(numbers or cells, is_a_column=True)


def _name_of(row: Document) -> str:
    return str(row["name"]).strip()


def _row_and_field(
    rows: Sequence[Document], table: str, rest: str, refuse: Refuse
) -> tuple[int | None, str]:
    """A row's name may have dots of its own, and so may a heading."""
    names = list(map(_name_of, rows))
    fields = list(dict.fromkeys(field_name(heading) for row in rows for heading in row))
    dots = [at for at, sign in enumerate(rest) if sign == "."]
    splits = [(rest[:at].strip(), field_name(rest[at:])) for at in reversed(dots)]
    for name, field in splits:
        if name in names and field in fields:
            return names.index(name), field
    if field_name(rest) in fields:
        return None, field_name(rest)
    columns = [field for field in fields if field not in ("name", "words")]
    if not rest or rest in names:
        example = cell_path(table, rest or names[0], columns[0] if columns else "cost")
        refuse("the path names no column.", f'Add one, as in "{example}".')
    if splits and not any(name in names for name, _ in splits):
        name = splits[0][0]
        refuse(f"`{table}` has no row {shown(name)}.", suggest(name, names))
    field = next((field for name, field in splits if name in names), field_name(rest))
    refuse(f"`{table}` has no column `{field}`.", suggest(field, columns))


def column_cells(rows: Sequence[Document], table: str, field: str) -> list[TableCell]:
    headings = [next((key for key in row if field_name(key) == field), field) for row in rows]
    values = [row.get(heading, "") for row, heading in zip(rows, headings, strict=True)]
    kind = column_kind(values)
    empty = 0 if kind in ("numbers", "empty") else ""
    return [
        TableCell(
            path=cell_path(table, _name_of(row), field),
            steps=("tables", table, index, headings[index]),
            value=values[index] if str(values[index]).strip() else empty,
            flag=int(bool(flag_in(values[index]))) if kind == "flags" else None,
        )
        for index, row in enumerate(rows)
    ]


def as_in_its_column(document: Document, steps: Sequence[str | int], value: Value) -> Value:
    """In a column of yes and no, 1 and 0 are written in that column's own words."""
    match steps:
        case ("tables", str(table), int(index), str(heading)) if number_in(value) in (0, 1):
            rows = document["tables"][table]
            if flag_in(rows[index].get(heading, "")) is None:
                return value  # without a look at the whole column, for each of its numbers
            cells = column_cells(rows, table, field_name(heading))
            if cells[index].flag is not None:
                models = [cell.value for cell in (cells[index], *cells)]
                return flag_like(models, bool(number_in(value)))
    return value


def refuse_unread(game: Game, steps: Sequence[str | int], refuse: Refuse) -> None:
    """If these steps lead to a cell that makes no difference to the game."""
    match steps:
        case ("tables", _, _, str(heading)):
            field = field_name(heading)
            if field != DO and field not in game.fields_in_play:
                problem = f"the rules never read the column `{field}`, so it makes no difference."
                refuse(problem, f"Use it in the rules, as in `row.{field}`, or remove this line.")
