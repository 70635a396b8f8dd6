"""Simulated annealing over legal layouts, scoring the cheap figures first."""

import math
from typing import NamedTuple

from autotune.core.chain import Flags, Floats, Ints
from autotune.core.jit import hot, inner
from autotune.core.random import Seed, uniform
from autotune.search.kernels.low_rank import COST, UNUSED, Bare, Work, quick_figures
from autotune.search.kernels.moves import Layout, copy_rows, step
from autotune.search.kernels.slow import PURSE, Money, Rows, purse_figures, rewire, timed_figures

LOW, HIGH, WEIGHT, PUSH = range(4)
NOW, MOMENT, GUESS = range(3)
_SPENT = len(PURSE)


class Aims(NamedTuple):
    """The goals of one stage: which figure each is about, and a row of LOW to PUSH."""

    what: Ints
    terms: Floats


class Slow(NamedTuple):
    rows: Rows
    timed: Aims
    order: Ints  # 0, 1, 2, ...
    given: Floats  # the timed goals' arguments
    most_moves: int
    timed_out: Floats
    purse: Aims
    money: Money
    trend: Floats  # rows NOW to GUESS; a column for each purse figure, then the mean cost


class Cooling(NamedTuple):
    steps: int
    slow_steps: int  # 0 leaves the slow stage out
    hot: float
    cold: float
    amount_share: float
    pushing: bool


@inner
def _terms(what: Ints, terms: Floats, figures: Floats) -> tuple[float, float]:
    """The weighted miss, and what is to be pushed down."""
    miss = push = 0.0
    for goal in range(len(what)):
        value = min(figures[what[goal]], 1e30)
        miss += terms[goal, WEIGHT] * max(terms[goal, LOW] - value, value - terms[goal, HIGH], 0.0)
        if terms[goal, PUSH]:
            push -= terms[goal, PUSH] * math.asinh(value * 1e3)
    return miss, push


@hot
def quick_score(
    bare: Bare, layout: Layout, pieces: Ints, work: Work, aims: Aims
) -> tuple[float, float]:
    if not quick_figures(bare, layout, pieces, work):
        return math.inf, 0.0
    miss, push = _terms(aims.what, aims.terms, work.figures)
    return miss + work.figures[UNUSED], push


@hot
def slow_score(
    bare: Bare, layout: Layout, pieces: Ints, slow: Slow, gate: float
) -> tuple[float, float, float, int]:
    """The timed miss; and unless that is above `gate`, the purse's, the push and the best start."""
    rewire(bare, layout, pieces, slow.rows, slow.money.fall)
    timed_figures(bare, slow.rows, slow.timed.what, slow.given, slow.most_moves, slow.timed_out)
    miss, push = _terms(slow.order, slow.timed.terms, slow.timed_out)
    if not len(slow.purse.what):
        return miss, 0.0, push, 0
    if miss > gate:
        return miss, math.inf, push, 0
    purse_figures(bare, slow.rows, slow.money)
    least, pushed, chosen, ties = math.inf, 0.0, 0, 0
    for start in range(len(slow.money.starts)):
        other, gain = _terms(slow.purse.what, slow.purse.terms, slow.money.figures[start])
        if (other, gain) < (least, pushed):
            least, pushed, chosen, ties = other, gain, start, 0
        elif (other, gain) == (least, pushed) and start == chosen + ties + 1:
            ties += 1
    return miss, least, push + pushed, chosen + ties // 2


@inner
def _promises(slow: Slow, cost: float, waited: int) -> bool:
    """Whether a step is worth sweeping for, going by how the purse has followed the mean cost."""
    trend = slow.trend
    if not trend[MOMENT, _SPENT] > 0:
        return waited > 50 or cost != trend[NOW, _SPENT]
    for lane in range(_SPENT):
        slope = trend[MOMENT, lane] / trend[MOMENT, _SPENT]
        trend[GUESS, lane] = trend[NOW, lane] + slope * (cost - trend[NOW, _SPENT])
    now = _terms(slow.purse.what, slow.purse.terms, trend[NOW])[0]
    return _terms(slow.purse.what, slow.purse.terms, trend[GUESS])[0] <= now * waited / 150


@inner
def _learn(slow: Slow, start: int, cost: float, first: bool, taken: bool) -> None:
    """Fit the slopes by least squares, with older steps counting less."""
    trend = slow.trend
    change = 0.0 if first else cost - trend[NOW, _SPENT]
    for lane in range(_SPENT + 1):
        value = cost if lane == _SPENT else slow.money.figures[start, lane]
        trend[MOMENT, lane] = 0.7 * trend[MOMENT, lane] + change * (value - trend[NOW, lane])
        if taken:
            trend[NOW, lane] = value


@hot
def anneal(
    seed: Seed,
    bare: Bare,
    layout: Layout,
    work: Work,
    aims: Aims,
    slow: Slow,
    cooling: Cooling,
    layouts: Ints,
    stop: Flags,
) -> tuple[float, int, int]:
    """Improve layouts[0]. Gives its miss, its starting money and how many boards were scored.

    No step may give up what an earlier stage has won: first the quick goals, then the timed ones.
    """
    best, now, new = layouts[0], layouts[1], layouts[2]
    copy_rows(best, new)
    least = pushed = energy = quick_gate = timed_gate = math.inf
    money = start = scored = slow_scored = waited = 0
    heat = cooling.hot
    screens = cooling.slow_steps > 0 and len(slow.purse.what) > 0 and not cooling.pushing
    for count in range(cooling.steps + 1):
        if count and not step(seed, layout, now, new, cooling.amount_share):
            continue
        if cooling.slow_steps or not count % 16:
            done = max(count / (cooling.steps + 1), slow_scored / (cooling.slow_steps + 1))
            if count and (stop[0] or slow_scored > cooling.slow_steps):
                break
            heat = cooling.hot * (cooling.cold / cooling.hot) ** done
        scored += 1
        miss, push = quick_score(bare, layout, new, work, aims)
        if cooling.slow_steps and miss < math.inf:
            waited += miss <= quick_gate
            if miss > quick_gate or (
                screens and count and not _promises(slow, work.figures[COST], waited)
            ):
                continue
            slow_scored += 1
            timed, purse, gain, start = slow_score(bare, layout, new, slow, timed_gate)
            if purse == math.inf:
                continue
            waited = 0
            if not count:
                quick_gate, timed_gate = miss, timed
            miss, push = miss + timed + purse, push + gain
        if (miss, push) < (least, pushed):
            least, pushed, money = miss, push, start
            copy_rows(new, best)
            if not least and not cooling.pushing:
                break
        # The logarithm lets a far-off board move as freely as a near one.
        felt = math.log1p(miss) + push
        taken = felt <= energy or felt < energy - heat * math.log(uniform(seed))
        if screens and miss < math.inf:
            _learn(slow, start, work.figures[COST], count == 0, taken)
        if taken:
            energy = felt
            copy_rows(new, now)
    return least, money, scored
