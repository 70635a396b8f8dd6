"""Sparing a large candidate its dearest figures, when the cheap ones already rule it out.

A mean or a chance takes one solve. A percentile follows the game turn by turn, and so takes as many
solves as the game has turns. A few games give it well enough to steer by.
"""

from autotune.core.estimate import Basis
from autotune.metrics.evaluator import Estimates, Posed, estimates_of
from autotune.metrics.goals import Objective, goals_of
from autotune.metrics.registry import Metric
from autotune.process import queries as ask
from autotune.solver.solution import Solution

_TURN_BY_TURN = (ask.Percentile, ask.OverWithin, ask.EndsWithin)
_GAMES = 400
_DEAR_ROWS = 50_000  # following so many takes several times as long as playing those games
_FAR = 0.02  # a miss, as a share of the goal's size. A nearer candidate may be shown as the nearest


def screened(objective: Objective, posed: Posed, seed: int) -> Estimates | None:
    """Its figures, with the dear ones sampled. None unless a solved figure is far from its goal."""
    answers, metrics = posed
    dear = [metric for metric in metrics if _is_dear(metric)]
    if not dear or not answers.solution or not _is_quicker_to_play(answers.solution):
        return None
    cheap = estimates_of(answers.again(None, seed), [one for one in metrics if one not in dear])
    if not _is_far(objective, cheap):
        return None
    played = estimates_of(answers.played(_GAMES, seed, jobs=1), dear)
    if any(estimate.value is None for estimate in played.values()):
        return None
    found = cheap | played
    return {metric.name: found[metric.name] for metric in metrics}


def _is_dear(metric: Metric) -> bool:
    return any(isinstance(query, _TURN_BY_TURN) for query in metric.formula.queries())


def _is_quicker_to_play(solution: Solution) -> bool:
    chain = solution.rules
    return len(chain.target) > _DEAR_ROWS and bool(chain.routes.playable) and solution.passage.ends


def _is_far(objective: Objective, estimates: Estimates) -> bool:
    for goal in goals_of(objective):
        estimate = estimates.get(goal.name)
        if not estimate or estimate.basis not in (Basis.EXACT, Basis.BOUNDED):
            continue
        if abs(goal.gap(float(estimate.value or 0))) > _FAR * goal.scale:
            return True
    return False
