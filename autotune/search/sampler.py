"""Our Optuna sampler, and Optuna's own by name."""

from collections.abc import Sequence

from optuna import Study, samplers
from optuna.distributions import BaseDistribution
from optuna.trial import FrozenTrial, TrialState

from autotune.search.spaces.space import Params

OURS = "anneal"
THEIRS = {
    "tpe": samplers.TPESampler,
    "nsga2": samplers.NSGAIISampler,
    "random": samplers.RandomSampler,
}


class ProposingSampler(samplers.BaseSampler):
    """Gives Optuna the parameters of what a strategy has proposed, such as a burst's best board."""

    def __init__(self, distributions: dict[str, BaseDistribution]) -> None:
        self._distributions = distributions
        self.upcoming: Params = {}

    def infer_relative_search_space(
        self, study: Study, trial: FrozenTrial
    ) -> dict[str, BaseDistribution]:
        return self._distributions

    def sample_relative(
        self, study: Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> Params:
        return self.upcoming

    def sample_independent(
        self,
        study: Study,
        trial: FrozenTrial,
        param_name: str,
        param_distribution: BaseDistribution,
    ) -> float:
        # Optuna would otherwise replace a proposal that is out of range, and say nothing.
        raise RuntimeError(f"The strategy proposed no valid value for {param_name}.")

    def after_trial(
        self, study: Study, trial: FrozenTrial, state: TrialState, values: Sequence[float] | None
    ) -> None:
        self.upcoming = {}
