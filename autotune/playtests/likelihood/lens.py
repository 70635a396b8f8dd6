"""What a sheet's columns show of a game on the interpreter."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Floats, Ints
from autotune.core.records import Table
from autotune.engine.by_turns import ByTurns
from autotune.games.game import Game
from autotune.playtests.likelihood.kernels.noting import OF_THE_BOARD, Dropout, Tallying
from autotune.playtests.likelihood.kernels.playing import GOES_ON
from autotune.playtests.likelihood.levels import distinct
from autotune.playtests.reading.headings import MONEY, SQUARE
from autotune.playtests.sheet import PlayedGame
from autotune.process.names import Ending
from autotune.process.sides import side_of
from autotune.rules.book import ROLE
from autotune.rules.kernels.positions import ALL, Reading
from autotune.rules.program import Program

BANKRUPT = "bankrupt"  # as an ending, whatever node it happens on
_NOWHERE = -1
_NO_CARD = -1


class Watched(NamedTuple):
    """The columns of a sheet that take any work to find."""

    counters: Sequence[str] = ()
    tallies: Sequence[str] = ()
    has_endings: bool = False


class Conclusion(NamedTuple):
    """How a game turned out."""

    ending: str | None  # a track has no names for them
    seats: tuple[int, ...]  # that won, from 1
    roles: tuple[str, ...]  # theirs

    def fits(self, played: PlayedGame) -> bool:
        return (
            played.ending in (None, self.ending)
            and played.role in (None, *self.roles)
            and (played.seats is None or set(played.seats) == set(self.seats))
        )


class TurnEnds(NamedTuple):
    """How things stand at the end of some turns."""

    values: Floats  # by turn, and each of the `readings`
    dropouts: Table[Dropout]
    endings: Ints  # labels, or GOES_ON
    winners: Ints  # seats from 0; or below 0, if there is none


def ending_number(game: Game, ending: str | None) -> int:
    """Those that a sheet can't name share the last."""
    names = game.ending_names
    return names.index(ending) if ending in names else len(names)


def needs_telling(game: Game, watched: Watched) -> bool:
    """Only the log of a game that is told has the named squares, and where a pawn dropped out."""
    return game.has_pawns and any(watched)


class Lens:
    def __init__(self, game: Game, turns: ByTurns, program: Program, watched: Watched) -> None:
        self.program = program
        self.counters = list(watched.counters)
        self.status_cell = turns.status_cell(program)
        self.tallying = _tallying(game, turns, program, watched.tallies)
        self._game = game

    def readings(self, mover: int) -> list[Reading]:
        """The counters. Then what a conclusion needs: the mover's place, or each seat's role."""
        readings = [self._reading(name, mover) for name in self.counters]
        if self._game.has_pawns:
            return [*readings, self._reading(SQUARE, mover)]
        seats = range(self.program.players) if self.program.roles else ()
        return [*readings, *(self._reading(ROLE, seat) for seat in seats)]

    def _reading(self, name: str, seat: int) -> Reading:
        counter = self.program.counters[name]
        return Reading(counter.cell, seat if counter.is_own else ALL, is_label=1)

    def shown(self, ends: TurnEnds) -> Floats:
        """By turn: the counters, and then the ending. NaN for one that a dropout takes along."""
        conclusions, which = self.conclusions(ends)
        endings = [ending_number(self._game, one.ending) for one in conclusions]
        last = np.array([*endings, GOES_ON], float)[which]
        shown = np.column_stack([ends.values[:, : len(self.counters)], last])
        out = np.flatnonzero(ends.dropouts["ending"])
        kept = {SQUARE: "square", MONEY: "balance"}
        for column, name in enumerate(self.counters if len(out) else ()):
            if name in kept:
                shown[out, column] = ends.dropouts[kept[name]][out]
            elif self.program.counters[name].is_own:
                shown[out, column] = np.nan
        return shown

    def conclusions(self, ends: TurnEnds) -> tuple[list[Conclusion], Ints]:
        """The different ones; and by turn, its index among those, or GOES_ON."""
        over = np.flatnonzero(ends.endings != GOES_ON)
        numbers = np.full(len(ends.endings), GOES_ON)
        if not len(over):
            return [], numbers
        more = np.nan_to_num(ends.values[over, len(self.counters) :]).astype(np.int64)
        if self._game.has_pawns:
            dropouts = ends.dropouts[over]
            more[:, 0] = np.where(dropouts["ending"], dropouts["square"], more[:, 0])
            more[dropouts["ending"] == Ending.BANKRUPT] = _NOWHERE
        kinds, kind = distinct(np.column_stack([ends.endings[over], ends.winners[over], more]))
        each = [self._conclusion(*row) for row in kinds.tolist()]
        different = list(dict.fromkeys(each))
        numbers[over] = np.array(list(map(different.index, each)))[kind]
        return different, numbers

    def _conclusion(self, ending: int, winner: int, *more: int) -> Conclusion:
        game = self._game
        labels = self.program.labels
        side = side_of(self.program.sides, winner) if winner >= 0 else ()
        seats = tuple(seat + 1 for seat in side)
        if game.has_track:
            return Conclusion(None, seats, ())
        if game.has_pawns:
            place = more[0]
            return Conclusion(
                BANKRUPT if place == _NOWHERE else game.places.label(place), seats, ()
            )
        roles = tuple(labels[more[seat]] for seat in side) if more else ()
        return Conclusion(labels[ending], seats, roles)


def _tallying(game: Game, turns: ByTurns, program: Program, tallies: Sequence[str]) -> Tallying:
    namings = {at: one for at, name in enumerate(tallies) if (one := turns.naming(name))}
    places = game.places.numbers.stop if namings else 0
    most_cards = max((len(naming.cards) for naming in namings.values()), default=0)
    tallying = Tallying(
        labels=np.full(len(tallies), OF_THE_BOARD),
        pieces=np.zeros((len(tallies), places), np.int64),
        plain=np.zeros((len(tallies), places), np.bool_),
        cards=np.full((len(tallies), most_cards), _NO_CARD),
    )
    for at, name in enumerate(tallies):
        if naming := namings.get(at):
            tallying.pieces[at] = naming.pieces
            tallying.plain[at] = naming.plain
            tallying.cards[at, : len(naming.cards)] = naming.cards
        else:
            tallying.labels[at] = program.labels.index(name)
    return tallying
