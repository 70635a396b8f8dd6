"""The parameters that [vary] allows a model. A candidate is a table of their values."""

import json
import math
from collections.abc import Iterator, Mapping
from itertools import product
from random import Random

from autotune.core.errors import InputError
from autotune.core.files import Document, Value
from autotune.core.section import Section, shown
from autotune.search.spaces.ranges import ListedValues, Range, has_gaps, nudged, read_range
from autotune.search.spaces.space import Coverage, Params
from autotune.search.spaces.vary import entries
from autotune.simulator.python.game import ModelGame
from autotune.simulator.python.source import full_params

_LISTED = 20_000
_ON_THE_LINE = 0.4  # of the steps from a good candidate, and otherwise a nudge


def key_of(changes: Document) -> str:
    return json.dumps(changes, sort_keys=True, default=str)


def value_of(options: Range, index: int) -> Value:
    """A model gets a third as a float, where a game file would have "1/3"."""
    return options[index] if isinstance(options, ListedValues) else options.param(index)


def grid_of(ranges: Mapping[str, Range]) -> Iterator[tuple[tuple[int, ...], Document]]:
    """Every combination, as indices and as values."""
    for indices in product(*(range(len(options)) for options in ranges.values())):
        each = zip(ranges.items(), indices, strict=True)
        yield indices, {name: value_of(options, index) for (name, options), index in each}


def read_ranges(vary: Section, game: ModelGame) -> dict[str, Range]:
    ranges = {
        path: read_range(table, key).with_own(game.params.get(path))
        for path, table, key in entries(vary)
    }
    for name in ranges.keys() & dict(game.source.files):
        vary.fail(name, "[params] reads this from a file.", "Keep one of the two.")
    check_ranges(ranges, game)
    return ranges


def check_ranges(ranges: Mapping[str, Range], game: ModelGame) -> None:
    """Refuse a value that is wrong whether the others are low or high."""
    ends = {name: [value_of(r, i) for i in r.telling()] for name, r in ranges.items()}
    corners = [{name: values[end] for name, values in ends.items()} for end in (0, -1)]
    singles = [{name: value} for name, values in ends.items() for value in values]
    for single in singles or [{}]:
        faults = []
        for corner in corners:
            try:
                game.check(corner | single)
            except InputError as error:
                faults.append(error)
        if len(faults) == len(corners):
            raise faults[0]


class ModelSpace:
    def __init__(self, game: ModelGame, ranges: dict[str, Range]) -> None:
        self.game = game
        self.ranges = ranges
        self.distributions = {name: options.distribution() for name, options in ranges.items()}
        self.free = [name for name, options in ranges.items() if len(options) > 1]

    def _index(self, name: str, changes: Document) -> int:
        options = self.ranges[name]
        if isinstance(options, ListedValues):
            return options.values.index(changes[name])
        return options.index_of(changes[name])

    def params(self, changes: Document) -> Params:
        return {name: r.param(self._index(name, changes)) for name, r in self.ranges.items()}

    def _values(self, indices: Mapping[str, int]) -> Document:
        return {name: value_of(options, indices[name]) for name, options in self.ranges.items()}

    def from_params(self, params: Params) -> Document | None:
        changes = self._values({name: r.index_of(params[name]) for name, r in self.ranges.items()})
        return changes if self.is_legal(changes) else None

    def own(self) -> Document | None:
        given = full_params(self.game.source, self.game.params)
        found = {name: options.find(given.get(name)) for name, options in self.ranges.items()}
        indices = {name: index for name, index in found.items() if index is not None}
        return self._values(indices) if len(indices) == len(found) else None

    def document(self, changes: Document) -> Document:
        document = self.game.document
        return document | {"params": document["params"] | changes}

    def spots(self, changes: Document) -> list[str]:
        return []

    def is_legal(self, changes: Document) -> bool:
        try:
            self.game.check(changes)
        except InputError:
            return False
        return True

    def draw(self, random: Random) -> Document:
        return self._values({name: random.randrange(len(r)) for name, r in self.ranges.items()})

    def near(self, changes: Document, other: Document, random: Random) -> Document:
        """A nudge; or a point on the line through two good ones, where a target is apt to lie."""
        indices = {name: self._index(name, changes) for name in self.ranges}
        if other is not changes and random.random() < _ON_THE_LINE:
            share = random.uniform(-0.5, 1)
            for name, options in self.ranges.items():
                own = indices[name]
                theirs = self._index(name, other)
                between = min(max(round(own + share * (theirs - own)), 0), len(options) - 1)
                chosen = isinstance(options, ListedValues)
                indices[name] = random.choice((own, theirs)) if chosen else between
        elif self.free:
            for name in random.choices(self.free, k=random.choice((1, 1, 2))):
                indices[name] = nudged(indices[name], self.ranges[name], random)
        return changes | self._values(indices)

    @property
    def coverage(self) -> Coverage:
        words = [f"{name} {options.words}" for name, options in self.ranges.items()]
        return Coverage(words or ["the model as it is"], any(map(has_gaps, self.ranges.values())))

    def listed(self) -> Iterator[Document]:
        """Every candidate, or none if there are many."""
        if math.prod(map(len, self.ranges.values())) <= _LISTED:
            yield from (values for _, values in grid_of(self.ranges))

    def words(self, changes: Document) -> list[str]:
        def told(value: Value) -> str:
            long = isinstance(value, list | dict) and shown(value).endswith("...")
            return f"({len(value)} entries)" if long else shown(value)

        return [f"{name} = {told(value)}" for name, value in changes.items()]
