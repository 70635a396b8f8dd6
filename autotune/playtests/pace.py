"""The seconds that a move takes, from the minutes of whole games."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from autotune.games.game import Game
from autotune.playtests.likelihood.replicas import whole_games
from autotune.playtests.likelihood.stage import with_players
from autotune.playtests.sheet import PlayedGame, PlaytestSheet

_GAMES = 4_000  # that give the moves in a turn, to about 1%
_LONGEST = 10_000  # turns: nobody times a longer game, and some games have no end


class Pace(NamedTuple):
    seconds: float  # for a move
    interval: tuple[float, float] | None  # 95%. One game gives none
    games: int  # that were timed
    counts_moves: bool  # the sheet has them all. Otherwise they are worked out from the game


def _mean_lengths(game: Game) -> Mapping[str, float]:
    played = whole_games(game, _GAMES, longest=_LONGEST)
    return {
        name: float(np.mean([one.lengths[name] for one in played])) for name in played[0].lengths
    }


def pace_of(game: Game, sheet: PlaytestSheet, left_out: Collection[int] = ()) -> Pace | None:
    """All the seconds over all the moves, so that the game's `minutes` are then the sheet's."""
    usual = cache(lambda players: _mean_lengths(with_players(game, players, sheet.file)))

    def moves_of(one: PlayedGame) -> float:
        if "moves" in one.lengths:
            return one.lengths["moves"]
        means = usual(one.players)
        unit = next((name for name in ("turns", "rounds") if name in one.lengths), None)
        return float(means["moves"] * (one.lengths[unit] / means[unit] if unit else 1))

    timed = [one for one in sheet.games if one.minutes and one.row not in left_out]
    timed = [one for one in timed if one.is_finished or one.lengths]
    seconds = 60 * np.array([one.minutes for one in timed], float)
    moves = np.array([moves_of(one) for one in timed], float)
    if not moves.sum():
        return None
    pace = float(seconds.sum() / moves.sum())
    interval = None
    if timed[1:]:  # the usual error of a ratio of two sums
        error = (seconds - pace * moves).std(ddof=1) * np.sqrt(len(timed)) / moves.sum()
        reach = float(stdtrit(len(timed) - 1, 0.975) * error)
        interval = (max(pace - reach, 0), pace + reach)
    return Pace(pace, interval, len(timed), all("moves" in one.lengths for one in timed))
