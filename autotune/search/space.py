"""What a search needs to know of the things that it tries."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple, Protocol, TypeVar

from optuna.distributions import BaseDistribution

from autotune.core.files import Document

C = TypeVar("C", bound=Hashable)


class Proposal(NamedTuple):
    candidate: Hashable
    scored: int  # boards, to come up with this one
    burst: int | None = None


class Space(Protocol[C]):
    """Candidates, their Optuna parameters, and the files that they stand for."""

    @property
    def distributions(self) -> Mapping[str, BaseDistribution]: ...

    def params(self, candidate: C) -> dict[str, Any]: ...

    def from_params(self, params: Mapping[str, Any]) -> C | None:
        """The candidate itself if it is legal, else a legal one nearby, else None."""

    def document(self, candidate: C) -> Document: ...

    def words(self, candidate: C) -> list[str]: ...

    def spots(self, candidate: C) -> list[str]:
        """Where its placed pieces lie, to tell boards apart."""
