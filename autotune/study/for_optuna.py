"""What optuna-dashboard needs, to tell which trials meet the goal and which is the best."""

from copy import copy

from optuna.storages import BaseStorage
from optuna.trial import FrozenTrial, TrialState


def with_listed_constraints(trial: FrozenTrial) -> FrozenTrial:
    """The dashboard reads only Optuna's older form, which is a list."""
    listed = copy(trial)
    others = {k: v for k, v in trial.system_attrs.items() if not k.startswith("constraints")}
    listed.system_attrs = others | {"constraints": list(trial.constraints.values())}
    return listed


def best_of(storage: BaseStorage, study_id: int) -> FrozenTrial:
    """By our score. A storage goes by the objective alone, whatever the bounds."""
    trials = storage.get_all_trials(study_id, deepcopy=False, states=[TrialState.COMPLETE])
    return min(trials, key=lambda trial: float(trial.user_attrs.get("score", trial.values[0])))
