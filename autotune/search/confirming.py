"""Scoring a played candidate: with few games if it misses, and fresh ones if it fits."""

from collections.abc import Callable

from autotune.core.clock import is_overdue
from autotune.core.estimate import Z_95, Basis, Estimate, Interval
from autotune.metrics.evaluator import Estimates, Evaluation
from autotune.metrics.goals import Objective, goals_of, judge_estimates

_FIRST_SHARE, _FEWEST_GAMES = 64, 200  # the first look takes this many times fewer than usual
_MOST_TIMES, _MOST_GAMES = 4, 4_000_000  # the usual games, before it is given up as too close
_GROWTH = 4
# A search confirms many candidates. One that lies just outside passes this once in 2,000.
_STRICT = 3.3 / Z_95


def _widened(estimate: Estimate) -> Estimate:
    if not (interval := estimate.sampled_interval):
        return estimate
    value = float(estimate.value or 0)
    return estimate._replace(
        interval=Interval(*(value + _STRICT * (end - value) for end in interval))
    )


def _is_ruled_out(objective: Objective, estimates: Estimates) -> bool:
    for goal in goals_of(objective):
        estimate = estimates[goal.name]
        if estimate.value is None:
            if estimate.doubt:  # more games may give it one
                continue
            return True
        low, high = estimate.sampled_interval or (float(estimate.value),) * 2
        if goal.gap(low) > 0 or goal.gap(high) < 0:
            return True
    return False


def _is_sampled(estimates: Estimates) -> bool:
    return any(estimate.sampled_interval for estimate in estimates.values())


def _is_cut_short(estimates: Estimates) -> bool:
    """If so, the figures of the look before are the best that there are."""
    return is_overdue() and any(one.basis is Basis.UNKNOWN for one in estimates.values())


def most_games(usual: int) -> int:
    """The most that a candidate is confirmed on."""
    return min(_MOST_TIMES * usual, _MOST_GAMES) * _GROWTH


def confirmed(
    objective: Objective, play: Callable[[int, int], Estimates], usual: int, seed: int, fresh: int
) -> Evaluation:
    """`play` takes a number of games and a seed. All candidates share `seed`, but not `fresh`."""
    games = max(usual // _FIRST_SHARE, _FEWEST_GAMES)
    most = min(_MOST_TIMES * usual, _MOST_GAMES)
    estimates = play(games, seed)
    while not judge_estimates(objective, estimates).met:
        if _is_ruled_out(objective, estimates) or games * _GROWTH > most:
            return Evaluation(estimates, games if _is_sampled(estimates) else 0)
        closer = play(games * _GROWTH, seed)
        if _is_cut_short(closer):
            return Evaluation(estimates, games if _is_sampled(estimates) else 0)
        estimates = closer
        games *= _GROWTH
    if not _is_sampled(estimates):
        return Evaluation(estimates)
    return on_fresh_games(objective, play, estimates, games, fresh)


def on_fresh_games(
    objective: Objective,
    play: Callable[[int, int], Estimates],
    fitted: Estimates,
    games: int,
    fresh: int,
) -> Evaluation:
    """Of a candidate that was picked because it `fitted` on so many `games`."""
    estimates = play(games * _GROWTH, fresh)
    if _is_cut_short(estimates):
        return Evaluation(fitted, games, provisional=True)
    holds = judge_estimates(objective, {name: _widened(e) for name, e in estimates.items()}).met
    return Evaluation(estimates, games * _GROWTH, confirmation=1, provisional=not holds)
