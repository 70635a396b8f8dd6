"""What the Guide needs of a kind of game."""

from typing import Any, NamedTuple, Protocol

from autotune.core.bundles import Bundle
from autotune.metrics.goals import Goal
from autotune.process.kernels.moves import Rows
from autotune.process.kernels.process import Process
from autotune.process.queries import Formula, Query
from autotune.search.steering.kernels.asks import Ask

MOST_STEPS = 400_000  # of a Process that is steered: some 20 ms for a candidate


class NoAnswer(Exception):
    """Only the solver can answer."""


class Size(NamedTuple):
    nodes: int
    steps: int
    fill: int  # entries of the factors, for each step


class Scorer(Protocol):
    """It puts a candidate into its game and makes rows of the Process, which all solve alike."""

    @property
    def size(self) -> Size:
        """The room to begin with."""

    def ask(self, query: Query, goal: Goal) -> Ask | Formula:
        """How its kernels answer; or another formula that comes to the same. Raises NoAnswer."""

    def room(self, size: Size) -> tuple[Bundle, Process[Any], Rows]:
        """For one thread, once all is asked: the `game` of a Steering, and room to list it."""
