"""The exact chances of a roll of several kinds of dice, such as 4d6dl1 + d8!.

An exploding die has no highest result, but a game can't tell the high ones apart: any roll past the
finish is the same move, and on a ring so are two that differ by whole laps. So each such class of
results is summed in closed form, and stands as two results that have its chance and its mean.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import comb, gcd
from typing import NamedTuple

Chances = Mapping[int, Fraction]  # by total


class Term(NamedTuple):
    dice: int
    faces: Sequence[int]  # with the ones to keep first
    kept: int
    explodes: bool = False  # its faces are then 1 and up


class Horizon(NamedTuple):
    """From `far` up, results that differ by a multiple of `period` do the same."""

    far: int
    period: int = 1

    def fold(self, total: int) -> int:
        return total if total < self.far else self.far + (total - self.far) % self.period


class _Class(NamedTuple):
    total: int
    chance: Fraction
    moment: Fraction  # the chance times the mean total


def digits(count: int) -> list[int]:
    """The faces of d66 or d666."""
    return [int("".join(faces)) for faces in product("123456", repeat=count)]


def _finite(term: Term) -> Chances:
    """Deal the dice out to one face after another, as in Liu's (2022) algorithm for dice pools."""
    if term.kept == term.dice:
        ways = Counter({0: 1})
        for _ in range(term.dice):
            before, ways = ways, Counter()
            for (total, count), face in product(before.items(), term.faces):
                ways[total + face] += count
    else:
        dealt = Counter({(0, 0): 1})  # by dice dealt and the total kept
        for face in term.faces:
            earlier, dealt = dealt, Counter()
            for (done, total), count in earlier.items():
                for more in range(term.dice - done + 1):
                    kept = min(more, max(term.kept - done, 0))
                    dealt[done + more, total + kept * face] += count * comb(term.dice - done, more)
        ways = Counter({total: n for (done, total), n in dealt.items() if done == term.dice})
    return {total: Fraction(n, len(term.faces) ** term.dice) for total, n in ways.items()}


def _exploding(sides: int, horizon: Horizon) -> Iterator[_Class]:
    first, cycle = -(-horizon.far // sides), horizon.period // gcd(horizon.period, sides)
    again = Fraction(1, sides**cycle)  # the chance to explode all the way round a cycle
    for explosions, face in product(range(first + cycle), range(1, sides)):
        total, chance = explosions * sides + face, Fraction(1, sides ** (explosions + 1))
        mean: Fraction | int = total
        if explosions >= first:
            chance, mean = chance / (1 - again), total + cycle * sides * again / (1 - again)
        yield _Class(total, chance, chance * mean)


def _folded(classes: Iterable[_Class], horizon: Horizon) -> list[_Class]:
    chances, moments = (defaultdict[int, Fraction](Fraction) for _ in range(2))
    for total, chance, moment in classes:
        chances[horizon.fold(total)] += chance
        moments[horizon.fold(total)] += moment
    return [_Class(total, chances[total], moments[total]) for total in chances]


def _sums(first: Iterable[_Class], second: Iterable[_Class]) -> Iterator[_Class]:
    for a, b in product(first, second):
        yield _Class(
            a.total + b.total, a.chance * b.chance, a.moment * b.chance + b.moment * a.chance
        )


@lru_cache(maxsize=64)
def chances_of(terms: tuple[Term, ...], bonus: int, horizon: Horizon) -> Chances:
    fixed: Chances = {bonus: Fraction(1)}
    for term in (term for term in terms if not term.explodes):
        before, fixed = fixed, defaultdict(Fraction)
        for (a, p), (b, q) in product(before.items(), _finite(term).items()):
            fixed[a + b] += p * q
    if not (exploding := [len(t.faces) for t in terms if t.explodes for _ in range(t.dice)]):
        return dict(sorted(fixed.items()))
    wider = horizon._replace(far=horizon.far - min(*fixed, 0))
    classes = [_Class(0, Fraction(1), Fraction())]
    for sides in exploding:
        classes = _folded(_sums(classes, _folded(_exploding(sides, wider), wider)), wider)
    rest = (_Class(total, chance, total * chance) for total, chance in fixed.items())
    chances = {}
    for total, chance, moment in _folded(_sums(classes, rest), horizon):
        periods, share = divmod((moment / chance - total) / horizon.period, 1)
        low = total + periods * horizon.period
        chances[low] = chance * (1 - share)
        chances |= {low + horizon.period: chance * share} if share else {}
    return dict(sorted(chances.items()))
