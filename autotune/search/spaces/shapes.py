"""From a candidate to its game. Each Shape is read from the game file once, and then kept."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from autotune.core.errors import Clash, InputError
from autotune.core.files import Document
from autotune.core.section import shown
from autotune.formats.board import read_piece
from autotune.formats.paths import depends_on, value_at
from autotune.process.chain import Chain
from autotune.process.seats import Purse
from autotune.process.tallies import first_unreached
from autotune.search.spaces.kernels.layout import EXIT, MOUTH
from autotune.search.spaces.knobs import Parameter, turned
from autotune.search.spaces.layout import Varied, lay_out
from autotune.search.spaces.one_player import read_candidate
from autotune.search.spaces.scope import Scope
from autotune.search.spaces.shape import Candidate, Shape, parameter_feed, piece_feeds

_SHAPES_KEPT = 256
# Positions of a candidate, where the designer's own game is too large to solve. Finding that out
# again for each would take longer than playing it.
_WORTH_A_TRY = 40_000


class Shapes:
    def __init__(self, scope: Scope, is_played: bool) -> None:
        """`is_played` is whether the designer's own game is better played than solved."""
        self.scope = scope
        self.is_played = is_played
        self._knob_reshapes = _reshaping_knobs(scope)
        self._parameter_reshapes = [
            reshapes
            for knob, reshapes in zip(scope.knobs, self._knob_reshapes, strict=True)
            for _ in knob.parameters
        ]
        self._kept = lru_cache(maxsize=_SHAPES_KEPT)(self._read)

    def of(self, indices: Sequence[int]) -> Shape:
        """Raises InputError if these values make no game, or leave no room for the pieces."""
        each = zip(indices, self.scope.own_indices, self._parameter_reshapes, strict=True)
        return self._kept(tuple(index if reshapes else own for index, own, reshapes in each))

    def chain(self, candidate: Candidate) -> Chain:
        """Raises InputError unless the game is legal and all its placed pieces can be reached."""
        section = self.scope.place.section
        if broken := self.scope.conditions.broken(candidate.indices):
            problem = f"the values don't obey {shown(broken.words)}."
            raise Clash(section.file, "require", problem, "Loosen it, or widen [vary].")
        shape = self.of(candidate.indices)
        if not shape.has_room_for(candidate):
            fix = "Widen a range, so that it has a square that no other piece uses."
            section.clash("", "two pieces would lie on one square.", fix)
        chain = shape.chain(candidate)
        placed = [piece.at for piece in candidate.pieces if piece.on]
        if (at := first_unreached(chain, placed)) is not None:
            section.clash("", f"no pawn can reach {at}.", "Widen `where`.")
        return chain

    def _read(self, indices: tuple[int, ...]) -> Shape:
        scope = self.scope
        reshapes = self._parameter_reshapes
        document = _document(scope, indices, self._knob_reshapes)
        game = read_candidate(document, scope.file)
        varied = _varied_squares(scope, document)
        layout = lay_out(scope.place, scope.parameters, reshapes, game.board, varied)
        feeds = list(piece_feeds(scope.kinds))
        for row, parameter in enumerate(scope.parameters):
            if not reshapes[row] and not scope.is_replaced(parameter):
                feeds.append(parameter_feed(len(scope.kinds) + row, parameter))
        spares = {
            id(kind): read_piece(game, kind.table, kind.settings(0, 0))
            for kind in scope.place.kinds
        }
        if game.has_pawns:  # a candidate can have money where the file has none
            game = replace(game, purse=game.purse or Purse())
        if self.is_played:
            game = replace(game, most_positions=_WORTH_A_TRY)
        slots = [feed.slot for feed in feeds]
        template = game.template(slots, [spares[id(kind)] for kind in scope.kinds])
        return Shape(game, template, layout, feeds)


def _document(scope: Scope, indices: Sequence[int], knob_reshapes: Sequence[bool]) -> Document:
    """A value that has a slot stays as the file has it."""
    each = zip(scope.knobs, scope.values_by_knob(indices), knob_reshapes, strict=True)
    chosen = [(knob, values) for knob, values, reshapes in each if reshapes or not knob.in_file]
    knobs = [knob for knob, _ in chosen]
    return scope.with_replaced(turned(scope.base, knobs, [values for _, values in chosen]))


def _reshaping_knobs(scope: Scope) -> list[bool]:
    """By knob: whether the game has no slot for it, or for one that it depends on."""
    knobs = scope.knobs
    try:
        game = read_candidate(_document(scope, scope.own_indices, [False] * len(knobs)), scope.file)
        slots = game.template([parameter.slot for parameter in scope.parameters]).slots
    except InputError:
        return [True] * len(knobs)
    reshapes = [
        not all(p.slot in slots and _has_only_numbers(p) for p in knob.parameters) for knob in knobs
    ]
    while True:
        paths = [knob.steps for knob, does in zip(knobs, reshapes, strict=True) if does]
        wider = [
            does or any(depends_on(knob.steps, path) for path in paths)
            for knob, does in zip(knobs, reshapes, strict=True)
        ]
        if wider == reshapes:
            return reshapes
        reshapes = wider


def _has_only_numbers(parameter: Parameter) -> bool:
    options = parameter.options
    return all(parameter.number(options[index]) is not None for index in options.telling())


def _varied_squares(scope: Scope, document: Document) -> Varied:
    def squares(takes: int) -> list[int]:
        moved = (knob for knob in scope.knobs if knob.parameters[0].takes == takes)
        return [value_at(document, knob.steps) for knob in moved]

    tables = (
        value_at(document, knob.steps[:2])
        for knob in scope.knobs
        if knob.steps[0] == "square" and knob.steps[2:]
    )
    ats = [table["at"] for table in tables if type(table["at"]) is int]
    return Varied(squares(MOUTH), squares(EXIT), ats)
