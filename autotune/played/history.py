"""The game refinement measure, for any model that reports a score history."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

HISTORY = "score_history"


def counts(history: Any) -> dict[str, int]:
    """From every player's total after each move. All start on 0."""
    rows = np.asarray(history, float)
    if rows.ndim not in (1, 2) or not np.isfinite(rows).all():
        raise ValueError(f"`{HISTORY}` needs a row of finite scores for each move.")
    table = rows.reshape(len(rows), -1).tolist() if rows.size else []
    scoring = changes = 0
    leader = None
    for before, after in pairwise([[0] * len(row) for row in table[:1]] + table):
        scoring += any(map(float.__gt__, after, before))
        top = max(after)
        if after.count(top) == 1 and after.index(top) != leader:
            changes, leader = changes + 1, after.index(top)
    found = {"attempts": len(table), "scoring_attempts": scoring}
    return found | ({"lead_changes": changes} if rows.ndim == 2 or not rows.size else {})


def refinements(means: Mapping[str, float]) -> dict[str, float | None]:
    names = {"refinement": "lead_changes", "scoring_refinement": "scoring_attempts"}
    return {
        name: means[count] ** 0.5 / means["attempts"] if means["attempts"] else None
        for name, count in names.items()
        if count in means and "attempts" in means and name not in means
    }
