"""The games that [place] and [vary] allow."""

import json
import math
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, product
from random import Random
from typing import Any, NamedTuple

import numpy as np

from autotune.core.chain import Ints
from autotune.core.errors import InputError, NoValue
from autotune.core.files import Document
from autotune.core.random import new_seed
from autotune.games.board_file import BoardGame
from autotune.games.game import Game
from autotune.games.load import read_game
from autotune.objective.figures import Figures
from autotune.search.kernels import moves
from autotune.search.kernels.moves import Layout
from autotune.search.layout import lay_out
from autotune.search.place import Kind, Place
from autotune.search.ranges import Range, nudged, wholes
from autotune.search.vary import Knob, turned

Piece = tuple[int, ...]  # a row of moves.ON to moves.CHANCE
_OFF = (0, 0, 0, 0, 0)


class Candidate(NamedTuple):
    knobs: tuple[int, ...]  # an index into each range of [vary]
    pieces: tuple[Piece, ...]


def as_array(pieces: Sequence[Piece]) -> Ints:
    return np.array(pieces, np.int64).reshape(-1, len(_OFF))


def as_pieces(array: Ints) -> tuple[Piece, ...]:
    return tuple(tuple(row) if row[moves.ON] else _OFF for row in array.tolist())


class BoardSpace:
    def __init__(
        self, base: Document, file: str, knobs: Sequence[Knob], place: Place, last: int
    ) -> None:
        self.base, self.file, self.knobs, self.place = base, file, knobs, place
        self.ranges = {name: options for knob in knobs for name, options in knob.ranges.items()}
        self.slots = [kind for kind in place.kinds for _ in range(kind.counts[-1])]
        self.bare = lru_cache(maxsize=256)(self._bare)
        self.figures = lru_cache(maxsize=4)(self._figures)
        self._genes = list(self._piece_genes(last))
        genes = self.ranges | {n: r for piece in self._genes for n, r in piece.values()}
        self.distributions = {name: options.distribution() for name, options in genes.items()}

    def _piece_genes(self, last: int) -> Iterator[dict[int, tuple[str, Range]]]:
        """For each piece, the parameter that sets each of its columns. TO is set by a length."""
        numbers: Counter[str] = Counter()
        for kind in self.place.kinds:
            for slot in range(kind.counts[-1]):
                numbers[kind.name] += 1
                where, lengths = kind.where or (1, last), kind.lengths or (1, last)
                portal = kind.species.direction
                genes: dict[int, tuple[str, Range]] = {
                    moves.ON: ("placed", wholes(slot < kind.counts[0], 1)),
                    moves.AT: ("from" if portal else "at", wholes(where[0], where[-1])),
                    moves.TO: (
                        "length",
                        wholes(lengths[0], lengths[-1]) if portal else wholes(0, 0),
                    ),
                    moves.AMOUNT: (kind.species.amount, kind.amounts),
                    moves.CHANCE: ("chance", kind.chances),
                }
                yield {
                    column: (f"{kind.name}.{numbers[kind.name]}.{name}", options)
                    for column, (name, options) in genes.items()
                    if len(options) > 1 or column == moves.AT or (portal and column == moves.TO)
                }

    def varied(self, knobs: Sequence[int]) -> Document:
        values = [options[i] for options, i in zip(self.ranges.values(), knobs, strict=True)]
        return turned(self.base, self.knobs, values)

    def _bare(self, knobs: tuple[int, ...]) -> tuple[Game, Layout]:
        """The game before any piece is placed, and where the pieces may go."""
        game = read_game(self.varied(knobs), self.file)
        assert isinstance(game, BoardGame)
        return game, lay_out(self.place, game.board)

    def _placed(self, candidate: Candidate) -> list[tuple[Kind, Piece]]:
        pairs = zip(self.slots, candidate.pieces, strict=True)
        placed = [(kind, piece[moves.AT :]) for kind, piece in pairs if piece[moves.ON]]
        return sorted(placed, key=lambda pair: pair[1])

    def document(self, candidate: Candidate) -> Document:
        document = dict(self.varied(candidate.knobs))
        for kind, piece in self._placed(candidate):
            key = "portal" if kind.species.direction else "square"
            document[key] = [*document.get(key, []), kind.entry(*piece)]
        return document

    def words(self, candidate: Candidate) -> list[str]:
        document = self.varied(candidate.knobs)
        pieces = [kind.words(*piece) for kind, piece in self._placed(candidate)]
        return pieces + [knob.words(document) for knob in self.knobs]

    def spots(self, candidate: Candidate) -> list[str]:
        return [f"{kind.name} {piece[0]}" for kind, piece in self._placed(candidate)]

    def _figures(self, candidate: Candidate) -> tuple[Game, Figures]:
        """Raises InputError unless the game is legal and all its placed pieces can be reached."""
        game = read_game(self.document(candidate), self.file)
        figures = Figures(game.chain)
        try:
            lost = [p[0] for _, p in self._placed(candidate) if not figures.touched[p[0]]]
        except NoValue:
            lost = []
        if lost:
            self.place.section.clash("", f"no pawn can reach {lost[0]}.", "Widen `where`.")
        return game, figures

    def fault(self, candidate: Candidate) -> InputError | None:
        try:
            self.figures(candidate)
        except InputError as error:
            return error
        return None

    def fitted(
        self, knobs: tuple[int, ...], pieces: Sequence[Piece] | None, random: Random
    ) -> Candidate:
        """Fit the pieces to the game that the knobs give; or, given none, draw them."""
        if not self.slots:
            return Candidate(knobs, ())
        array = as_array(pieces or [_OFF] * len(self.slots))
        seed = new_seed(random.getrandbits(62))
        if not moves.repair(seed, self.bare(knobs)[1], array, pieces is None):
            fix = "Place fewer, lower `min_gap`, or widen `where` and `length`."
            self.place.section.clash("", "no way was found to fit all the pieces in.", fix)
        return Candidate(knobs, as_pieces(array))

    def draw(self, random: Random) -> Candidate:
        """Raises InputError if the values drawn leave no room for the pieces."""
        knobs = tuple(random.randrange(len(options)) for options in self.ranges.values())
        return self.fitted(knobs, None, random)

    def neighbour(self, candidate: Candidate, random: Random) -> Candidate:
        """One or two small changes away. It may be illegal, which scoring finds out."""
        ranges = list(self.ranges.values())
        free = [i for i, options in enumerate(ranges) if len(options) > 1]
        try:
            if free and random.random() * (len(free) + len(self.slots)) < len(free):
                knobs = list(candidate.knobs)
                for i in random.choices(free, k=random.choice((1, 1, 2))):
                    knobs[i] = nudged(knobs[i], ranges[i], random)
                return self.fitted(tuple(knobs), candidate.pieces, random)
            if self.slots:
                before, after = as_array(candidate.pieces), as_array(candidate.pieces)
                layout = self.bare(candidate.knobs)[1]
                if moves.step(new_seed(random.getrandbits(62)), layout, before, after, 0.3):
                    return Candidate(candidate.knobs, as_pieces(after))
        except InputError:
            pass
        return candidate

    def params(self, candidate: Candidate) -> dict[str, Any]:
        pairs = zip(self.ranges.items(), candidate.knobs, strict=True)
        params = {name: options.param(index) for (name, options), index in pairs}
        for genes, (on, at, to, amount, chance) in zip(self._genes, candidate.pieces, strict=True):
            row = (on, at, abs(to - at), amount, chance)
            for column, (name, options) in genes.items():
                index = row[column] if column >= moves.AMOUNT else options.index_of(row[column])
                params[name] = options.param(index)
        return params

    def unrepaired(self, params: Mapping[str, Any]) -> Candidate:
        pieces = []
        for kind, genes in zip(self.slots, self._genes, strict=True):
            row = [1, 0, 0, 0, 0]
            for column, (name, options) in genes.items():
                row[column] = (
                    options.index_of(params[name]) if column >= moves.AMOUNT else params[name]
                )
            row[moves.TO] = row[moves.AT] + kind.species.direction * row[moves.TO]
            pieces.append(tuple(row))
        knobs = tuple(options.index_of(params[name]) for name, options in self.ranges.items())
        return Candidate(knobs, tuple(pieces))

    def from_params(self, params: Mapping[str, Any]) -> Candidate | None:
        random = Random(zlib.crc32(json.dumps(params, sort_keys=True).encode()))
        candidate = self.unrepaired(params)
        for _ in range(200):
            try:
                candidate = self.fitted(candidate.knobs, candidate.pieces, random)
                self.figures(candidate)
                return candidate
            except InputError:
                candidate = self.neighbour(candidate, random)
        return None

    def listed(self, most: int) -> list[Candidate] | None:
        """Every different layout with every value, or None if there could be more than `most`."""
        sizes = [len(options) for options in self.ranges.values()]
        if math.prod(sizes) > most:
            return None
        found: dict[str, Candidate] = {}
        for knobs in product(*map(range, sizes)):
            try:
                layouts = self._layouts(knobs, most // math.prod(sizes))
                if layouts is None:
                    return None
                for pieces in layouts:
                    candidate = Candidate(knobs, pieces)
                    found.setdefault(repr(self.document(candidate)), candidate)
            except InputError:
                continue
        return list(found.values())

    def _layouts(self, knobs: tuple[int, ...], most: int) -> list[tuple[Piece, ...]] | None:
        if not self.slots:
            return [()]
        layout, by_kind, size = self.bare(knobs)[1], [], 1
        for row, kind in enumerate(self.place.kinds):
            direction, amounts, chances, spots, spans, _ = layout.kinds[row].tolist()
            size *= sum(math.comb(spots * spans * amounts * chances, n) for n in kind.counts)
            if size > most:
                return None
            ways = [
                (1, at, at + direction * span, amount, chance)
                for at in layout.spots[row, :spots].tolist()
                for span in layout.spans[row, :spans].tolist()
                for amount, chance in product(range(amounts), range(chances))
            ]
            some = (some for count in kind.counts for some in combinations(ways, count))
            by_kind.append([group + (_OFF,) * (kind.counts[-1] - len(group)) for group in some])
        every = (sum(groups, ()) for groups in product(*by_kind))
        return [
            pieces
            for pieces in every
            if all(moves.fits(layout, as_array(pieces), i) for i in range(len(pieces)))
        ]
