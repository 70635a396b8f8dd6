"""Read a playtest sheet, of either shape."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from autotune.core.errors import InputError
from autotune.core.files import reading
from autotune.core.words import listed
from autotune.formats.cells import column_letters, number
from autotune.formats.table_sheets.linking import sheet_name
from autotune.formats.table_sheets.reading import SheetName
from autotune.games.game import Game
from autotune.playtests.reading.cells import written_in
from autotune.playtests.reading.counters import list_counters
from autotune.playtests.reading.games import GameRows
from autotune.playtests.reading.headings import (
    PLAYERS,
    ColumnRole,
    Likeness,
    Meaning,
    Vocabulary,
    for_games,
    for_turns,
)
from autotune.playtests.reading.page import SheetPage, SheetRow, read_page
from autotune.playtests.reading.rows import RowSorter, is_blank
from autotune.playtests.reading.shapes import Columns, is_a_log
from autotune.playtests.reading.turns import TurnRows
from autotune.playtests.reading.winners import WINNER_WORDS
from autotune.playtests.sheet import PlaytestSheet


def read_playtests(path: str | Path, game: Game) -> PlaytestSheet:
    """A .csv or an .xlsx, whose worksheet may follow a #. Raises InputError."""
    sheet = sheet_name(str(path))
    with reading(file := Path(sheet.file)):
        data = file.read_bytes()
    return playtests_in(data, sheet, game)


def playtests_in(data: bytes, sheet: SheetName, game: Game) -> PlaytestSheet:
    """From the bytes of that file."""
    of_games = for_games(game)
    of_turns = for_turns(game)
    page = read_page(data, sheet, [of_games, of_turns])
    game_columns = page.columns(of_games)
    turn_columns = page.columns(of_turns)
    names = [*WINNER_WORDS, *game.labels, *game.places.labels, *game.places.groups]
    rows = RowSorter(page, [*game_columns.values(), *turn_columns.values()], names).kept()
    filled = [row for row in rows if not is_blank(row)]
    if not filled:
        page.fail(page.head, None, "there is no row under these headings.", "Give each game one.")
    if is_a_log(page, filled, game_columns, turn_columns):
        page.refuse_twins(of_turns)
        columns = _without_lists(page, turn_columns, game)
        page.notes.extend(_left_out(page, turn_columns, of_turns, of_games, "turn"))
        logs = TurnRows(page, columns, rows, game).logs()
        if any(turn.counters or turn.ending for log in logs for turn in log.turns):
            return PlaytestSheet(page.name, logs=logs, notes=tuple(page.notes))
        raise _tells_nothing(page, of_turns)
    page.refuse_twins(of_games)
    columns = _without_names_of_players(game_columns, filled)
    page.notes.extend(_left_out(page, columns, of_games, of_turns, "game"))
    if games := GameRows(page, columns, filled, game).games():
        return PlaytestSheet(page.name, games=games, notes=tuple(page.notes))
    raise _tells_nothing(page, of_games)


def _without_lists(page: SheetPage, columns: Columns, game: Game) -> Columns:
    counters = [meaning for meaning in columns if meaning.role is ColumnRole.COUNTER]
    lists = list_counters(game) if counters else ()
    left_out = [meaning for meaning in counters if meaning.name in lists]
    for meaning in left_out:
        page.notes.append(f"The column `{columns[meaning].heading}` is left out: it is a list.")
    return {meaning: column for meaning, column in columns.items() if meaning not in left_out}


def _without_names_of_players(columns: Columns, rows: Sequence[SheetRow]) -> Columns:
    """`Players` may say who played, and `Player` which of them filled in the row."""
    if column := columns.get(Meaning(PLAYERS)):
        counts = set(map(number, written_in(column, rows)))
        if counts == {None} or (column.likeness is Likeness.LOOSE and 1 in counts):
            return {meaning: one for meaning, one in columns.items() if one is not column}
    return columns


def _left_out(
    page: SheetPage, columns: Columns, vocabulary: Vocabulary, other: Vocabulary, each: str
) -> Iterator[str]:
    """`each` is what a row is of. The `other` vocabulary is that of the other shape."""
    read = {column.at for column in columns.values()}
    taken = {meaning.name for meaning in columns}
    unknown = []
    for at, heading in enumerate(page.head.cells):
        if at in read or at not in page.columns_in_use:
            continue
        near = vocabulary.near(heading)
        if not heading:
            unknown.append(f"{column_letters(at)} (it has no heading)")
        elif vocabulary.find(heading):
            unknown.append(f"`{heading}`")
        elif other.find(heading):
            yield f"The column `{heading}` is left out, since this sheet has a row for each {each}."
        elif near and near not in taken:
            yield f"The column `{heading}` is left out. Did you mean `{near}`?"
        else:
            unknown.append(f"`{heading}`")
    if unknown[1:]:
        yield f"The columns {listed(unknown)} are left out."
    elif unknown:
        yield f"The column {unknown[0]} is left out."


def _tells_nothing(page: SheetPage, vocabulary: Vocabulary) -> InputError:
    problem = " ".join(["no row has anything to set beside the game.", *page.notes])
    fix = f"The columns that can be read are {listed(vocabulary.names, most=20)}."
    return InputError(page.name, "", problem, fix)
