"""Following a log through a game that can only be played: a particle filter (Gordon, 1993).

Many games play the next turn. Those that show what was written are kept, and copied.
"""

from dataclasses import dataclass

import numpy as np

from autotune.core.arrays import Floats
from autotune.playtests.likelihood.crowd import Croupier, Crowd
from autotune.playtests.likelihood.logs import Belief, Outlook, WrittenLogs, matching

_TURNS = 1_000_000  # that are played for a whole sheet: under a second
_FEWEST_GAMES = 300
_MOST_GAMES = 20_000
_FEW_ALIKE = 10  # with fewer games that show a row, its chance is too rough
_SECOND_LOOK = 10  # times as many games then play that turn


def games_for(logs: WrittenLogs) -> int:
    return int(np.clip(_TURNS // len(logs.cells), _FEWEST_GAMES, _MOST_GAMES))


def least_chance(logs: WrittenLogs) -> float:
    """For a row that never came up: as if half a game had shown it."""
    return 0.5 / (_SECOND_LOOK * games_for(logs))


@dataclass(frozen=True, eq=False)
class CrowdBelief:
    croupier: Croupier
    games: int  # that play each turn
    crowd: Crowd
    chances: Floats  # by game of the crowd

    def ahead(self, written: Floats) -> Outlook:
        outlook = self._played(self.games)
        if matching(outlook.shown, written).sum() < _FEW_ALIKE:
            return self._played(_SECOND_LOOK * self.games)
        return outlook

    def _played(self, games: int) -> Outlook:
        """Each game is copied in proportion to its chance, with no luck in that."""
        running = np.cumsum(self.chances * self.crowd.goes_on)
        going = running[-1] if len(running) else 0
        marks = (np.arange(games if going else 0) + 0.5) * going / games
        crowd = self.croupier.after_a_turn(self.crowd.picked(np.searchsorted(running, marks)))
        return Outlook(
            shown=self.croupier.lens.shown(crowd.turn_ends),
            chances=np.full(len(crowd), going / games),
            then=lambda chances: CrowdBelief(self.croupier, self.games, crowd, chances),
        )

    def after_a_slip(self, outlook: Outlook, written: Floats) -> Belief:
        """The row may only be rare. So half goes to the games that come nearest to it."""
        distances = np.nansum(np.abs(outlook.shown - written), axis=1)
        is_nearest = distances == distances.min()
        return outlook.then((is_nearest / is_nearest.sum() + 1 / len(distances)) / 2)


def new_crowd(croupier: Croupier, logs: WrittenLogs) -> CrowdBelief:
    return CrowdBelief(croupier, games_for(logs), croupier.new_games(1), np.ones(1))
