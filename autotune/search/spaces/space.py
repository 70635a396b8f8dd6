"""What a run needs to know of the things that it tries."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol, TypeVar

from optuna.distributions import BaseDistribution

from autotune.core.files import Document
from autotune.search.spaces.ranges import Param

Candidate = TypeVar("Candidate")
Params = dict[str, Param]


class Coverage(NamedTuple):
    """What a search of a whole space has covered."""

    words: list[str]
    has_gaps: bool = False  # the goal allows values between its steps


class Space(Protocol[Candidate]):
    @property
    def distributions(self) -> Mapping[str, BaseDistribution]:
        """Optuna's parameters."""

    def params(self, candidate: Candidate) -> Params: ...

    def from_params(self, params: Params) -> Candidate | None:
        """The nearest legal candidate, if one is found."""

    def own(self) -> Candidate | None:
        """The designer's own game, if it is a candidate."""

    def document(self, candidate: Candidate) -> Document:
        """The game file to save."""

    def words(self, candidate: Candidate) -> list[str]: ...

    def spots(self, candidate: Candidate) -> list[str]:
        """Where its placed pieces lie, to tell whether two candidates are far apart."""
