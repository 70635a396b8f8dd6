"""Working a metric's formula out, from the answers to its queries."""

import math
import operator
from collections.abc import Mapping
from fractions import Fraction
from itertools import product

from autotune.core.arrays import Number
from autotune.core.estimate import Basis, Estimate, Interval, Undefined, Unknown, sampled
from autotune.process.queries import Combined, Formula, Query
from autotune.simulator.samples import Sampled, around

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_NUDGE = 1e-6  # of an answer's own error, to find a formula's slope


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
    values = [value_of(operand, answers, exact) for operand in formula.operands]
    if exact and any(isinstance(value, Root | float) for value in values):
        raise Unknown("has no fraction within reach.")
    if formula.operator == "sqrt":
        return Root(values[0]) if exact else math.sqrt(max(values[0], 0))
    if formula.operator == "/" and not values[1]:
        raise Undefined("has no value: it would divide by 0.")
    result: Number = _OPERATORS[formula.operator](
        *(Fraction(v) if exact else float(v) for v in values)
    )
    return result


def from_solved(formula: Formula, answers: Mapping[Query, Estimate], exact: bool) -> Estimate:
    if isinstance(formula, Query):
        return answers[formula]
    values = {query: answer.value or 0 for query, answer in answers.items()}
    value = value_of(formula, values, exact)
    bounded = {query: answer.interval for query, answer in answers.items() if answer.interval}
    if not bounded:
        return Estimate(Basis.EXACT, value)
    # The intervals are so narrow that the formula is at its least and its most in their corners.
    corners = [
        float(value_of(formula, values | dict(zip(bounded, ends, strict=True))))
        for ends in product(*bounded.values())
    ]
    return Estimate(Basis.BOUNDED, value, Interval(min(corners), max(corners)))


def from_sampled(formula: Formula, answers: Mapping[Query, Sampled]) -> Estimate:
    """The interval comes by the delta method."""
    if isinstance(formula, Query):
        return answers[formula].estimate
    values = {query: float(answer.estimate.value or 0) for query, answer in answers.items()}
    value, influences = float(value_of(formula, values)), []
    for query, answer in answers.items():
        if step := _NUDGE * float(answer.influence.std()):
            nudged = float(value_of(formula, values | {query: values[query] + step}))
            influences.append((nudged - value) / step * answer.influence)
    if not influences:
        return sampled(value, value, value)
    return around(value, sum(influences[1:], influences[0])).estimate
