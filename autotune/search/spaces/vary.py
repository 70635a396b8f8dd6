"""Read [vary]: values of the game file that the search may change."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import accumulate, pairwise
from typing import ClassVar

from autotune.core import limits
from autotune.core.chances import to_fraction
from autotune.core.errors import Clash, suggest
from autotune.core.files import Document, Value
from autotune.core.section import Section, WorkedOut, shown
from autotune.core.words import listed, runs
from autotune.formats import paths
from autotune.formats.dice import read_die
from autotune.formats.flowchart import NODE_KEYS, is_chance, results_by_key
from autotune.formats.paths import Steps, value_at, with_value
from autotune.games.dice import Die
from autotune.games.graph import DIRECTIONS
from autotune.games.tables import Exact, SlotName
from autotune.search.spaces.kernels.layout import EXIT, MOUTH, NO_SQUARE
from autotune.search.spaces.ranges import RANGE_KEYS, Choices, Range, has_gaps, read_range, wholes

_TAKES = {("portal", "from"): MOUTH, ("portal", "to"): EXIT, ("square", "at"): MOUTH}


def as_number(value: Value) -> Exact | None:
    number = int(value) if isinstance(value, bool) else to_fraction(value)
    return number if number is None or number.denominator != 1 else int(number)


@dataclass(frozen=True)
class Parameter:
    """One choice of the search."""

    name: str
    options: Range
    slot: SlotName
    own: int | None  # the index of the game file's value, if that is among the options
    start: int  # or else of the nearest
    number: Callable[[Value], Exact | None] = as_number  # that an option puts into the slot
    follows: bool = False  # its index is never below that of the parameter before
    takes: int = NO_SQUARE

    def finer(self, times: int) -> "Parameter":
        if not has_gaps(self.options):
            return self
        options = self.options.finer(times)
        return replace(
            self, options=options, own=None, start=options.nearest(self.options[self.start])
        )


@dataclass(frozen=True)
class Knob:
    """One value of the file, set by one parameter or by several."""

    path: str
    steps: Steps
    parameters: Sequence[Parameter]
    in_file: bool = True
    can_be_wrong: ClassVar[bool] = True  # since the goal file gives its values

    @property
    def covers(self) -> str:
        options = self.parameters[0].options
        return f"{self.path} {options.words}" if self.can_be_wrong else f"the ranges of {self.path}"

    def value(self, document: Document, values: Sequence[Value]) -> Value:
        return values[0]

    def words(self, document: Document) -> str:
        value = value_at(document, self.steps)
        if isinstance(value, dict):
            return f"{self.path}: " + "; ".join(f"{k} → {shown(v)}" for k, v in value.items())
        return f"{self.path} = {shown(value)}"


@dataclass(frozen=True, kw_only=True)
class _DieRanges(Knob):
    """A node keeps its arrows, in order. The parameters share out the spare results among them."""

    can_be_wrong = False
    results: Sequence[int]

    def value(self, document: Document, values: Sequence[Value]) -> Value:
        node = value_at(document, self.steps)
        arrows = [arrow for key, arrow in node.items() if key not in NODE_KEYS]
        cuts = [0, *(spare + i for i, spare in enumerate(sorted(values), 1)), len(self.results)]
        keys = [",".join(runs(self.results[a:b], "-")) for a, b in pairwise(cuts)]
        others = {key: node[key] for key in NODE_KEYS if key in node}
        return others | dict(zip(keys, arrows, strict=True))


@dataclass(frozen=True, kw_only=True)
class _Directions(Knob):
    """A parameter for each result of the die gives its direction."""

    results: Sequence[int]

    def value(self, document: Document, values: Sequence[Value]) -> Value:
        ways: dict[str, list[int]] = {}
        for result, way in zip(self.results, values, strict=True):
            ways.setdefault(way, []).append(result)
        return {",".join(runs(results, "-")): way for way, results in ways.items()}


@dataclass(frozen=True, kw_only=True)
class _Entries(Knob):
    """A parameter for each entry of a list."""

    entries: Sequence[Steps]
    order: str

    @property
    def covers(self) -> str:
        return f"each entry of {super().covers}" + f", {self.order}" * bool(self.order)

    def value(self, document: Document, values: Sequence[Value]) -> Value:
        whole = value_at(document, self.steps)
        for entry, value in zip(self.entries, values, strict=True):
            whole = with_value(whole, entry, value)
        return whole

    def words(self, document: Document) -> str:
        return f"{self.path} = {json.dumps(value_at(document, self.steps), ensure_ascii=False)}"


def entries(vary: Section, prefix: str = "") -> Iterator[tuple[str, Section, str]]:
    """Each path, with the table and key of its range. Unquoted, a path is tables within tables."""
    for key, value in vary.data.items():
        if isinstance(value, dict) and value and not value.keys() & {*RANGE_KEYS, "order"}:
            yield from entries(vary.table(key), f"{prefix}{key}.")
        else:
            yield prefix + key, vary, key


def read_vary(vary: Section, document: Document, formulas: WorkedOut | None = None) -> list[Knob]:
    """`document` is the editable game, and gains any tables that the paths need."""
    for path, _, _ in entries(vary):
        paths.prepare(document, path)
    knobs: list[Knob] = []
    for path, table, key in entries(vary):
        steps = paths.find(document, path, partial(table.fail, key))
        if steps[:2] == ("flowchart", "nodes") and len(steps) <= len(("flowchart", "nodes", "A")):
            table.choice(key, ["ranges"])
            chart = Section(document, vary.file, "", formulas).table("flowchart")
            names = [name for name in chart.table("nodes") if steps[2:] in ((), (name,))]
            if not names:
                fix = f"It has {listed(chart.table('nodes'))}."
                table.fail(key, "the flowchart has no such node.", fix)
            knobs += filter(None, (_die_ranges(chart, name) for name in names))
        elif steps == ("flower", "directions"):
            ways = Choices(DIRECTIONS) if table.value(key) == "any" else read_range(table, key)
            knobs.append(
                _directions(Section(document, vary.file, "", formulas).table("flower"), path, ways)
            )
        elif (lists := _lists_in(document, steps, table, key)) is not None:
            knobs.append(_entries(document, path, steps, lists, table, key))
        else:
            fine = steps[-1] == "chance" or steps[-2:-1] == ("chances",)
            knobs.append(_knob(document, path, steps, read_range(table, key, fine)))
    owners = {knob.steps: knob for knob in reversed(knobs)}
    for knob in knobs:
        for length in range(1, len(knob.steps) + 1):
            if (other := owners.get(knob.steps[:length], knob)) is not knob:
                vary.fail(knob.path, f"`{other.path}` already varies this.", "Keep one of the two.")
    return knobs


def _knob(document: Document, path: str, steps: Steps, options: Range) -> Knob:
    in_file, own = False, paths.default_of(steps)
    with suppress(KeyError):
        in_file, own = True, value_at(document, steps)
    options = options.with_own(own)
    takes = _TAKES.get((str(steps[0]), str(steps[-1])), NO_SQUARE) if len(steps) == 3 else NO_SQUARE
    if not all(type(options[i]) is int for i in options.telling()):
        takes = NO_SQUARE
    slot = paths.slot_name(document, steps)
    parameter = Parameter(path, options, slot, options.find(own), options.nearest(own), takes=takes)
    return Knob(path, steps, [parameter], in_file)


def _lists_in(document: Document, steps: Steps, table: Section, key: str) -> list[Steps] | None:
    """The entries of a list or a table in [numbers], unless the range gives whole lists to try."""
    if steps[0] not in ("numbers", "counters") and steps[:2] != ("players", "counters"):
        return None
    known = value_at(document, steps[:-1])
    if isinstance(known, dict) and steps[-1] not in known:
        table.fail(key, f"the game has no `{steps[-1]}` there.", suggest(str(steps[-1]), known))
    own, given = known[steps[-1]], table.value(key)
    choices = given.get("choices") if isinstance(given, dict) else None
    if not isinstance(own, list | dict) or (
        isinstance(choices, list) and any(isinstance(c, list | dict) for c in choices)
    ):
        return None

    def within(value: Value, at: Steps) -> list[Steps]:
        if not isinstance(value, list | dict):
            return [at]
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return [found for index, part in parts for found in within(part, (*at, index))]

    if not 0 < len(found := within(own, ())) <= limits.PLACED_PIECES:
        table.fail(
            key, f"the list has {len(found):,} entries.", f"Vary from 1 to {limits.PLACED_PIECES}."
        )
    return found


def _entries(
    document: Document, path: str, steps: Steps, entries: list[Steps], table: Section, key: str
) -> Knob:
    given, order = table.value(key), ""
    if isinstance(given, dict) and "order" in given:
        order = table.table(key).choice("order", ("rising", "falling"))
        table = Section(
            {key: {k: v for k, v in given.items() if k != "order"}}, table.file, table.path
        )
    options, entries = read_range(table, key), entries[:: -1 if order == "falling" else 1]
    if order and isinstance(options, Choices):
        options = Choices(tuple(sorted(options.values, key=lambda value: to_fraction(value) or 0)))
    parameters: list[Parameter] = []
    for entry in entries:
        own = value_at(document, (*steps, *entry))
        name = ".".join([path, *(str(i + 1) if isinstance(i, int) else i for i in entry)])
        mine, follows = options if order else options.with_own(own), bool(order and parameters)
        start = max(mine.nearest(own), parameters[-1].start if follows else 0)
        index = start if mine.find(own) == start else None
        parameters.append(Parameter(name, mine, (*steps, *entry), index, start, follows=follows))
    return _Entries(path, steps, parameters, entries=entries, order=order)


def _finite_die(table: Section) -> Die:
    die = read_die(table, [])
    if die.open_from:
        table.fail(
            "die", "the results of an exploding die can't be shared out.", "Leave out the !."
        )
    return die


def _directions(flower: Section, path: str, ways: Range) -> Knob:
    die, directions = _finite_die(flower), flower.table("directions")
    by_key = results_by_key(directions, directions, die)
    own = {result: directions.value(key) for key in directions for result in by_key[key]}

    def number(way: Value) -> int | None:
        return DIRECTIONS.index(way) if way in DIRECTIONS else None

    parameters = [
        Parameter(f"{path}.{r}", ways, ("direction", r), ways.find(w), ways.nearest(w), number)
        for r, w in sorted(own.items())
    ]
    return _Directions(path, ("flower", "directions"), parameters, results=sorted(own))


def _die_ranges(chart: Section, name: str) -> Knob | None:
    node, path = chart.table("nodes").table(name), f"flowchart.nodes.{name}"
    if len(keys := [key for key in node if key not in NODE_KEYS]) < 2:
        return None
    if any(is_chance(node, key) for key in keys):
        node.fail(
            "",
            "`ranges` shares out a die, and this node has chances.",
            'Give it die = "d100" and results, or vary the other nodes by name.',
        )
    die = _finite_die(node if "die" in node else chart)
    own = list(results_by_key(node, keys, die).values())
    if not all(own):
        node.fail(
            "", "an arrow has no results, and `ranges` gives each at least one.", "Remove it."
        )
    results = _in_order(die, own)
    chances = {result.value: result.chance for result in die.results}
    before = list(accumulate(chances[result] for result in results))
    spare = wholes(0, len(results) - len(own))

    def cut(number: int, taken: int) -> Parameter:
        index = taken - number
        slot = ("cut", name, number)
        return Parameter(
            f"{path}.cut_{number}",
            spare,
            slot,
            index,
            index,
            lambda n: before[n + number - 1],
            number > 1,
        )

    cuts = [cut(*pair) for pair in enumerate(accumulate(map(len, own[:-1])), 1)]
    return _DieRanges(path, ("flowchart", "nodes", name), cuts, results=results)


def _in_order(die: Die, own: Sequence[Sequence[int]]) -> list[int]:
    """Ranges run upward, unless the file's own chances could then not be had."""
    results = [result for arrow in own for result in arrow]
    is_even = len({result.chance for result in die.results}) == 1
    return sorted(results) if is_even else results


def turned(
    document: Document, knobs: Sequence[Knob], values: Sequence[Sequence[Value]]
) -> Document:
    """The game with these values for each knob's parameters."""
    dice: dict[Steps, set[str | int]] = {}
    for knob, own in zip(knobs, values, strict=True):
        document = with_value(document, knob.steps, knob.value(document, own))
        if knob.steps[-2:-1] == ("chances",):
            dice.setdefault(knob.steps[:-1], set()).add(knob.steps[-1])
    for steps, varied in dice.items():
        document = with_value(document, steps, _rescaled(value_at(document, steps), varied))
    return document


def _rescaled(chances: Document, varied: set[str | int]) -> Document:
    """The chances that aren't varied share what is left. If all are varied, they are weights."""
    given = {key: to_fraction(chance) or Fraction() for key, chance in chances.items()}
    rest = {key: chance for key, chance in given.items() if key not in varied} or given
    left = 1 - sum(chance for key, chance in given.items() if key not in rest)
    if left < 0 or not any(rest.values()):
        raise Clash("", "chances", "the chances can't be scaled to sum to 1.", "Narrow the ranges.")
    scale = left / sum(rest.values())
    return chances | {key: str(chance * scale) for key, chance in rest.items()}
