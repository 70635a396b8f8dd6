"""A game's picture, with its rules below."""

import numpy as np

from autotune.core import limits
from autotune.core.arrays import gather
from autotune.core.errors import InputError
from autotune.formats.load import GameOrPath, as_game
from autotune.games.game import Game
from autotune.report.forms import form_of, rulebook
from autotune.report.pictures.canvas import Canvas, Point
from autotune.report.rulebook.words import Chapter, Line
from autotune.solver.solution import Solution

_MOST = dict.fromkeys(("square", "hex"), limits.DRAWN_SQUARES)
_MOST |= {"node": limits.DRAWN_NODES, "state": limits.DRAWN_STATES}


def can_draw(game: Game) -> bool:
    return not game.has_pawns or len(game.places.numbers) <= _MOST[game.places.noun]


def middles_of(game: Game) -> dict[int, Point]:
    """Where each place lies in the picture."""
    return form_of(game).middles(game)


def _shades(game: Game) -> tuple[dict[int, float], Chapter]:
    if not game.has_pawns:
        raise InputError(game.file, "--heat", "a game of rules has no squares.", "Leave it out.")
    passage = Solution(game.chain).passage
    numbers = game.places.numbers
    visits = passage.visits if passage.ends else passage.long_run
    by_place = gather(passage.chain.place, np.asarray(visits, float), numbers.stop)
    what = "mean moves begun there in a game" if passage.ends else "share of the long run"
    meaning = Chapter("The shades", [Line(f"The shade and the small figure give the {what}.")])
    return {place: float(by_place[place]) for place in numbers}, meaning


def draw(game: GameOrPath, *, heat: bool = False, rules: bool = True) -> str:
    """A game's picture as SVG, with its rules below. With `heat`, busier squares are darker.

    >>> draw({"board": {"squares": 12}}, rules=False)[:4]
    '<svg'
    """
    if not can_draw(game := as_game(game)):
        problem = f"a picture holds {_MOST[game.places.noun]:,} places, and this game has more."
        raise InputError(game.file, "", problem, "Try `autotune export --to dot`.")
    canvas = Canvas(game.name)
    shades = dict[int, float]()
    book = rulebook(game) if rules or not game.has_pawns else []
    if heat:
        shades, meaning = _shades(game)
        book.insert(0, meaning)
    form_of(game).draw(canvas, game, shades)
    return canvas.finish(book)
