"""The census of a race, from that of each pawn alone. So its cost doesn't multiply with the seats.

The race ends in some seat's turn of some round. The seats before it have then had that round, and
the later ones have not. The pawns' totals add up, so their chances are convolved.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Floats, Ints
from autotune.core.clock import checkpoint
from autotune.playtests.likelihood.counting import Census, Counted, Totals, census_of, joined
from autotune.playtests.likelihood.kernels.playing import MOVES, ROUNDS, TURNS
from autotune.playtests.likelihood.lens import Conclusion
from autotune.playtests.likelihood.levels import NO_CAP, Allowance, distinct
from autotune.playtests.likelihood.walk import Walk

_WORK_OF_A_PRODUCT = 10_000  # in steps that take as long as its calls to numpy
_WORK_OF_A_PAIR = 20


class _Odds(NamedTuple):
    """Some levels of all the totals but the rounds, and the chance of each."""

    levels: Ints
    chances: Floats


class _Algebra:
    def __init__(self, caps: Ints, allowance: Allowance) -> None:
        self._caps = caps
        self._allowance = allowance
        self.never = _Odds(np.zeros((0, len(caps)), np.int64), np.zeros(0))

    def _merged(self, levels: Ints, chances: Floats) -> _Odds:
        kept = np.flatnonzero((levels <= self._caps).all(axis=1) & (chances > 0))
        different, index = distinct(levels[kept])
        return _Odds(different, np.bincount(index, chances[kept], len(different)).astype(float))

    def either(self, *parts: _Odds) -> _Odds:
        some = [part for part in parts if len(part.chances)]
        if not some[1:]:
            return some[0] if some else self.never
        return self._merged(*map(np.concatenate, zip(*some, strict=True)))

    def _both(self, one: _Odds, other: _Odds) -> _Odds:
        pairs = len(one.chances) * len(other.chances)
        self._allowance.spend(_WORK_OF_A_PRODUCT + _WORK_OF_A_PAIR * pairs)
        levels = (one.levels[:, None] + other.levels).reshape(pairs, len(self._caps))
        chances = np.outer(one.chances, other.chances).ravel()
        return self._merged(levels, chances) if pairs > 1 else _Odds(levels, chances)

    def all_of(self, parts: Sequence[_Odds]) -> _Odds:
        can_be = all(len(part.chances) for part in parts)
        return reduce(self._both, parts) if can_be else self.never

    def by_round(self, totals: Totals) -> dict[int, _Odds]:
        """The rounds are the first column."""
        order = np.argsort(totals.levels[:, 0], kind="stable")
        rounds, firsts = np.unique(totals.levels[order, 0], return_index=True)
        found: dict[int, _Odds] = defaultdict(lambda: self.never)
        for number, own in zip(rounds.tolist(), np.split(order, firsts[1:]), strict=False):
            found[number] = _Odds(totals.levels[own, 1:], np.exp(totals.log_chances[own]))
        return found


class _Runner:
    """One pawn. Each list or dict is by the rounds that it has had."""

    def __init__(
        self, walk: Walk, counted: Counted, algebra: _Algebra, allowance: Allowance
    ) -> None:
        census = census_of(walk, counted._replace(clock=ROUNDS), allowance)
        self.ended = {one: algebra.by_round(totals) for one, totals in census.ended.items()}
        self.going = algebra.by_round(census.going)
        self.last = max(max(rounds, default=0) for rounds in (self.going, *self.ended.values()))
        self.moving = self.going  # about to make a move in that round
        if counted.clock == MOVES:
            self.moving = algebra.by_round(census_of(walk, counted, allowance).going)
        self._algebra = algebra
        self._out = [algebra.never]

    def out(self, rounds: int) -> _Odds:
        """By then."""
        while len(self._out) <= rounds:
            now = (by[len(self._out)] for one, by in self.ended.items() if not one.seats)
            self._out.append(self._algebra.either(self._out[-1], *now))
        return self._out[rounds]

    def not_won(self, rounds: int) -> _Odds:
        return self._algebra.either(self.going[rounds], self.out(rounds))


def _ways(
    runners: Sequence[_Runner], number: int, clock: int | None
) -> Iterator[tuple[Conclusion | None, list[_Odds]]]:
    """For the race to end in this round; or with no conclusion, to be broken off.

    Each has the parts that must all happen.
    """
    for seat, runner in enumerate(runners):
        earlier = runners[:seat]
        later = runners[seat + 1 :]
        rivals = [one.not_won(number) for one in earlier]
        rivals += (one.not_won(number - 1) for one in later)
        all_out = [one.out(number) for one in earlier] + [one.out(number - 1) for one in later]
        for conclusion, by_round in runner.ended.items():
            if conclusion.seats:
                yield conclusion._replace(seats=(seat + 1,)), [by_round[number], *rivals]
            else:
                yield conclusion, [by_round[number], *all_out]
        if clock == TURNS:
            yield None, [runner.going[number - 1], *rivals]
        elif clock == MOVES:
            yield None, [runner.moving[number], *rivals]
        elif clock == ROUNDS:  # this seat is the first that is still in, as the next round begins
            others = [*all_out[:seat], *(one.not_won(number) for one in later)]
            yield None, [runner.going[number], *others]


def census_of_a_race(
    walks: Sequence[Walk], counted: Counted, rounds: Collection[int], allowance: Allowance
) -> Census:
    """If the `rounds` are counted, only these are of interest. Raises TooMuchWork."""
    others = [at for at, total in enumerate(counted.totals) if total != ROUNDS]
    caps = counted.wanted.max(axis=0)
    cap_of = dict(zip(counted.totals, caps.tolist(), strict=True))
    most_rounds = min(cap_of.get(ROUNDS, NO_CAP), cap_of.get(TURNS, NO_CAP))
    lone = Counted(
        totals=[ROUNDS, *(counted.totals[at] for at in others)],
        units=[1, *(counted.units[at] for at in others)],
        wanted=np.insert(counted.wanted[:, others], 0, most_rounds, axis=1),
        clock=counted.clock,
    )
    falls = [any((walk.amounts(total) < 0).any() for walk in walks) for total in lone.totals[1:]]
    algebra = _Algebra(np.where(falls, NO_CAP, caps[others]), allowance)
    by_walk = {walk: _Runner(walk, lone, algebra, allowance) for walk in dict.fromkeys(walks)}
    runners = [by_walk[walk] for walk in walks]
    numbers: Iterable[int] = rounds or range(1, max(runner.last for runner in runners) + 2)
    found: dict[Conclusion | None, list[Totals]] = defaultdict(list)
    for number in numbers:
        checkpoint()
        for conclusion, parts in _ways(runners, number, counted.clock):
            levels, chances = algebra.all_of(parts)
            if ROUNDS in counted.totals:
                levels = np.insert(levels, counted.totals.index(ROUNDS), number, axis=1)
            found[conclusion].append(Totals(levels[chances > 0], np.log(chances[chances > 0])))
    width = len(counted.totals)
    ended = {one: joined(parts, width) for one, parts in found.items() if one}
    return Census(ended, joined(found[None], width))
