"""Learning a game by playing it against itself, with TD(λ).

While the cores play a round of games, the network is taught from the round before. So a player
depends only on its lesson, and not on the cores or the clock.
"""

from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from autotune.core.activity import announce
from autotune.core.clock import checkpoint
from autotune.core.quick import long_work_ahead
from autotune.learner.kernels.network import MOST_ROWS, Network
from autotune.learner.kernels.practice import LEARNER, Drill
from autotune.learner.kernels.sight import ALWAYS_SEEN
from autotune.learner.networks import Pupil, copy_of, is_blank, move_towards, new_network
from autotune.learner.outlook import Bar, Outlook
from autotune.learner.rounds import Gym, Round
from autotune.process.play import PlayAim
from autotune.rules.program import Program

WORK = 12_000_000_000  # steps of the interpreter, for an effort of 1: under a minute on two cores
_WORK_OF_TEACHING = 6  # a feature, in steps that take as long
_EXAMPLES_A_ROW = 25_000  # are enough, so that a small game is learned sooner
_FEWEST_ROWS = 8
_ROUNDS = 1_500  # for an effort of 1 or less. Smaller rounds would leave the cores waiting
_LEAST_WORK_A_ROUND = 500_000
_FIRST_GAMES = 16  # at random: they show how long a game is, and what its values are like
_FEWEST_GAMES = 4  # of a round
_LONGEST_FIRST_GAME = 20_000_000  # steps
_LONGEST_GAME = 20  # times the mean of the first. A player who stalls is cut off there
_ENDLESS_GAME = 20_000  # steps, for which a game is played if none was seen to end
# These three were chosen on Yahtzee, Can't Stop and the kingdom. The first two fall to 0.
_RATE = 0.003
_EXPLORING = 0.06
_TRACE_DECAY = 0.8
# These two were chosen on Pig, where a rival's luck blurs what a choice did. With one side, a lower
# decay made long games of tiny edges worse, such as the roulette.
_LAST_DECAY_WITH_RIVALS = 0.3  # to which the trace's decay falls
_EXAMPLES_WITH_RIVALS = 2  # times as many
# It first explores far more, so that it finds plans of several steps, such as saving up.
_BOLDNESS = 0.6
_CALMING = 12  # the power of the work left by which that falls: to a thirtieth, after a quarter
_AVERAGED = 0.02  # the share of all rounds so far over which the weights of a stage are averaged
STAGES = 4  # at the end of each, the player is kept as it then is
_FEWEST_ROUNDS = 10 * STAGES  # so that the stages end near their shares of the work


@dataclass(frozen=True, eq=False)
class Lesson:
    """All that decides a player."""

    program: Program  # with no styles
    aim: PlayAim | None
    effort: float = 1
    seed: int = 1
    hosted_rules: str = ""  # whatever stands for the rules that the Program's host has
    bar: Bar | None = None
    longest_game: int = 0  # in steps, if an earlier lesson has shown that
    pace: float = 1  # of the usual rate and exploring. Less suits a network that knows much already

    @property
    def has_rivals(self) -> bool:
        return len(self.program.sides) > 1


class Stage(NamedTuple):
    network: Network
    games: int  # that it has learned from


class Schooling(NamedTuple):
    stages: Sequence[Stage]
    longest_game: int  # in steps, past which one was broken off
    sees_all: bool  # no position had more features than it can see, nor the game than it has rows


class _Headway:
    """How far learning has come."""

    def __init__(self, lesson: Lesson) -> None:
        self.effort = lesson.effort
        self._examples_a_row = _EXAMPLES_A_ROW * (_EXAMPLES_WITH_RIVALS if lesson.has_rivals else 1)
        longest = lesson.longest_game if lesson.program.endings else _ENDLESS_GAME
        self._knows_longest = bool(longest)
        self.games = 0
        self.examples = 0
        self.work = 0
        self.most_features = 0  # of one position
        self.share = 0.0  # of it all
        self.next_games = _FIRST_GAMES
        self.longest_game = longest or _LONGEST_FIRST_GAME

    def must_begin_again(self, played: Round) -> bool:
        """The first round shows how long a game is. One that was broken off would swamp it."""
        if self._knows_longest:
            return False
        self._knows_longest = True
        ended = len(played.scores) - played.cut
        their_work = played.work - played.cut * self.longest_game
        self.longest_game = _LONGEST_GAME * (their_work // ended + 1) if ended else _ENDLESS_GAME
        return played.cut > 0

    def add(self, played: Round, rows: int) -> None:
        games = len(played.scores)
        self.games += games
        self.examples += max(len(played.examples.values), games)
        work = played.work + _WORK_OF_TEACHING * len(played.examples.slots)
        self.work += work
        self.most_features = np.diff(played.examples.first).max(initial=self.most_features)
        enough = self._examples_a_row * max(rows, _FEWEST_ROWS)
        knows_its_size = self.games > games  # the first round has not yet been taught from
        share = max(self.work / WORK, self.examples / enough if knows_its_size else 0) / self.effort
        self.share = max(self.share, share)
        wanted = games * self._work_of_a_round(whole=self.work / share) / work
        self.next_games = int(max(min(wanted, 2 * games), _FEWEST_GAMES))

    def _work_of_a_round(self, whole: float) -> float:
        rounds = _ROUNDS * max(self.effort, 1) ** 0.5
        return min(max(whole / rounds, _LEAST_WORK_A_ROUND), whole / _FEWEST_ROUNDS)


def learn(lesson: Lesson, jobs: int, start: Network | None = None) -> Schooling:
    """From nothing, or on from a network. Raises OutOfTime, or the fault that a game comes to."""
    long_work_ahead()
    with ThreadPoolExecutor(jobs) as threads:
        return _learn(lesson, threads, jobs, Pupil(lesson.seed, start))


def _learn(lesson: Lesson, threads: Executor, jobs: int, pupil: Pupil) -> Schooling:
    player = new_network()  # a round behind the pupil
    average = new_network()  # of its recent weights, which takes out the noise of the last steps
    move_towards(player, pupil.network)
    gym = Gym(Outlook(lesson.program, lesson.aim, lesson.bar), [player], threads, jobs)
    seats = np.full(lesson.program.players, LEARNER)
    headway = _Headway(lesson)
    stages: list[Stage] = []
    played = None
    rounds = 0
    last_decay = _LAST_DECAY_WITH_RIVALS if lesson.has_rivals else _TRACE_DECAY
    while len(stages) < STAGES:
        checkpoint()
        announce(f"learning to play: {min(headway.share, 1):.0%}, after {headway.games:,} games")
        left = lesson.pace * max(1 - headway.share, 0)
        exploring = 1 if is_blank(player) else _EXPLORING * left + _BOLDNESS * left**_CALMING
        decay = _TRACE_DECAY + (last_decay - _TRACE_DECAY) * min(headway.share, 1)
        drill = Drill(headway.games, headway.longest_game, exploring, decay)
        studying = played and threads.submit(pupil.study, played.examples, _RATE * left)
        played = gym.play((lesson.seed,), seats, drill, headway.next_games, learns=True)
        if headway.must_begin_again(played):
            played = None
            continue
        if studying:
            studying.result()
        rounds += 1
        move_towards(player, pupil.network)
        move_towards(average, pupil.network, min(1 / (_AVERAGED * rounds), 1))
        headway.add(played, int(player.rows[0]))
        if studying and headway.share * STAGES >= len(stages) + 1:
            stages.append(Stage(copy_of(average), headway.games))
    sees_all = headway.most_features <= ALWAYS_SEEN and player.rows[0] < MOST_ROWS
    return Schooling(stages, headway.longest_game, bool(sees_all))
