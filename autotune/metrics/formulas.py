"""Working a metric's formula out, from the answers to its queries."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from autotune.core.arrays import Number
from autotune.core.estimate import Basis, Estimate, Infinite, Interval, Undefined, Unknown, sampled
from autotune.core.jit import in_python
from autotune.metrics.kernels.rounding import trimmed
from autotune.process.queries import Combined, Formula, Query
from autotune.simulator.samples import SampledTerm, by_the_delta_method, spread_of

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
_POINTS = 33  # of a sampled answer's interval that are tried, for a formula may turn within it


class Root(Fraction):
    """The square root of a fraction, which is seldom a fraction itself."""


def value_of(
    formula: Formula | Number,
    answers: Mapping[Query, Number],
    exact: bool = False,
    decides: bool = False,
) -> Number:
    """With `exact`, the answers are fractions, and so is the value.

    Where the value `decides` a step or a comparison, a difference that is only rounding is 0.
    """
    if isinstance(formula, Query):
        return answers[formula]
    if not isinstance(formula, Combined):
        assert not isinstance(formula, Formula)
        return formula
    sign = formula.operator
    operands = formula.operands
    if sign == "if":
        holds = value_of(operands[0], answers, exact, decides=True)
        return value_of(operands[1 if holds else 2], answers, exact, decides)
    is_step = sign not in (*_SMOOTH, "sqrt", "min", "max", "abs")
    values = [value_of(operand, answers, exact, decides or is_step) for operand in operands]
    if exact and (
        any(isinstance(value, Root | float) for value in values) or _is_long(sign, values)
    ):
        raise Unknown("has no fraction within reach.")
    if sign == "sqrt":
        return Root(values[0]) if exact else math.sqrt(max(values[0], 0))
    values = [Fraction(value) if exact else float(value) for value in values]
    if not exact and is_step:
        values = [_sure(value) for value in values]
    try:
        result = OPERATORS[sign](*values)
        if sign in ("//", "%") and not exact:
            result = _divided(sign, *map(float, values))
    except ZeroDivisionError:
        raise Undefined("has no value: it would divide by 0.") from None
    except (OverflowError, ValueError):
        raise Infinite("is too large for a number.") from None
    if isinstance(result, complex):
        raise Undefined("has no value: it takes a root of a number below 0.")
    if exact:
        return Fraction(result)
    if decides and sign in ("+", "-", "sum") and result:
        largest = max(abs(float(value)) for value in values)
        return in_python(trimmed)(float(result), largest)
    return float(result)


def _sure(value: Number) -> float:
    return in_python(trimmed)(float(value), abs(float(value)))


def _divided(sign: str, a: float, b: float) -> float:
    """In floats alone, 0.1 goes into 0.3 only twice."""
    times = math.floor(_sure(a / b))
    if sign == "//":
        return times
    return in_python(trimmed)(a - b * times, max(abs(a), abs(b)))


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
    """As far as the answers can move the value, each by going through its interval."""
    values = {query: answer.value or 0 for query, answer in answers.items()}
    low = high = value
    for query, answer in answers.items():
        points: Sequence[float] = answer.interval or ()
        if interval := answer.sampled_interval:
            points = np.linspace(interval.low, interval.high, _POINTS).tolist()
        ends = [float(value_of(formula, values | {query: point})) for point in points]
        low = low + min([value, *ends]) - value
        high = high + max([value, *ends]) - value
    return Interval(low, high)


def worked_out(formula: Formula, answers: Mapping[Query, Estimate], exact: bool) -> Estimate:
    """With `exact`, the answers are fractions."""
    if isinstance(formula, Query):
        return answers[formula]
    value = value_of(formula, {query: one.value or 0 for query, one in answers.items()}, exact)
    if any(answer.basis is Basis.SAMPLED for answer in answers.values()):
        return _sampled(formula, float(value), answers)
    if any(answer.interval for answer in answers.values()):
        return Estimate(Basis.BOUNDED, value, _span(formula, float(value), answers))
    return Estimate(Basis.EXACT, value)


def _sampled(formula: Formula, value: float, answers: Mapping[Query, Estimate]) -> Estimate:
    """The interval comes by the delta method, unless the formula has a step or a corner."""
    uncertain = [query for query, answer in answers.items() if answer.interval]
    influences = {
        query: answer.influence
        for query, answer in answers.items()
        if answer.influence is not None and answer.varies
    }
    is_smooth = set(_signs(formula)) <= {*_SMOOTH, "sqrt"}
    # A lone pawn and its table may be played on different numbers of games.
    are_paired = len(set(map(len, influences.values()))) == 1 and len(influences) == len(uncertain)
    if not (is_smooth and are_paired):
        doubt = next((answer.doubt for answer in answers.values() if answer.doubt), "")
        return sampled(value, *_span(formula, value, answers)).in_doubt(doubt)
    values = {query: float(answer.value or 0) for query, answer in answers.items()}
    whole = np.zeros(1)
    terms = []
    for query, influence in influences.items():
        spread = spread_of(values[query], influence)
        step = _NUDGE * spread.deviation
        slope = (float(value_of(formula, values | {query: values[query] + step})) - value) / step
        whole = whole + slope * influence
        terms.append(SampledTerm(slope, answers[query], spread.error))
    return by_the_delta_method(value, spread_of(value, whole).error, terms)
