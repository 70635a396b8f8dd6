"""The operators of a formula, in floats. Numbers that differ by rounding alone count as equal."""

import math

import numpy as np

from autotune.core.jit import inline

NUMBER, ANSWER, HELD = range(3)  # these take nothing from the stack
ROOT, ABS, FLOOR, CEIL = range(3, 7)
ONE_PART = CEIL  # the last that takes one
ADD, SUBTRACT, MULTIPLY, DIVIDE, MIN, MAX, POWER, FLOOR_DIVIDE, REMAINDER = range(7, 16)
BELOW, AT_MOST, ABOVE, AT_LEAST, EQUAL, UNEQUAL, IF = range(16, 23)
CODES = {"sqrt": ROOT, "abs": ABS, "floor": FLOOR, "ceil": CEIL, "if": IF, "min": MIN, "max": MAX}
CODES |= {"+": ADD, "sum": ADD, "-": SUBTRACT, "*": MULTIPLY, "/": DIVIDE, "**": POWER}
CODES |= {"//": FLOOR_DIVIDE, "%": REMAINDER, "==": EQUAL, "!=": UNEQUAL}
CODES |= {"<": BELOW, "<=": AT_MOST, ">": ABOVE, ">=": AT_LEAST}
_ROUNDING = 1e-11


@inline
def _floor(a: float) -> float:
    return float(np.floor(a + _ROUNDING * max(abs(a), 1.0)))


@inline
def of_one(code: int, a: float) -> float:
    if code == ROOT:
        return math.sqrt(max(a, 0.0))
    return abs(a) if code == ABS else _floor(a) if code == FLOOR else -_floor(-a)


@inline
def of_two(code: int, a: float, b: float) -> float:
    if code <= MULTIPLY:
        return a + b if code == ADD else a - b if code == SUBTRACT else a * b
    if code <= MAX:
        return a / b if code == DIVIDE else min(a, b) if code == MIN else max(a, b)
    if code == POWER:
        return math.pow(a, b)
    if code <= REMAINDER:
        return _floor(a / b) if code == FLOOR_DIVIDE else a - b * _floor(a / b)
    if abs(a - b) <= _ROUNDING * max(abs(a), abs(b), 1.0):
        return 1.0 * ((code == AT_MOST) | (code == AT_LEAST) | (code == EQUAL))
    return 1.0 * (code == UNEQUAL or (code != EQUAL and (a < b) == (code <= AT_MOST)))
