"""What a run needs of a way to search."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import Generic, NamedTuple, TypeVar

from autotune.metrics.evaluator import Evaluation
from autotune.search.collection import Collection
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


class Strategy(ABC, Generic[Candidate]):
    """It proposes candidates for our own sampler, and is the Evaluator for Optuna's."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self.proofs: Proofs = {}  # what it has shown, for study.json

    @abstractmethod
    def proposals(self, first_burst: int) -> Generator[Proposal[Candidate], None, None]:
        """It minds the clock itself, and may hand over what it has after that has stopped."""

    @abstractmethod
    def evaluate(self, candidate: Candidate) -> Evaluation:
        """Raises InputError for an illegal candidate."""

    def learn(self, trial: Trial) -> None:
        """Each trial is shown to it once it is in the study."""

    def reason_to_stop(self) -> Stop | None:
        return self.collection.reason_to_stop()
