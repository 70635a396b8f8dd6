"""Choose the picture for a game."""

import numpy as np

from autotune.core import limits
from autotune.core.arrays import gather
from autotune.core.errors import InputError
from autotune.formats.load import GameOrPath, as_game
from autotune.games.game import Game
from autotune.games.graph import Flower, GraphGame
from autotune.report.pictures import board, effects, flower, graph
from autotune.report.pictures.canvas import Canvas, Point
from autotune.report.rulebook.book import rulebook
from autotune.report.rulebook.words import Chapter, Line
from autotune.solver.solution import Solution

_MOST = dict.fromkeys(("square", "hex"), limits.DRAWN_SQUARES)
_MOST |= {"node": limits.DRAWN_NODES, "state": limits.DRAWN_STATES}


def can_draw(game: Game) -> bool:
    return not game.has_pawns or len(game.places.numbers) <= _MOST[game.places.noun]


def middles_of(game: Game) -> dict[int, Point]:
    """Where each place lies in the picture."""
    if game.board:
        return board.middles_of(game.board)
    if isinstance(game, Flower):
        return flower.middles_of(game)
    return graph.middles_of(game) if isinstance(game, GraphGame) else {}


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
    if game.board:
        board.draw_board(canvas, game.board, shades)
        canvas.legend = effects.legend(game, game.board)
    elif isinstance(game, Flower):
        flower.draw_flower(canvas, game, shades)
    elif isinstance(game, GraphGame):
        graph.draw_graph(canvas, game, shades)
    return canvas.finish(book)
