"""How strong play chooses, in a few rules of thumb, each with how often it is true."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from autotune.answers.answers import Answers
from autotune.core.arrays import Flags, Floats
from autotune.core.estimate import wilson
from autotune.core.words import figure
from autotune.games.game import Game
from autotune.report.choice_rules import likings_of_cards, likings_of_numbers, numbers_on_cards
from autotune.report.choices import words_for
from autotune.rules.faults import written
from autotune.rules.program import Program
from autotune.simulator.watching import Fact, Reckoning, SeenChoice

_FEWEST = 40  # choices, for a rule to be told
_TRUE_ENOUGH = 0.6  # of those
_NEEDS_NO_CONDITION = 0.95  # likewise
_LEAST_SHARE = 0.03  # of all the choices at one `choose`, on each side of a condition
_TELLS_APART = 0.07  # by which a condition must raise the share in which an option is taken
_BEATS_LUCK = 0.35  # of the way from a random pick's share to always
_SAME_RULE = 0.85  # of the choices, in which two rules pick alike
_MOST_IN_ORDER = 5  # rules at one `choose`, which say "otherwise"
_MOST_AN_OPTION = 2  # of those
_MOST_LIKINGS = 3  # rules at one `choose`, which say "the most" or "the least"
_MOST_PLACES = 4  # in the rules, whose choices are told of. The most frequent come first
_ROUGH_FROM = 10  # a limit of this size or more is only "about" so
_NO_RULE = "No simple rule was found that tells how strong play chooses."


def habits_of(game: Game, answers: Answers) -> list[str]:
    """Of a game with strong play, in sentences."""
    assert answers.strong
    program = answers.strong.lesson.program
    by_stop: dict[int, list[SeenChoice]] = {}
    for choice in answers.choices_made():
        by_stop.setdefault(choice.stop, []).append(choice)
    frequent = sorted(by_stop, key=lambda stop: -len(by_stop[stop]))[:_MOST_PLACES]
    named = [stop for stop in frequent if _has_names(by_stop[stop])]
    sentences: list[str] = []
    for stop in sorted(frequent):
        choices = by_stop[stop]
        if stop in named:
            opening = _opening(program, stop) if named[1:] else "It"
            sentences += _in_order(choices, opening, cache(partial(words_for, answers)))
            likings = _likings_of_cards(game, choices)
        else:
            likings = _likings_of_numbers(choices, _name_of(program, stop))
        sentences += _best_likings(choices, likings)
    return sentences or [_NO_RULE]


def _has_names(choices: Sequence[SeenChoice]) -> bool:
    return any(isinstance(one, str | list) for choice in choices for one in choice.options)


def _opening(program: Program, stop: int) -> str:
    site = program.sites[stop]
    if question := program.questions.get(stop):
        return f'Asked "{question}", it'
    return f"On {site.source.where(site.node.lineno)}, it" if site.is_written else "It"


def _name_of(program: Program, stop: int) -> str:
    name = program.names.get(int(program.code["to"][stop]), "")
    return f"`{name}`" if name.isidentifier() else "option"


def _percent(share: float) -> str:
    """Only what is always true is 100%."""
    return f"{min(share, 0.99) if share < 1 else 1:.0%}"


def _surely(hits: Flags) -> float:
    """The low end of their share's interval."""
    interval = wilson(float(hits.mean()), len(hits)).interval
    assert interval
    return interval.low


def _subject(fact: Fact) -> str:
    return {
        Reckoning.VALUE: f"`{fact.name}`",
        Reckoning.SUM: f"the sum of `{fact.name}`",
        Reckoning.FILLED: f"the number of entries above 0 in `{fact.name}`",
        Reckoning.COPIES: f"the number of {fact.row} in `{fact.name}`",
        Reckoning.OWNED: f"the number of {fact.row} that it has",
        Reckoning.ADDED: f"`{fact.name}`",
    }[fact.reckoning]


# Among options that have names: "takes this while that; otherwise ..."


class _Condition(NamedTuple):
    fact: Fact
    words: str
    holds: Flags  # by choice
    gain: float  # in Gini's measure, as for a decision tree


class _Habit(NamedTuple):
    option: str
    words: str  # they follow "takes"
    applies: Flags  # by choice
    is_true: Flags  # by choice to which it applies
    fact: Fact | None  # that its condition is about
    elsewhere: float | None  # the share in which the option is taken where the condition fails


def _in_order(
    choices: Sequence[SeenChoice], opening: str, words: Callable[[str], str]
) -> Iterator[str]:
    """Each rule is of the choices to which no earlier one applies. `words` is for a label."""
    offers = [
        [words(option) if isinstance(option, str) else written(option) for option in one.options]
        for one in choices
    ]
    taken = np.array([offer[one.taken] for offer, one in zip(offers, choices, strict=True)], object)
    offered = {name: np.array([name in offer for offer in offers]) for name in dict.fromkeys(taken)}
    facts = _columns([choice.facts for choice in choices])
    left = np.ones(len(choices), bool)
    told: list[str] = []  # the option of each rule so far
    for _ in range(_MOST_IN_ORDER):
        habits = [
            _habit(name, left & is_offered, taken == name, facts, bool(is_offered.all()))
            for name, is_offered in offered.items()
            if (left & is_offered).sum() >= _fewest_of(left) and told.count(name) < _MOST_AN_OPTION
        ]
        best = max(habits, key=lambda habit: _surely(habit.is_true), default=None)
        if not best or best.is_true.mean() < _TRUE_ENOUGH:
            return
        rest = "" if best.elsewhere is None else f", against {_percent(best.elsewhere)} of the rest"
        follows_another = (offered[best.option] & ~left).any()
        subject = "Otherwise it" if follows_another else opening
        yield (
            f"{subject} takes {best.words}: true in {_percent(best.is_true.mean())} of "
            f"{len(best.is_true):,} such choices{rest}."
        )
        left &= ~best.applies
        told.append(best.option)
        if best.fact and len(offered) == 2:  # a second limit on it would only blur the first
            del facts[best.fact]


def _fewest_of(choices: Flags) -> float:
    return max(_FEWEST, _LEAST_SHARE * len(choices))


def _columns(rows: Sequence[Mapping[Fact, float]]) -> dict[Fact, Floats]:
    """NaN where a row lacks one."""
    facts = dict.fromkeys(fact for row in rows for fact in row)
    return {fact: np.array([row.get(fact, np.nan) for row in rows], float) for fact in facts}


def _habit(
    name: str, among: Flags, takes: Flags, facts: Mapping[Fact, Floats], is_always_offered: bool
) -> _Habit:
    conditions = (_condition(fact, values, among, takes) for fact, values in facts.items())
    best = max(filter(None, conditions), key=lambda one: one.gain, default=None)
    words = name if is_always_offered else f"{name} if it can,"
    if not best or takes[among].mean() >= _NEEDS_NO_CONDITION:
        return _Habit(name, words.removesuffix(","), among, takes[among], None, None)
    applies = among & best.holds
    elsewhere = float(takes[among & ~best.holds].mean())
    return _Habit(
        name, f"{words} while {best.words}", applies, takes[applies], best.fact, elsewhere
    )


def _condition(fact: Fact, values: Floats, among: Flags, takes: Flags) -> _Condition | None:
    """The limit on one number that best tells where the option is taken."""
    if np.isnan(values[among]).any():
        return None
    limits, places = np.unique(values[among], return_inverse=True)
    below = np.cumsum(np.bincount(places))[:-1]
    taken_below = np.cumsum(np.bincount(places, takes[among]))[:-1]
    above = among.sum() - below
    rise = taken_below / below - (takes[among].sum() - taken_below) / above
    is_telling = (np.minimum(below, above) >= _fewest_of(among)) & (np.abs(rise) >= _TELLS_APART)
    if not is_telling.any():
        return None
    gains = np.where(is_telling, below * above * rise**2, 0)
    best = int(gains.argmax())
    limit = float(limits[best + 1])
    amount = f"{'about ' if abs(limit) >= _ROUGH_FROM else ''}{figure(limit)}"
    if rise[best] > 0:
        return _Condition(fact, f"{_subject(fact)} is under {amount}", values < limit, gains[best])
    return _Condition(fact, f"{_subject(fact)} is {amount} or more", values >= limit, gains[best])


# Among numbers or cards: "chooses the one with the most of this"

Liking = tuple[str, Floats]  # a rule in words, and how much it likes each option of each choice


def _likings_of_numbers(choices: Sequence[SeenChoice], name: str) -> Iterator[Liking]:
    numbers = np.array([option for choice in choices for option in choice.options], float)
    lists = {}
    for counter in choices[0].lists:
        rows = [choice.lists.get(counter, []) for choice in choices for _ in choice.options]
        if len(set(map(len, rows))) == 1:
            lists[f"`{counter}`"] = np.array(rows)
    yield from likings_of_numbers(lists, numbers, name)
    after = [facts for one in choices for facts in one.after or [{}] * len(one.options)]
    for fact, values in _columns(after).items():
        most = f"leaves {_subject(fact)} highest"
        least = f"leaves {_subject(fact)} lowest"
        if fact.reckoning is Reckoning.FILLED:
            most = f"leaves the most entries above 0 in `{fact.name}`"
            least = f"leaves the fewest entries above 0 in `{fact.name}`"
        elif fact.reckoning is Reckoning.ADDED:
            most = f"adds the most to {_subject(fact)}"
            least = f"adds the least to {_subject(fact)}"
        yield f"the {name} that {most}", values
        yield f"the {name} that {least}", -values


def _likings_of_cards(game: Game, choices: Sequence[SeenChoice]) -> Iterator[Liking]:
    options = [one if isinstance(one, str) else "" for choice in choices for one in choice.options]
    for fields in numbers_on_cards(game).values():
        for field, by_row in fields.items():
            values = pd.Series(options, dtype=object).map(dict(by_row)).astype(float)
            yield from likings_of_cards(field, values)


class _Tried(NamedTuple):
    words: str
    picks: Flags  # by option of each choice
    applies: Flags  # by choice: it likes some option less than another
    is_true: Flags  # by choice to which it applies
    skill: float  # 0 if it is true as often as a random pick would make it, and 1 if always


def _best_likings(choices: Sequence[SeenChoice], likings: Iterable[Liking]) -> Iterator[str]:
    sizes = np.array([len(choice.options) for choice in choices])
    firsts = np.cumsum(sizes) - sizes
    taken = firsts + [choice.taken for choice in choices]
    tried = []
    for words, liking in likings:
        picks = liking == np.repeat(np.maximum.reduceat(liking, firsts), sizes)  # none, with a NaN
        luck = np.add.reduceat(picks, firsts, dtype=float) / sizes
        applies = (luck > 0) & (luck < 1)
        is_true = picks[taken][applies]
        if len(is_true) >= _FEWEST and is_true.mean() >= _TRUE_ENOUGH:
            by_luck = luck[applies].mean()
            skill = (_surely(is_true) - by_luck) / (1 - by_luck)
            tried.append(_Tried(words, picks, applies, is_true, skill))

    def says_the_same(rule: _Tried, other: _Tried) -> bool:
        differs = np.logical_or.reduceat(rule.picks & ~other.picks, firsts)
        return bool((other.applies & ~differs)[rule.applies].mean() >= _SAME_RULE)

    told: list[_Tried] = []
    for rule in sorted(tried, key=lambda rule: -rule.skill):
        if rule.skill >= _BEATS_LUCK and not any(says_the_same(rule, other) for other in told):
            told.append(rule)
    for rule in told[:_MOST_LIKINGS]:
        yield (
            f"It chooses {rule.words}: true in {_percent(rule.is_true.mean())} of "
            f"{len(rule.is_true):,} choices whose options differ in that."
        )
