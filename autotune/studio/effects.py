"""The form for a board's effects, and for the counters and numbers that they read.

It comes from the game's tables, so that it stays while a rule has a slip.
"""

import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.core.section import Section
from autotune.games.board import Board
from autotune.games.game import Game
from autotune.report.rulebook.effects import wording
from autotune.report.rulebook.pieces import card_words
from autotune.report.rulebook.words import squares
from autotune.studio.draft import GAME, Draft
from autotune.studio.edits.named_values import TABLES, table_of


def _effect(table: Section, name: str, game: Game | None) -> Document:
    form: Document = {
        "name": name,
        "words": str(table.data.get("words", "")).strip(),
        "do": textwrap.dedent(str(table.data.get("do", ""))).strip(),
        "keys": {key: table.path_of(key) for key in ("words", "do")},
        "printed": [],
        "squares": "",
    }
    if game and (board := game.board):
        form["printed"] = [line._asdict() for line in wording(game, board.effects[name])]
        form["squares"] = squares(at for at, one in board.special.items() if one.effect == name)
    return form


def _cards(board: Board) -> Iterator[Document]:
    for name, deck in board.decks.items():
        for index, (_, card) in enumerate(deck.cards):
            words = card.name or card_words(board, replace(card, effect=""))
            if card.effect and words == "nothing happens":
                words = "a card of its own"
            yield {"deck": name, "card": index, "words": words, "effect": card.effect}


def _named_values(tables: Document) -> Iterator[Document]:
    for path in TABLES:
        table = table_of(tables, path)
        for name, value in table.data.items():
            yield {"table": path, "name": name, "value": value, "key": table.path_of(name)}


def effects_form(draft: Draft, game: Game | None) -> Document | None:
    """None unless it is a board whose tables can be read. `game` is None while it has a fault."""
    with suppress(InputError):
        tables = draft.game_tables
        if "board" in tables:
            effects = Section(tables, GAME).table("effects")
            return {
                "effects": [_effect(effects.table(name), name, game) for name in effects],
                "cards": list(_cards(game.board)) if game and game.board else [],
                "values": list(_named_values(tables)),
                "has_players": "players" in tables,
            }
    return None
