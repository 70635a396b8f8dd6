"""Dice, and the names that their results answer to."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, combinations_with_replacement, product
from math import comb, factorial, prod
from typing import NamedTuple

from autotune.core import limits


class DieResult(NamedTuple):
    label: str
    chance: Fraction
    value: int  # squares to move; with a colour, how many squares of that colour
    colour: str = ""
    tags: frozenset[str] = frozenset()  # all that it answers to: "8", "4+4" and "doubles"


class Notation(NamedTuple):
    """Such as "2d6+1"."""

    dice: int
    sides: int
    bonus: int


@dataclass(frozen=True, eq=False)
class Die:
    results: tuple[DieResult, ...]
    notation: Notation | None = None
    form: str = "roll"  # or the key that gives it: "faces", "chances" or "weights"
    # Each entry of that key, with its weight in place of its chance.
    written: Mapping[int | str, DieResult] = field(default_factory=dict)
    roll: str = ""  # as written, if it is more than a Notation can say
    open_from: int | None = None  # if it explodes: each result from here up stands for many

    def by_combination(self) -> tuple[DieResult, ...]:
        """Results that tell 4+5 from 3+6, where there are few enough of those."""
        if self.notation:
            count, sides, bonus = self.notation
            if count > 1 and comb(sides + count - 1, count) <= limits.DIE_RESULTS:
                return _combinations(count, sides, bonus)
        return self.results


@lru_cache(maxsize=64)
def _combinations(count: int, sides: int, bonus: int) -> tuple[DieResult, ...]:
    results = []
    for faces in combinations_with_replacement(range(1, sides + 1), count):
        ways = factorial(count) // prod(map(factorial, Counter(faces).values()))
        label = "+".join(map(str, faces))
        total = sum(faces) + bonus
        tags = {label, str(total)} | ({"doubles"} if faces[0] == faces[-1] else set())
        results.append(DieResult(label, Fraction(ways, sides**count), total, "", frozenset(tags)))
    return tuple(results)


def _numbered(value: int, chance: Fraction) -> DieResult:
    return DieResult(str(value), chance, value, "", frozenset([str(value)]))


@lru_cache(maxsize=64)
def dice(count: int, sides: int, bonus: int) -> Die:
    ways = [1]
    for _ in range(count):
        sums = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
        ways = [high - low for low, high in zip(sums, sums[sides:], strict=False)]
    totals = enumerate(ways, count + bonus)
    results = tuple(_numbered(total, Fraction(n, sides**count)) for total, n in totals)
    return Die(results, Notation(count, sides, bonus))


def different_results(chances: Sequence[Fraction], rolls: int) -> dict[tuple[int, ...], Fraction]:
    """The chance of each set of results, by their indices, that so many rolls can show."""
    sets: dict[tuple[int, ...], Fraction] = {(): Fraction(1)}
    for _ in range(rolls):
        before = sets
        sets = defaultdict(Fraction)
        for (shown, chance), (index, own) in product(before.items(), enumerate(chances)):
            if own:
                sets[tuple(sorted({*shown, index}))] += chance * own
    return dict(sets)


D6 = dice(1, 6, 0)
