"""The values that one parameter may take."""

import json
import math
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

from autotune.core.chances import to_fraction
from autotune.core.section import Section, shown

RANGE_KEYS = ("min", "max", "step", "choices")
_FORMS = "Write [low, high], { min = 1, max = 9, step = 2 } or { choices = [...] }."


@dataclass(frozen=True)
class Steps:
    low: Fraction
    step: Fraction
    count: int

    def __len__(self) -> int:
        return self.count

    @property
    def whole(self) -> bool:
        return self.low.denominator == self.step.denominator == 1

    def __getitem__(self, index: int) -> Any:
        """The value as a game file holds it."""
        if not 0 <= index < self.count:
            raise IndexError(index)
        if self.whole:
            return self.low.numerator + index * self.step.numerator
        value = self.low + index * self.step
        return float(value) if to_fraction(float(value)) == value else str(value)

    def param(self, index: int) -> Any:
        return self[index] if self.whole else float(self.low + index * self.step)

    def index_of(self, param: Any) -> int:
        return min(max(round((Fraction(param) - self.low) / self.step), 0), self.count - 1)

    def distribution(self) -> BaseDistribution:
        low, high = self.param(0), self.param(self.count - 1)
        if self.whole:
            return IntDistribution(low, high, step=int(self.step))
        decimal = all(to_fraction(float(number)) == number for number in (self.low, self.step))
        return FloatDistribution(low, high, step=float(self.step) if decimal else None)


@dataclass(frozen=True)
class Choices:
    values: tuple[Any, ...]

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: int) -> Any:
        return self.values[index]

    def param(self, index: int) -> Any:
        value = self.values[index]
        return value if isinstance(value, str | int | float) else json.dumps(value, default=str)

    def index_of(self, param: Any) -> int:
        return [self.param(index) for index in range(len(self))].index(param)

    def distribution(self) -> BaseDistribution:
        return CategoricalDistribution([self.param(index) for index in range(len(self))])


Range = Steps | Choices


def wholes(low: int, high: int) -> Steps:
    return Steps(Fraction(low), Fraction(1), high - low + 1)


def values_of(options: Range) -> list[Any]:
    return [options[index] for index in range(len(options))]


def ends_of(options: Range) -> list[int]:
    """The indices whose values show whether a range is sound."""
    last = len(options) - 1
    return list(range(last + 1)) if isinstance(options, Choices) else [0, min(1, last), last]


def nudged(index: int, options: Range, random: Random) -> int:
    """Another index: a neighbour at any scale in a range of numbers, any other among choices."""
    count = len(options)
    if isinstance(options, Choices):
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
        return Choices((value,))
    table = Section(value, section.file, section.path_of(key)).only(*RANGE_KEYS)
    if "choices" in table:
        choices = table.value("choices")
        if len(table) > 1 or not isinstance(choices, list) or not choices:
            table.fail("choices", "this needs a list of values, and nothing beside it.", _FORMS)
        return Choices(tuple(c for i, c in enumerate(choices) if c not in choices[:i]))
    low, high = table.number("min"), table.number("max")
    if low > high:
        problem = f"the minimum {shown(value['min'])} is above the maximum {shown(value['max'])}."
        section.fail(key, problem, "Swap them.")
    step = Fraction(1)
    if "step" in table:
        step = table.positive("step")
    elif low < high and (fine or not all(type(end) is int for end in value.values())):
        step = Fraction(10) ** math.ceil(math.log10((high - low) / 100) - 1e-9)
        if (high - low) % step:
            step = (high - low) / 100
    count = (high - low) // step + 1
    if count > 10**12 or max(abs(low), abs(high)) > 10**15:
        section.fail(key, "the range is too wide.", "Narrow it, or give it a larger `step`.")
    return Steps(low, step, count)
