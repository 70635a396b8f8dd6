"""One search has one kind of player: the one that the designer's own game has.

A file with no `style` gets strong play wherever best play is out of reach. Left at that, some
candidates would be solved and others learned, and their figures could not be compared.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from weakref import WeakKeyDictionary

from autotune.answers.answers import answers_of
from autotune.core.errors import InputError
from autotune.core.files import Document, Value
from autotune.formats.across import Setting, game_in
from autotune.formats.load import read_game
from autotune.games.game import Game
from autotune.metrics.evaluator import queries_of
from autotune.metrics.registry import Metric
from autotune.process import queries as ask
from autotune.process.play import BEST, STRONG

_found_out = WeakKeyDictionary[Game, bool]()  # since listing a board's table may take seconds


def has_strong_play(game: Game) -> bool:
    """Nothing is learned to find that out."""
    if not game.chooses:
        return False
    if game not in _found_out:
        answers = answers_of(game, games=1)
        if game.play.may_turn_strong and game.seats > 1:
            with suppress(InputError):  # it shows again, if a goal is about the table
                answers.likely_games([ask.SeatWins(1)])  # which lists the table
        _found_out[game] = answers.strong is not None
    return _found_out[game]


def needs_learning(game: Game, metrics: Callable[[], Sequence[Metric]]) -> bool:
    """A board's lone pawn may still be solved, though its table has strong play."""
    if not has_strong_play(game):
        return False
    with suppress(InputError):  # such as of a seat that only the candidates have
        if not answers_of(game).lone_strong:
            return any(isinstance(query, ask.NOT_OF_A_LONE_PAWN) for query in queries_of(metrics()))
    return True


def played_like(own: Game, document: Document) -> Document:
    """If the designer's game has strong play only by default, this version of it asks for that."""
    if "style" in document.get("play", {}) or not has_strong_play(own):
        return document
    return with_play(document, style=STRONG)


def as_a_candidate(game: Game) -> Game:
    """It has strong play only if its file asks. Where best play is out of reach, it is refused."""
    if game.play.why_strong:
        return read_game(with_play(game.document, style=BEST), game.file)
    if game.play.may_turn_strong:
        return replace(game, play=replace(game.play, is_default=False))
    return game


def read_candidate(document: Document, file: str) -> Game:
    return as_a_candidate(read_game(document, file))


def own_games(game: Game, settings: Sequence[Setting], goal: str) -> list[Game]:
    """The designer's game in each setting. If it has strong play, they all have."""
    document = played_like(game, game.document)
    own = game if document is game.document else read_game(document, game.file)
    return [game_in(own, setting, goal) for setting in settings]


def version_in(setting: Setting, own: Game, document: Document, goal: str) -> Game:
    """A candidate in one setting, where the designer's game is `own`."""
    game = read_candidate(played_like(own, document), own.file)
    return as_a_candidate(game_in(game, setting, goal))


def with_play(document: Document, **values: Value) -> Document:
    return document | {"play": document.get("play", {}) | values}
