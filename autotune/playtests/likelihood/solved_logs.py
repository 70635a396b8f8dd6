"""Following a log through a solved game. All that it leaves out is summed over, exactly."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints
from autotune.playtests.likelihood.kernels.flowing import flow
from autotune.playtests.likelihood.kernels.playing import GOES_ON
from autotune.playtests.likelihood.levels import Allowance, TooMuchWork
from autotune.playtests.likelihood.logs import Belief, Outlook, WrittenLogs, matching
from autotune.playtests.likelihood.matrices import (
    ENTRIES_A_ROW,
    MOST_ENTRIES,
    WholeTurns,
    matrices_of,
)
from autotune.playtests.likelihood.walk import Walk

_MOST_WORK = 2_000_000_000  # steps, for a whole sheet: some ten seconds
_WORK_OF_A_ROW = 5_000  # in steps that take as long as its calls to numpy
_MOST_LINEUPS = 500


class Turns:
    """A solved game, a whole turn at a time. A `way` is a step that ends a turn."""

    def __init__(self, walk: Walk) -> None:
        chain = walk.chain
        steps = np.flatnonzero(walk.ends_a_turn)
        ends = walk.turn_ends(steps)
        self.start = chain.start
        self.shown = walk.lens.shown(ends)  # this and the next three are by way
        self.targets = chain.target[steps].astype(np.int64)
        self.movers = walk.movers[steps]
        self.is_lost = (ends.endings != GOES_ON) & (ends.winners < 0)
        self._way = np.cumsum(walk.ends_a_turn) - 1  # by step
        self._walk = walk
        self._allowance = Allowance(_MOST_WORK)
        self._channels = walk.channels(~walk.ends_a_turn)

    def from_any_of(self, states: Ints, chances: Floats) -> tuple[Ints, Floats]:
        """The ways that the next turn can end, and their chances."""
        groups = np.zeros(len(states), np.int64)
        _, steps, chances, work = flow(
            self._channels, groups, states, chances, self._allowance.left
        )
        self._allowance.spend(work + _WORK_OF_A_ROW)
        return self._way[steps[chances > 0]], chances[chances > 0]

    def matrices(self, logs: WrittenLogs) -> Floats | None:
        """None, if they would take longer to make than the rows take to follow."""
        most_work = min(ENTRIES_A_ROW * len(logs.kinds), MOST_ENTRIES)
        states = np.unique(self.targets)
        count = 1 + len(states)  # with the start
        if len(logs.different) * count**2 > most_work:
            return None
        starts = np.append(self.start, states)
        sources, steps, chances, work = flow(
            self._channels, np.arange(count), starts, np.ones(count), most_work
        )
        if work + len(logs.different) * len(steps) > most_work:
            self._channels = self._walk.channels(~self._walk.ends_a_turn)
            return None
        ways = self._way[steps]
        targets = 1 + np.searchsorted(states, self.targets[ways])
        return matrices_of(WholeTurns(sources, targets, chances, self.shown[ways]), count, logs)


@dataclass(frozen=True, eq=False)
class TableBelief:
    """A chance for each of some positions, of the whole table or of one pawn."""

    turns: Turns
    states: Ints
    chances: Floats

    @cached_property
    def next_turn(self) -> tuple[Ints, Floats]:
        return self.turns.from_any_of(self.states, self.chances)

    def ahead(self, written: Floats) -> Outlook:
        ways, chances = self.next_turn
        return Outlook(self.turns.shown[ways], chances, partial(self.after, ways))

    def after(self, ways: Ints, chances: Floats) -> "TableBelief":
        kept = np.flatnonzero(chances)
        return TableBelief(self.turns, self.turns.targets[ways[kept]], chances[kept])

    def ways_of_a_slip(self, written: Floats) -> tuple[Ints, Floats]:
        """Half goes to the turns that could be, and half to any of this seat's that look so."""
        turns = self.turns
        ways, chances = self.next_turn
        is_alike = matching(turns.shown, written) & np.isin(turns.movers, turns.movers[ways])
        alike = np.flatnonzero(is_alike)
        both = np.append(chances / chances.sum(), np.ones(len(alike)) / max(len(alike), 1))
        return np.append(ways, alike), both / both.sum()

    def after_a_slip(self, outlook: Outlook, written: Floats) -> "TableBelief":
        return self.after(*self.ways_of_a_slip(written))


class _Lineup(NamedTuple):
    """Who is still in a race. Given that, no pawn has a bearing on another."""

    chance: float
    pawns: tuple[TableBelief, ...]  # the next to move is the first


@dataclass(frozen=True, eq=False)
class RaceBelief:
    """A log may leave it open whether a player has dropped out, and so whose the later rows are."""

    lineups: Sequence[_Lineup]

    def ahead(self, written: Floats) -> Outlook:
        shown = [np.zeros((0, len(written)))]
        chances = [np.zeros(0)]
        for lineup in self.lineups:
            mover = lineup.pawns[0]
            ways, own_chances = mover.next_turn
            shown.append(mover.turns.shown[ways])
            shown[-1][_drops_out(lineup, ways), -1] = GOES_ON
            chances.append(lineup.chance * own_chances)
        cuts = np.cumsum(list(map(len, chances)))[1:-1]

        def then(new_chances: Floats) -> RaceBelief:
            ways = (lineup.pawns[0].next_turn[0] for lineup in self.lineups)
            return self._after(list(zip(ways, np.split(new_chances, cuts), strict=True)))

        return Outlook(np.concatenate(shown), np.concatenate(chances), then)

    def _after(self, turns: Sequence[tuple[Ints, Floats]]) -> "RaceBelief":
        """By lineup: the ways of its mover's turn, and their chances."""
        found = []
        for lineup, (ways, chances) in zip(self.lineups, turns, strict=True):
            mover, *others = lineup.pawns
            if out := chances[_drops_out(lineup, ways)].sum():
                found.append(_Lineup(out, tuple(others)))
            going = chances * (mover.turns.shown[ways, -1] == GOES_ON)
            if share := going.sum():
                found.append(_Lineup(share, (*others, mover.after(ways, going / share))))
        if len(found) > _MOST_LINEUPS:
            raise TooMuchWork
        return RaceBelief(found)

    def after_a_slip(self, outlook: Outlook, written: Floats) -> "RaceBelief":
        total = sum(lineup.chance for lineup in self.lineups)
        turns = []
        for lineup in self.lineups:
            ways, chances = lineup.pawns[0].ways_of_a_slip(written)
            turns.append((ways, chances * lineup.chance / total))
        return self._after(turns)


def _drops_out(lineup: _Lineup, ways: Ints) -> Flags:
    """By way: the mover is out, and the others play on."""
    return np.asarray(lineup.pawns[0].turns.is_lost[ways] & (len(lineup.pawns) > 1))


def at_the_start(turns: Sequence[Turns]) -> Belief:
    """Of the table's turns, or of each seat's in a race."""
    pawns = tuple(TableBelief(one, np.array([one.start]), np.ones(1)) for one in turns)
    return RaceBelief([_Lineup(1.0, pawns)]) if pawns[1:] else pawns[0]
