"""Put a board's effects, counters and styles together, and check them as a whole."""

from collections.abc import Mapping, Sequence

from autotune.core.section import Section, shown
from autotune.formats.counters import QuotedDice
from autotune.formats.play import check_questions, read_styles
from autotune.games.board import Board
from autotune.games.hosted.script import Script, Variant
from autotune.rules.book import Book, Given
from autotune.rules.source import Source


def read_script(
    top: Section, board: Board, numbers: Mapping[str, Given], seats: int
) -> tuple[Script, Sequence[str]]:
    """With any notes on it."""
    effects = [effect.do for effect in board.effects.values()]
    dice = QuotedDice(top, "effects", effects, numbers)
    book = Book(
        numbers=numbers,
        turn=Source("pass", top.file, "effects"),
        counters=board.counters,
        own_counters=board.own_counters,
        players=seats,
        chances_of=dice.chances_of,
        effects=effects,
    )
    script = Script(book, read_styles(top))
    if script.is_empty:
        return Script(Book(numbers={}, turn=Source("pass", top.file, "board"))), ()
    if script.reach.money and "start" not in top.table("money"):
        problem = "this reads `money`, but the players start with none."
        script.reach.money.fail(1, problem, "Add [money], with start = 20, say.")
    _check_tallies(top, board, script.outline.tallies)
    check_questions(script.styles, script.outline.asked)
    for style in script.styles:  # so that a slip shows now
        script.compiled(Variant((style,) * seats, False, seats, options=("",)))
    return script, dice.notes


def _check_tallies(top: Section, board: Board, tallies: Sequence[str]) -> None:
    for name in sorted(set(board.names).intersection(tallies)):
        problem = f"{shown(name)} is the name of a tally, and also of a square or a card."
        top.fail("effects", problem, "Give one of them another name.")
