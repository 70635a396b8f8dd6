"""The rows of a sheet of games, sorted by which of their columns are filled in."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints
from autotune.playtests.likelihood.kernels.playing import FIRST_TALLY
from autotune.playtests.likelihood.lens import Conclusion, Watched
from autotune.playtests.sheet import LENGTHS, PlayedGame

_FAR_OUT = 4  # times as long as the usual row


class RowChances(NamedTuple):
    log_chances: Floats  # by row: -inf for one that the rules can't produce
    is_exact: bool


class LikeRows(NamedTuple):
    """Rows with the same columns. Far longer ones are kept apart, as they take far more work."""

    totals: Sequence[int]  # as `playing.py` numbers them
    clock: int | None  # the one among those that says how far they had come, if they are broken off
    places: Ints  # this and the next two are by row
    games: Sequence[PlayedGame]
    values: Floats  # and by total

    def matching(self, conclusions: Sequence[Conclusion]) -> Flags:
        """By row and conclusion."""
        keys = [(game.ending, game.seats, game.role) for game in self.games]
        by_key = dict(zip(keys, self.games, strict=True))
        fits = {key: [one.fits(game) for one in conclusions] for key, game in by_key.items()}
        return np.array([fits[key] for key in keys], np.bool_)


def watched_in(games: Sequence[PlayedGame]) -> Watched:
    tallies = dict.fromkeys(name for game in games for name in game.tallies)
    return Watched(tallies=list(tallies), has_endings=any(game.ending for game in games))


def longest_in(games: Sequence[PlayedGame]) -> int:
    """The most turns, rounds or moves that any of them has."""
    return max((length for game in games for length in game.lengths.values()), default=0)


def clock_of(game: PlayedGame) -> int | None:
    """The first of its lengths."""
    return next((at for at, name in enumerate(LENGTHS) if name in game.lengths), None)


def _totals_of(game: PlayedGame, tallies: Sequence[str]) -> dict[int, float]:
    """A game may be broken off within a round, so only its clock and its moves are sure."""
    lengths = {LENGTHS.index(name): float(length) for name, length in game.lengths.items()}
    if not game.is_finished and "turns" in game.lengths:
        lengths.pop(LENGTHS.index("rounds"), None)
    own = {FIRST_TALLY + tallies.index(name): total for name, total in game.tallies.items()}
    return dict(sorted((lengths | own).items()))


def sorted_rows(games: dict[int, PlayedGame], tallies: Sequence[str]) -> list[LikeRows]:
    """The `games` are by their places. One that was broken off at no known time says nothing."""
    totals = {place: _totals_of(game, tallies) for place, game in games.items()}
    lengths = {place: longest_in([game]) for place, game in games.items()}
    far_out = _FAR_OUT * median([length for length in lengths.values() if length] or [0])
    alike = defaultdict(list)
    for place, game in games.items():
        clock = None if game.is_finished else clock_of(game)
        if game.is_finished or clock is not None:
            alike[tuple(totals[place]), clock, lengths[place] > far_out].append(place)
    return [
        LikeRows(
            totals=columns,
            clock=clock,
            places=np.array(places),
            games=[games[place] for place in places],
            values=np.array([list(totals[place].values()) for place in places]),
        )
        for (columns, clock, _), places in alike.items()
    ]
