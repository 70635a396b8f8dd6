"""What is seen of a candidate without playing it: how far it has changed, and its blemishes."""

from functools import cached_property

from autotune.core.arrays import Number
from autotune.metrics.formulas import value_of
from autotune.process.names import CHANGE
from autotune.process.queries import Formula, Held, Query, Seen
from autotune.search.spaces.blemishes import CHANGE_WEIGHT, OF_A_LAYOUT, Blemish, of_moving
from autotune.search.spaces.distance import change
from autotune.search.spaces.shape import Candidate
from autotune.search.spaces.shapes import Shapes

_DIGITS = 12  # so that two distances that are equal don't differ by rounding


class AtSight:
    def __init__(self, shapes: Shapes) -> None:
        self._shapes = shapes
        self._scope = shapes.scope

    @cached_property
    def change(self) -> Formula:
        """From the values in the game's file."""
        parameters = self._scope.parameters
        return change(self._scope.cells, parameters, [one.given for one in parameters])

    @cached_property
    def blemishes(self) -> list[Blemish]:
        """The first decides the rank. With a start, staying near it comes before tidiness."""
        scope = self._scope
        start = scope.start
        if not start or scope.places_anew:
            of_layout = OF_A_LAYOUT if scope.kinds else ()
            return [*of_layout, *self._of_values(self.change)]
        given = [start.values.get(parameter.name) for parameter in scope.parameters]
        of_values = self._of_values(change(scope.cells, scope.parameters, given))
        crossings = OF_A_LAYOUT[0]
        if not scope.kinds:
            return [*of_values, crossings] if scope.varies_squares else of_values
        how_many, how_far = of_moving(scope.kinds, start.pieces, scope.last_square)
        return [how_many, crossings, *of_values, how_far]

    def seen(self, candidate: Candidate, what: int) -> float:
        formula = self.change if what == CHANGE else Seen(what)
        return _rounded(formula, self._answers(candidate))

    def blemishes_of(self, candidate: Candidate) -> tuple[float, ...]:
        answers = self._answers(candidate) if self.blemishes else {}
        return tuple(_rounded(blemish.formula, answers) for blemish in self.blemishes)

    def _of_values(self, distance: Formula) -> list[Blemish]:
        return [Blemish(distance, CHANGE_WEIGHT)] if self._scope.parameters else []

    def _answers(self, candidate: Candidate) -> dict[Query, Number]:
        shape = self._shapes.of(candidate.indices)
        cells = shape.cells(candidate).tolist()
        looks = shape.template.looks(shape.values(candidate))
        seen: dict[Query, Number] = {Seen(what): value for what, value in enumerate(looks)}
        return seen | {Held(cell): held for cell, held in enumerate(cells)}


def _rounded(formula: Formula, answers: dict[Query, Number]) -> float:
    return round(float(value_of(formula, answers)), _DIGITS)
