"""Whether a study's trials are those of its goal and game, where it has no record of them."""

import math

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.formats.load import read_game
from autotune.metrics.analysis import analyze
from autotune.metrics.goals import Objective, goals_of
from autotune.study import selection
from autotune.study.trial import Trial

_SAME = 1e-6  # far above the error of any release, and far below what an edit does


def agree(trials: list[Trial], objective: Objective, game: Document) -> bool:
    """Each verdict is made again, and the best board is solved again."""
    for trial in (trial for trial in trials if not trial.failure):
        if any(goal.name not in trial.metrics for goal in goals_of(objective)):
            return False
        holds = all(goal.holds for goal in trial.verdict(objective).goals)
        if holds != trial.met and (trial.met or not trial.games):
            return False
    best = selection.best(trials, objective)
    if not best or "model" in game:
        return True
    stored = {n: v for n, v in best.metrics.items() if v is not None and n not in best.intervals}
    try:
        now = analyze(read_game(best.document(game), ""), list(stored)).metrics
    except InputError:
        return False
    return all(
        math.isclose(now[n] or 0, v, rel_tol=_SAME, abs_tol=1e-12) for n, v in stored.items()
    )
