"""How good strong play is, in a designer's words. It goes with every figure that comes from it."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from autotune.answers.answers import Answers
from autotune.core.errors import InputError
from autotune.core.estimate import wilson
from autotune.core.words import figure, listed
from autotune.learner.exams import against_style
from autotune.learner.player import Learned, even_share, luck_between
from autotune.learner.scoring import ENDLESS_TURNS, ExamScore
from autotune.learner.strong import Strong
from autotune.process import queries as ask

Result = TypeVar("Result")
ON_WORTHS = "An option that strong play has not learned to use is worth little to it."
_ON_LUCK = (
    "No interval allows for luck in learning: with another `seed` in [play], "
    "it may play in another way, and give other figures."
)
_MORE_EFFORT = 4  # times as much is advised
_USUAL_ERROR = 0.01  # for the decimals of a score that is the same in every game
_MOST_DECIMALS = 4
_MANY_CUT = 0.01  # of a score's games: if more were broken off, that is said


@dataclass(frozen=True)
class Showing:
    """How one player did in the test games."""

    value: float
    interval: tuple[float, float]  # 95%
    games: int
    broken_off: int  # of those, as they went on too long


@dataclass(frozen=True)
class Strength:
    """With one side, each Showing is that player's own. With more, it is of a game between two.

    A stage then plays against the last stage, and strong play against each of the others.
    """

    warnings: list[str]  # to be said before anything else
    evidence: list[str]  # the rest, in sentences
    score_is: str  # such as "total.score", or "chance to win"
    sides: int
    has_levelled_off: bool | None  # None if the test games are too few to tell
    games_learned: list[int]  # by stage
    stages: list[Showing]
    stage_kept: int  # from 1: the one that plays
    random: Showing
    half_trained: Showing
    styles: dict[str, Showing]

    def around(self, notes: Iterable[str] = ()) -> list[str]:
        """All its sentences, with some other notes after the warnings."""
        return [*self.warnings, *notes, *self.evidence]


def by_player(
    random: Result, styles: Mapping[str, Result], half_trained: Result
) -> dict[str, Result]:
    """The players that strong play is tested beside, in words."""
    by_style = {f"the style {style}": result for style, result in styles.items()}
    return {"random play": random, **by_style, "its half-trained self": half_trained}


def strength_of(answers: Answers) -> Strength | None:
    """None unless the figures come from strong play. It learns first, if it has not yet."""
    if not (strong := answers.strong):
        return None
    strength = _strength(strong, answers.jobs)
    if answers.lone_strong and answers.lone_strong is not strong:
        alone = _strength(answers.lone_strong, answers.jobs)
        strength.warnings.extend(f"For the pawn alone: {words}" for words in alone.warnings)
        strength.evidence.extend(f"For the pawn alone: {words}" for words in alone.evidence)
    return strength


def _strength(strong: Strong, jobs: int) -> Strength:
    learned = strong.learned(jobs)
    styles = {}
    faults = []
    for style in strong.play.own_styles:
        try:
            styles[style] = against_style(strong, style, jobs)
        except InputError as error:
            problem = error.problem.splitlines()[0]
            faults.append(f"It could not be tested against the style {style}: {problem}")
    judge = _Judge(strong, learned, styles)
    is_unclear = learned.has_levelled_off and not learned.would_show_a_gain
    return Strength(
        warnings=list(judge.warnings()),
        evidence=[judge.on_learning(), judge.on_others(), *judge.on_cut_games(), *faults, _ON_LUCK],
        score_is=judge.score_is,
        sides=learned.sides,
        has_levelled_off=None if is_unclear else learned.has_levelled_off,
        games_learned=list(learned.games),
        stages=list(map(judge.showing, learned.scores)),
        stage_kept=learned.kept + 1,
        random=judge.showing(learned.random),
        half_trained=judge.showing(learned.half_trained),
        styles={style: judge.showing(score) for style, score in styles.items()},
    )


class _Judge:
    def __init__(self, strong: Strong, learned: Learned, styles: Mapping[str, ExamScore]) -> None:
        aim = strong.lesson.aim
        self.learned = learned
        self.styles = styles
        self.has_rivals = learned.sides > 1
        self.score_is = aim.name if aim else "chance to win"
        if not strong.lesson.program.endings:
            self.score_is += f" in the first {ENDLESS_TURNS} turns"
        self.is_chance = not aim or isinstance(aim.query, ask.EndsAt)
        self.more_effort = f"effort = {figure(_MORE_EFFORT * strong.lesson.effort)} in [play]"
        self.others = by_player(learned.random, styles, learned.half_trained)

    def showing(self, score: ExamScore) -> Showing:
        estimate = (
            wilson(score.mean, score.games) if self.is_chance and score.games else score.estimate
        )
        assert estimate.interval
        low, high = estimate.interval
        return Showing(score.mean, (float(low), float(high)), score.games, score.cut)

    def _number(self, value: float) -> str:
        if self.is_chance:
            return f"{value:.1%}"
        decimals = -math.floor(math.log10(self.learned.score.error or _USUAL_ERROR))
        return f"{value:,.{min(max(decimals, 0), _MOST_DECIMALS)}f}"

    def _words(self, score: ExamScore) -> str:
        low, high = (self._number(end).rstrip("%") for end in self.showing(score).interval)
        return f"{self._number(score.mean)} ({low} to {high})"

    def _lead_over(self, other: ExamScore) -> int:
        """1 if strong play is clearly the better, -1 if clearly the worse, and otherwise 0."""
        learned = self.learned
        ours = learned.score
        theirs = other
        if self.has_rivals:  # `other` is then its own score
            ours = other
            theirs = even_share(learned.sides)
        lead = learned.sign * (ours.mean - theirs.mean)
        luck = luck_between(ours, theirs)
        return (lead > luck) - (lead < -luck)

    def warnings(self) -> Iterator[str]:
        if not self.learned.sees_all:
            yield (
                "The game has more counters, cards and values than strong play can tell apart, "
                "so it is blind to some. Try it with shorter lists, or fewer kinds of card."
            )
        if self.learned.stalls:
            yield self._on_stalling()
            return
        doubts = []
        winners = [style for style, score in self.styles.items() if self._lead_over(score) < 0]
        if winners:
            kind = "styles {} beat" if winners[1:] else "style {} beats"
            doubts.append(f"the {kind.format(listed(winners))} it")
        if self._lead_over(self.learned.random) < 0:
            doubts.append("random play beats it")
        if not self.learned.has_levelled_off:
            doubts.append("it was still improving when it stopped learning")
        if doubts:
            yield (
                f"Strong play is not yet as strong as it could be: {', and '.join(doubts)}. "
                f"Better players may get other figures. To let it learn for longer, write "
                f"{self.more_effort}."
            )
        elif self._lead_over(self.learned.random) == 0:
            yield (
                "Strong play did not clearly beat random play. Either the choices matter little, "
                f"or it has not learned them. To find out, write {self.more_effort}."
            )

    def _on_stalling(self) -> str:
        own = self.learned.own_games
        return (
            f"Strong play did not finish {own.cut / own.games:.0%} of its own test games, so its "
            "figures mean little. The rules may let players wait or block each other for ever: "
            "if so, end the game after a number of rounds. Or it may not have learned how to "
            f"finish: write {self.more_effort}."
        )

    def on_learning(self) -> str:
        learned = self.learned
        scores = [self._number(score.mean) for score in learned.scores]
        course = f"After each quarter of the way, its {self.score_is} came to {listed(scores)}"
        if self.has_rivals:
            earlier = listed(scores[:-1])
            course = f"After a quarter, a half and three quarters of the way, it won {earlier}"
            course += f" against its final self, where an even share is {1 / learned.sides:.0%}"
        words = f"Strong play learned from {learned.games[-1]:,} games. {course}."
        if learned.stalls:
            return words
        if learned.kept != len(learned.scores) - 1:
            games = learned.games[learned.kept]
            return f"{words} It plays as it did at its best, after {games:,} games."
        if not learned.has_levelled_off:
            return f"{words} That had not levelled off."
        if not learned.would_show_a_gain:
            return (
                f"{words} Its test games are too few to show whether that had levelled off. "
                "More effort brings more of them."
            )
        unseen = self._number(learned.unseen_gain)
        return f"{words} That had levelled off, though the tests could miss a gain of {unseen}."

    def on_others(self) -> str:
        others = self.others.items()
        if self.has_rivals:
            wins = listed((f"{self._words(score)} against {who}" for who, score in others), 99)
            return (
                f"It wins {wins}, over all seats. Draws are shared. The brackets are 95% intervals."
            )
        rest = listed((f"{self._words(score)} for {who}" for who, score in others), 99)
        lower = "Lower is better. " if self.learned.sign < 0 else ""
        return (
            f"In test games its {self.score_is} came to {self._words(self.learned.score)}, "
            f"against {rest}. {lower}The brackets are 95% intervals."
        )

    def on_cut_games(self) -> Iterator[str]:
        everybody = {"strong play": self.learned.own_games, **self.others}
        shares = [
            f"{score.cut / score.games:.0%} with {who}"
            for who, score in everybody.items()
            if score.cut > _MANY_CUT * score.games
        ]
        if shares:
            yield f"Test games that went on too long were broken off: {listed(shares)}."
