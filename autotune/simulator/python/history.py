"""The game refinement measure, for any model that reports a score history."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from autotune.process.seats import NOBODY, changes_lead, game_refinement, sole_leader

HISTORY = "score_history"


def counts(history: ArrayLike) -> dict[str, int]:
    """From every player's total after each move. All start on 0."""
    rows = np.asarray(history, float)
    if rows.ndim not in (1, 2) or not np.isfinite(rows).all():
        raise ValueError(f"`{HISTORY}` needs a row of finite scores for each move.")
    table = rows.reshape(len(rows), -1).tolist() if rows.size else []
    scoring = changes = 0
    leader = NOBODY
    for before, after in pairwise([[0] * len(row) for row in table[:1]] + table):
        scoring += after != before
        if changes_lead(ahead := sole_leader(after, -np.inf), leader):
            changes = changes + 1
            leader = ahead
    found = {"attempts": len(table), "scoring_attempts": scoring}
    return found | ({"lead_changes": changes} if rows.ndim == 2 or not rows.size else {})


def refinements(means: Mapping[str, float]) -> dict[str, float | None]:
    names = {"refinement": "lead_changes", "scoring_refinement": "scoring_attempts"}
    return {
        name: game_refinement(means[count], means["attempts"]) if means["attempts"] else None
        for name, count in names.items()
        if count in means and "attempts" in means and name not in means
    }
