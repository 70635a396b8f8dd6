"""Rules among options that have names: "takes this while that; otherwise ..."."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats
from autotune.core.words import figure
from autotune.report.habits.evidence import (
    FEWEST,
    TRUE_ENOUGH,
    columns_of,
    percent,
    subject_of,
    surely,
)
from autotune.rules.faults import written
from autotune.simulator.watching import Fact, SeenChoice

# These limits keep out rules that are true but tell nothing. They are a matter of taste.
_NEEDS_NO_CONDITION = 0.95  # of the choices: a rule that is true so often
_LEAST_SHARE = 0.03  # of all the choices at one `choose`, on each side of a condition
_TELLS_APART = 0.07  # by which a condition must raise the share in which an option is taken
_MOST_IN_ORDER = 5  # rules at one `choose`, which say "otherwise"
_MOST_AN_OPTION = 2  # of those
_ROUGH_FROM = 10  # a limit of this size or more is only "about" so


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


def rules_in_order(
    choices: Sequence[SeenChoice], opening: str, words: Callable[[str], str]
) -> Iterator[str]:
    """Each rule is of the choices to which no earlier one applies. `words` is for a label."""
    offers = [
        [words(option) if isinstance(option, str) else written(option) for option in one.options]
        for one in choices
    ]
    taken = np.array([offer[one.taken] for offer, one in zip(offers, choices, strict=True)], object)
    offered = {name: np.array([name in offer for offer in offers]) for name in dict.fromkeys(taken)}
    facts = columns_of([choice.facts for choice in choices])
    left = np.ones(len(choices), bool)
    told: list[str] = []  # the option of each rule so far
    for _ in range(_MOST_IN_ORDER):
        habits = [
            _habit(name, left & is_offered, taken == name, facts, bool(is_offered.all()))
            for name, is_offered in offered.items()
            if (left & is_offered).sum() >= _fewest_of(left) and told.count(name) < _MOST_AN_OPTION
        ]
        best = max(habits, key=lambda habit: surely(habit.is_true), default=None)
        if not best or best.is_true.mean() < TRUE_ENOUGH:
            return
        rest = "" if best.elsewhere is None else f" (at other times, {percent(best.elsewhere)})"
        follows_another = (offered[best.option] & ~left).any()
        subject = "Otherwise it" if follows_another else opening
        yield (
            f"{subject} takes {best.words}: true in {percent(best.is_true.mean())} of "
            f"{len(best.is_true):,} such choices{rest}."
        )
        left &= ~best.applies
        told.append(best.option)
        if best.fact and len(offered) == 2:  # a second limit on it would only blur the first
            del facts[best.fact]


def _fewest_of(choices: Flags) -> float:
    return max(FEWEST, _LEAST_SHARE * len(choices))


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
        return _Condition(
            fact, f"{subject_of(fact)} is under {amount}", values < limit, gains[best]
        )
    return _Condition(fact, f"{subject_of(fact)} is {amount} or more", values >= limit, gains[best])
