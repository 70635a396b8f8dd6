"""What [vary] is made of: knobs, each with the parameters that the search chooses."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import ClassVar

from autotune.core.chances import to_fraction
from autotune.core.errors import Clash
from autotune.core.files import Document, Value
from autotune.core.section import shown
from autotune.formats.paths import Steps, value_at, with_value
from autotune.games.tables import Exact, SlotName
from autotune.process.queries import Formula, Held
from autotune.search.spaces.kernels.layout import NO_SQUARE
from autotune.search.spaces.ranges import Range, has_gaps


def as_number(value: Value) -> Exact | None:
    number = int(value) if isinstance(value, bool) else to_fraction(value)
    return number if number is None or number.denominator != 1 else int(number)


@dataclass(frozen=True)
class Parameter:
    """One choice of the search."""

    name: str
    options: Range
    slot: SlotName
    given: Value  # by the game file, or None
    own: int | None  # its index, if that is among the options
    start: int  # or else of the nearest
    number: Callable[[Value], Exact | None] = as_number  # that an option puts into the slot
    follows: bool = False  # its index is never below that of the parameter before
    takes: int = NO_SQUARE

    def finer(self, times: int) -> "Parameter":
        if not has_gaps(self.options):
            return self
        options = self.options.finer(times)
        return replace(
            self, options=options, own=None, start=options.nearest(self.options[self.start])
        )


@dataclass(frozen=True)
class Knob:
    """One value of the file, set by one parameter or by several."""

    path: str
    steps: Steps
    parameters: Sequence[Parameter]
    in_file: bool = True
    can_be_wrong: ClassVar[bool] = True  # since the goal file gives its values

    @property
    def covers(self) -> str:
        options = self.parameters[0].options
        return f"{self.path} {options.words}" if self.can_be_wrong else f"the ranges of {self.path}"

    @property
    def targets(self) -> Sequence[Steps]:
        """What it sets in the game's file. No other knob may set any of these."""
        return [self.steps]

    def value(self, document: Document, values: Sequence[Value]) -> Value:
        return values[0]

    def conditions(self, cells: Sequence[Held]) -> Iterator[Formula]:
        """That its parameters, which lie in these cells, have to meet."""
        return iter(())

    def words(self, document: Document) -> list[str]:
        value = value_at(document, self.steps)
        if isinstance(value, dict):
            return [f"{self.path}: " + "; ".join(f"{k} → {shown(v)}" for k, v in value.items())]
        return [f"{self.path} = {shown(value)}"]

    def as_in(self, document: Document, theirs: Document, their_knob: "Knob") -> Document:
        """The game with the value that this knob has in another."""
        return dict(with_value(document, self.steps, value_at(theirs, their_knob.steps)))


def turned(
    document: Document, knobs: Sequence[Knob], values: Sequence[Sequence[Value]]
) -> Document:
    """The game with these values for each knob's parameters."""
    dice: dict[Steps, set[str | int]] = {}
    for knob, own in zip(knobs, values, strict=True):
        document = with_value(document, knob.steps, knob.value(document, own))
        if knob.steps[-2:-1] == ("chances",):
            dice.setdefault(knob.steps[:-1], set()).add(knob.steps[-1])
    for steps, varied in dice.items():
        document = with_value(document, steps, _rescaled(value_at(document, steps), varied))
    return document


def _rescaled(chances: Document, varied: set[str | int]) -> Document:
    """The chances that aren't varied share what is left. If all are varied, they are weights."""
    given = {key: to_fraction(chance) or Fraction() for key, chance in chances.items()}
    rest = {key: chance for key, chance in given.items() if key not in varied} or given
    left = 1 - sum(chance for key, chance in given.items() if key not in rest)
    if left < 0 or not any(rest.values()):
        raise Clash("", "chances", "the chances can't be scaled to sum to 1.", "Narrow the ranges.")
    scale = left / sum(rest.values())
    return chances | {key: str(chance * scale) for key, chance in rest.items()}


def in_order(parameters: Sequence[Parameter], indices: Sequence[int]) -> tuple[int, ...]:
    """With each run of parameters that follow one another sorted."""
    runs: list[list[int]] = []
    for parameter, index in zip(parameters, indices, strict=True):
        if not parameter.follows:
            runs.append([])
        runs[-1].append(index)
    return tuple(index for run in runs for index in sorted(run))
