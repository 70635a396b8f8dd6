"""What a goal file lets the search change: values of the game, and pieces to place on its board."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from autotune.core.files import Document, Value
from autotune.formats.across import Setting, steps_of, with_setting
from autotune.formats.paths import Steps, slot_name, value_at, with_value
from autotune.process.queries import Held
from autotune.rules.source import Source
from autotune.search.spaces.blemishes import cell_of
from autotune.search.spaces.conditions import Conditions
from autotune.search.spaces.knobs import Knob, Parameter, in_order, turned
from autotune.search.spaces.place import Kind, Placing
from autotune.search.spaces.ranges import Range, has_gaps
from autotune.search.spaces.shape import Candidate, Placed
from autotune.search.spaces.space import Coverage
from autotune.search.spaces.start import Start


@dataclass(frozen=True, eq=False, kw_only=True)
class Scope:
    base: Document  # the game file, without the pieces that the search places
    file: str
    knobs: Sequence[Knob]
    place: Placing
    last_square: int  # of the largest board that it allows
    required: Sequence[Source] = ()
    start: Start | None = None  # that `start_from` names
    replaced: Mapping[Steps, Value] = field(default_factory=dict)  # by a case, whatever is varied

    @cached_property
    def parameters(self) -> list[Parameter]:
        return [parameter for knob in self.knobs for parameter in knob.parameters]

    @cached_property
    def ranges(self) -> dict[str, Range]:
        return {parameter.name: parameter.options for parameter in self.parameters}

    @cached_property
    def kinds(self) -> list[Kind]:
        """By piece of a candidate. A kind has as many pieces as its highest count."""
        return [kind for kind in self.place.kinds for _ in range(kind.counts[-1])]

    @cached_property
    def cells(self) -> list[Held]:
        """By parameter: where a candidate's parts hold its index. The pieces come first."""
        return [cell_of(len(self.kinds) + row, "amount") for row in range(len(self.parameters))]

    @cached_property
    def conditions(self) -> Conditions:
        return Conditions(self.required, self.knobs, self.cells, self.varied)

    @cached_property
    def own_indices(self) -> tuple[int, ...]:
        """Of the options that are nearest to the game's own values."""
        return tuple(parameter.start for parameter in self.parameters)

    @cached_property
    def no_pieces(self) -> tuple[Placed, ...]:
        return (Placed(),) * len(self.kinds)

    @property
    def varies_squares(self) -> bool:
        """Whether [vary] moves a piece that the game already has."""
        return any(parameter.takes for parameter in self.parameters)

    @property
    def places_anew(self) -> bool:
        """Whether it has pieces to place, and no start for them to stay near."""
        return bool(self.kinds) and not (self.start and any(self.start.pieces))

    @cached_property
    def home(self) -> Candidate:
        """The start's values and pieces, or the game's own values. It may well be illegal."""
        if not (start := self.start):
            return Candidate(self.own_indices, self.no_pieces)
        indices = [p.options.nearest(start.values.get(p.name)) for p in self.parameters]
        needed = [n < kind.counts[0] for kind in self.place.kinds for n in range(kind.counts[-1])]
        pieces = []
        for kind, piece, is_needed in zip(self.kinds, start.pieces, needed, strict=True):
            if piece:
                amount = kind.amounts.nearest(piece.amount)
                chance = kind.chances.nearest(piece.chance)
                pieces.append(Placed(1, piece.at, piece.to, amount, chance))
            else:
                pieces.append(Placed(on=int(is_needed)))
        return Candidate(self.in_order(indices), tuple(pieces))

    @property
    def coverage(self) -> Coverage:
        words = [knob.covers for knob in self.knobs]
        for kind in self.place.kinds:
            chances = f", with a chance {kind.chances.words}" if len(kind.chances) > 1 else ""
            words.append(f"every way to place the {kind.plural}{chances}")
        words += dict.fromkeys(f"as far as {one.words} allows" for one in self.conditions.all)
        if self.start and self.start.locks:
            words.append("what is locked stays")
        ranges = [*self.ranges.values(), *(kind.chances for kind in self.kinds)]
        return Coverage(words or ["the game as it is"], any(map(has_gaps, ranges)))

    def finer(self, times: int) -> "Scope":
        """With more steps in each range that was given none."""
        knobs = [replace(k, parameters=[p.finer(times) for p in k.parameters]) for k in self.knobs]
        kinds = [replace(kind, chances=kind.chances.finer(times)) for kind in self.place.kinds]
        return replace(self, knobs=knobs, place=replace(self.place, kinds=kinds))

    def under(self, setting: Setting) -> "Scope":
        """A case's values are kept apart, since they need not obey `require`."""
        goal = self.place.section.file
        base = with_setting(self.base, Setting(setting.across), goal)
        whole = with_setting(self.base, setting, goal)
        targets = (steps_of(base, setting, path, goal) for path in setting.of_the_case)
        replaced = {steps: value_at(whole, steps) for each in targets for steps in each}
        return replace(self, base=base, replaced=replaced)

    def is_replaced(self, parameter: Parameter) -> bool:
        slots = (slot_name(self.base, steps) for steps in self.replaced)
        return any(parameter.slot[: len(slot)] == slot for slot in slots)

    def with_replaced(self, document: Document) -> Document:
        for steps, value in self.replaced.items():
            document = with_value(document, steps, value)
        return document

    def in_order(self, indices: Sequence[int]) -> tuple[int, ...]:
        return in_order(self.parameters, indices)

    def values_by_knob(self, indices: Sequence[int]) -> list[list[Value]]:
        values = (p.options[index] for p, index in zip(self.parameters, indices, strict=True))
        return [list(islice(values, len(knob.parameters))) for knob in self.knobs]

    def varied(self, indices: Sequence[int]) -> Document:
        """The game file with these values, and none of the placed pieces, nor a case's values."""
        return turned(self.base, self.knobs, self.values_by_knob(indices))

    def placed(self, candidate: Candidate) -> list[tuple[Kind, Placed]]:
        """Those of its pieces that are on the board, by square."""
        pairs = zip(self.kinds, candidate.pieces, strict=True)
        return sorted(((kind, piece) for kind, piece in pairs if piece.on), key=lambda p: p[1])
