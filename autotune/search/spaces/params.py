"""A candidate as Optuna's parameters, and back."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from autotune.search.spaces.ranges import Range, wholes
from autotune.search.spaces.scope import Scope
from autotune.search.spaces.shape import Candidate, Placed
from autotune.search.spaces.space import Params

_HOLD_AN_INDEX = ("amount", "chance")  # the other fields of `Placed` hold the number itself


class PieceParam(NamedTuple):
    name: str
    options: Range


class ParamNames:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._by_piece = list(_piece_params(scope))
        ranges = scope.ranges | dict(one for piece in self._by_piece for one in piece.values())
        self.distributions = {name: options.distribution() for name, options in ranges.items()}

    def params(self, candidate: Candidate) -> Params:
        pairs = zip(self._scope.parameters, candidate.indices, strict=True)
        params = {parameter.name: parameter.options.param(index) for parameter, index in pairs}
        for by_field, piece in zip(self._by_piece, candidate.pieces, strict=True):
            held = piece._replace(to=abs(piece.to - piece.at))._asdict()
            for field, (name, options) in by_field.items():
                index = held[field] if field in _HOLD_AN_INDEX else options.index_of(held[field])
                params[name] = options.param(index)
        return params

    def candidate(self, params: Params) -> Candidate:
        """It may be illegal."""
        scope = self._scope
        pieces = []
        for kind, by_field in zip(scope.kinds, self._by_piece, strict=True):
            held = {"on": 1, "to": 0}
            for field, (name, options) in by_field.items():
                given = params[name]
                held[field] = options.index_of(given) if field in _HOLD_AN_INDEX else int(given)
            held["to"] = held["at"] + kind.species.direction * held["to"]
            pieces.append(Placed(**held))
        indices = [p.options.index_of(params[p.name]) for p in scope.parameters]
        return Candidate(scope.in_order(indices), tuple(pieces))


def _piece_params(scope: Scope) -> Iterator[dict[str, PieceParam]]:
    """For each piece, by field of `Placed`, the parameter that sets it. `to` is set by a length."""
    numbers: Counter[str] = Counter()
    for kind in scope.place.kinds:
        is_portal = bool(kind.species.direction)
        where = kind.where or (1, scope.last_square)
        lengths = kind.lengths or (1, scope.last_square)
        for count in range(kind.counts[-1]):
            numbers[kind.full_name] += 1
            piece = f"{kind.full_name}.{numbers[kind.full_name]}"
            by_field = {}
            if count >= kind.counts[0]:
                by_field["on"] = PieceParam(f"{piece}.placed", wholes(0, 1))
            at = f"{piece}.from" if is_portal else f"{piece}.at"
            by_field["at"] = PieceParam(at, wholes(where[0], where[-1]))
            if is_portal:
                by_field["to"] = PieceParam(f"{piece}.length", wholes(lengths[0], lengths[-1]))
            if len(kind.amounts) > 1:
                by_field["amount"] = PieceParam(f"{piece}.{kind.species.amount}", kind.amounts)
            if len(kind.chances) > 1:
                by_field["chance"] = PieceParam(f"{piece}.chance", kind.chances)
            yield by_field
