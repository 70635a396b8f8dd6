"""Rules among numbers or cards: "chooses the one with the most of this"."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from autotune.core.arrays import Flags, Floats
from autotune.games.game import Game
from autotune.report.choice_rules import likings_of_cards, likings_of_numbers, numbers_on_cards
from autotune.report.habits.evidence import (
    FEWEST,
    TRUE_ENOUGH,
    columns_of,
    percent,
    subject_of,
    surely,
)
from autotune.simulator.watching import Reckoning, SeenChoice

# These limits keep out rules that are true but tell nothing. They are a matter of taste.
_BEATS_LUCK = 0.35  # of the way from a random pick's share to always
_SAME_RULE = 0.85  # of the choices, in which two rules pick alike
_MOST_LIKINGS = 3  # rules at one `choose`, which say "the most" or "the least"
Liking = tuple[str, Floats]  # a rule in words, and how much it likes each option of each choice


def likings_among_numbers(choices: Sequence[SeenChoice], name: str) -> Iterator[Liking]:
    numbers = np.array([option for choice in choices for option in choice.options], float)
    lists = {}
    for counter in choices[0].lists:
        rows = [choice.lists.get(counter, []) for choice in choices for _ in choice.options]
        if len(set(map(len, rows))) == 1:
            lists[f"`{counter}`"] = np.array(rows)
    yield from likings_of_numbers(lists, numbers, name)
    after = [facts for one in choices for facts in one.after or [{}] * len(one.options)]
    for fact, values in columns_of(after).items():
        most = f"leaves {subject_of(fact)} highest"
        least = f"leaves {subject_of(fact)} lowest"
        if fact.reckoning is Reckoning.FILLED:
            most = f"leaves the most entries above 0 in `{fact.name}`"
            least = f"leaves the fewest entries above 0 in `{fact.name}`"
        elif fact.reckoning is Reckoning.ADDED:
            most = f"adds the most to {subject_of(fact)}"
            least = f"adds the least to {subject_of(fact)}"
        yield f"the {name} that {most}", values
        yield f"the {name} that {least}", -values


def likings_among_cards(game: Game, choices: Sequence[SeenChoice]) -> Iterator[Liking]:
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


def best_likings(choices: Sequence[SeenChoice], likings: Iterable[Liking]) -> Iterator[str]:
    sizes = np.array([len(choice.options) for choice in choices])
    firsts = np.cumsum(sizes) - sizes
    taken = firsts + [choice.taken for choice in choices]
    tried = []
    for words, liking in likings:
        picks = liking == np.repeat(np.maximum.reduceat(liking, firsts), sizes)  # none, with a NaN
        luck = np.add.reduceat(picks, firsts, dtype=float) / sizes
        applies = (luck > 0) & (luck < 1)
        is_true = picks[taken][applies]
        if len(is_true) >= FEWEST and is_true.mean() >= TRUE_ENOUGH:
            by_luck = luck[applies].mean()
            skill = (surely(is_true) - by_luck) / (1 - by_luck)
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
            f"It chooses {rule.words}: true in {percent(rule.is_true.mean())} of "
            f"{len(rule.is_true):,} choices whose options differ in that."
        )
