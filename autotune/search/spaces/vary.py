"""Read [vary]: values of the game file that the search may change."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from autotune.core import limits
from autotune.core.chances import to_fraction
from autotune.core.errors import suggest
from autotune.core.files import Document, Value
from autotune.core.section import Section, WorkedOut
from autotune.core.words import listed, runs
from autotune.formats import paths
from autotune.formats.changes import is_same
from autotune.formats.flowchart import NODE_KEYS, results_by_key
from autotune.formats.paths import Steps, value_at, with_value
from autotune.formats.table_paths import Reached, TableCell, as_in_its_column, reached_by
from autotune.games.graph import DIRECTIONS
from autotune.search.spaces.arrows import Bound, finite_die, node_ranges
from autotune.search.spaces.kernels.layout import EXIT, MOUTH, NO_SQUARE
from autotune.search.spaces.knobs import Knob, Parameter, turned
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

    def words(self, document: Document) -> list[str]:
        return [f"{self.path} = {json.dumps(value_at(document, self.steps), ensure_ascii=False)}"]


@dataclass(frozen=True, kw_only=True)
class _Cells(Knob):
    """A parameter for each of some cells of a table. Its `steps` are the whole table's."""

    cells: Sequence[TableCell]
    order: str

    @property
    def covers(self) -> str:
        each = f"each {super().covers}" if self.cells[1:] else super().covers
        return f"{each}, {self.order}" if self.order else each

    @property
    def targets(self) -> Sequence[Steps]:
        return [cell.steps for cell in self.cells]

    def value(self, document: Document, values: Sequence[Value]) -> Value:
        """A cell that keeps its value stays as it was written: as "60%", say, or empty."""
        rows = list(value_at(document, self.steps))
        for cell, given in zip(self.cells, values, strict=True):
            *_, index, heading = cell.steps
            if given in (cell.value, cell.flag):
                continue
            value = as_in_its_column(document, cell.steps, given)
            if not is_same(value, cell.value, heading):
                rows[index] = rows[index] | {heading: value}
        return rows

    def words(self, document: Document) -> list[str]:
        """A run lists the changes to the tables by itself, and only the cells that changed."""
        return []

    def as_in(self, document: Document, theirs: Document, their_knob: Knob) -> Document:
        given = {parameter.name: parameter.given for parameter in their_knob.parameters}
        values = [given.get(cell.path, cell.value) for cell in self.cells]
        return turned(document, [self], [values])


def entries(vary: Section, prefix: str = "") -> Iterator[tuple[str, Section, str]]:
    """Each path, with the table and key of its range. Unquoted, a path is tables within tables."""
    for key, value in vary.data.items():
        if isinstance(value, dict) and value and not value.keys() & {*RANGE_KEYS, "order"}:
            yield from entries(vary.table(key), f"{prefix}{key}.")
        else:
            yield prefix + key, vary, key


def read_vary(
    vary: Section,
    document: Document,
    formulas: WorkedOut | None = None,
    set_apart: Collection[Steps] = (),
) -> list[Knob]:
    """`document` is the editable game, and gains any tables that the paths need.

    A column leaves out the cells that are `set_apart`, and those with a range of their own.
    """
    for path, _, _ in entries(vary):
        paths.prepare(document, path)
    of_tables = []
    found = []
    for path, table, key in entries(vary):
        refuse = partial(table.fail, key)
        if reached := reached_by(document, path, refuse):
            of_tables.append((path, table, key, reached))
        else:
            found.append((path, table, key, paths.find(document, path, refuse)))
    taken = {*set_apart, *(one.cells[0].steps for *_, one in of_tables if not one.is_a_column)}
    knobs = list(filter(None, (_cells(document, *one, taken) for one in of_tables)))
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
    _refuse_overlaps(vary, knobs)
    return knobs


def _refuse_overlaps(vary: Section, knobs: Sequence[Knob]) -> None:
    owners = {steps: knob for knob in reversed(knobs) for steps in knob.targets}
    for knob in knobs:
        outer = (steps[: end + 1] for steps in knob.targets for end in range(len(steps)))
        for other in (owners.get(steps, knob) for steps in outer):
            if other is not knob:
                vary.fail(knob.path, f"`{other.path}` already varies this.", "Keep one of the two.")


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
        own = value_at(document, steps)
        in_file = True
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
    """The entries of a list or a table of numbers, unless the range gives whole lists to try."""
    is_named = steps[0] in ("numbers", "counters") or steps[:2] == ("players", "counters")
    if not is_named and not paths.is_a_piles_start(steps):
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


class _Entry(NamedTuple):
    name: str
    slot: Steps
    own: Value


def _entries(
    document: Document, path: str, steps: Steps, entries: list[Steps], table: Section, key: str
) -> Knob:
    options, order = _read_range_and_order(table, key)
    entries = entries[::-1] if order == "falling" else entries
    each = [
        _Entry(
            name=".".join([path, *(str(i + 1) if isinstance(i, int) else i for i in entry)]),
            slot=(*steps, *entry),
            own=value_at(document, (*steps, *entry)),
        )
        for entry in entries
    ]
    return _Entries(path, steps, _parameters(each, options, order), entries=entries, order=order)


def _cells(
    document: Document,
    path: str,
    table: Section,
    key: str,
    reached: Reached,
    taken: Collection[Steps],
) -> Knob | None:
    """None if each cell of a column is taken."""
    cells = [cell for cell in reached.cells if not reached.is_a_column or cell.steps not in taken]
    if not cells:
        return None
    options, order = _read_range_and_order(table, key)
    cells = cells[::-1] if order == "falling" else cells
    each = [
        _Entry(cell.path, paths.slot_name(document, cell.steps), _own_value(cell, options))
        for cell in cells
    ]
    parameters = _parameters(each, options, order)
    return _Cells(path, cells[0].steps[:2], parameters, cells=cells, order=order)


def _own_value(cell: TableCell, options: Range) -> Value:
    """The range of a yes or no may be in those words, or from 0 to 1."""
    is_in_words = options.find(cell.value) is not None
    return cell.value if cell.flag is None or is_in_words else cell.flag


def _read_range_and_order(table: Section, key: str) -> tuple[Range, str]:
    given = table.value(key)
    if not isinstance(given, dict) or "order" not in given:
        return read_range(table, key), ""
    order = table.table(key).choice("order", ("rising", "falling"))
    rest = {name: value for name, value in given.items() if name != "order"}
    options = read_range(Section({key: rest}, table.file, table.path), key)
    if isinstance(options, ListedValues):
        options = ListedValues(tuple(sorted(options.values, key=lambda v: to_fraction(v) or 0)))
    return options, order


def _parameters(entries: Sequence[_Entry], options: Range, order: str) -> list[Parameter]:
    """With an `order`, each follows the one before."""
    parameters: list[Parameter] = []
    for name, slot, own in entries:
        mine = options if order else options.with_own(own)
        follows = bool(order and parameters)
        start = max(mine.nearest(own), parameters[-1].start if follows else 0)
        index = start if mine.find(own) == start else None
        parameters.append(Parameter(name, mine, slot, own, index, start, follows=follows))
    return parameters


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
