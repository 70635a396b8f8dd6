"""The columns of a log: counters, the square and the money."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from autotune.core.errors import suggest
from autotune.core.section import shown
from autotune.engine.hiding import DESIGNER
from autotune.engine.match import Lineup, Match
from autotune.formats.cells import number
from autotune.formats.flags import flag_in
from autotune.games.game import Game
from autotune.playtests.reading.cells import NumberCells, name_in, read_column, slip
from autotune.playtests.reading.headings import SQUARE, Meaning
from autotune.playtests.reading.page import SheetColumn, SheetPage, SheetRow


class Noted(NamedTuple):
    """A counter's value."""

    number: float
    label: str | None = None


def list_counters(game: Game) -> Collection[str]:
    """A start may be any formula, so only a game that is laid out shows them."""
    match = Match(Lineup(game, [None] * game.seats), seed=0)
    counts = match.before_play.seen_by(DESIGNER).counters
    return {count.name for count in counts if isinstance(count.value, list)}


def read_counter(
    page: SheetPage, column: SheetColumn, rows: Sequence[SheetRow], game: Game
) -> list[Noted | None]:
    numbers = NumberCells(page, column, rows)
    if column.meaning == Meaning(SQUARE):
        return read_column(page, column, rows, lambda cell: Noted(_place_in(cell, game)))
    return read_column(page, column, rows, _reader(column.meaning.name, numbers, game))


def _reader(name: str, numbers: NumberCells, game: Game) -> Callable[[str], Noted]:
    """A counter that starts as a number may be given a label later, and the other way round."""
    holds_labels = name in game.label_counters

    def read(cell: str) -> Noted:
        is_a_number = number(cell) is not None
        if (holds_labels or not is_a_number) and (label := name_in(cell, game.labels)):
            return Noted(game.labels.index(label), label)
        if holds_labels and not is_a_number:
            raise slip(f"the game has no {shown(cell)}.", suggest(cell, game.labels))
        flag = flag_in(cell)
        return Noted(numbers.whole(cell) if flag is None else int(flag))

    return read


def _place_in(cell: str, game: Game) -> int:
    places = game.places
    value = number(cell)
    name = str(value) if value is not None else cell
    found = places.find(name_in(cell, [*places.labels, *places.groups]) or name)
    if len(found) == 1:
        return found[0]
    if found:
        raise slip(f"{shown(cell)} stands for {places.describe(found)}.", "Write which of them.")
    if board := game.board:
        ends = {"start": board.start, "finish": board.squares}
        if cell.casefold() in ends:
            return ends[cell.casefold()]
    fix = f"Write a number from {places.numbers[0]} to {places.numbers[-1]}, or ? if nobody knows."
    problem = f"the game has no {places.noun} {shown(cell)}."
    raise slip(problem, suggest(cell, places.labels) if places.labels else fix)
