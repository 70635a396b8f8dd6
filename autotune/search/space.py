"""What Optuna needs to know of the things that a search tries."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from optuna.distributions import BaseDistribution


class Proposal(NamedTuple):
    candidate: Any
    scored: int  # boards, to come up with this one
    burst: int | None = None


class Space(Protocol):
    @property
    def distributions(self) -> Mapping[str, BaseDistribution]: ...

    def params(self, candidate: Any) -> dict[str, Any]: ...
