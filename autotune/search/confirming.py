"""What "met" means for sampled figures, whether of a game or of a model.

A candidate that was picked on some games must fit again on fresh ones. That is a confirmation. Each
one in a study is stricter than the one before, so that however many there are, the chance that any
of them passes a candidate that truly misses stays under 5%.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from statistics import NormalDist

from autotune.core.clock import is_overdue
from autotune.core.estimate import Basis
from autotune.metrics.evaluator import Estimates, Evaluation
from autotune.metrics.goals import Objective, goals_of, judge_estimates
from autotune.study.trial import Trial

FALSE_MET = 0.05  # the chance of it, over a whole study
# The confirmations that share the first half of that chance. A model's are dear, and so are few.
OF_A_MODEL = 1
OF_A_GAME = 100
_FIRST_SHARE = 64  # the first look takes this many times fewer games than usual
_FEWEST_GAMES = 200  # for the normal approximation to hold
_MOST_TIMES = 4  # the usual games, before a candidate is given up as too close to tell
_MOST_GAMES = 4_000_000  # likewise, for the memory's sake
_GROWTH = 4  # from one look to the next, which halves an interval
Look = Callable[[int, int], Estimates]  # from a number of games, and a seed


def strictness(number: int, half: int) -> float:
    """The standard errors by which a study's confirmation must fit. They are numbered from 1.

    Number n errs with a chance of FALSE_MET * half / ((n + half - 1) * (n + half)). Those add up
    to FALSE_MET, and the first `half` of them to half of it.
    """
    risk = FALSE_MET * half / ((number + half - 1) * (number + half))
    return -NormalDist().inv_cdf(risk)


def confirmations_in(trials: Iterable[Trial]) -> int:
    return max((trial.confirmation for trial in trials), default=0)


def most_games(usual: int) -> int:
    """The most that a candidate is confirmed on."""
    return _most_to_pick_on(usual) * _GROWTH


def confirmed(
    objective: Objective, look: Look, usual: int, seed: int, fresh: int, first: int = 0
) -> Evaluation:
    """A played candidate gets few games if it misses, unless its `first` look is to have more.

    All share `seed`, but none shares `fresh`.
    """
    games = max(usual // _FIRST_SHARE, _FEWEST_GAMES, first)
    estimates = look(games, seed)
    while not judge_estimates(objective, estimates).met:
        if _is_ruled_out(objective, estimates) or games * _GROWTH > _most_to_pick_on(usual):
            return Evaluation(estimates, games if _is_sampled(estimates) else 0)
        closer = look(games * _GROWTH, seed)
        if _is_cut_short(closer):
            return Evaluation(estimates, games if _is_sampled(estimates) else 0)
        estimates = closer
        games *= _GROWTH
    if not _is_sampled(estimates):
        return Evaluation(estimates)
    return on_fresh_games(objective, look, estimates, games, fresh)


def on_fresh_games(
    objective: Objective, look: Look, fitted: Estimates, games: int, fresh: int
) -> Evaluation:
    """Of a candidate that was picked because it `fitted` on so many `games`.

    Candidates are scored side by side, so each is judged as a study's first until it is `numbered`.
    """
    estimates = look(games * _GROWTH, fresh)
    if _is_cut_short(estimates):
        return Evaluation(fitted, games, provisional=True)
    return numbered(objective, Evaluation(estimates, games * _GROWTH, fresh=estimates), earlier=())


def numbered(objective: Objective, evaluation: Evaluation, earlier: Iterable[Trial]) -> Evaluation:
    """A game's confirmation, judged by its place in the study."""
    if not evaluation.fresh:
        return evaluation
    number = confirmations_in(earlier) + 1
    z = strictness(number, OF_A_GAME)
    wide = {name: estimate.widened(z) for name, estimate in evaluation.fresh.items()}
    holds = judge_estimates(objective, wide).met
    return replace(evaluation, confirmation=number, provisional=not holds)


def _most_to_pick_on(usual: int) -> int:
    return min(_MOST_TIMES * usual, _MOST_GAMES)


def _is_ruled_out(objective: Objective, estimates: Estimates) -> bool:
    for goal in goals_of(objective):
        estimate = estimates[goal.name]
        if estimate.value is None and estimate.doubt:  # more games may give it a value
            continue
        value = None if estimate.value is None else float(estimate.value)
        if goal.rules_out(value, estimate.sampled_interval):
            return True
    return False


def _is_sampled(estimates: Estimates) -> bool:
    return any(estimate.sampled_interval for estimate in estimates.values())


def _is_cut_short(estimates: Estimates) -> bool:
    """If so, the figures of the look before are the best that there are."""
    return is_overdue() and any(one.basis is Basis.UNKNOWN for one in estimates.values())
