"""What is at stake in each choice.

Best play takes something even where nothing can be gained, and the rule for ties then picks what
ends the game soonest. That must not be passed off as advice.
"""

import json
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from autotune.core.arrays import Flags, Floats
from autotune.process.chooser import Chooser, Decisions
from autotune.solver.best_play import TIE
from autotune.solver.solution import Solution

_ROUNDING = 1e-12  # of an option's worth. To say that a choice changes nothing takes more proof


class Stakes(NamedTuple):
    """By row of the Decisions. All are False for a choice whose options' worth is not known."""

    is_best: Flags  # no other option of its choice is better
    matters: Flags  # some option of its choice is worse than another
    is_idle: Flags  # they are all worth the same
    is_hopeless: Flags  # none of them leaves a chance to win


def stakes_of(game: Solution, chooser: Chooser, found: Decisions) -> Stakes:
    aim = chooser.play.aim
    worth = pd.Series(np.nan if found.worth is None else found.worth, range(len(found.choice)))
    worth *= aim.sign if aim else 1
    by_choice = worth.groupby(found.choice)
    is_known = worth.notna().groupby(found.choice).transform("all").to_numpy()
    best: Floats = by_choice.transform("max").to_numpy()
    worst: Floats = by_choice.transform("min").to_numpy()
    good_enough = best - TIE - chooser.error
    matters = is_known & (worst < good_enough)
    is_idle = is_known & (worst >= best - _ROUNDING * np.abs(best))
    if aim:
        is_hopeless = np.zeros_like(is_known)
    elif len(game.sides) == 2 and not is_of_a_pawn(game):
        is_hopeless = is_known & (best <= -1 + chooser.error)  # wins less losses
    else:
        is_hopeless = is_known & (best <= 0)
    is_best = is_known & (worth.to_numpy() >= good_enough)
    return Stakes(is_best, matters, is_idle, is_hopeless)


def aim_in_words(game: Solution, chooser: Chooser) -> str:
    if chooser.play.aim:
        return chooser.play.aim.name
    if not is_of_a_pawn(game):
        return "the chance to win"
    return "a lone pawn's chance to finish" if game.seats > 1 else "the chance to finish"


def is_of_a_pawn(game: Solution) -> bool:
    """On a board, an option's worth is to a pawn that is alone."""
    return game.rules.seating is None


def lists_in(found: Decisions) -> dict[str, Floats]:
    """The lists of numbers that the player knows, each as a table with the Decisions' rows."""
    lists = {}
    for name, texts in found.situation.items():
        # Any other value fails here, as does a list that is cut short or varies in length.
        with suppress(TypeError, ValueError):
            entries = {text: json.loads(str(text)) for text in set(texts)}
            table = np.array([entries[text] for text in texts], float)
            if table.ndim == 2 and table.size:
                lists[name] = table
    return lists
