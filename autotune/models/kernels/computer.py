"""A Turing machine on a Monopoly board, and annealing over its rules.

A situation is 8 * cash + houses. A rule is the new situation, plus 256 times the squares to go
forward; so the rule that equals its situation does nothing, and the machine rests there.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from autotune.core.arrays import Ints
from autotune.core.jit import hot, inner
from autotune.core.random import Seed, below, uniform

SQUARES = 40
MOST_CASH = 20
HOTEL = 5
SITUATIONS = 8 * (MOST_CASH + 1)
STAY = 0
FORWARD = 1
BACK = SQUARES - 1
_HEAT = 0.17
_CONTENDERS = 4


class Work(NamedTuple):
    """The first index of `trails`, `lengths` and `outputs` is 0 for now and 1 for the attempt."""

    ring: NDArray[np.uint8]
    trails: Ints  # the situation at each step of each case
    lengths: Ints
    outputs: Ints
    users: Ints  # for each situation, a bit for each case that meets it
    saved: Ints
    rules: Ints


def new_work(cases: int, steps: int) -> Work:
    shapes = (2, cases, steps), (2, cases), (2, cases), SITUATIONS, SITUATIONS, SITUATIONS
    return Work(np.zeros(SQUARES, np.uint8), *(np.zeros(shape, np.int64) for shape in shapes))


@hot
def run(rules: Ints, a: int, b: int, ring: NDArray[np.uint8], trail: Ints) -> int:
    """As many steps as `trail` is long, or until it rests. Gives how many; ring[0] is Go."""
    for square in range(SQUARES):
        ring[square] = 0
    ring[1] = a
    ring[SQUARES - 1] = b
    at = cash = 0
    for step in range(len(trail)):
        situation = trail[step] = cash + ring[np.uint64(at)]
        rule = rules[np.uint64(situation)]
        if rule == situation:
            return step + 1
        ring[np.uint64(at)] = rule & 7
        cash = rule & 248
        at += rule >> 8
        at -= SQUARES * (at >= SQUARES)
    return len(trail)


@inner
def random_rule(seed: Seed) -> int:
    way = below(seed, 3)
    return (
        8 * below(seed, MOST_CASH + 1) + below(seed, HOTEL + 1) + 256 * (BACK if way == 2 else way)
    )


@inner
def _attempt(cases: Ints, case: int, work: Work) -> int:
    trail = work.trails[1, case]
    work.lengths[1, case] = run(work.rules, cases[case, 0], cases[case, 1], work.ring, trail)
    work.outputs[1, case] = work.ring[0]
    return 0 if work.ring[0] == cases[case, 2] else 1


@inner
def _note_users(work: Work, changed: int) -> int:
    """Gives the number of rules that are used if the attempts of the `changed` cases stand."""
    for situation in range(SITUATIONS):
        work.saved[situation] = work.users[situation]
        work.users[situation] &= ~changed
    for case in range(work.lengths.shape[1]):
        for step in range(work.lengths[1, case] if changed >> case & 1 else 0):
            work.users[work.trails[1, case, step]] |= 1 << case
    used = 0
    for situation in range(SITUATIONS):
        used += work.users[situation] != 0
    return used


@inner
def _keep(work: Work, changed: int) -> None:
    for case in range(work.lengths.shape[1]):
        if changed >> case & 1:
            work.lengths[0, case] = work.lengths[1, case]
            work.outputs[0, case] = work.outputs[1, case]
            for step in range(work.lengths[1, case]):
                work.trails[0, case, step] = work.trails[1, case, step]


@inner
def _rule_to_change(seed: Seed, cases: Ints, work: Work, mending: bool) -> int:
    """One that a wrong case uses; of a few such, the one that the fewest other cases share."""
    case = below(seed, len(cases))
    while mending and work.outputs[0, case] == cases[case, 2]:
        case = below(seed, len(cases))
    chosen = 0
    fewest = 64
    for _ in range(_CONTENDERS if mending else 1):
        situation = work.trails[0, case, below(seed, work.lengths[0, case])]
        users = work.users[situation]
        count = 0
        while users:
            users = users & (users - 1)
            count = count + 1
        if count < fewest:
            chosen = situation
            fewest = count
    return chosen


@inner
def _new_rule(seed: Seed, work: Work, situation: int, thrifty: bool) -> int:
    rule = random_rule(seed)
    old = work.rules[situation]
    if thrifty and uniform(seed) < 0.05:
        return situation
    if thrifty:  # keep to the sums of cash that are in use, and often change one part only
        case = below(seed, work.lengths.shape[1])
        rule = rule & ~248 | work.trails[0, case, below(seed, work.lengths[0, case])] & 248
        part = (7, 248, -256, -1, -1)[below(seed, 5)]
        rule = old & ~part | rule & part
    return rule


@hot
def anneal(
    seed: Seed,
    cases: Ints,
    best: Ints,
    afresh: bool,
    most_rules: int,
    rule_cost: float,
    budget: int,
    work: Work,
) -> tuple[int, int]:
    """Improve `best` until it is right with `most_rules`. Gives its wrong cases, and the tries.

    `rule_cost` is what a rule too many weighs, in wrong cases.
    """
    rules = work.rules
    every = (1 << len(cases)) - 1
    wrong = 0
    for situation in range(SITUATIONS):
        rules[situation] = best[situation] = random_rule(seed) if afresh else best[situation]
    for case in range(len(cases)):
        wrong += _attempt(cases, case, work)
    spare = max(_note_users(work, every) - most_rules, 0)
    _keep(work, every)
    least = (wrong, spare)
    tries = 1
    while least != (0, 0) and tries < budget:
        tries += 1
        mending = wrong > 0 and (not spare or uniform(seed) < 0.5)
        situation = _rule_to_change(seed, cases, work, mending)
        old = rules[situation]
        changed = work.users[situation]
        rules[situation] = _new_rule(seed, work, situation, spare > 0 and uniform(seed) < 0.7)
        allowed = wrong + rule_cost * spare - _HEAT * math.log(1 - uniform(seed))
        now = wrong
        for case in range(len(cases)):
            now -= changed >> case & 1 and work.outputs[0, case] != cases[case, 2]
        for case in range(len(cases)):
            if changed >> case & 1 and now <= allowed:
                now += _attempt(cases, case, work)
        if now <= allowed:
            extra = max(_note_users(work, changed) - most_rules, 0)
            if now + rule_cost * extra <= allowed:
                _keep(work, changed)
                wrong = now
                spare = extra
                if (wrong, spare) < least:
                    least = (wrong, spare)
                    for each in range(SITUATIONS):
                        best[each] = rules[each]
                continue
            for each in range(SITUATIONS):
                work.users[each] = work.saved[each]
        rules[situation] = old
    return least[0], tries
