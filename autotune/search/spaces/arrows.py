"""Varying how a flowchart's node shares its chances out among its arrows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate, pairwise
from math import lcm
from typing import NamedTuple

from autotune.core.errors import suggest
from autotune.core.files import Document, Value
from autotune.core.section import Section, shown
from autotune.core.words import runs
from autotune.formats.dice import read_die
from autotune.formats.flowchart import (
    NODE_KEYS,
    arrows_of,
    is_chance,
    results_by_key,
    targets_of,
    written_chances,
)
from autotune.formats.paths import value_at
from autotune.games.dice import Die
from autotune.process.queries import Combined, Formula, Held
from autotune.search.spaces.distance import looked_up
from autotune.search.spaces.knobs import Knob, Parameter
from autotune.search.spaces.ranges import Steps as Grid
from autotune.search.spaces.ranges import read_range, wholes

_FINEST = 10_000  # parts that a node with chances is cut into


class Bound(NamedTuple):
    """One arrow's own range, and where the goal file has it."""

    to: str
    table: Section
    key: str


class _Share(NamedTuple):
    arrow: int
    allowed: Grid
    counts_results: bool  # or else it is a chance


@dataclass(frozen=True, kw_only=True)
class _DieRanges(Knob):
    """A node keeps its arrows, in order. The parameters share out the spare results among them."""

    can_be_wrong = False
    results: Sequence[int]
    before: Sequence[Fraction]  # by the number of results: the chance of those
    has_die: bool
    shares: Sequence[_Share]

    def value(self, document: Document, values: Sequence[Value]) -> Value:
        node = value_at(document, self.steps)
        arrows = arrows_of(node).values()
        cuts = [0, *(spare + i for i, spare in enumerate(sorted(values), 1)), len(self.results)]
        keys: list[str] = []
        for a, b in pairwise(cuts):
            chance = self.before[b] - self.before[a]
            keys.append(
                ",".join(runs(self.results[a:b], "-")) if self.has_die else _key_for(chance, keys)
            )
        others = {key: node[key] for key in NODE_KEYS if key in node}
        return others | dict(zip(keys, arrows, strict=True))

    def conditions(self, cells: Sequence[Held]) -> Iterator[Formula]:
        for arrow, allowed, counts_results in self.shares:
            sums = [Fraction(n) for n in range(len(self.before))] if counts_results else self.before
            spare = len(self.parameters[0].options)
            cuts = [looked_up(cell, sums[n : n + spare]) for n, cell in enumerate(cells, 1)]
            ends: list[Formula | Fraction] = [sums[0], *cuts, sums[-1]]
            steps = (Combined("-", (ends[arrow + 1], ends[arrow])) - allowed.low) / allowed.step
            yield Combined(">=", (steps, 0))
            yield Combined("<=", (steps, allowed.count - 1))
            if allowed.step_given:
                yield Combined("==", (Combined("floor", (steps,)), steps))


def _key_for(chance: Fraction, taken: Sequence[str]) -> str:
    """A table can't have one key twice, so a second "25%" is "25.0%"."""
    percent = chance * 100
    spellings = (
        f"{int(percent):.{n}f}%"
        if percent.denominator == 1
        else f"{chance.numerator * (n + 1)}/{chance.denominator * (n + 1)}"
        for n in range(len(taken) + 1)
    )
    return next(key for key in spellings if key not in taken)


def finite_die(table: Section) -> Die:
    die = read_die(table, [])
    if die.open_from:
        table.fail(
            "die", "the results of an exploding die can't be shared out.", "Leave out the !."
        )
    return die


def _share(bound: Bound, targets: Sequence[str], has_die: bool) -> _Share:
    table = bound.table
    key = bound.key
    if (arrows := targets.count(bound.to)) != 1:
        fix = "Join them into one." if arrows else suggest(bound.to, targets)
        table.fail(key, f"{arrows or 'no'} arrows of the node lead to {shown(bound.to)}.", fix)
    allowed = read_range(table, key)
    if not isinstance(allowed, Grid):
        table.fail(key, "an arrow takes a range.", "Write { min = 0.1, max = 0.3, step = 0.05 }.")
    top = allowed.low + allowed.step * (allowed.count - 1)
    if top > 1 and not (has_die and allowed.whole):
        table.fail(key, "this is not a range of chances.", 'Write them as 0.25 or "25%".')
    if top == 1 and allowed.whole and not allowed.low:  # [0, 1] is any chance
        allowed = replace(allowed, step_given=False)
    return _Share(targets.index(bound.to), allowed, has_die and top > 1)


def _of_the_die(
    table: Section, node: Section, keys: list[str]
) -> tuple[list[int], list[Fraction], list[int]]:
    """Its results in order, their chances, and how many each arrow has."""
    die = finite_die(table)
    own = list(results_by_key(node, keys, die).values())
    results = [result for arrow in own for result in arrow]
    # Ranges run upward, unless the file's own chances could then not be had.
    if len({result.chance for result in die.results}) == 1:
        results.sort()
    chances = {result.value: result.chance for result in die.results}
    return results, [chances[result] for result in results], list(map(len, own))


def _of_chances(
    own: Sequence[Fraction], shares: Sequence[_Share]
) -> tuple[list[int], list[Fraction], list[int]]:
    """As if it rolled a die with enough sides for the file's chances and the goal's steps."""
    asked = [n for s in shares if s.allowed.step_given for n in (s.allowed.low, s.allowed.step)]
    least = 1 if all(share.allowed.step_given for share in shares) else 100
    sides = lcm(least, *(number.denominator for number in [*asked, *own]))
    sides = max(min(sides, _FINEST), len(own))
    ends = [0, *(round(total * sides) for total in accumulate(own))]
    return list(range(sides)), [Fraction(1, sides)] * sides, [b - a for a, b in pairwise(ends)]


def node_ranges(chart: Section, name: str, bounds: Sequence[Bound] = ()) -> Knob | None:
    node = chart.table("nodes").table(name)
    path = f"flowchart.nodes.{name}"
    keys = list(arrows_of(node.data))
    has_die = not any(is_chance(node, key) for key in keys)
    targets = targets_of(node.data)
    shares = [_share(bound, targets, has_die) for bound in bounds]
    if len(keys) < 2:
        for bound in bounds:
            bound.table.fail(bound.key, "this is the node's only arrow.", "Vary another.")
        return None
    if not has_die and not bounds:
        node.fail(
            "",
            "`ranges` shares out a die, and this node has chances.",
            'Give it die = "d100" and results, or vary the other nodes by name.',
        )
    results, chances, counts = (
        _of_the_die(node if "die" in node else chart, node, keys)
        if has_die
        else _of_chances(list(written_chances(node, keys, []).values()), shares)
    )
    if not all(counts):
        node.fail(
            "", "an arrow has no results, and `ranges` gives each at least one.", "Remove it."
        )
    before = [Fraction(), *accumulate(chances)]
    spare = wholes(0, len(results) - len(keys))

    def cut(number: int, taken: int) -> Parameter:
        return Parameter(
            f"{path}.cut_{number}",
            spare,
            ("cut", name, number),
            given=taken - number,
            own=taken - number,
            start=taken - number,
            number=lambda n: before[n + number],
            follows=number > 1,
        )

    return _DieRanges(
        path,
        ("flowchart", "nodes", name),
        [cut(*pair) for pair in enumerate(accumulate(counts[:-1]), 1)],
        results=results,
        before=before,
        has_die=has_die,
        shares=shares,
    )
