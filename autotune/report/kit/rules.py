"""The rules, as the kit prints them."""

from autotune.core.files import Document
from autotune.core.words import printable
from autotune.formats.row_words import notes_on_words
from autotune.games.game import Game
from autotune.report.forms import rulebook


def chapters(game: Game) -> list[Document]:
    return [
        {"title": title, "lines": [{"text": printable(t), "depth": d} for t, d in lines]}
        for title, lines in rulebook(game)
    ]


def notes_on_rules(game: Game) -> list[str]:
    return list(notes_on_words(game.tables, game.numbers))
