"""Best play, with the rule for ties, and a bound on what it may fall short by."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints, Numbers
from autotune.core.clock import checkpoint
from autotune.core.errors import Clash
from autotune.core.estimate import PROMISED
from autotune.process.graph import components_from
from autotune.process.play import Play
from autotune.solver.policy import Arena, Unbounded, Unsettled, Values, optimize

# Options this close are equally good. If many such near misses add up to more than is promised, as
# in a slow leak, the next is tried.
TIE = 1e-9  # an option that is this close to the best is as good
_TIES = (TIE, 1e-12, 1e-15)
_LAST_DIGITS = 1e-14  # of a large value: options that differ only in those are equally good too
_ROUNDING = 1e-13  # of the largest value


class Policy(NamedTuple):
    values: Floats  # by node, for its owner's side; NaN where any play loses without end
    error: float


def best_play(arena: Arena, turns: Callable[[], Numbers], start: int, everywhere: bool) -> Policy:
    """Puts each option's share into the arena's chances. `turns` gives those by step.

    Unless ties matter `everywhere`, they are settled only if best play comes across one.
    """
    options = arena.options
    found = optimize(arena)
    nodes = options.nodes[options.choice]
    worth = arena.owner[nodes] * arena.worth(found.by_node, options.steps)
    worth[~found.finite[arena.target[options.steps]] & found.finite[nodes]] = -np.inf
    with np.errstate(invalid="ignore"):
        short = np.where(found.finite[nodes], options.most(worth) - worth, 0)
    size = np.maximum(np.abs(found.by_node[nodes]), 1)
    for tie in _TIES:
        checkpoint()
        taken = short <= np.maximum(tie, min(tie, _LAST_DIGITS) * size) + 2 * found.error
        if (np.bincount(options.choice[taken]) > 1).any() and (
            everywhere or _meets_a_tie(arena, taken, start)
        ):
            taken = _quickest(arena, taken, turns())
        arena.chance[options.steps] = taken / np.bincount(options.choice[taken])[options.choice]
        if (error := _shortfall(arena, found, short, start)) < PROMISED * max(
            abs(found.by_node[start]), 1
        ):
            break
    return Policy(np.where(found.finite, found.by_node, np.nan), error)


def _meets_a_tie(arena: Arena, taken: Flags, start: int) -> bool:
    options = arena.options
    arena.chance[options.steps] = taken
    reached = components_from(np.array([start]), arena.first, arena.target, arena.chance != 0)
    return bool(
        (reached.component[options.nodes[np.bincount(options.choice[taken]) > 1]] >= 0).any()
    )


def _quickest(arena: Arena, taken: Flags, turns: Numbers) -> Flags:
    """Of these options, those that end the game in the fewest mean turns. If none do, all."""
    options = arena.options
    allowed = np.ones(len(arena.target), np.bool_)
    allowed[options.steps] = taken
    race = arena.with_aim(-turns.astype(float))
    left, finite, error = optimize(race, allowed, may_stall=False)
    worth = np.where(
        taken & finite[arena.target[options.steps]], race.worth(left, options.steps), -np.inf
    )
    least = options.most(worth) - _TIES[0] - 2 * error
    return np.asarray(taken & (worth >= least - _ROUNDING * np.abs(least)))


def _shortfall(arena: Arena, found: Values, short: Floats, start: int) -> float:
    """The mean sum, over a game as it will be played, of what each step is off the best."""
    options = arena.options
    values = found.by_node
    slack = np.zeros(len(values))
    shares = arena.chance[options.steps]
    slack[options.nodes] = np.bincount(options.choice, shares * np.where(shares > 0, short, 0))
    # Signed values took subtractions, so each step may have lost a digit. The error of an
    # iteration has that in it, as long as the best options are the ones played.
    if len(arena.sign) and (slack.any() or not found.error):
        slack += np.finfo(float).eps * np.abs(values).max()
    error = _ROUNDING * np.abs(values).max() + found.error
    if not slack.any():
        return float(error)
    system, closed = arena.system(start=start)
    stuck = closed & (np.diff(arena.first) > 0) & found.finite
    return float(error + system.right(slack)[start] + np.abs(values[stuck]).max(initial=0))


def with_mistakes(shares: Floats, counts: Ints, mistakes: Fraction) -> Floats:
    """`counts` is by option: how many its choice has."""
    return (1 - float(mistakes)) * shares + float(mistakes) / counts if mistakes else shares


def no_best_play(why: Unbounded | Unsettled, file: str, play: Play) -> Clash:
    if isinstance(why, Unsettled) or not play.aim:
        fix = 'Give a `style`, such as "random".'
        return Clash(file, "play", "best play could not be told from rounding in this game.", fix)
    problem = f"play can go on for ever and keep changing {play.aim.name}, so there is no best."
    return Clash(
        file, "play.aim", problem, "Give the game an end that can't be put off, or another aim."
    )
