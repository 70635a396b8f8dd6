"""Best play, with the rule for ties, and a bound on what it may fall short by."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints, Numbers
from autotune.core.clock import checkpoint
from autotune.core.errors import Clash
from autotune.core.estimate import PROMISED
from autotune.core.quick import long_work_ahead
from autotune.process.arena import Arena, Policy
from autotune.process.play import Play
from autotune.solver.policy import Unbounded, Unsettled, Values, optimize, system_of

_QUICK_STEPS = 20_000  # even a tangled game of so many is solved in a moment
# Options this close are equally good. If many such near misses add up to more than is promised, as
# in a slow leak, the next is tried.
TIE = 1e-9  # an option that is this close to the best is as good
_TIES = (TIE, 1e-12, 1e-15)
_LAST_DIGITS = 1e-14  # of a large value: options that differ only in those are equally good too
_ROUNDING = 1e-13  # of the largest value


class _Played(NamedTuple):
    """A part of an arena that play never leaves, or all of it."""

    arena: Arena
    start: int
    nodes: Ints | slice = slice(None)  # this and the next pick it out of the whole
    steps: Ints | slice = slice(None)


def best_play(arena: Arena, turns: Callable[[], Numbers], start: int, everywhere: bool) -> Policy:
    """Puts each option's share into the arena's chances. `turns` gives those by step.

    Unless ties matter `everywhere`, they are settled only where best play can come. That is
    often a twentieth of a large game.
    """
    if len(arena.target) > _QUICK_STEPS:
        long_work_ahead()
    options = arena.options
    found = optimize(arena)
    short = _short_of_the_best(arena, found)
    size = np.maximum(np.abs(found.by_node[options.nodes]), 1)
    for tie in _TIES:
        checkpoint()
        allowance = np.maximum(tie, min(tie, _LAST_DIGITS) * size) + 2 * found.error
        _share_out(arena, short <= allowance[options.choice])
        played = _Played(arena, start)
        if _has_ties(arena) and not everywhere:
            played = _reached(arena, start)
        if _has_ties(played.arena):
            _keep_the_quickest(played.arena, turns()[played.steps])
            arena.chance[played.steps] = played.arena.chance
        error = _shortfall(arena, played, found, short)
        if error < PROMISED * max(abs(found.by_node[start]), 1):
            break
    return found.policy._replace(error=error)


def _short_of_the_best(arena: Arena, found: Values) -> Floats:
    """By option: how much less it is worth than the best of its choice."""
    options = arena.options
    nodes = options.nodes[options.choice]
    worth = arena.owner[nodes] * arena.worth(found.by_node, options.steps)
    if not found.finite.all():
        worth[~found.finite[arena.target[options.steps]]] = -np.inf
        worth[~found.finite[nodes]] = 0
    with np.errstate(invalid="ignore"):
        return options.most(worth) - worth


def _has_ties(arena: Arena) -> bool:
    return bool(np.count_nonzero(arena.chance[arena.options.steps]) > len(arena.options.nodes))


def _share_out(arena: Arena, taken: Flags) -> None:
    options = arena.options
    arena.chance[options.steps] = taken / np.bincount(options.choice, taken)[options.choice]


def _reached(arena: Arena, start: int) -> _Played:
    """By the steps that have a chance."""
    part = arena.part(np.array([start]), arena.chance != 0)
    return _Played(part.arena, int(part.starts[0]), part.nodes, part.steps)


def _keep_the_quickest(arena: Arena, turns: Numbers) -> None:
    """Of the options that have a share, keep those that end the game in the fewest mean turns.

    If none end it, all are kept.
    """
    options = arena.options
    taken = arena.chance[options.steps] != 0
    allowed = np.ones(len(arena.target), np.bool_)
    allowed[options.steps] = taken
    race = arena.with_aim(-turns.astype(float))
    left, finite, error = optimize(race, allowed, may_stall=False)
    ends = taken & finite[arena.target[options.steps]]
    worth = np.where(ends, race.worth(left, options.steps), -np.inf)
    least = options.most(worth) - TIE - 2 * error
    _share_out(arena, taken & (worth >= least - _ROUNDING * np.abs(least)))


def _shortfall(arena: Arena, played: _Played, found: Values, short: Floats) -> float:
    """The mean sum, over a game as it will be played, of what each step is off the best."""
    options = arena.options
    largest = np.abs(found.by_node).max()
    shares = arena.chance[options.steps]
    slack = np.zeros(len(arena.owner))
    slack[options.nodes] = np.bincount(options.choice, shares * np.where(shares > 0, short, 0))
    slack = slack[played.nodes]
    # Signed values took subtractions, so each step may have lost a digit. The error of an
    # iteration has that in it, as long as the best options are the ones played.
    if len(arena.sign) and (slack.any() or not found.error):
        slack += np.finfo(float).eps * largest
    error = _ROUNDING * largest + found.error
    if not slack.any():
        return float(error)
    system, closed = system_of(played.arena, start=played.start)
    stuck = closed & (np.diff(played.arena.first) > 0) & found.finite[played.nodes]
    lost = np.abs(found.by_node[played.nodes][stuck]).max(initial=0)
    return float(error + system.right(slack)[played.start] + lost)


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
