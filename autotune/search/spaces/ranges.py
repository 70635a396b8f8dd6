"""The values that one parameter may take."""

import json
import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from random import Random

from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

from autotune.core.chances import to_fraction
from autotune.core.files import Value
from autotune.core.section import Section, shown
from autotune.core.words import listed

RANGE_KEYS = ("min", "max", "step", "choices")
_FORMS = "Write [low, high], { min = 1, max = 9, step = 2 } or { choices = [...] }."


Param = str | int | float  # as Optuna holds it
_ROUND_STEPS = 100  # the most, in a range of fractions with no step
_MOST_VALUES = 10**12
_LARGEST = 10**15


@dataclass(frozen=True)
class Steps:
    low: Fraction
    step: Fraction
    count: int
    step_given: bool = True
    own: tuple[int, Fraction] | None = None  # an index at which the file's own value stands instead

    def __len__(self) -> int:
        return self.count

    @cached_property
    def whole(self) -> bool:
        return self.low.denominator == self.step.denominator == 1 and self.is_even

    @property
    def is_even(self) -> bool:
        return self.own is None

    def _number(self, index: int) -> Fraction:
        return self.own[1] if self.own and self.own[0] == index else self.low + index * self.step

    def __getitem__(self, index: int) -> Value:
        """The value as a game file holds it."""
        if not 0 <= index < self.count:
            raise IndexError(index)
        if self.whole:
            return self.low.numerator + index * self.step.numerator
        value = self._number(index)
        return float(value) if to_fraction(float(value)) == value else str(value)

    def param(self, index: int) -> Param:
        return int(self[index]) if self.whole else float(self._number(index))

    def index_of(self, param: Param | Fraction) -> int:
        if self.whole and type(param) is int and self.step.numerator == 1:
            index = param - self.low.numerator
        else:
            index = round((Fraction(param) - self.low) / self.step)
        return min(max(index, 0), self.count - 1)

    def nearest(self, value: Value) -> int:
        number = to_fraction(value)
        return self.count // 2 if number is None else self.index_of(number)

    def find(self, value: Value) -> int | None:
        index = self.nearest(value)
        return index if self._number(index) == to_fraction(value) else None

    def with_own(self, value: Value) -> "Steps":
        """Steps that nobody chose must not leave out the designer's own value."""
        number = to_fraction(value)
        if self.step_given or number is None or self.find(value) is not None:
            return self
        if not self.low < number < self._number(self.count - 1):
            return self
        return replace(self, own=(min(max(self.nearest(value), 1), self.count - 2), number))

    def finer(self, times: int) -> "Steps":
        """Only steps that nobody chose are divided, and whole numbers stay whole."""
        if self.step_given:
            return self
        times = math.gcd(times, self.step.numerator) if self.whole else times
        return Steps(self.low, self.step / times, (self.count - 1) * times + 1, step_given=False)

    @property
    def words(self) -> str:
        steps = f" in steps of {float(self.step):g}" if self.step != 1 else ""
        return f"from {self[0]} to {self[self.count - 1]}{steps}"

    def telling(self) -> list[int]:
        """The indices whose values show whether a range is sound."""
        return [0, min(1, self.count - 1), self.count - 1]

    def distribution(self) -> BaseDistribution:
        low = float(self.param(0))
        high = float(self.param(self.count - 1))
        if self.whole:
            return IntDistribution(
                int(low), int(high), step=int(self.step) if self.step_given else 1
            )
        decimal = all(to_fraction(float(number)) == number for number in (self.low, self.step))
        return FloatDistribution(
            low, high, step=float(self.step) if decimal and self.step_given else None
        )


@dataclass(frozen=True)
class ListedValues:
    values: tuple[Value, ...]

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: int) -> Value:
        return self.values[index]

    def param(self, index: int) -> Param:
        value = self.values[index]
        return value if isinstance(value, Param) else json.dumps(value, default=str)

    def index_of(self, param: Param) -> int:
        return [self.param(index) for index in range(len(self))].index(param)

    def find(self, value: Value) -> int | None:
        number = to_fraction(value)
        same = (
            v == value or (number is not None and to_fraction(v) == number) for v in self.values
        )
        return next((index for index, is_same in enumerate(same) if is_same), None)

    def nearest(self, value: Value) -> int:
        return self.find(value) or 0

    def finer(self, times: int) -> "ListedValues":
        return self

    @property
    def words(self) -> str:
        return f"among {listed(map(shown, self.values))}"

    def with_own(self, value: Value) -> "ListedValues":
        return self

    def telling(self) -> list[int]:
        return list(range(len(self)))

    def distribution(self) -> BaseDistribution:
        return CategoricalDistribution([self.param(index) for index in range(len(self))])


Range = Steps | ListedValues


def has_gaps(options: Range) -> bool:
    """Whether the goal allows values that lie between these."""
    return len(options.finer(10)) > len(options)


def wholes(low: int, high: int) -> Steps:
    return Steps(Fraction(low), Fraction(1), high - low + 1)


def values_of(options: Range) -> list[Value]:
    return [options[index] for index in range(len(options))]


def nudged(index: int, options: Range, random: Random) -> int:
    """Another index: a neighbour at any scale in a range of numbers, any other among choices."""
    count = len(options)
    if isinstance(options, ListedValues):
        return (index + random.randrange(1, count)) % count
    stride = int(count ** (random.random() ** 2)) * random.choice((-1, 1))
    moved = min(max(index + stride, 0), count - 1)
    return moved if moved != index else min(max(index - stride, 0), count - 1)


def read_range(section: Section, key: str, fine: bool = False) -> Range:
    """With no step, whole ends go by 1, and others (or `fine` ones) in 10 to 100 round steps."""
    value = section.value(key)
    if isinstance(value, list):
        if len(value) != 2 or any(to_fraction(end) is None for end in value):
            section.fail(key, f"{shown(value)} is not a range.", _FORMS)
        value = dict(zip(("min", "max"), value, strict=True))
    elif not isinstance(value, dict):
        return ListedValues((value,))
    table = Section(value, section.file, section.path_of(key)).only(*RANGE_KEYS)
    if "choices" in table:
        choices = table.value("choices")
        if len(table) > 1 or not isinstance(choices, list) or not choices:
            table.fail("choices", "this needs a list of values, and nothing beside it.", _FORMS)
        return ListedValues(tuple(c for i, c in enumerate(choices) if c not in choices[:i]))
    low = table.number("min")
    high = table.number("max")
    if low > high:
        problem = f"the minimum {shown(value['min'])} is above the maximum {shown(value['max'])}."
        section.fail(key, problem, "Swap them.")
    step = Fraction(1)
    chosen = True
    if "step" in table:
        step = table.positive("step")
    elif low < high and (fine or not all(type(end) is int for end in value.values())):
        step = Fraction(10) ** math.ceil(math.log10((high - low) / _ROUND_STEPS) - 1e-9)
        chosen = False
        if (high - low) % step:
            step = (high - low) / _ROUND_STEPS
    count = (high - low) // step + 1
    if count > _MOST_VALUES or max(abs(low), abs(high)) > _LARGEST:
        section.fail(key, "the range is too wide.", "Narrow it, or give it a larger `step`.")
    return Steps(low, step, count, chosen)
