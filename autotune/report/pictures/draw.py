"""Choose the picture for a game."""

import numpy as np

from autotune.core import limits
from autotune.core.arrays import gather
from autotune.core.errors import InputError
from autotune.formats.load import GameOrPath, as_game
from autotune.games.board_game import BoardGame
from autotune.games.game import Game
from autotune.games.graph import Flower, GraphGame
from autotune.report.pictures.board import draw_board
from autotune.report.pictures.flower import draw_flower
from autotune.report.pictures.graph import draw_graph
from autotune.report.pictures.rules import draw_rules
from autotune.solver.solution import Solution

_MOST = dict.fromkeys(("square", "hex"), limits.DRAWN_SQUARES)
_MOST |= {"node": limits.DRAWN_NODES, "state": limits.DRAWN_STATES}


def can_draw(game: Game) -> bool:
    return bool(game.program) or len(game.places.numbers) <= _MOST[game.places.noun]


def draw(game: GameOrPath, *, heat: bool = False) -> str:
    """A game's picture as SVG. With `heat`, the busier squares are darker."""
    if not can_draw(game := as_game(game)):
        problem = f"a picture holds {_MOST[game.places.noun]:,} places, and this game has more."
        raise InputError(game.file, "", problem, "Try `autotune export --to dot`.")
    if game.program:
        if heat:
            raise InputError(
                game.file, "--heat", "a game of rules has no squares.", "Leave it out."
            )
        return draw_rules(game)
    shades: dict[int, float] = {}
    caption = []
    if heat:
        passage, numbers = Solution(game.chain).passage, game.places.numbers
        visits = passage.visits if passage.ends else passage.long_run
        by_place = gather(passage.chain.place, np.asarray(visits, float), numbers.stop)
        shades = {place: float(by_place[place]) for place in numbers}
        what = "mean moves begun there in a game" if passage.ends else "share of the long run"
        caption.append(f"The shade and the small figure give the {what}.")
    if isinstance(game, BoardGame):
        return draw_board(game, shades, caption)
    if isinstance(game, Flower):
        return draw_flower(game, shades, caption)
    assert isinstance(game, GraphGame)
    return draw_graph(game, shades, caption)
