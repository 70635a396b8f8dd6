"""The games that [place] and [vary] allow."""

import json
import math
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import combinations, islice, product
from random import Random

from autotune.core.arrays import Number
from autotune.core.clock import checkpoint
from autotune.core.errors import Clash, InputError
from autotune.core.files import Document, Value
from autotune.core.random import new_seed
from autotune.core.records import table_over
from autotune.core.section import shown
from autotune.formats.across import Setting, with_setting
from autotune.formats.board import read_piece
from autotune.formats.load import read_game
from autotune.formats.paths import depends_on, value_at
from autotune.games.game import Game
from autotune.metrics.formulas import value_of
from autotune.process.chain import Chain
from autotune.process.names import CHANGE
from autotune.process.queries import Formula, Held, Query, Seen
from autotune.process.seats import Purse
from autotune.process.tallies import first_unreached
from autotune.rules.positions import TooLarge
from autotune.rules.source import Source
from autotune.search.spaces.blemishes import CHANGE_WEIGHT, OF_A_LAYOUT, Blemish, cell_of, of_moving
from autotune.search.spaces.conditions import Conditions
from autotune.search.spaces.distance import change
from autotune.search.spaces.kernels import layout, neighbours
from autotune.search.spaces.kernels.layout import EXIT, MOUTH, Part
from autotune.search.spaces.knobs import Knob, in_order, turned
from autotune.search.spaces.layout import Varied, lay_out
from autotune.search.spaces.place import Kind, Place
from autotune.search.spaces.ranges import Range, has_gaps, wholes
from autotune.search.spaces.shape import Candidate, Placed, Shape, parameter_feed, piece_feeds
from autotune.search.spaces.space import Coverage, Params
from autotune.search.spaces.start import Start

_SHAPES_KEPT = 256
# Positions of a candidate, where the designer's own game is too large to solve. Finding that out
# again for each would take longer than playing it.
_WORTH_A_TRY = 40_000
_MENDS = 200  # steps away from an illegal candidate of one of Optuna's samplers
_AMOUNT_SHARE = 0.3  # of those steps
_DIGITS = 12  # so that two distances that are equal don't differ by rounding


class GameSpace:
    def __init__(
        self,
        base: Document,
        file: str,
        knobs: Sequence[Knob],
        place: Place,
        last: int,
        is_played: bool = False,
        required: Sequence[Source] = (),
        start: Start | None = None,
    ) -> None:
        """`last` is the most squares that the board can have."""
        self.base = base
        self.file = file
        self.knobs = knobs
        self.place = place
        self.parameters = [parameter for knob in knobs for parameter in knob.parameters]
        self.ranges = {parameter.name: parameter.options for parameter in self.parameters}
        self.kinds = [kind for kind in place.kinds for _ in range(kind.counts[-1])]
        self._last = last
        self.is_played = is_played
        self._columns = list(self._piece_columns(last))
        ranges = self.ranges | {n: r for piece in self._columns for n, r in piece.values()}
        self.distributions = {name: options.distribution() for name, options in ranges.items()}
        self._required = required
        self.started = start
        self.cells = [cell_of(len(self.kinds) + i, "amount") for i in range(len(self.parameters))]
        self.conditions = Conditions(required, knobs, self.cells, self.varied)
        self.start = tuple(parameter.start for parameter in self.parameters)
        self._shapes = lru_cache(maxsize=_SHAPES_KEPT)(self._new_shape)
        self._reshaping = self._find_reshaping()
        self.reshaping = [
            r for k, r in zip(knobs, self._reshaping, strict=True) for _ in k.parameters
        ]

    def finer(self, times: int) -> "GameSpace":
        """With more steps in each range that was given none."""
        knobs = [replace(k, parameters=[p.finer(times) for p in k.parameters]) for k in self.knobs]
        kinds = [replace(kind, chances=kind.chances.finer(times)) for kind in self.place.kinds]
        return self._with(self.base, knobs, replace(self.place, kinds=kinds), self.is_played)

    def under(self, setting: Setting, is_played: bool) -> "GameSpace":
        """The same candidates, in one setting of `across`."""
        base = with_setting(self.base, setting, self.place.section.file)
        return self._with(base, self.knobs, self.place, is_played)

    def _with(
        self, base: Document, knobs: Sequence[Knob], place: Place, is_played: bool
    ) -> "GameSpace":
        return GameSpace(
            base, self.file, knobs, place, self._last, is_played, self._required, self.started
        )

    @property
    def coverage(self) -> Coverage:
        words = [knob.covers for knob in self.knobs]
        for kind in self.place.kinds:
            chances = f", with a chance {kind.chances.words}" if len(kind.chances) > 1 else ""
            words.append(f"every way to place the {kind.name}{chances}")
        words += dict.fromkeys(f"as far as {one.words} allows" for one in self.conditions.all)
        words += ["what is locked stays"] * bool(self.started and self.started.locks)
        ranges = [*self.ranges.values(), *(kind.chances for kind in self.kinds)]
        return Coverage(words or ["the game as it is"], any(map(has_gaps, ranges)))

    # From a candidate to its game

    def shape(self, indices: Sequence[int]) -> Shape:
        """Raises InputError if these values make no game, or leave no room for the pieces."""
        each = zip(indices, self.start, self.reshaping, strict=True)
        return self._shapes(tuple(index if reshapes else usual for index, usual, reshapes in each))

    def chain(self, candidate: Candidate) -> Chain:
        """Raises InputError unless the game is legal and all its placed pieces can be reached."""
        if broken := self.conditions.broken(candidate.indices):
            problem = f"the values don't obey {shown(broken.words)}."
            raise Clash(self.place.section.file, "require", problem, "Loosen it, or widen [vary].")
        shape = self.shape(candidate.indices)
        if not layout.all_fit(shape.layout, table_over(Part, shape.cells(candidate))):
            fix = "Widen a range, so that it has a square that no other piece uses."
            self.place.section.clash("", "two pieces would lie on one square.", fix)
        chain = shape.chain(candidate)
        placed = [piece.at for piece in candidate.pieces if piece.on]
        if (at := first_unreached(chain, placed)) is not None:
            self.place.section.clash("", f"no pawn can reach {at}.", "Widen `where`.")
        return chain

    def game(self, candidate: Candidate) -> Game:
        """Whose places and players the metrics are about."""
        return self.shape(candidate.indices).game

    # What is seen without playing

    @cached_property
    def change(self) -> Formula:
        return change(self.cells, self.parameters, [p.given for p in self.parameters])

    @property
    def places_anew(self) -> bool:
        """Whether it has pieces to place, and no start for them to stay near."""
        return bool(self.kinds) and not (self.started and any(self.started.pieces))

    @cached_property
    def blemishes(self) -> list[Blemish]:
        moves_pieces = self.kinds or any(parameter.takes for parameter in self.parameters)
        if not (start := self.started) or self.places_anew:
            looks = list(OF_A_LAYOUT) * bool(self.kinds)
            values = self.change
            return looks + [Blemish(values, CHANGE_WEIGHT)] * bool(self.parameters)
        given = [start.values.get(parameter.name) for parameter in self.parameters]
        moved = of_moving(self.kinds, start.pieces, self._last) if self.kinds else []
        values = change(self.cells, self.parameters, given)
        moved[1:1] = [Blemish(values, CHANGE_WEIGHT)] * bool(self.parameters)
        return moved[:1] + list(OF_A_LAYOUT[:1]) * bool(moves_pieces) + moved[1:]

    def _answers(self, candidate: Candidate) -> dict[Query, Number]:
        shape = self.shape(candidate.indices)
        cells = shape.cells(candidate).tolist()
        looks = shape.template.looks(shape.values(candidate)) if shape.game.board else ()
        seen: dict[Query, Number] = {Seen(what): value for what, value in enumerate(looks)}
        return seen | {Held(cell): held for cell, held in enumerate(cells)}

    def seen(self, candidate: Candidate, what: int) -> float | None:
        formula = self.change if what == CHANGE else Seen(what)
        return round(float(value_of(formula, self._answers(candidate))), _DIGITS)

    def blemishes_of(self, candidate: Candidate) -> tuple[float, ...]:
        answers = self._answers(candidate) if self.blemishes else {}
        return tuple(round(float(value_of(b.formula, answers)), _DIGITS) for b in self.blemishes)

    @cached_property
    def home(self) -> Candidate:
        """The start's values and pieces, or the game's own values. It may well be illegal."""
        if not (start := self.started):
            return Candidate(self.start, (Placed(),) * len(self.kinds))
        indices = [p.options.nearest(start.values.get(p.name)) for p in self.parameters]
        pieces = []
        needed = [n < k.counts[0] for k in self.place.kinds for n in range(k.counts[-1])]
        for kind, piece, on in zip(self.kinds, start.pieces, needed, strict=True):
            if not piece:
                pieces.append(Placed(int(on)))
                continue
            amount = kind.amounts.nearest(piece.amount)
            chance = kind.chances.nearest(piece.chance)
            pieces.append(Placed(1, piece.at, piece.to, amount, chance))
        return Candidate(self.in_order(indices), tuple(pieces))

    # Shapes

    def _document(self, indices: Sequence[int], reshaping: Sequence[bool]) -> Document:
        """A value that has a slot stays as the file has it."""
        each = zip(self.knobs, self._by_knob(indices), reshaping, strict=True)
        chosen = [(knob, values) for knob, values, reshapes in each if reshapes or not knob.in_file]
        return turned(self.base, [knob for knob, _ in chosen], [values for _, values in chosen])

    def _find_reshaping(self) -> list[bool]:
        """By knob: whether the game has no slot for it."""
        try:
            game = read_game(self._document(self.start, [False] * len(self.knobs)), self.file)
            slots = game.template([p.slot for p in self.parameters]).slots
        except InputError:
            return [True] * len(self.knobs)
        reshaping = [
            not all(
                p.slot in slots
                and all(p.number(p.options[i]) is not None for i in p.options.telling())
                for p in knob.parameters
            )
            for knob in self.knobs
        ]
        while True:
            shaping = [k.steps for k, r in zip(self.knobs, reshaping, strict=True) if r]
            wider = [any(depends_on(k.steps, other) for other in shaping) for k in self.knobs]
            if wider == reshaping:
                return reshaping
            reshaping = wider

    def _new_shape(self, indices: tuple[int, ...]) -> Shape:
        document = self._document(indices, self._reshaping)
        game = read_game(document, self.file)
        where = lay_out(
            self.place, self.parameters, self.reshaping, game.board, self._varied(document)
        )
        feeds = list(piece_feeds(self.kinds))
        for row, (parameter, reshapes) in enumerate(
            zip(self.parameters, self.reshaping, strict=True)
        ):
            feeds += [] if reshapes else [parameter_feed(len(self.kinds) + row, parameter)]
        spares = {
            id(kind): read_piece(game, kind.table, kind.settings(0, 0)) for kind in self.place.kinds
        }
        # A candidate can have money where the file has none.
        game = game if game.program else replace(game, purse=game.purse or Purse())
        game = replace(game, most_positions=_WORTH_A_TRY) if self.is_played else game
        template = game.template([feed.slot for feed in feeds], [spares[id(k)] for k in self.kinds])
        return Shape(game, template, where, feeds)

    def _varied(self, document: Document) -> Varied:
        def squares(takes: int) -> list[int]:
            moved = (knob for knob in self.knobs if knob.parameters[0].takes == takes)
            return [value_at(document, knob.steps) for knob in moved]

        tables = (
            value_at(document, k.steps[:2])
            for k in self.knobs
            if k.steps[0] == "square" and k.steps[2:]
        )
        ats = [table["at"] for table in tables if type(table["at"]) is int]
        return Varied(squares(MOUTH), squares(EXIT), ats)

    # Drawing and mending candidates

    def fitted(
        self, indices: tuple[int, ...], pieces: Sequence[Placed] | None, random: Random
    ) -> Candidate:
        """Fit the pieces to the game that these values give; or, given none, draw them."""
        if not self.kinds:
            return Candidate(indices, ())
        shape = self.shape(indices)
        cells = shape.cells(Candidate(indices, tuple(pieces or [Placed()] * len(self.kinds))))
        seed = new_seed(random.getrandbits(62))
        if not layout.make_room(seed, shape.layout, table_over(Part, cells), pieces is None):
            fix = "Place fewer, lower `min_gap`, or widen `where` and `length`."
            self.place.section.clash("", "no way was found to fit all the pieces in.", fix)
        return shape.candidate(cells)

    def draw(self, random: Random, from_own: bool = False) -> Candidate:
        """Raises InputError if the values drawn leave no room for the pieces."""
        drawn = [random.randrange(len(parameter.options)) for parameter in self.parameters]
        indices = self.home.indices if from_own else self.in_order(drawn)
        indices = self.conditions.toward(indices, random)
        if any(parameter.takes for parameter in self.parameters):
            indices = self._kept_apart(indices, random)
        drawn_too = self.fitted(indices, None, random)
        if not (from_own and self.started):
            return drawn_too
        each = zip(self.home.pieces, drawn_too.pieces, strict=True)
        return self.fitted(
            indices, [new if own.on and not own.at else own for own, new in each], random
        )

    def in_order(self, indices: Sequence[int]) -> tuple[int, ...]:
        return in_order(self.parameters, indices)

    def _kept_apart(self, indices: tuple[int, ...], random: Random) -> tuple[int, ...]:
        """Draw again each end that lies on another piece."""
        no_pieces = (Placed(),) * len(self.kinds)
        first = len(self.kinds)
        for _ in range(_MENDS):
            shape = self.shape(indices)
            parts = table_over(Part, shape.cells(Candidate(indices, no_pieces)))
            fit = [layout.fits(shape.layout, parts, first + row) for row in range(len(indices))]
            if all(fit):
                break
            each = zip(indices, fit, self.parameters, strict=True)
            indices = tuple(i if fits else random.randrange(len(p.options)) for i, fits, p in each)
        return indices

    def neighbour(self, candidate: Candidate, random: Random) -> Candidate:
        """One or two small changes away. It may be illegal, which scoring finds out."""
        with suppress(InputError):
            shape = self.shape(candidate.indices)
            before = shape.cells(candidate)
            after = shape.cells(candidate)
            seed = new_seed(random.getrandbits(62))
            parts = table_over(Part, after)
            if len(parts) and neighbours.step(
                seed, shape.layout, before, after, parts, _AMOUNT_SHARE, True
            ):
                return shape.candidate(after)
        with suppress(InputError):
            return self.draw(random)
        return candidate

    def own(self) -> Candidate | None:
        if self.started:
            with suppress(InputError):
                shape = self.shape(self.home.indices)
                fits = layout.all_fit(shape.layout, table_over(Part, shape.cells(self.home)))
                return self.home if fits and not self.conditions.broken(self.home.indices) else None
            return None
        if any(kind.counts[0] for kind in self.kinds) or any(
            p.own is None for p in self.parameters
        ):
            return None
        return None if self.conditions.broken(self.start) else self.home

    # As a file, and in words

    def _by_knob(self, indices: Sequence[int]) -> list[list[Value]]:
        values = (p.options[index] for p, index in zip(self.parameters, indices, strict=True))
        return [list(islice(values, len(knob.parameters))) for knob in self.knobs]

    def varied(self, indices: Sequence[int]) -> Document:
        return turned(self.base, self.knobs, self._by_knob(indices))

    def _placed(self, candidate: Candidate) -> list[tuple[Kind, Placed]]:
        pairs = zip(self.kinds, candidate.pieces, strict=True)
        return sorted((pair for pair in pairs if pair[1].on), key=lambda pair: pair[1])

    def document(self, candidate: Candidate) -> Document:
        document = dict(self.varied(candidate.indices))
        for kind, piece in self._placed(candidate):
            ends = (
                {"from": piece.at, "to": piece.to} if kind.species.direction else {"at": piece.at}
            )
            entry = ends | kind.settings(piece.amount, piece.chance)
            document[kind.table] = [*document.get(kind.table, []), entry]
        return document

    def words(self, candidate: Candidate) -> list[str]:
        document = self.varied(candidate.indices)
        pieces = [kind.words(p.at, p.to, p.amount, p.chance) for kind, p in self._placed(candidate)]
        return pieces + [knob.words(document) for knob in self.knobs]

    def spots(self, candidate: Candidate) -> list[str]:
        return [f"{kind.name} {piece.at}" for kind, piece in self._placed(candidate)]

    # As Optuna's parameters

    def _piece_columns(self, last: int) -> Iterator[dict[str, tuple[str, Range]]]:
        """For each piece, the parameter that sets each of its fields. `to` is set by a length."""
        numbers: Counter[str] = Counter()
        for kind in self.place.kinds:
            where = kind.where or (1, last)
            lengths = kind.lengths or (1, last)
            for count in range(kind.counts[-1]):
                numbers[kind.name] += 1
                portal = kind.species.direction
                columns: dict[str, tuple[str, Range]] = {
                    "on": ("placed", wholes(count < kind.counts[0], 1)),
                    "at": ("from" if portal else "at", wholes(where[0], where[-1])),
                    "to": ("length", wholes(lengths[0], lengths[-1]) if portal else wholes(0, 0)),
                    "amount": (kind.species.amount, kind.amounts),
                    "chance": ("chance", kind.chances),
                }
                yield {
                    column: (f"{kind.name}.{numbers[kind.name]}.{name}", options)
                    for column, (name, options) in columns.items()
                    if len(options) > 1 or column == "at" or (portal and column == "to")
                }

    def params(self, candidate: Candidate) -> Params:
        pairs = zip(self.parameters, candidate.indices, strict=True)
        params = {parameter.name: parameter.options.param(index) for parameter, index in pairs}
        for columns, piece in zip(self._columns, candidate.pieces, strict=True):
            row = piece._replace(to=abs(piece.to - piece.at))._asdict()
            for column, (name, options) in columns.items():
                is_index = column in ("amount", "chance")
                params[name] = options.param(
                    row[column] if is_index else options.index_of(row[column])
                )
        return params

    def unmended(self, params: Params) -> Candidate:
        pieces = []
        for kind, columns in zip(self.kinds, self._columns, strict=True):
            row = {
                column: options.index_of(params[name])
                if column in ("amount", "chance")
                else int(params[name])
                for column, (name, options) in columns.items()
            }
            row["to"] = row["at"] + kind.species.direction * row.get("to", 0)
            pieces.append(Placed(**{"on": 1} | row))
        indices = [p.options.index_of(params[p.name]) for p in self.parameters]
        return Candidate(self.in_order(indices), tuple(pieces))

    def from_params(self, params: Params) -> Candidate | None:
        random = Random(zlib.crc32(json.dumps(params, sort_keys=True).encode()))
        candidate = self.unmended(params)
        for _ in range(_MENDS):
            try:
                candidate = self.fitted(candidate.indices, candidate.pieces, random)
                with suppress(TooLarge):
                    self.chain(candidate)
                return candidate
            except InputError:
                candidate = self.neighbour(candidate, random)
        return None

    # In full

    def listed(self, most: int) -> list[Candidate] | None:
        """Every different layout with every value, or None if there could be more than `most`."""
        sizes = [len(parameter.options) for parameter in self.parameters]
        if math.prod(sizes) > most:
            return None
        found: dict[object, Candidate] = {}
        for indices in product(*map(range, sizes)):
            checkpoint()
            with suppress(InputError):
                layouts = self._layouts(indices, most // math.prod(sizes))
                if layouts is None:
                    return None
                is_legal = indices == self.in_order(indices) and not self.conditions.broken(indices)
                for pieces in layouts if is_legal else ():
                    candidate = Candidate(indices, pieces)
                    found.setdefault((indices, *self._piece_words(candidate)), candidate)
        return list(found.values())

    def _piece_words(self, candidate: Candidate) -> list[str]:
        return [
            kind.words(*piece[1:]) + repr(kind.fixed) for kind, piece in self._placed(candidate)
        ]

    def _layouts(self, indices: tuple[int, ...], most: int) -> list[tuple[Placed, ...]] | None:
        if not self.kinds:
            return [()]
        shape = self.shape(indices)
        by_kind = []
        size = 1
        where = shape.layout
        for row, kind in enumerate(self.place.kinds):
            first = where.leeway["kind"].tolist().index(row)
            spots, spans = (int(where.leeway[name][first]) for name in ("spots", "spans"))
            settings = (
                list(product(range(len(kind.amounts)), range(len(kind.chances))))
                if len(kind.amounts) * len(kind.chances) <= most
                else None
            )
            if settings is None:
                return None
            size *= sum(math.comb(spots * spans * len(settings), count) for count in kind.counts)
            if size > most:
                return None
            ways = [
                Placed(1, at, at + kind.species.direction * span, *setting)
                for at in where.spots[row, :spots].tolist()
                for span in where.spans[row, :spans].tolist()
                for setting in settings
            ]
            groups = (group for count in kind.counts for group in combinations(ways, count))
            by_kind.append([g + (Placed(),) * (kind.counts[-1] - len(g)) for g in groups])
        every = (sum(groups, ()) for groups in product(*by_kind))
        return [
            pieces
            for pieces in every
            if layout.all_fit(where, table_over(Part, shape.cells(Candidate(indices, pieces))))
        ]
