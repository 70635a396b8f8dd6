"""Read [vary]: values of the game file that the search may change."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from autotune.core import limits
from autotune.core.chances import to_fraction
from autotune.core.errors import suggest
from autotune.core.files import Document, Value
from autotune.core.section import Section, WorkedOut
from autotune.core.words import listed, runs
from autotune.formats import paths
from autotune.formats.flowchart import NODE_KEYS, results_by_key
from autotune.formats.paths import Steps, value_at, with_value
from autotune.games.graph import DIRECTIONS
from autotune.search.spaces.arrows import Bound, finite_die, node_ranges
from autotune.search.spaces.kernels.layout import EXIT, MOUTH, NO_SQUARE
from autotune.search.spaces.knobs import Knob, Parameter
from autotune.search.spaces.ranges import RANGE_KEYS, ListedValues, Range, read_range

_TAKES = {("portal", "from"): MOUTH, ("portal", "to"): EXIT, ("square", "at"): MOUTH}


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
        each = f"each entry of {super().covers}"
        return f"{each}, {self.order}" if self.order else each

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
    found = [
        (path, table, key, paths.find(document, path, partial(table.fail, key)))
        for path, table, key in entries(vary)
    ]
    bounds: dict[str, list[Bound]] = {}  # by node
    for _, table, key, steps in found:
        if _is_an_arrow(document, steps):
            bounds.setdefault(str(steps[2]), []).append(Bound(str(steps[3]), table, key))
    chart = Section(document, vary.file, "", formulas).table("flowchart")
    for name in bounds:
        knobs += filter(None, [node_ranges(chart, name, bounds[name])])
    for path, table, key, steps in found:
        if _is_an_arrow(document, steps):
            continue
        if steps[:2] == ("flowchart", "nodes") and len(steps) <= len(("flowchart", "nodes", "A")):
            table.choice(key, ["ranges"])
            names = [name for name in chart.table("nodes") if steps[2:] in ((), (name,))]
            if not names:
                fix = f"It has {listed(chart.table('nodes'))}."
                table.fail(key, "the flowchart has no such node.", fix)
            knobs += filter(None, (node_ranges(chart, n) for n in names if n not in bounds))
        elif steps == ("flower", "directions"):
            ways = ListedValues(DIRECTIONS) if table.value(key) == "any" else read_range(table, key)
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


def _is_an_arrow(document: Document, steps: Steps) -> bool:
    """Named by its node, and the node that it leads to."""
    match steps:
        case ("flowchart", "nodes", node, to):
            keys = document["flowchart"]["nodes"][node]
            return bool(keys) and to not in (*NODE_KEYS, *keys)
    return False


def _knob(document: Document, path: str, steps: Steps, options: Range) -> Knob:
    in_file = False
    own = paths.default_of(steps)
    with suppress(KeyError):
        in_file = True
        own = value_at(document, steps)
    options = options.with_own(own)
    takes = _TAKES.get((str(steps[0]), str(steps[-1])), NO_SQUARE) if len(steps) == 3 else NO_SQUARE
    if not all(type(options[i]) is int for i in options.telling()):
        takes = NO_SQUARE
    slot = paths.slot_name(document, steps)
    parameter = Parameter(
        path, options, slot, own, options.find(own), options.nearest(own), takes=takes
    )
    return Knob(path, steps, [parameter], in_file)


def _lists_in(document: Document, steps: Steps, table: Section, key: str) -> list[Steps] | None:
    """The entries of a list or a table in [numbers], unless the range gives whole lists to try."""
    if steps[0] not in ("numbers", "counters") and steps[:2] != ("players", "counters"):
        return None
    known = value_at(document, steps[:-1])
    if isinstance(known, dict) and steps[-1] not in known:
        table.fail(key, f"the game has no `{steps[-1]}` there.", suggest(str(steps[-1]), known))
    own = known[steps[-1]]
    given = table.value(key)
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
    given = table.value(key)
    order = ""
    if isinstance(given, dict) and "order" in given:
        order = table.table(key).choice("order", ("rising", "falling"))
        table = Section(
            {key: {k: v for k, v in given.items() if k != "order"}}, table.file, table.path
        )
    options = read_range(table, key)
    entries = entries[:: -1 if order == "falling" else 1]
    if order and isinstance(options, ListedValues):
        options = ListedValues(
            tuple(sorted(options.values, key=lambda value: to_fraction(value) or 0))
        )
    parameters: list[Parameter] = []
    for entry in entries:
        own = value_at(document, (*steps, *entry))
        name = ".".join([path, *(str(i + 1) if isinstance(i, int) else i for i in entry)])
        mine = options if order else options.with_own(own)
        follows = bool(order and parameters)
        start = max(mine.nearest(own), parameters[-1].start if follows else 0)
        index = start if mine.find(own) == start else None
        parameters.append(
            Parameter(name, mine, (*steps, *entry), own, index, start, follows=follows)
        )
    return _Entries(path, steps, parameters, entries=entries, order=order)


def _directions(flower: Section, path: str, ways: Range) -> Knob:
    die = finite_die(flower)
    directions = flower.table("directions")
    by_key = results_by_key(directions, directions, die)
    own = {result: directions.value(key) for key in directions for result in by_key[key]}

    def number(way: Value) -> int | None:
        return DIRECTIONS.index(way) if way in DIRECTIONS else None

    parameters = [
        Parameter(f"{path}.{r}", ways, ("direction", r), w, ways.find(w), ways.nearest(w), number)
        for r, w in sorted(own.items())
    ]
    return _Directions(path, ("flower", "directions"), parameters, results=sorted(own))
