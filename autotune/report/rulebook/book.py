"""Choose the rulebook for a game."""

from autotune.games.game import Game
from autotune.games.graph import Flower, GraphGame
from autotune.games.rules_game import RulesGame
from autotune.report.rulebook.board import of_a_board
from autotune.report.rulebook.chart import of_a_chart, of_a_flower
from autotune.report.rulebook.turn import of_a_turn
from autotune.report.rulebook.words import Chapter


def rulebook(game: Game) -> list[Chapter]:
    if game.board:
        return of_a_board(game, game.board)
    if isinstance(game, Flower):
        return of_a_flower(game)
    if isinstance(game, GraphGame):
        return of_a_chart(game)
    assert isinstance(game, RulesGame)
    return of_a_turn(game)
