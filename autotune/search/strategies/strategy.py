"""What a run needs of a way to search."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import Generic, NamedTuple, TypeVar

from autotune.core.clock import OutOfTime
from autotune.metrics.evaluator import Evaluation
from autotune.search.collection import Collection
from autotune.search.spaces.space import Coverage, Space
from autotune.search.stops import Stop
from autotune.study.folder import Proofs
from autotune.study.trial import Trial

Candidate = TypeVar("Candidate")
GRACE = 0.5  # seconds to solve the candidate at hand, once the clock has stopped


class Proposal(NamedTuple, Generic[Candidate]):
    candidate: Candidate
    evaluation: Evaluation
    scored: int  # candidates, to come up with this one
    burst: int | None = None
    space: Space[Candidate] | None = None  # if it is not the problem's own


class Strategy(ABC, Generic[Candidate]):
    """It proposes candidates for our own sampler, and evaluates those of Optuna's."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self.proofs: Proofs = {}  # what it has shown, for study.json

    @abstractmethod
    def proposals(self, first_burst: int) -> Generator[Proposal[Candidate], None, None]:
        """It minds the clock itself, and may hand over what it has after that has stopped."""

    @abstractmethod
    def evaluate(self, candidate: Candidate) -> Evaluation:
        """Raises InputError for an illegal candidate."""

    def may_lie_between(self) -> bool:
        """Whether finer steps could help, for all that it has seen."""
        return True

    def learn(self, trial: Trial) -> None:
        """Each trial is shown to it once it is in the study."""

    def reason_to_stop(self) -> Stop | None:
        return self.collection.reason_to_stop()


class NotBegun(Strategy[Candidate]):
    """The time ran out while the designer's own game was being solved."""

    def proposals(self, first_burst: int) -> Generator[Proposal[Candidate], None, None]:
        yield from ()

    def evaluate(self, candidate: Candidate) -> Evaluation:
        raise OutOfTime


def proof_of(coverage: Coverage, best_score: float) -> Proofs:
    """What `study/findings.py` needs of a search in full, before it will make a claim."""
    proof: Proofs = {"covers": "; ".join(coverage.words), "has_gaps": coverage.has_gaps}
    return proof | {"best_score": min(best_score, sys.float_info.max)}
