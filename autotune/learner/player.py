"""A player that has learned a game, and the evidence of how strong it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import hypot

from autotune.core.activity import announce
from autotune.core.estimate import Z_95
from autotune.learner.kernels.network import Network
from autotune.learner.learning import STAGES, Lesson, Schooling, learn
from autotune.learner.outlook import Outlook
from autotune.learner.scoring import Examiner, ExamScore

GENTLE = 0.3  # of the usual pace, so that a player that learns on doesn't unlearn what it knows
_HALF = STAGES // 2 - 1  # the stage that ends half of the way
_TESTED = 0.025  # of the games learned from, for one score: all five then add about a tenth
_FEWEST_TESTED = 200  # a chance is then known to 7 points
_MOST_TESTED = 40_000  # and then to half a point
_STILL_RISING = 0.01  # of its lead over random play: a smaller gain is none
_ROUNDING = 1e-9  # of a score
_TOO_FEW_GAMES = 0.04  # of that lead, if luck could hide as large a gain
_STALLED = 0.2  # of its own test games: if more are broken off, its scores mean little


@dataclass(frozen=True, eq=False)
class Learned:
    """With several sides, a stage's score is against the last stage; with one, it is its own."""

    network: Network
    games: Sequence[int]  # by stage: that it had learned from
    scores: Sequence[ExamScore]  # by stage
    kept: int  # the stage that plays: the last, unless an earlier one is clearly better
    half_trained: ExamScore  # with one side: of that stage. With several: ours against it
    random: ExamScore  # likewise
    longest_game: int  # in steps
    sign: int  # of the aim: -1 if a lower score is better
    sides: int
    sees_all: bool

    @property
    def score(self) -> ExamScore:
        return self.scores[self.kept]

    @property
    def own_games(self) -> ExamScore:
        """A test in which only it played. With rivals, those are its last two stages."""
        return self.score if self.sides == 1 else self.scores[-2]

    @property
    def stalls(self) -> bool:
        return self.own_games.cut > _STALLED * self.own_games.games

    @property
    def has_levelled_off(self) -> bool:
        """As far as the test games show, the last stage gained next to nothing."""
        before, last = self.scores[-2:]
        gain = self.sign * (last.mean - before.mean)
        return gain <= max(self.unseen_gain, _STILL_RISING * self._lead)

    @property
    def would_show_a_gain(self) -> bool:
        """Whether the test games are enough for `has_levelled_off` to mean much."""
        if self.stalls:
            return False
        return self.unseen_gain <= _TOO_FEW_GAMES * self._lead

    @property
    def unseen_gain(self) -> float:
        """The most that luck could hide, of what the last stage gained."""
        return luck_between(*self.scores[-2:])

    @property
    def _lead(self) -> float:
        """Over random play."""
        return abs(self.scores[-1].mean - self.random.mean)

    def examiner(self, seed: int, jobs: int) -> Examiner:
        """For more scores, such as against a style."""
        return Examiner(_games_to_test(self.games[-1]), self.longest_game, seed, jobs)


def even_share(sides: int) -> ExamScore:
    """What any player gets against itself. No game is needed to show that."""
    return ExamScore(1 / sides, error=0, games=0, cut=0)


def luck_between(one: ExamScore, other: ExamScore) -> float:
    """By which two scores may differ, if they are alike."""
    return Z_95 * hypot(one.error, other.error) + _ROUNDING * abs(one.mean)


def _games_to_test(learned_from: int) -> int:
    return int(min(max(_TESTED * learned_from, _FEWEST_TESTED), _MOST_TESTED))


def new_player(lesson: Lesson, jobs: int) -> Learned:
    return _examined(lesson, learn(lesson, jobs), jobs)


def brief(lesson: Lesson, learned: Learned, share: float, draw: int = 0) -> Lesson:
    """For a player that has learned already. Each `draw` has other games, none of them its own."""
    return replace(
        lesson,
        effort=share * lesson.effort,
        seed=lesson.seed + 1 + draw,
        longest_game=learned.longest_game,
        pace=GENTLE,
    )


def learn_on(lesson: Lesson, learned: Learned, jobs: int) -> Network:
    """With no test games."""
    return learn(lesson, jobs, learned.network).stages[-1].network


def _examined(lesson: Lesson, schooling: Schooling, jobs: int) -> Learned:
    announce("testing what it has learned")
    sides = len(lesson.program.sides)
    sign = lesson.aim.sign if lesson.aim else 1
    networks = [stage.network for stage in schooling.stages]
    games = [stage.games for stage in schooling.stages]
    examiner = Examiner(_games_to_test(games[-1]), schooling.longest_game, lesson.seed, jobs)
    outlooks = [Outlook(lesson.program, lesson.aim, lesson.bar)] * sides
    scores = [examiner.score(outlooks, network, networks[-1]) for network in networks[:-1]]
    if sides == 1:
        scores.append(examiner.score(outlooks, networks[-1], None))
    else:
        scores.append(even_share(sides))
    best = max(range(STAGES), key=lambda stage: sign * scores[stage].mean)
    lead = sign * (scores[best].mean - scores[-1].mean)
    kept = best if lead > luck_between(scores[best], scores[-1]) else STAGES - 1
    if sides == 1:
        half_trained = scores[_HALF]
        random = examiner.score_of_others(outlooks[0], networks[kept])
    else:
        half_trained = examiner.score(outlooks, networks[kept], networks[_HALF])
        random = examiner.score(outlooks, networks[kept], None)
    return Learned(
        network=networks[kept],
        games=games,
        scores=scores,
        kept=kept,
        half_trained=half_trained,
        random=random,
        longest_game=schooling.longest_game,
        sign=sign,
        sides=sides,
        sees_all=schooling.sees_all,
    )
