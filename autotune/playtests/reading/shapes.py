"""Whether a sheet has a row for each game, or one for each turn."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

from autotune.formats.cells import number
from autotune.formats.table_sheets.headings import field_name
from autotune.playtests.reading.cells import is_written, written_in
from autotune.playtests.reading.headings import (
    ENDING,
    GAME,
    MONEY,
    PLAYERS,
    SQUARE,
    TURN,
    WINNER,
    ColumnRole,
    Meaning,
)
from autotune.playtests.reading.page import SheetColumn, SheetPage, SheetRow
from autotune.playtests.sheet import LENGTHS

Columns = Mapping[Meaning, SheetColumn]
Groups = Sequence[Sequence[SheetRow]]  # the rows of each game


def is_a_counter(meaning: Meaning) -> bool:
    return meaning.role is ColumnRole.COUNTER or meaning.name in (SQUARE, MONEY)


def is_a_log(
    page: SheetPage, rows: Sequence[SheetRow], of_games: Columns, of_turns: Columns
) -> bool:
    """A `game` column alone doesn't say: it may number the games, or give the title in each row."""
    counters = [one for meaning, one in of_turns.items() if is_a_counter(meaning)]
    results = {
        meaning.name: column
        for meaning, column in of_games.items()
        if meaning.name not in (GAME, PLAYERS, ENDING)
        and all(column.at != counter.at for counter in counters)
        and written_in(column, rows)
    }
    if not (games := of_turns.get(Meaning(GAME))):
        counts = (_counts_up(results[name], [rows]) for name in LENGTHS if name in results)
        if counters and (any(counts) or not (results or Meaning(ENDING) in of_games)):
            problem = (
                f"`{counters[0].heading}` is read turn by turn, but no column says of which game."
            )
            fix = "Add a column `game`, with 1 in the first game's rows, 2 in the next, and so on."
            page.fail(page.head, None, problem, fix)
        return False
    groups = _by_game(games, rows)
    numbering = of_turns.get(Meaning(TURN))
    if numbering and _counts_up(numbering, groups):
        return True
    if ending := of_games.get(Meaning(ENDING)):
        ended = sum(is_written(ending.of(row)) for group in groups for row in group[:-1])
        if 2 * ended > len(rows) - len(groups) and _changes_within(ending, groups):
            return False
    if not results:
        return bool(counters) or len(groups) < len(rows)
    if 2 * sum(len(group) for group in groups if group[1:]) <= len(rows):  # most games have one row
        return False
    if numbering and counters and field_name(numbering.heading) == TURN:
        return True
    once_a_game = (results[name] for name in ("turns", WINNER) if name in results)
    return bool(counters) and not any(_changes_within(column, groups) for column in once_a_game)


def _by_game(games: SheetColumn, rows: Sequence[SheetRow]) -> Groups:
    groups: dict[str, list[SheetRow]] = {}
    name = ""
    for row in rows:
        name = games.of(row) or name
        groups.setdefault(name, []).append(row)
    return list(groups.values())


def _counts_up(column: SheetColumn, groups: Groups) -> bool:
    """Most of its steps are of 1, as no list of lengths has. Two rows show too little."""
    steps: list[Fraction] = []
    starts = []
    for group in groups:
        found = (number(cell) for cell in map(column.of, group) if cell)
        values = [value for value in found if value is not None]
        steps += (later - earlier for earlier, later in pairwise(values))
        starts += values[:1]
    goes_by_ones = 2 * steps.count(Fraction(1)) > len(steps)
    starts_low = 2 * sum(one <= 1 for one in starts) > len(starts)
    return goes_by_ones and starts_low


def _changes_within(column: SheetColumn, groups: Groups) -> bool:
    return any(len(written_in(column, group)) > 1 for group in groups)
