"""The same game, with other players at the table."""

from autotune.core.files import Value
from autotune.formats.load import read_game
from autotune.games.game import Game


def played_by(game: Game, style: Value) -> Game:
    """With no mistakes. The `style` is as [play] has it, or None for the default."""
    play = game.document.get("play", {}) | {"style": style, "mistakes": None}
    play = {key: value for key, value in play.items() if value is not None}
    document = game.document | {"play": play}
    if not play:
        del document["play"]
    return game if document == game.document else read_game(document, game.file)
