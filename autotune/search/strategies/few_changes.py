"""Keeping a search near the designer's game, where it has many values that go by coarse steps.

A fit moves most values at once. But among a table's costs, say, one step is a real change to the
game, and is often enough. A designer would rather have that one.
"""

from collections.abc import Iterator, Sequence

from autotune.metrics.goals import Goal
from autotune.search.spaces.conditions import Indices
from autotune.search.spaces.ranges import Steps
from autotune.search.spaces.scope import Scope

_COARSE = 12  # options, at the most. One step among more seldom meets a goal
_MANY = 4  # such values. Among fewer, the fit's own picks change few


class FewChanges:
    def __init__(self, scope: Scope, home: Indices, is_wanted: bool) -> None:
        """`home` is the designer's game, or the nearest to it that obeys the goal file."""
        self._scope = scope
        self._home = home
        coarse = [
            value
            for value, parameter in enumerate(scope.parameters)
            if isinstance(parameter.options, Steps) and 1 < len(parameter.options) <= _COARSE
        ]
        self._values = coarse if is_wanted and len(coarse) >= _MANY else []

    def single_steps(self, missed: Sequence[Goal]) -> Iterator[Indices]:
        """Each value, a step down and a step up. First come those that a missed goal names."""
        named = self._named_by(missed)
        return self._steps(named + [value for value in self._values if value not in named])

    def named_steps(self, missed: Sequence[Goal]) -> Iterator[Indices]:
        """Only those."""
        return self._steps(self._named_by(missed))

    def _named_by(self, goals: Sequence[Goal]) -> list[int]:
        parameters = self._scope.parameters
        names = {name for goal in goals for name in goal.metric.split(".")[1:]}
        return [value for value in self._values if names & {*parameters[value].name.split(".")}]

    def _steps(self, values: Sequence[int]) -> Iterator[Indices]:
        parameters = self._scope.parameters
        for value in values:
            for index in (self._home[value] - 1, self._home[value] + 1):
                is_in_range = 0 <= index < len(parameters[value].options)
                if is_in_range and (stepped := self._with(self._home, value, index)):
                    yield stepped

    def changed_in(self, indices: Indices) -> list[int]:
        return [value for value in self._values if indices[value] != self._home[value]]

    def put_back(self, indices: Indices, value: int) -> Indices | None:
        return self._with(indices, value, self._home[value])

    def _with(self, indices: Indices, value: int, index: int) -> Indices | None:
        """None if the goal file doesn't allow it."""
        changed = (*indices[:value], index, *indices[value + 1 :])
        is_in_order = self._scope.in_order(changed) == changed
        return changed if is_in_order and not self._scope.conditions.broken(changed) else None
