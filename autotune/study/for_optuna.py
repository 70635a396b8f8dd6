"""What optuna-dashboard needs, to tell which trials meet the goal and which is the best."""

import math
from collections.abc import Sequence
from copy import copy

from optuna.storages import BaseStorage
from optuna.study import StudyDirection
from optuna.trial import FrozenTrial, TrialState

from autotune.study import selection

Directions = Sequence[StudyDirection]


def with_listed_constraints(trial: FrozenTrial) -> FrozenTrial:
    """The dashboard reads only Optuna's older form, which is a list."""
    listed = copy(trial)
    others = {k: v for k, v in trial.system_attrs.items() if not k.startswith("constraints")}
    listed.system_attrs = others | {"constraints": list(trial.constraints.values())}
    return listed


def _losses(trial: FrozenTrial, directions: Directions) -> tuple[float, ...]:
    return tuple(
        -value if direction is StudyDirection.MAXIMIZE else value
        for value, direction in zip(trial.values, directions, strict=True)
    )


def _rank(trial: FrozenTrial, directions: Directions) -> tuple[float, tuple[float, ...]]:
    return trial.user_attrs.get("score", math.inf), _losses(trial, directions)


def _blemishes(trial: FrozenTrial) -> list[float]:
    return trial.user_attrs.get("board", {}).get("blemishes") or [math.inf]


def best_of(storage: BaseStorage, study_id: int) -> FrozenTrial:
    """As `selection.best`, for a database, which has no goals and may have others' studies too.

    Optuna goes by the objective alone, whatever the bounds, and takes the first of equals.
    """
    trials = storage.get_all_trials(study_id, deepcopy=False, states=[TrialState.COMPLETE])
    directions = storage.get_study_directions(study_id)
    return min(trials, key=lambda trial: (_rank(trial, directions), _blemishes(trial)))


def front_of(trials: Sequence[FrozenTrial], directions: Directions) -> list[FrozenTrial]:
    """The trade-off among those that meet the goal; or if none does, the nearest."""
    complete = [trial for trial in trials if trial.state is TrialState.COMPLETE]
    if met := [trial for trial in complete if trial.user_attrs.get("met", True)]:
        return selection.front(met, lambda trial: _losses(trial, directions))
    return sorted(complete, key=lambda trial: _rank(trial, directions))[:1]
