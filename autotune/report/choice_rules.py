"""Best play as a rule of thumb, among numbers or cards: "take from the fullest tree"."""

import ast
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from autotune.core.arrays import Flags, Floats
from autotune.games.game import Game
from autotune.process.chooser import Decisions
from autotune.report.card_faces import spaced
from autotune.report.stakes import Stakes, lists_in
from autotune.rules.program import Program
from autotune.solver.solution import Solution

_WORTH_TELLING = 0.9  # of the choices that matter in a game, in which a rule must be right
FOR_EVER = 1e9  # times, in place of infinity
Fields = Mapping[str, Mapping[str, float]]  # by field, and then by row


class Rule(NamedTuple):
    words: str  # they follow "choose"
    right: float  # its share of the choices that matter, as often as each comes up
    is_always_right: bool
    covers: Flags  # by row of the Decisions
    among: str  # what the options of those are


def rule_of_thumb(game: Game, solution: Solution, found: Decisions, stakes: Stakes) -> Rule | None:
    """The best of a few simple rules, if that is good enough."""
    playable = solution.rules.routes.playable
    if not playable:
        return None
    rules = list(_of_numbers(found, stakes, _chosen_name(playable.program)))
    for table, fields in numbers_on_cards(game).items():
        rules += _of_cards(found, stakes, table, fields)
    best = max(rules, key=lambda rule: (rule.is_always_right, rule.right), default=None)
    return best if best and best.right >= _WORTH_TELLING else None


def _tried(
    found: Decisions, stakes: Stakes, among: str, covers: Flags, words: str, liking: Floats
) -> Rule:
    """`liking` is for the rows that it covers, of the choices that matter."""
    rows = covers & stakes.matters
    choice = found.choice[rows]
    times = pd.Series(np.minimum(found.times[rows], FOR_EVER)).groupby(choice).first()
    is_picked = liking == pd.Series(liking).groupby(choice).transform("max").to_numpy()
    # Where the rule picks several, a player may take any, so all must be best.
    is_right = pd.Series(stakes.is_best[rows] | ~is_picked).groupby(choice).all()
    return Rule(words, times[is_right].sum() / times.sum(), bool(is_right.all()), covers, among)


def _of_numbers(found: Decisions, stakes: Stakes, name: str) -> Iterator[Rule]:
    numbers = pd.to_numeric(pd.Series(found.option, dtype=object), errors="coerce").astype(float)
    covers = numbers.notna().groupby(found.choice).transform("all").to_numpy()
    rows = np.flatnonzero(covers & stakes.matters)
    if len(rows):
        lists = {counter: table[rows] for counter, table in lists_in(found).items()}
        for words, liking in likings_of_numbers(lists, np.asarray(numbers, float)[rows], name):
            yield _tried(found, stakes, "numbers", covers, words, liking)


def _of_cards(found: Decisions, stakes: Stakes, table: str, fields: Fields) -> Iterator[Rule]:
    """Such a rule never takes an option that is no row, such as "pass"."""
    for field, by_row in fields.items():
        values = pd.Series(found.option, dtype=object).map(dict(by_row)).astype(float)
        covers = values.notna().groupby(found.choice).transform("any").to_numpy()
        own = values[covers & stakes.matters]
        for words, liking in likings_of_cards(field, own) if len(own) else ():
            yield _tried(found, stakes, spaced(table), covers, words, liking)


def likings_of_cards(field: str, values: "pd.Series[float]") -> Iterator[tuple[str, Floats]]:
    """As for numbers. `values` has NaN for an option that is no row."""
    for end, sign in (("highest", 1), ("lowest", -1)):
        liking = np.asarray((sign * values).fillna(-np.inf), np.float64)
        yield f"whichever is {end} in {spaced(field)}", liking


def numbers_on_cards(game: Game) -> dict[str, Fields]:
    """By table, the columns of numbers that the rules read."""
    return {
        name: {
            field: {row.name: float(row.fields[field]) for row in table.rows}
            for field in table.fields
            if field in game.fields_read
            and all(isinstance(row.fields[field], Fraction) for row in table.rows)
        }
        for name, table in game.tables.items()
    }


def likings_of_numbers(
    lists: Mapping[str, Floats], numbers: Floats, name: str
) -> Iterator[tuple[str, Floats]]:
    """Each rule in words, and how much it likes each of these options. A list has a row each."""
    yield f"the highest {name}", numbers
    yield f"the lowest {name}", -numbers
    for counter, table in lists.items():
        for first in (0, 1):  # the option that stands for the list's first entry
            if np.isin(numbers - first, np.arange(table.shape[1])).all():
                entries = table[np.arange(len(table)), numbers.astype(int) - first]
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
