"""Arithmetic on fractions, so that a decimal means what it says.

A fraction is reduced only when it has to be. One that outgrows 18 digits goes on as a float. That
will do for a chance or an amount, but a decision that its rounding could turn is a fault.

A subtraction can cancel the digits that were right, and leave the rounding. Such a float is
*blurred*: its lowest bits, which mean nothing any more, hold the size of its error.
"""

import math

import numpy as np

from autotune.core import limits
from autotune.core.jit import inline, inner
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import BLURRED, FAULTY, ROUGH, WHOLE

Value = tuple[int, int]
SAFE = 700_000_000  # two products of smaller numbers sum to less than the limit
UNDECIDED = 2  # beside the -1, 0 and 1 of an order
_ROUGH_DOUBT, _FLOAT_DOUBT = 1e-10, 1e-15  # relative: after many roundings, and after a few
_HIGHEST_ROOT = 60  # no number within the limit has a higher one, but 1
_ROUNDING = 1e-13  # relative: the error of a float that is not blurred
_BLURRED_FROM = 30 * _ROUNDING  # a smaller relative error is still far inside _ROUGH_DOUBT
_ERROR_BITS = 0x1FF  # BLURRED, and above it the power of 2 of the error
_LEAST_ERROR, _MOST_ERROR = -190, 65  # as powers of 2: all that those bits can hold
_NO_AMOUNT = 1e-6  # an error that no tally would show


@inline
def as_float(top: int, bottom: int) -> float:
    if bottom != ROUGH:
        return top / bottom
    return float(np.int64(top & ~_ERROR_BITS if top & BLURRED else top).view(np.float64))


@inner
def _blur(a: Value) -> float:
    """The error of a blurred value; 0 for any other."""
    if a[1] != ROUGH or not a[0] & BLURRED:
        return 0.0
    return math.pow(2.0, ((a[0] & _ERROR_BITS) >> 1) + _LEAST_ERROR)


@inner
def _rough(number: float, error: float) -> Value:
    if not abs(number) < limits.NUMBER:
        return codes.OVERFLOW, FAULTY
    bits = int(np.float64(number).view(np.int64))
    if error <= _BLURRED_FROM * abs(number):
        return bits & ~BLURRED, ROUGH
    power = math.floor(min(max(math.log2(error), _LEAST_ERROR), _MOST_ERROR) + 0.5)
    return bits & ~_ERROR_BITS | (power - _LEAST_ERROR) << 1 | BLURRED, ROUGH


@inline
def is_noise(a: Value) -> bool:
    """Whether it has no digit left that is right, and may yet be large enough to matter."""
    return a[1] == ROUGH and _blur(a) > max(abs(as_float(*a)), _NO_AMOUNT)


@inline
def fraction(top: int, bottom: int) -> Value:
    if bottom != WHOLE and abs(top) >= bottom and top % bottom == 0:
        return top // bottom, WHOLE
    return top, bottom if top else WHOLE


@inline
def reduced(top: int, bottom: int) -> Value:
    if bottom <= WHOLE:
        return top, bottom
    common = math.gcd(top, bottom)
    return top // common, bottom // common


@inline
def _is_safe(a: Value, b: Value) -> bool:
    return max(abs(a[0]), a[1], abs(b[0]), b[1]) < SAFE and a[1] != ROUGH and b[1] != ROUGH


@inline
def _fits(a: int, b: int) -> bool:
    return abs(float(a) * float(b)) <= limits.NUMBER


@inner
def _product(a: Value, b: Value) -> Value:
    if _is_safe(a, b):
        return fraction(a[0] * b[0], a[1] * b[1])
    if a == (0, WHOLE) or b == (0, WHOLE):
        return 0, WHOLE
    if a[1] != ROUGH and b[1] != ROUGH:
        a = reduced(*a)
        b = reduced(*b)
        one = reduced(a[0], b[1])
        other = reduced(b[0], a[1])
        if _fits(one[0], other[0]) and _fits(one[1], other[1]):
            return fraction(one[0] * other[0], one[1] * other[1])
    x = as_float(*a)
    y = as_float(*b)
    return _rough(x * y, abs(x) * _blur(b) + _blur(a) * (abs(y) + _blur(b)))


@inner
def _sum(a: Value, b: Value) -> Value:
    if _is_safe(a, b):
        if a[1] == b[1]:
            return fraction(a[0] + b[0], a[1])
        return fraction(a[0] * b[1] + b[0] * a[1], a[1] * b[1])
    if a[1] != ROUGH and b[1] != ROUGH:
        a = reduced(*a)
        b = reduced(*b)
        for_b, for_a = reduced(a[1], b[1])
        if _fits(a[0], for_a) and _fits(b[0], for_b) and _fits(a[1], for_a):
            top = a[0] * for_a + b[0] * for_b
            if abs(top) <= limits.NUMBER:
                return fraction(top, a[1] * for_a)
    x = as_float(*a)
    y = as_float(*b)
    return _rough(x + y, _ROUNDING * max(abs(x), abs(y)) + _blur(a) + _blur(b))


@inline
def _negative(a: Value) -> Value:
    return (-a[0], a[1]) if a[1] != ROUGH else _rough(-as_float(*a), _blur(a))


@inner
def _quotient(a: Value, b: Value) -> Value:
    below = as_float(*b)
    if abs(below) <= _blur(b):
        return codes.TOO_CLOSE if _blur(b) else codes.BY_ZERO, FAULTY
    if b[1] == ROUGH:
        times = as_float(*a) / below
        return _rough(times, (_blur(a) + abs(times) * _blur(b)) / (abs(below) - _blur(b)))
    return _product(a, (b[1], b[0]) if b[0] > 0 else (-b[1], -b[0]))


@inline
def order(a: Value, b: Value) -> int:
    """-1 if a is less, 0 if they are equal, 1 if it is more; or UNDECIDED."""
    if _is_safe(a, b) or a[1] == b[1] != ROUGH:
        lead = a[0] - b[0] if a[1] == b[1] else a[0] * b[1] - b[0] * a[1]
        return int(lead > 0) - int(lead < 0)
    x = as_float(*a)
    y = as_float(*b)
    is_rough = a[1] == ROUGH or b[1] == ROUGH
    doubt = (_ROUGH_DOUBT if is_rough else _FLOAT_DOUBT) * max(abs(x), abs(y))
    if abs(x - y) > doubt + _blur(a) + _blur(b):
        return 1 if x > y else -1
    return 0 if not is_rough and reduced(*a) == reduced(*b) else UNDECIDED


@inline
def _floor(a: Value) -> Value:
    if a[1] != ROUGH:
        return (a[0] // a[1], WHOLE) if a[1] > 0 else a
    number = as_float(*a)
    if order(a, (math.floor(number + 0.5), WHOLE)) == UNDECIDED:
        return codes.TOO_CLOSE, FAULTY
    return math.floor(number), WHOLE


@inline
def _root(number: int, degree: int) -> int:
    """Or -1, if it is not whole."""
    root = int(number ** (1 / degree) + 0.5)
    return root if float(root) ** degree < 2 * limits.NUMBER and root**degree == number else -1


@inner
def _power(a: Value, b: Value) -> Value:
    if as_float(*a) == 0 and as_float(*b) < 0:
        return codes.BY_ZERO, FAULTY
    a = reduced(*a)
    (times, degree) = reduced(*b)
    if degree != WHOLE:
        if as_float(*a) < 0:
            return codes.NO_ROOT, FAULTY
        power = as_float(*a) ** as_float(*b)
        blurred_power = (as_float(*a) + _blur(a)) ** (as_float(*b) + _blur(b))
        rough = _rough(power, abs(blurred_power - power))
        if a[1] == ROUGH or degree == ROUGH or degree > _HIGHEST_ROOT:
            return rough
        a = _root(a[0], degree), _root(a[1], degree)
        if min(a) < 0:
            return rough
    result = (1, WHOLE)
    a, times = (a, times) if times >= 0 else (_quotient(result, a), -times)
    while times and a[1] != FAULTY and result[1] != FAULTY:
        result = _product(result, a) if times & 1 else result
        times = times >> 1
        a = _product(a, a) if times else a
    return a if a[1] == FAULTY else result


@inner
def _extreme(op: int, a: Value, b: Value) -> Value:
    """The less or the greater. If they can't be told apart, it is as blurred as they are."""
    found = order(a, b)
    if found != UNDECIDED:
        return b if found == (1 if op == codes.LEAST else -1) else a
    x = as_float(*a)
    y = as_float(*b)
    return _rough(min(x, y) if op == codes.LEAST else max(x, y), max(_blur(a), _blur(b)))


@inline
def calculate(op: int, a: Value, b: Value) -> Value:
    if min(a[1], b[1]) < ROUGH:
        return codes.NO_NUMBER, FAULTY
    if op <= codes.SUBTRACT:
        return _sum(a, b if op == codes.ADD else _negative(b))
    if op == codes.MULTIPLY:
        return _product(a, b)
    if op == codes.LEAST or op == codes.MOST:
        return _extreme(op, a, b)
    if op == codes.POWER:
        return _power(a, b)
    times = _quotient(a, b)
    times = times if op == codes.DIVIDE else _floor(times)
    if op != codes.MODULO or times[1] == FAULTY:
        return times
    taken = _product(times, b)
    return taken if taken[1] == FAULTY else _sum(a, _negative(taken))
