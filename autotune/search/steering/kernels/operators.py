"""The operators of a formula, in floats. They decide as `metrics.formulas.value_of` does."""

import math

import numpy as np

from autotune.core.jit import inline
from autotune.metrics.kernels.rounding import trimmed

NUMBER, ANSWER, HELD = range(3)  # these take nothing from the stack
ROOT, ABS, FLOOR, CEIL = range(3, 7)
ONE_PART = CEIL  # the last that takes one
ADD, SUBTRACT, MULTIPLY, DIVIDE, MIN, MAX, POWER, FLOOR_DIVIDE, REMAINDER = range(7, 16)
BELOW, AT_MOST, ABOVE, AT_LEAST, EQUAL, UNEQUAL, IF = range(16, 23)
CODES = {"sqrt": ROOT, "abs": ABS, "floor": FLOOR, "ceil": CEIL, "if": IF, "min": MIN, "max": MAX}
CODES |= {"+": ADD, "sum": ADD, "-": SUBTRACT, "*": MULTIPLY, "/": DIVIDE, "**": POWER}
CODES |= {"//": FLOOR_DIVIDE, "%": REMAINDER, "==": EQUAL, "!=": UNEQUAL}
CODES |= {"<": BELOW, "<=": AT_MOST, ">": ABOVE, ">=": AT_LEAST}


@inline
def _sure(a: float) -> float:
    """A rough figure that should be 0 is only near it, so none counts as smaller than 1."""
    return trimmed(a, max(abs(a), 1.0))


@inline
def _sum(a: float, b: float) -> float:
    """Where its terms cancel, it has only the digits that they are sure of."""
    if (a < 0) == (b < 0):
        return a + b
    return trimmed(a + b, max(abs(a), abs(b)))


@inline
def of_one(code: int, a: float) -> float:
    if code == ROOT:
        return math.sqrt(max(a, 0.0))
    if code == ABS:
        return abs(a)
    return float(np.floor(_sure(a)) if code == FLOOR else np.ceil(_sure(a)))


@inline
def of_two(code: int, a: float, b: float) -> float:
    if code <= SUBTRACT:
        return _sum(a, b if code == ADD else -b)
    if code <= DIVIDE:
        return a * b if code == MULTIPLY else a / b
    if code <= MAX:
        return min(a, b) if code == MIN else max(a, b)
    if code == POWER:
        return math.pow(a, b)
    if code <= REMAINDER:
        times = float(np.floor(_sure(a / b)))
        return times if code == FLOOR_DIVIDE else _sum(a, -b * times)
    a = _sure(a)
    b = _sure(b)
    if a == b:
        holds = (code == AT_MOST) | (code == AT_LEAST) | (code == EQUAL)
    else:
        holds = code == UNEQUAL or (code != EQUAL and (a < b) == (code <= AT_MOST))
    return 1.0 if holds else 0.0
