"""Best play as a rule of thumb, where the options are numbers: "take from the fullest tree"."""

import ast
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from autotune.core.arrays import Flags, Floats, Ints
from autotune.process.chooser import Decisions
from autotune.report.stakes import Stakes, lists_in
from autotune.rules.program import Program
from autotune.solver.solution import Solution

_WORTH_TELLING = 0.9  # of the choices that matter in a game, in which a rule must be right
FOR_EVER = 1e9  # times, in place of infinity


class Rule(NamedTuple):
    words: str  # they follow "choose"
    right: float  # its share of the choices that matter, as often as each comes up
    is_always_right: bool
    covers: Flags  # by row of the Decisions


def rule_of_thumb(game: Solution, found: Decisions, stakes: Stakes) -> Rule | None:
    """The best of a few simple rules, if that is good enough."""
    playable = game.rules.routes.playable
    if not playable:
        return None
    numbers = pd.to_numeric(pd.Series(found.option, dtype=object), errors="coerce").astype(float)
    covers = numbers.notna().groupby(found.choice).transform("all").to_numpy()
    rows = np.flatnonzero(covers & stakes.matters)
    if not len(rows):
        return None
    choice = found.choice[rows]
    times = pd.Series(np.minimum(found.times[rows], FOR_EVER)).groupby(choice).first()
    values = np.asarray(numbers, np.float64)
    rules = []
    for words, liking in _likings(found, rows, values[rows], _chosen_name(playable.program)):
        is_picked = liking == pd.Series(liking).groupby(choice).transform("max").to_numpy()
        # Where the rule picks several, a player may take any, so all must be best.
        is_right = pd.Series(stakes.is_best[rows] | ~is_picked).groupby(choice).all()
        rules.append(Rule(words, times[is_right].sum() / times.sum(), bool(is_right.all()), covers))
    best = max(rules, key=lambda rule: (rule.is_always_right, rule.right))
    return best if best.right >= _WORTH_TELLING else None


def _likings(
    found: Decisions, rows: Ints, numbers: Floats, name: str
) -> Iterator[tuple[str, Floats]]:
    """Each rule in words, and how much it likes each of these options."""
    yield f"the highest {name}", numbers
    yield f"the lowest {name}", -numbers
    for counter, table in lists_in(found).items():
        for first in (0, 1):  # the option that stands for the list's first entry
            if np.isin(numbers - first, np.arange(table.shape[1])).all():
                entries = table[rows, numbers.astype(int) - first]
                yield f"the {name} with the most {counter}", entries
                yield f"the {name} with the least {counter}", -entries


def _chosen_name(program: Program) -> str:
    """The designer's own word, if the rules have just one, as in `tree = choose(...)`."""
    names = set()
    sources = {site.source for site in program.sites}
    statements = (statement for source in sources for statement in source.statements)
    for node in chain.from_iterable(map(ast.walk, statements)):
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("choose"))):
                names.add(name)
    return names.pop() if len(names) == 1 else "option"
