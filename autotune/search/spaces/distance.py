"""A candidate's values, and how far they lie from others, as formulas of its cells.

The solver's path and the compiled one both work these out, so each is written once.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from autotune.core.chances import to_fraction
from autotune.core.files import Value
from autotune.process.queries import Combined, Formula, Held
from autotune.search.spaces.knobs import Parameter, as_number
from autotune.search.spaces.ranges import Range, Steps


def total(parts: Sequence[Formula]) -> Formula:
    return Combined("sum", (0, *parts))


def looked_up(cell: Held, numbers: Sequence[Fraction]) -> Formula:
    steps = {b - a for a, b in pairwise(numbers)}
    if len(steps) < 2:
        return cell * min(steps, default=0) + numbers[0]
    return total([Combined("==", (cell, i)) * number for i, number in enumerate(numbers)])


def number_in(cell: Held, options: Range) -> Formula | None:
    """None unless all the options are numbers."""
    if isinstance(options, Steps):
        even = cell * options.step + options.low
        if not options.own:
            return even
        return Combined("if", (Combined("==", (cell, options.own[0])), options.own[1], even))
    numbers = [Fraction(n) for n in map(as_number, options.values) if n is not None]
    return looked_up(cell, numbers) if len(numbers) == len(options) else None


def _width(options: Range) -> Fraction:
    """0 for choices that aren't numbers."""
    numbers = [to_fraction(options[index]) for index in options.telling()]
    known = [number for number in numbers if number is not None]
    return max(known) - min(known) if len(known) == len(numbers) else Fraction()


def apart(options: Range, one: Value, other: Value) -> Fraction:
    """As a share of the range. Any two choices that aren't numbers are one apart."""
    a = to_fraction(one)
    b = to_fraction(other)
    if a is not None and b is not None and (width := _width(options)):
        return abs(a - b) / width
    return Fraction(other is not None and (a != b or (a is None and one != other)))


def distance(cell: Held, options: Range, given: Value) -> Formula:
    """What `apart` gives for the option in the cell."""
    if not isinstance(options, Steps) or len(options) == 1:
        return looked_up(cell, [apart(options, options[i], given) for i in range(len(options))])
    if (own := to_fraction(given)) is None:
        return cell * 0 + int(given is not None)
    number = number_in(cell, options)
    assert number
    return Combined("abs", (number - own,)) / _width(options)


def change(
    cells: Sequence[Held], parameters: Sequence[Parameter], given: Sequence[Value]
) -> Formula:
    each = zip(cells, parameters, given, strict=True)
    return total([distance(cell, p.options, own) for cell, p, own in each]) / max(len(cells), 1)
