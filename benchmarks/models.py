"""The built-in models: the Monopoly-board computer beside a genetic algorithm, and word tiles."""

import time
from statistics import median

import numba
import numpy as np

from autotune.core.random import below, new_seed, uniform
from autotune.models import monopoly_computer, word_tiles
from autotune.models.kernels import computer
from benchmarks.measure import seconds, versus

_POPULATION = 1000
_GENERATIONS = 3000
_SITUATIONS = np.array([8 * cash + houses for cash in range(21) for houses in range(6)])


@numba.njit
def _genetic(seed, cases, steps, generations):
    """The worst two thirds give way: a quarter to random programs, and the rest to crossings."""
    programs = np.zeros((_POPULATION, computer.SITUATIONS), np.int64)
    wrong = np.zeros(_POPULATION)
    order = np.arange(_POPULATION)
    ring = np.zeros(computer.SQUARES, np.uint8)
    trail = np.zeros(steps, np.int64)
    kept = 0
    scored = 0
    for _ in range(generations):
        for rank in range(kept, _POPULATION):
            child = programs[order[rank]]
            if not kept or rank < kept + (_POPULATION - kept) // 4:
                for situation in _SITUATIONS:
                    child[situation] = computer.random_rule(seed)
            else:
                first = programs[order[below(seed, kept)]]
                second = programs[order[below(seed, kept)]]
                bits = 0
                for i, situation in enumerate(_SITUATIONS):
                    bits = bits >> 1 if i % 42 else below(seed, 2**42)
                    child[situation] = first[situation] if bits & 1 else second[situation]
            misses = 0
            for case in range(len(cases)):
                computer.run(child, cases[case, 0], cases[case, 1], ring, trail)
                misses += ring[0] != cases[case, 2]
            scored += 1
            if not misses:
                return child, scored
            wrong[order[rank]] = misses + uniform(seed) / 2  # ties fall at random
        kept = _POPULATION // 3
        order = np.argsort(wrong)
    return programs[order[0]], scored


def _timed(work, seeds):
    work(0)
    for seed in seeds:
        began = time.perf_counter()
        result = work(seed)
        yield time.perf_counter() - began, *result


def _solve(params):
    def work(seed):
        found = monopoly_computer.draw(params, np.random.default_rng(seed), {})
        return found, found["candidates_scored"]

    return work


def _is_right(params, found):
    return not monopoly_computer.play(params | found, None)["cases_wrong"]


def computing(tiny):
    params = monopoly_computer.DEFAULTS
    seeds = range(1, 2 if tiny else 11)
    cases = np.array(params["cases"])
    ours = list(_timed(_solve(params), seeds))
    theirs = list(_timed(lambda s: _genetic(new_seed(s), cases, 36, _GENERATIONS), seeds))
    assert all(_is_right(params, found) for _, found, _ in ours)
    solved = sum(_is_right(params, monopoly_computer.proposal(params, run[1], 0)) for run in theirs)
    (our_time, our_count), (time_, count) = (
        [median(run[column] for run in runs) for column in (0, 2)] for runs in (ours, theirs)
    )
    yield versus(
        f"A program that multiplies (ours tries {our_count:,.0f})",
        f"a genetic algorithm (tries {count:,.0f}; solves {solved} of {len(seeds)})",
        our_time,
        time_,
        100,
        2 * solved <= len(seeds),
    )
    params = params | {"cases": [[a, b, a * b % 6] for a in range(6) for b in range(6)]}
    runs = list(_timed(_solve(params), seeds))
    assert all(_is_right(params, found) for _, found, _ in runs)
    slowest = seconds(max(run[0] for run in runs))
    yield {"work": "Multiply modulo 6, the slowest of the seeds", "ours": slowest, "target": "2 s"}


def words(tiny):
    model = word_tiles.MODEL
    games = 2 if tiny else 500
    runs = _timed(lambda s: [model.play(model.defaults, np.random.default_rng(s))], range(games))
    pace = f"{games / sum(run[0] for run in runs):.0f} games a second"
    yield {"work": "Word tiles, with every word known, on one core", "ours": pace, "target": 50}
