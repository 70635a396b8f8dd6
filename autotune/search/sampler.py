"""Our Optuna sampler, and Optuna's own by name."""

from collections.abc import Iterator
from typing import Any

from optuna import Study, samplers
from optuna.distributions import BaseDistribution
from optuna.trial import FrozenTrial

from autotune.search.space import Proposal, Space

OURS = "anneal"
THEIRS = {
    "tpe": samplers.TPESampler,
    "nsga2": samplers.NSGAIISampler,
    "random": samplers.RandomSampler,
}


class AnnealingSampler(samplers.BaseSampler):
    """Proposes, for each trial, the best board of one burst. The bursts may be computed ahead."""

    def __init__(self, space: Space, proposals: Iterator[Proposal]) -> None:
        self._space, self._proposals = space, proposals
        self._waiting: Proposal | None = None

    def upcoming(self) -> Proposal | None:
        """The next trial's proposal, or None if there are no more."""
        self._waiting = self._waiting or next(self._proposals, None)
        return self._waiting

    def infer_relative_search_space(
        self, study: Study, trial: FrozenTrial
    ) -> dict[str, BaseDistribution]:
        return dict(self._space.distributions)

    def sample_relative(
        self, study: Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> dict[str, Any]:
        proposal = self.upcoming()
        return self._space.params(proposal.candidate) if proposal else {}

    def sample_independent(
        self,
        study: Study,
        trial: FrozenTrial,
        param_name: str,
        param_distribution: BaseDistribution,
    ) -> Any:
        # Optuna would otherwise replace a proposal that is out of range, and say nothing.
        raise RuntimeError(f"The annealer proposed no valid value for {param_name}.")

    def after_trial(self, *args: Any, **kwargs: Any) -> None:
        self._waiting = None
