"""The exact chances of a roll of several kinds of dice, such as 4d6dl1 + d8! or 6d10!kh3.

An exploding die has no highest result, but a game can't tell the high ones apart: any roll past the
finish is the same move, and on a ring so are two that differ by whole laps. So each such class of
results is summed in closed form, and stands as two results that have its chance and its mean.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache, partial, reduce
from itertools import product
from math import comb, gcd, lcm
from sys import maxsize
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


_NO_HORIZON = Horizon(maxsize)


class _Totals(NamedTuple):
    """Chances as whole numbers over one denominator, which add far sooner than fractions."""

    ways: Mapping[int, int]  # by total, or by the lowest of a class
    excess: Mapping[int, int]  # by class: its ways, times how far their mean lies above its lowest
    below: int  # the denominator


def digits(count: int) -> list[int]:
    """The faces of d66 or d666."""
    return [int("".join(faces)) for faces in product("123456", repeat=count)]


def _finite(term: Term) -> _Totals:
    """Deal the dice out to one face after another, as in Liu's (2022) algorithm for dice pools."""
    ways = defaultdict[int, int](int)
    below = len(term.faces) ** term.dice
    if not term.kept:
        ways[0] = below
    elif term.kept == term.dice:
        ways[0] = 1
        for _ in range(term.dice):
            before = ways
            ways = defaultdict(int)
            for (total, count), face in product(before.items(), term.faces):
                ways[total + face] += count
    else:
        dealt = [defaultdict[int, int](int) for _ in range(term.kept)]  # by dice, then by total
        dealt[0][0] = 1
        for (place, face), done in product(enumerate(term.faces, 1), reversed(range(term.kept))):
            left = term.dice - done
            wanted = term.kept - done
            later = len(term.faces) - place
            enough = sum(comb(left, n) * later ** (left - n) for n in range(wanted, left + 1))
            for total, count in dealt[done].items():
                ways[total + wanted * face] += count * enough
                for more in range(1, wanted):
                    dealt[done + more][total + more * face] += count * comb(left, more)
    return _Totals(ways, {}, below)


def _sum_of(first: _Totals, second: _Totals, horizon: Horizon) -> _Totals:
    """Of two rolls."""
    unfolded = defaultdict[int, int](int)
    for a, p in first.ways.items():
        for b, q in second.ways.items():
            unfolded[a + b] += p * q
    ways = defaultdict[int, int](int)
    excess = defaultdict[int, int](int)
    for total, count in unfolded.items():
        ways[lowest := horizon.fold(total)] += count
        if total > lowest:
            excess[lowest] += count * (total - lowest)
    for one, other in ((first, second), (second, first)):
        for (a, above), (b, q) in product(one.excess.items(), other.ways.items()):
            excess[horizon.fold(a + b)] += above * q
    return _Totals(ways, excess, first.below * second.below)


def _either(cases: Sequence[_Totals]) -> _Totals:
    """Of cases that exclude each other."""
    below = lcm(*(case.below for case in cases))
    ways = defaultdict[int, int](int)
    excess = defaultdict[int, int](int)
    for case in cases:
        scale = below // case.below
        for summed, own in ((ways, case.ways), (excess, case.excess)):
            for total, count in own.items():
                summed[total] += count * scale
    return _Totals(ways, excess, below)


def _repeats(step: int, odds: int, horizon: Horizon) -> _Totals:
    """Any number of steps, each of which has a chance of one in `odds`."""
    first = -(-horizon.far // step)
    cycle = horizon.period // gcd(horizon.period, step)
    around = odds**cycle  # the odds against going all the way round a cycle of classes
    last = first + cycle - 1
    ways = {}
    excess = {}
    for count in range(last + 1):
        share = odds ** (last - count)
        ways[count * step] = share * (around - 1) * (around - 1 if count < first else around)
        if count >= first:
            excess[count * step] = share * around * cycle * step
    return _Totals(ways, excess, odds**last * (around - 1) ** 2)


def _exploding(term: Term, horizon: Horizon) -> _Totals:
    """A die that explodes beats all that don't, and what it adds is a fresh exploding die.

    So a pool is the dice that don't explode, and a smaller pool of those that do.
    """
    sides = len(term.faces)
    keeps_highest = term.faces[0] > term.faces[-1]
    plain = [face for face in term.faces if face < sides]

    @cache
    def pool(dice: int, kept: int) -> _Totals:
        if not kept:
            return _Totals({0: 1}, {}, 1)
        cases = []
        for exploded in range(dice):
            high = min(exploded, kept) if keeps_highest else max(kept - (dice - exploded), 0)
            rest = _finite(Term(dice - exploded, plain, kept - high)).ways
            ways = {total + high * sides: n * comb(dice, exploded) for total, n in rest.items()}
            cases.append(_sum_of(_Totals(ways, {}, sides**dice), pool(exploded, high), horizon))
        all_explode = _repeats(kept * sides, sides**dice, horizon)
        return _sum_of(all_explode, _either(cases), horizon)

    return pool(term.dice, term.kept)


def _pools(terms: Iterable[Term]) -> Iterator[Term]:
    """Those that explode. Where all are kept, each die is a pool of its own."""
    for term in (term for term in terms if term.explodes):
        yield from [term._replace(dice=1, kept=1)] * term.dice if term.kept == term.dice else [term]


def far_enough(terms: Sequence[Term], bonus: int, rarity: int) -> int:
    """A total that a roll with exploding dice reaches with a chance of under one in `rarity`."""
    exploding = [term for term in terms if term.explodes]
    dice = sum(term.dice for term in exploding)
    usual = bonus + sum(term.kept * (max(term.faces) - term.explodes) for term in terms)
    fewest = min(len(term.faces) for term in exploding)
    most = max(len(term.faces) for term in exploding)
    # There are only so many ways to share some explosions out among the dice.
    explosions = 1
    while comb(explosions + dice - 1, dice - 1) * rarity >= fewest**explosions:
        explosions += 1
    return usual + (explosions - 1) * most + 1


@lru_cache(maxsize=64)
def chances_of(terms: tuple[Term, ...], bonus: int, horizon: Horizon) -> Chances:
    totals = _Totals({bonus: 1}, {}, 1)
    for term in (term for term in terms if not term.explodes):
        totals = _sum_of(totals, _finite(term), _NO_HORIZON)
    if pools := list(_pools(terms)):
        wider = horizon._replace(far=max(horizon.far - min(totals.ways), 0))
        exploded = reduce(partial(_sum_of, horizon=wider), (_exploding(t, wider) for t in pools))
        totals = _sum_of(totals, exploded, horizon)
    chances = {}
    for total, ways in totals.ways.items():
        periods, over = divmod(totals.excess.get(total, 0), ways * horizon.period)
        low = total + periods * horizon.period
        below = totals.below * horizon.period
        chances[low] = Fraction(ways * horizon.period - over, below)
        chances |= {low + horizon.period: Fraction(over, below)} if over else {}
    return dict(sorted(chances.items()))
