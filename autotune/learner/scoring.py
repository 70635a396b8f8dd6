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
ENDLESS_TURNS = 100  # of a test game, if the rules have no ending. All players get as many
_GAMES_AT_A_GO = 250  # between two looks at the clock


class ExamScore(NamedTuple):
    """In the aim. With several sides it is the chance to win, and all share a draw."""

    mean: float
    error: float  # the standard one
    games: int
    cut: int  # of those: broken off, as they went on too long

    @property
    def estimate(self) -> Estimate:
        return sampled(self.mean, self.mean - Z_95 * self.error, self.mean + Z_95 * self.error)


class ExamResults(NamedTuple):
    scores: Sequence[Floats]  # by side and game, as in an ExamScore
    cut: int

    @property
    def score(self) -> ExamScore:
        variance = sum(one.var(ddof=1) / len(one) for one in self.scores)
        return ExamScore(
            mean=float(np.mean([one.mean() for one in self.scores])),
            error=float(np.sqrt(variance)) / len(self.scores),
            games=sum(map(len, self.scores)),
            cut=self.cut,
        )


def joined_results(parts: Sequence[ExamResults]) -> ExamResults:
    """Each is of other sides."""
    scores = [one for part in parts for one in part.scores]
    return ExamResults(scores, sum(part.cut for part in parts))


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
        sides = zip(outlooks, outlooks[0].program.sides, strict=True)
        parts = [self.results(outlook, side, ours, theirs) for outlook, side in sides]
        return joined_results(parts).score

    def results(
        self, outlook: Outlook, side: Sequence[int], ours: Network, theirs: Network | None
    ) -> ExamResults:
        """One side's part of a `score`. With no seats in `side`, it is the first seat's."""
        others = RIVAL if theirs else OTHER
        seats = [LEARNER if seat in side else others for seat in range(outlook.program.players)]
        return self._play(outlook, [ours, theirs or ours], seats, min(side, default=0))

    def score_of_others(self, outlook: Outlook, network: Network) -> ExamScore:
        """Of a game of one side, played by its Program's styles or at random."""
        return self.results(outlook, (), network, None).score

    def _drill(self, outlook: Outlook, first_game: int) -> Drill:
        if outlook.program.endings:
            return Drill(first_game, self.longest_game)
        return Drill(first_game, ENDLESS_TURNS * self.longest_game, turns=ENDLESS_TURNS)

    def _play(
        self, outlook: Outlook, networks: Sequence[Network], seats: list[int], seat: int
    ) -> ExamResults:
        sides = len(outlook.program.sides)
        games = max(self.games // sides, 2)
        rounds = []
        with ThreadPoolExecutor(self.jobs) as threads:
            gym = Gym(outlook, networks, threads, self.jobs)
            for first in range(0, games, _GAMES_AT_A_GO):
                checkpoint()
                drill = self._drill(outlook, first)
                count = min(_GAMES_AT_A_GO, games - first)
                rounds.append(gym.play((self.seed, _TESTING, seat), np.array(seats), drill, count))
                if 2 * rounds[0].cut > len(rounds[0].scores):  # the rest would take too long
                    break
        by_seat = np.concatenate([played.scores for played in rounds])
        scores = outlook.in_the_aim(by_seat[:, seat])
        if sides > 2:
            scores = np.where(by_seat.any(axis=1), scores, 1 / sides)
        return ExamResults([scores], sum(played.cut for played in rounds))
