"""How well a network plays: on fresh games, against other players."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Floats
from autotune.core.clock import checkpoint
from autotune.core.estimate import Z_95, Estimate, sampled
from autotune.learner.kernels.network import Network
from autotune.learner.kernels.practice import LEARNER, OTHER, RIVAL, Drill
from autotune.learner.outlook import Outlook
from autotune.learner.rounds import Gym

_TESTING = 1  # a second number of the seed, so that no test game was learned from
_GAMES_AT_A_GO = 500  # between two looks at the clock


class ExamScore(NamedTuple):
    """In the aim. With several sides it is the chance to win, and between two a draw is half."""

    mean: float
    error: float  # the standard one
    games: int
    cut: int  # of those: broken off, as they went on too long

    @property
    def estimate(self) -> Estimate:
        return sampled(self.mean, self.mean - Z_95 * self.error, self.mean + Z_95 * self.error)


class Examiner(NamedTuple):
    games: int  # for one score
    longest_game: int  # in steps
    seed: int
    jobs: int

    def score(
        self, outlooks: Sequence[Outlook], ours: Network, theirs: Network | None
    ) -> ExamScore:
        """It takes each side in turn, at the outlook for that side.

        The others play by `theirs`; or else by their Program's styles, or at random.
        """
        sides = outlooks[0].program.sides
        networks = [ours, theirs or ours]
        parts = []
        for outlook, side in zip(outlooks, sides, strict=True):
            seats = [RIVAL if theirs else OTHER] * outlook.program.players
            seats = [LEARNER if seat in side else who for seat, who in enumerate(seats)]
            parts.append(self._play(outlook, networks, seats, side[0], self.games // len(sides)))
        return _together(parts, outlooks[0])

    def score_of_others(self, outlook: Outlook, network: Network) -> ExamScore:
        """Of a game of one side, played by its Program's styles or at random."""
        seats = [OTHER] * outlook.program.players
        return _together([self._play(outlook, [network], seats, 0, self.games)], outlook)

    def _play(
        self, outlook: Outlook, networks: Sequence[Network], seats: list[int], seat: int, games: int
    ) -> tuple[Floats, int]:
        """What each game was worth to the seat, and how many were broken off."""
        games = max(games, 2)
        rounds = []
        with ThreadPoolExecutor(self.jobs) as threads:
            gym = Gym(outlook, networks, threads, self.jobs)
            for first in range(0, games, _GAMES_AT_A_GO):
                checkpoint()
                drill = Drill(first, self.longest_game, 0, 0)
                count = min(_GAMES_AT_A_GO, games - first)
                rounds.append(gym.play((self.seed, _TESTING, seat), np.array(seats), drill, count))
        scores = np.concatenate([played.scores[:, seat] for played in rounds])
        return scores, sum(played.cut for played in rounds)


def _together(parts: Sequence[tuple[Floats, int]], outlook: Outlook) -> ExamScore:
    scores = [outlook.in_the_aim(worths) for worths, _ in parts]
    variance = sum(one.var(ddof=1) / len(one) for one in scores)
    return ExamScore(
        mean=float(np.mean([one.mean() for one in scores])),
        error=float(np.sqrt(variance)) / len(scores),
        games=sum(map(len, scores)),
        cut=sum(cut for _, cut in parts),
    )
