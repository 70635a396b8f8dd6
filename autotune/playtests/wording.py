"""A sheet's figures, in words for someone who knows no statistics."""

import math

from autotune.core.words import capital, counted
from autotune.playtests.figures import LOST, ROLE, WON, SheetFigure, Summary, Topic
from autotune.playtests.reading.headings import ENDING, FINISHED, WINNER
from autotune.playtests.settling import Doubt, Hint
from autotune.playtests.sheet import LENGTHS

_DIGITS = 3  # the game's side is sampled, and has no more
_SHARES = (Summary.SHARE, Summary.BAND, Summary.REPEATS, Summary.ENDS, Summary.SURPRISE)


def rough(value: float, digits: int = _DIGITS) -> str:
    """With no exponent, and with every digit before the point."""
    if not value:
        return "0"
    places = max(digits - 1 - math.floor(math.log10(abs(value))), 0)
    text = f"{value:,.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text


def percent(share: float) -> str:
    """Only what is certain shows as 0% or 100%."""
    if share > 0.99 and not math.isclose(share, 1):
        return "over 99%"
    return f"{rough(round(100 * share, 3), 2)}%"


def amount(topic: Topic, value: float) -> str:
    return percent(value) if topic.summary in _SHARES else rough(round(value, 9))


def as_shown(figure: SheetFigure) -> SheetFigure:
    """Nobody could picture a surprise's units, so it is shown as the chance that it stands for."""
    if figure.topic.summary is not Summary.SURPRISE:
        return figure
    return figure._replace(
        seen=math.exp(-figure.seen),
        expected=math.exp(-figure.expected),
        low=math.exp(-figure.high),
        high=math.exp(-figure.low),
    )


def _as_a_subject(column: str) -> str:
    return f"the number of {column}" if column in LENGTHS else column


def _event(topic: Topic) -> str:
    """That which a share counts."""
    column = topic.column
    if topic.summary is Summary.ENDS:
        return "a turn ends the game"
    if topic.summary is Summary.REPEATS:
        return f"{column} stays the same for two turns running"
    if topic.summary is Summary.BAND:
        return f"{_as_a_subject(column)} is {topic.value}"
    if column == WINNER and topic.value in (WON, LOST):
        return "the players win" if topic.value == WON else "the players lose"
    if column in (WINNER, ROLE):
        return f"{topic.value} {'win' if topic.value.startswith('seats ') else 'wins'}"
    if column == FINISHED:
        return "play is broken off"
    return f'the ending is "{topic.value}"' if column == ENDING else f"{column} is {topic.value}"


def title(topic: Topic) -> str:
    """For a row of a table."""
    match topic.summary:
        case Summary.MEAN:
            return f"{topic.column}, on average"
        case Summary.PER_TURN:
            return f"{topic.column} in a turn"
        case Summary.SPREAD:
            return f"{topic.column}, give or take"
        case Summary.SURPRISE:
            return f"{topic.column}, chance of what you wrote"
    return _event(topic)


def difference(figure: SheetFigure) -> str:
    """A clause, with no full stop."""
    figure = as_shown(figure)
    topic = figure.topic
    column = topic.column
    is_more = figure.seen > figure.expected
    seen = amount(topic, figure.seen)
    expected = f"where the game expects about {amount(topic, figure.expected)}"
    match topic.summary:
        case Summary.MEAN if column in LENGTHS:
            way = "longer" if is_more else "shorter"
            return f"real games are {way}: {seen} {column} on average, {expected}"
        case Summary.MEAN:
            return f"{column} is {'higher' if is_more else 'lower'}: {seen} on average, {expected}"
        case Summary.PER_TURN:
            way = "more" if is_more else "fewer"
            return f"a turn has {way} {column}: {seen} on average, {expected}"
        case Summary.SPREAD:
            way = "more" if is_more else "less"
            return f"{_as_a_subject(column)} varies {way}: give or take {seen}, {expected}"
        case Summary.SURPRISE:
            way = "easier" if is_more else "harder"
            return (
                f"{column} is {way} to foresee than it should be: what you wrote typically had "
                f"a chance of {seen}, {expected}"
            )
        case Summary.ENDS:
            way = "sooner" if is_more else "later"
            return f"real games end {way}: {seen} of the turns end one, {expected}"
    is_of_games = topic.summary is Summary.BAND or column in (WINNER, ROLE, ENDING, FINISHED)
    return f"{_event(topic)} in {seen} of the {'games' if is_of_games else 'turns'}, {expected}"


def as_a_sentence(figure: SheetFigure) -> str:
    """With no full stop. A designer's name keeps its own letters, even at the start."""
    clause = difference(figure)
    is_a_name = clause.startswith(f"{figure.topic.column} ") or figure.topic.column == ROLE
    return clause if is_a_name else capital(clause)


def hint_in_words(hint: Hint) -> str:
    more = counted(hint.more_games, "more game")
    gap = as_a_sentence(hint.figure)
    return f"{gap}. That may be luck. If it is real, about {more} would show it."


def doubt_in_words(doubt: Doubt) -> str:
    topic = doubt.figure.topic
    hidden = doubt.figure.could_hide
    if topic.summary is Summary.SHARE:
        what = f"the chance that {_event(topic)}"
        most = max(doubt.figure.expected, 1 - doubt.figure.expected)  # that a chance can be off by
        by = f"{min(hidden, most) * 100:.0f} in 100"
        narrowed = f"{doubt.noticed * 100:.0f} in 100"
    elif topic.summary is Summary.ENDS:
        what = "the length of a game"
        by = f"{hidden / doubt.figure.expected:.0%}"
        narrowed = f"{doubt.noticed / doubt.figure.expected:.0%}"
    else:
        is_a_length = topic.column in LENGTHS
        what = "the average length" if is_a_length else f"the average of {topic.column}"
        by = rough(hidden, 2)
        if is_a_length:
            by += f" {topic.column.removesuffix('s') if by == '1' else topic.column}"
        narrowed = rough(doubt.noticed, 2)
    more = counted(doubt.more_games, "more game")
    return capital(f"{what} could be off by {by}. About {more} would narrow that to {narrowed}.")
