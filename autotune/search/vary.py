"""Read [vary]: values of the game file that the search may change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

from autotune.core.chances import to_fraction
from autotune.core.errors import Clash
from autotune.core.files import Document
from autotune.core.section import Section, shown
from autotune.core.words import listed, runs
from autotune.games.dice import read_die
from autotune.games.flowchart import NODE_KEYS
from autotune.games.flower import DIRECTIONS
from autotune.search import paths
from autotune.search.paths import Steps, value_at, with_value
from autotune.search.ranges import RANGE_KEYS, Choices, Range, read_range, wholes


@dataclass(frozen=True)
class Knob:
    """One value of the file, set by one parameter or by several."""

    path: str
    steps: Steps
    ranges: dict[str, Range]

    def value(self, document: Document, values: Sequence[Any]) -> Any:
        return values[0]

    def words(self, document: Document) -> str:
        value = value_at(document, self.steps)
        if isinstance(value, dict):
            return f"{self.path}: " + "; ".join(f"{k} → {shown(v)}" for k, v in value.items())
        return f"{self.path} = {shown(value)}"


@dataclass(frozen=True)
class _DieRanges(Knob):
    """A node keeps its arrows, in order. The parameters share out the spare results among them."""

    results: Sequence[int]

    def value(self, document: Document, values: Sequence[Any]) -> Any:
        node = value_at(document, self.steps)
        arrows = [arrow for key, arrow in node.items() if key not in NODE_KEYS]
        cuts = [0, *(spare + i for i, spare in enumerate(sorted(values), 1)), len(self.results)]
        keys = [",".join(runs(self.results[a:b], "-")) for a, b in pairwise(cuts)]
        return {key: node[key] for key in NODE_KEYS if key in node} | dict(
            zip(keys, arrows, strict=True)
        )


@dataclass(frozen=True)
class _Directions(Knob):
    """A parameter for each result of the die gives its direction."""

    results: Sequence[int]

    def value(self, document: Document, values: Sequence[Any]) -> Any:
        ways: dict[str, list[int]] = {}
        for result, way in zip(self.results, values, strict=True):
            ways.setdefault(way, []).append(result)
        return {",".join(runs(results, "-")): way for way, results in ways.items()}


def entries(vary: Section, prefix: str = "") -> Iterator[tuple[str, Section, str]]:
    """Each path, with the table and key of its range. Unquoted, a path is tables within tables."""
    for key, value in vary.data.items():
        if isinstance(value, dict) and value and not value.keys() & set(RANGE_KEYS):
            yield from entries(vary.table(key), f"{prefix}{key}.")
        else:
            yield prefix + key, vary, key


def read_vary(vary: Section, document: Document) -> list[Knob]:
    """`document` is the editable game, and gains any tables that the paths need."""
    for path, _, _ in entries(vary):
        paths.prepare(document, path)
    knobs: list[Knob] = []
    for path, table, key in entries(vary):
        steps = paths.find(document, path, partial(table.fail, key))
        if steps[:2] == ("flowchart", "nodes") and len(steps) <= 3:
            table.choice(key, ["ranges"])
            chart = Section(document, vary.file).table("flowchart")
            nodes = chart.table("nodes")
            names = [table_name for table_name in nodes if steps[2:] in ((), (table_name,))]
            if not names:
                table.fail(key, "the flowchart has no such node.", f"It has {listed(nodes)}.")
            knobs += filter(None, (_die_ranges(chart, name) for name in names))
        elif steps == ("flower", "directions"):
            ways = Choices(DIRECTIONS) if table.value(key) == "any" else read_range(table, key)
            results = _results(Section(document, vary.file).table("flower"))
            knobs.append(_Directions(path, steps, {f"{path}.{r}": ways for r in results}, results))
        else:
            fine = steps[-1] == "chance" or steps[-2:-1] == ("chances",)
            knobs.append(Knob(path, steps, {path: read_range(table, key, fine)}))
    for knob in knobs:
        for other in knobs:
            if other is not knob and other.steps[: len(knob.steps)] == knob.steps:
                vary.fail(other.path, f"`{knob.path}` already varies this.", "Keep one of the two.")
    return knobs


def _results(owner: Section) -> list[int]:
    return sorted(result.value for result in read_die(owner, []).results)


def _die_ranges(chart: Section, name: str) -> Knob | None:
    node = chart.table("nodes").table(name)
    arrows = sum(key not in NODE_KEYS for key in node)
    if arrows < 2:
        return None
    results, path = _results(node if "die" in node else chart), f"flowchart.nodes.{name}"
    cuts: dict[str, Range] = {
        f"{path}.cut_{i}": wholes(0, len(results) - arrows) for i in range(1, arrows)
    }
    return _DieRanges(path, ("flowchart", "nodes", name), cuts, results)


def turned(document: Document, knobs: Sequence[Knob], values: Sequence[Any]) -> Document:
    """The game with these values for the knobs' parameters."""
    dice: dict[Steps, set[str | int]] = {}
    for knob in knobs:
        own, values = values[: len(knob.ranges)], values[len(knob.ranges) :]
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
