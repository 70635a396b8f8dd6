"""Giving a draft the values that a trial chose for [vary]."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.core.section import Section
from autotune.formats import paths
from autotune.formats.flowchart import NODE_KEYS, arrows_of, targets_of
from autotune.games.game import Game
from autotune.search.spaces.knobs import Knob, turned
from autotune.search.spaces.vary import read_vary
from autotune.studio.draft import GOAL
from autotune.studio.pins import renamed

Names = Mapping[str, str | None]  # of pieces: the new for the old


def _knobs(vary: Document, document: Document, game: Game) -> list[Knob]:
    """Of the paths that the game still has. `document` gains any tables that they need."""
    known = {}
    for path, own in vary.items():
        with suppress(InputError):
            read_vary(Section({path: own}, GOAL), deepcopy(document), game.worked_out)
            known[path] = own
    return read_vary(Section(known, GOAL), document, game.worked_out)


class VariedValues:
    """The varied values of one game, by the names that they had when the search began."""

    def __init__(self, game: Game, vary: Document, names: Names) -> None:
        self.document = paths.editable(game.document)
        self._first_names = {new: old for old, new in names.items() if new}
        vary = {renamed(path, names) or path: own for path, own in vary.items()}
        self.knobs = _knobs(vary, self.document, game)

    def first_name(self, path: str) -> str:
        return renamed(path, self._first_names) or path

    @property
    def values(self) -> Document:
        parameters = (one for knob in self.knobs for one in knob.parameters)
        return {self.first_name(one.name): one.given for one in parameters}


def _with_results_of(theirs: Document, node: Document) -> Document:
    """A node keeps its arrows. It takes the other's results, if that has the same arrows."""
    if targets_of(theirs) != targets_of(node):
        return node
    rest = {key: value for key, value in node.items() if key in NODE_KEYS}
    return rest | dict(zip(arrows_of(theirs), arrows_of(node).values(), strict=True))


def with_values(mine: VariedValues, theirs: VariedValues, pins: Sequence[str]) -> Document:
    """My game, with their values for all that isn't pinned."""
    document = mine.document
    offered = theirs.values
    knobs = []
    values = []
    for knob in (knob for knob in mine.knobs if knob.path not in pins):
        match knob.steps:
            case ("flowchart", "nodes", _):
                node = paths.value_at(document, knob.steps)
                node = _with_results_of(paths.value_at(theirs.document, knob.steps), node)
                document = paths.with_value(document, knob.steps, node)
                continue
        own = [one.given for one in knob.parameters]
        new = [
            one.given if one.name in pins else offered.get(mine.first_name(one.name), one.given)
            for one in knob.parameters
        ]
        if new != own or "chances" in knob.steps:  # a die's others share what these leave
            knobs.append(knob)
            values.append(new)
    return turned(document, knobs, values)
