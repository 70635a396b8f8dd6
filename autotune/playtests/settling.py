"""What a small sheet could still hide, and how many more games would show it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from autotune.playtests.figures import SheetFigure, Summary
from autotune.playtests.reading.headings import FINISHED, WINNER
from autotune.playtests.sheet import LENGTHS

# A question is settled once a difference that players would notice can't hide.
_NOTICED = 0.1  # of a length or a tally; or in a chance, 10 games in 100
_NOTICED_OF_THE_SPREAD = 0.2  # of one cell's standard deviation, where a mean may be near 0
_NEARLY_SETTLED = 1.2  # times that: a few more games would make no odds
_LITTLE = 2  # times that, and the sheet is said to show little
_HINT = 1.5  # standard deviations: a gap that a reader would wonder about
_AVERAGES = (Summary.MEAN, Summary.ENDS)


class Doubt(NamedTuple):
    figure: SheetFigure
    noticed: float  # the difference that matters
    more_games: int  # before that would show on 4 sheets in 5

    @property
    def is_wide(self) -> bool:
        return self.figure.could_hide > _LITTLE * self.noticed


class Hint(NamedTuple):
    """A gap that luck could explain."""

    figure: SheetFigure
    more_games: int  # before it would show, if it is real


def in_round_numbers(games: float) -> int:
    """Upward, to two digits: it is only a guess."""
    step = 10 ** max(len(str(int(games))) - 2, 0)
    return int(math.ceil(games / step) * step)


def _more_games(figure: SheetFigure, games: int, difference: float) -> int:
    """Before it would show. Four times the games halve what can hide."""
    return in_round_numbers(max(games * (figure.could_hide / difference) ** 2 - games, 1))


def _noticed(figure: SheetFigure, is_a_log: bool) -> float:
    if figure.topic.summary is Summary.SHARE:
        return _NOTICED
    of_the_size = _NOTICED * abs(figure.expected)
    if figure.topic.summary is Summary.ENDS or figure.topic.column in LENGTHS:
        return of_the_size
    of_the_spread = _NOTICED_OF_THE_SPREAD * figure.deviation * math.sqrt(figure.cells)
    # A counter's size is mostly what earlier turns have added, so it is no measure of one turn.
    return of_the_spread if is_a_log else max(of_the_size, of_the_spread)


def doubts_of(figures: Sequence[SheetFigure], games: int, is_a_log: bool) -> list[Doubt]:
    """About the first mean, which is the length if any, and a chance of the fullest column."""
    means = [one for one in figures if one.topic.summary in _AVERAGES]
    shares = [one for one in figures if one.topic.summary is Summary.SHARE]
    shares = [one for one in shares if one.topic.column != FINISHED]
    shares.sort(key=lambda one: (-one.cells, -one.could_hide))
    doubts = []
    for figure in [*means[:1], *shares[:1]]:
        noticed = _noticed(figure, is_a_log)
        if 0 < _NEARLY_SETTLED * noticed < figure.could_hide:
            doubts.append(Doubt(figure, noticed, _more_games(figure, games, noticed)))
    return doubts


def hint_of(figures: Sequence[SheetFigure], games: int) -> Hint | None:
    """The widest gap in an average or in who wins, unless the sheet has settled the matter."""
    wide = [one for one in figures if one.distance > _HINT]
    plain = [one for one in wide if one.topic.summary in _AVERAGES or one.topic.column == WINNER]
    if not plain or any(one.differs for one in figures):
        return None
    widest = max(plain, key=lambda one: one.distance)
    return Hint(widest, _more_games(widest, games, abs(widest.seen - widest.expected)))
