"""Working a metric's formula out, from the answers to its queries."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from autotune.core.arrays import Number
from autotune.core.estimate import Basis, Estimate, Infinite, Interval, Undefined, Unknown, sampled
from autotune.process.queries import Combined, Formula, Query, Seen
from autotune.simulator.samples import Sampled, around

_SMOOTH: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
    "sum": lambda *values: sum(values),
}
OPERATORS: dict[str, Callable[..., Any]] = _SMOOTH | {
    "//": operator.floordiv,
    "%": operator.mod,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
}
_NUDGE = 1e-6  # of an answer's own error, to find a formula's slope
_EXACT_POWER = 16  # a higher one could have too many digits
_DIGITS = 12  # that a figure is rounded to before a step or a comparison, for 3 may be 2.99999...


class Root(Fraction):
    """The square root of a fraction, which is seldom a fraction itself."""


def value_of(
    formula: Formula | Number, answers: Mapping[Query, Number], exact: bool = False
) -> Number:
    """With `exact`, the answers are fractions, and so is the value."""
    if isinstance(formula, Query):
        return answers[formula]
    if not isinstance(formula, Combined):
        assert not isinstance(formula, Formula)
        return formula
    sign, operands = formula.operator, formula.operands
    if sign == "if":
        return value_of(operands[1 if value_of(operands[0], answers, exact) else 2], answers, exact)
    values = [value_of(operand, answers, exact) for operand in operands]
    if exact and (
        any(isinstance(value, Root | float) for value in values) or _is_long(sign, values)
    ):
        raise Unknown("has no fraction within reach.")
    if sign == "sqrt":
        return Root(values[0]) if exact else math.sqrt(max(values[0], 0))
    values = [Fraction(value) if exact else float(value) for value in values]
    if not exact and sign not in (*_SMOOTH, "min", "max", "abs"):
        values = [float(f"{value:.{_DIGITS}g}") for value in values]
    try:
        result = OPERATORS[sign](*values)
    except ZeroDivisionError:
        raise Undefined("has no value: it would divide by 0.") from None
    except (OverflowError, ValueError):
        raise Infinite("is too large for a number.") from None
    if isinstance(result, complex):
        raise Undefined("has no value: it takes a root of a number below 0.")
    return Fraction(result) if exact else float(result)


def _is_long(sign: str, values: list[Number]) -> bool:
    if sign != "**":
        return False
    digits = sum(part.bit_length() for part in Fraction(values[0]).as_integer_ratio())
    return bool(values[1] % 1 or abs(float(values[1])) > _EXACT_POWER or digits > 100_000)


def _signs(formula: Formula | Number) -> Iterator[str]:
    if isinstance(formula, Combined):
        yield formula.operator
        for operand in formula.operands:
            yield from _signs(operand)


def _span(formula: Formula, value: float, answers: Mapping[Query, Estimate]) -> Interval:
    """As far as the answers can move the value, each by going to an end of its interval."""
    values = {query: answer.value or 0 for query, answer in answers.items()}
    low = high = value
    for query, answer in answers.items():
        ends = [float(value_of(formula, values | {query: end})) for end in answer.interval or ()]
        low, high = low + min([value, *ends]) - value, high + max([value, *ends]) - value
    return Interval(low, high)


def from_solved(formula: Formula, answers: Mapping[Query, Estimate], exact: bool) -> Estimate:
    if isinstance(formula, Query):
        return answers[formula]
    value = value_of(formula, {query: one.value or 0 for query, one in answers.items()}, exact)
    if not any(answer.interval for answer in answers.values()):
        return Estimate(Basis.EXACT, value)
    return Estimate(Basis.BOUNDED, value, _span(formula, float(value), answers))


def from_sampled(formula: Formula, answers: Mapping[Query, Sampled]) -> Estimate:
    """The interval comes by the delta method, unless the formula has a step or a corner."""
    if isinstance(formula, Query):
        return answers[formula].estimate
    values = {query: float(answer.estimate.value or 0) for query, answer in answers.items()}
    value, influences = float(value_of(formula, values)), []
    for query, answer in answers.items():
        if step := _NUDGE * float(answer.influence.std()):
            nudged = float(value_of(formula, values | {query: values[query] + step}))
            influences.append((nudged - value) / step * answer.influence)
    played = [query for query in answers if not isinstance(query, Seen)]
    if len(influences) < len(played) or set(_signs(formula)) - {*_SMOOTH, "sqrt"}:
        return sampled(
            value, *_span(formula, value, {q: one.estimate for q, one in answers.items()})
        )
    if not influences:
        return Estimate(Basis.EXACT, value)
    return around(value, sum(influences[1:], influences[0])).estimate
