"""Who plays for which figures, where strong play sits at a board's table."""

from autotune.answers.answers import Answers
from autotune.games.game import Game
from autotune.process.play import BEST, RANDOM


def notes_on_the_lone_pawn(game: Game, answers: Answers) -> list[str]:
    if not (game.has_pawns and game.seats > 1 and answers.strong):
        return []
    style = game.play.styles[0]
    if answers.lone_strong:
        plays = "is played by strong play that has learned to play alone"
    elif style == BEST or 0 in game.play.strong_seats:
        plays = "plays its best"
    else:
        plays = "chooses at random" if style == RANDOM else f"follows the style `{style}`"
    return [
        "Strong play sits at the table, for the rounds, minutes, leads and each seat's chance to "
        f"win. The other figures are of one pawn alone, which {plays}."
    ]
