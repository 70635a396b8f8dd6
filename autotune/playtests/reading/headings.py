"""What the headings of a playtest sheet stand for."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from autotune.core.errors import MISSPELT, nearest
from autotune.formats.table_sheets.headings import field_name
from autotune.games.game import Game
from autotune.playtests.sheet import LENGTHS

GAME = "game"
MINUTES = "minutes"
WINNER = "winner"
ENDING = "ending"
PLAYERS = "players"
FINISHED = "finished"
TURN = "turn"
SEAT = "seat"
SQUARE = "square"
MONEY = "money"

_OTHER_NAMES = {
    GAME: ("match",),
    MINUTES: ("min", "mins", "duration", "time_min", "time_mins", "time_minutes"),
    WINNER: ("won", "won_by", "who_won", "winning_seat", "winning_team", "winning_role"),
    ENDING: ("end", "ended"),
    PLAYERS: ("player_count",),
    FINISHED: ("completed", "complete"),
    SEAT: ("player", "whose_turn"),
    SQUARE: ("position", "space", "node", "hex"),
}
# These might be meant so, and are only suggested. A `time` may be that of the clock.
_LIKELY = {"time": MINUTES, "length": "turns", "result": WINNER, "outcome": ENDING, "cash": MONEY}
# Words that add nothing, as in "No. of turns" and "Finished (y/n)".
_FILLER = re.compile(r"number|num|no|nr|id|of|in|total|taken|played|yes|y|n|h+|mm|m|ss")


class ColumnRole(Enum):
    FIXED = auto()  # a column that any game's sheet may have
    TALLY = auto()
    COUNTER = auto()


class Meaning(NamedTuple):
    name: str
    role: ColumnRole = ColumnRole.FIXED


class Likeness(IntEnum):
    """Of two headings for one thing, the likest is read."""

    LOOSE = auto()
    PLAIN = auto()  # but for capitals and spaces
    EXACT = auto()


def _singular(field: str) -> str:
    return re.sub(r"ies$", "y", field).removesuffix("s").removesuffix("e")


def _without_filler(field: str) -> str:
    return "_".join(word for word in field.split("_") if not _FILLER.fullmatch(word))


class Vocabulary:
    """The columns of one shape of sheet. A name of the game's own comes before one of ours."""

    def __init__(self, fixed: Iterable[str], own: Iterable[str], role: ColumnRole) -> None:
        self._exact = {name: Meaning(name) for name in fixed}
        self._exact |= {name: Meaning(name, role) for name in own}
        self._exact[GAME] = Meaning(GAME)
        self._plain = {field_name(name): meant for name, meant in self._exact.items()}
        self._loose = {
            _singular(other): Meaning(name)
            for name, others in _OTHER_NAMES.items()
            for other in others
            if self._exact.get(name) == Meaning(name)
        }
        self._loose |= {_singular(field): meant for field, meant in self._plain.items()}

    @property
    def names(self) -> list[str]:
        return list(self._exact)

    def find(self, heading: str) -> tuple[Meaning, Likeness] | None:
        if heading in self._exact:
            return self._exact[heading], Likeness.EXACT
        if not (field := field_name(heading)):
            return None
        if field in self._plain:
            return self._plain[field], Likeness.PLAIN
        for spelling in (_singular(field), _singular(_without_filler(field))):
            if spelling and spelling in self._loose:
                return self._loose[spelling], Likeness.LOOSE
        return None

    def near(self, heading: str) -> str | None:
        """What an unknown heading may have been meant for."""
        return next((name for name in self._guesses(field_name(heading)) if name), None)

    def _guesses(self, field: str) -> Iterator[str | None]:
        yield nearest(field, self._exact, MISSPELT) if len(field) > 2 else None
        for word in field.split("_"):
            yield self._plain[word].name if word in self._plain and word != GAME else None
            yield _LIKELY[word] if _LIKELY.get(word) in self._exact else None


def _endings(game: Game) -> list[str]:
    return [ENDING] if game.ending_names else []


def for_games(game: Game) -> Vocabulary:
    fixed = [*LENGTHS, MINUTES, WINNER, *_endings(game), PLAYERS, FINISHED]
    return Vocabulary(fixed, game.tallies, ColumnRole.TALLY)


def for_turns(game: Game) -> Vocabulary:
    counters = [name for name in (*game.counters, *game.label_counters) if name.isidentifier()]
    of_a_pawn = [SQUARE, MONEY] if game.purse else [SQUARE]
    fixed = [TURN, SEAT, *_endings(game), *(of_a_pawn if game.has_pawns else [])]
    return Vocabulary(fixed, counters, ColumnRole.COUNTER)
