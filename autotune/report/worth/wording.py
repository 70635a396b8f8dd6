"""What a ranking of the options says, whoever plays."""

import math
from collections.abc import Collection, Iterator, Mapping
from statistics import median
from typing import NamedTuple

import pandas as pd

from autotune.core.estimate import PROMISED
from autotune.core.words import capital, figure
from autotune.games.game import Game
from autotune.process.play import STAY_ON, PlayAim

_TOO_GOOD = 2  # times the median worth of the other options that are needed
_FEWEST_TO_COMPARE = 2  # such others, for their median to say what is usual
WITH_OWN_STYLE = " How often it is taken is with the game's own style and mistakes."


class Ranking(NamedTuple):
    meaning: str  # of its worths; or why there are none
    frame: pd.DataFrame | None
    notes: list[str]


def loss_in_words(aim: PlayAim | None, who: str) -> str:
    if not aim:
        return f"how much of the chance to win {who} loses"
    if aim.name == "turns" and aim.sign < 0:
        return f"how many more turns {who} needs"
    return f"how much {'less' if aim.sign > 0 else 'more'} {aim.name} {who} gets"


def is_a_card(game: Game, name: str) -> bool:
    return any(name in table.index for table in game.tables.values())


def taken_in_words(share: float) -> str:
    if math.isnan(share):
        return "never a free choice"
    if 0 < share < 0.01 or 0.99 < share < 1 - PROMISED:
        return "under 1%" if share < 0.01 else "over 99%"
    return f"{share:.0%}"


def rivals_among(game: Game, names: Collection[str]) -> list[list[str]]:
    """The options that can be set beside each other: a table's cards, but not "pass" with them."""
    by_table = [[name for name in names if name in table.index] for table in game.tables.values()]
    if any(by_table):
        return by_table
    return [[name for name in names if not name.startswith(STAY_ON)]]


def on_the_only_one(taken: Mapping[str, float]) -> Iterator[str]:
    """By the words for each rival. Worths can't tell: two that stand in for each other have 0."""
    used = [words for words, share in taken.items() if share > 0]
    if len(used) == 1 and len(taken) > _FEWEST_TO_COMPARE:
        yield f"{capital(used[0])} may be too good: no other of its kind is ever taken."


def on_too_good(worths: Mapping[str, float]) -> Iterator[str]:
    """They are by the words for each option."""
    needed = {words: worth for words, worth in worths.items() if worth}
    for words, worth in needed.items():
        others = [one for other, one in needed.items() if other != words]
        if len(others) >= _FEWEST_TO_COMPARE and _stands_out(worth, others):
            times = figure(round(worth / median(others), 1))
            yield (
                f"{capital(words)} may be too good: it is worth {times} times the median "
                "of the others that are needed."
            )


def _stands_out(worth: float, others: Collection[float]) -> bool:
    """Far above what is usual, and not itself far below the best."""
    return worth > _TOO_GOOD * median(others) and _TOO_GOOD * worth > max(others)
