"""The games that [place] and [vary] allow, as the Space that a run searches.

`Scope` is what may change, and `Shapes` gives a candidate's game. The rest is built on those two.
"""

import json
import zlib
from collections.abc import Mapping
from dataclasses import replace
from random import Random

from optuna.distributions import BaseDistribution

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.formats.across import Setting
from autotune.games.game import Game
from autotune.process.chain import Chain
from autotune.search.spaces import drawing
from autotune.search.spaces.at_sight import AtSight
from autotune.search.spaces.listing import every_candidate
from autotune.search.spaces.one_player import played_like
from autotune.search.spaces.params import ParamNames
from autotune.search.spaces.scope import Scope
from autotune.search.spaces.shape import Candidate
from autotune.search.spaces.shapes import Shapes
from autotune.search.spaces.space import Coverage, Params


class GameSpace:
    def __init__(self, scope: Scope, is_played: bool) -> None:
        self.scope = scope
        self.shapes = Shapes(scope, is_played)
        self.at_sight = AtSight(self.shapes)
        self._names = ParamNames(scope)

    def finer(self, times: int) -> "GameSpace":
        return GameSpace(self.scope.finer(times), self.shapes.is_played)

    def under(self, setting: Setting, own: Game, is_played: bool) -> "GameSpace":
        """The same candidates, in one setting. `own` is the designer's game there."""
        scope = self.scope.under(setting)
        return GameSpace(replace(scope, base=played_like(own, scope.base)), is_played)

    @property
    def coverage(self) -> Coverage:
        return self.scope.coverage

    # Finding candidates

    def own(self) -> Candidate | None:
        scope = self.scope
        home = scope.home
        if scope.start:
            try:
                is_a_candidate = self.shapes.of(home.indices).has_room_for(home)
            except InputError:
                return None
        else:
            needs_pieces = any(kind.counts[0] for kind in scope.kinds)
            is_a_candidate = not needs_pieces and all(p.own is not None for p in scope.parameters)
        return home if is_a_candidate and not scope.conditions.broken(home.indices) else None

    def draw(self, random: Random, from_own: bool = False) -> Candidate:
        return drawing.draw(self.shapes, random, from_own)

    def neighbour(self, candidate: Candidate, random: Random) -> Candidate:
        return drawing.neighbour(self.shapes, candidate, random)

    def listed(self, most: int) -> list[Candidate] | None:
        return every_candidate(self.shapes, most)

    # Scoring one

    def chain(self, candidate: Candidate) -> Chain:
        return self.shapes.chain(candidate)

    def game(self, candidate: Candidate) -> Game:
        return self.shapes.of(candidate.indices).game

    def seen(self, candidate: Candidate, what: int) -> float | None:
        return self.at_sight.seen(candidate, what)

    def blemishes_of(self, candidate: Candidate) -> tuple[float, ...]:
        return self.at_sight.blemishes_of(candidate)

    # Recording one

    @property
    def distributions(self) -> Mapping[str, BaseDistribution]:
        return self._names.distributions

    def params(self, candidate: Candidate) -> Params:
        return self._names.params(candidate)

    def from_params(self, params: Params) -> Candidate | None:
        random = Random(zlib.crc32(json.dumps(params, sort_keys=True).encode()))
        return drawing.mended(self.shapes, self._names.candidate(params), random)

    def document(self, candidate: Candidate) -> Document:
        document = dict(self.scope.varied(candidate.indices))
        for kind, piece in self.scope.placed(candidate):
            is_portal = kind.species.direction
            ends = {"from": piece.at, "to": piece.to} if is_portal else {"at": piece.at}
            entry = ends | kind.settings(piece.amount, piece.chance)
            document[kind.table] = [*document.get(kind.table, []), entry]
        return document

    def words(self, candidate: Candidate) -> list[str]:
        document = self.scope.varied(candidate.indices)
        placed = self.scope.placed(candidate)
        pieces = [kind.words(p.at, p.to, p.amount, p.chance) for kind, p in placed]
        return pieces + [line for knob in self.scope.knobs for line in knob.words(document)]

    def spots(self, candidate: Candidate) -> list[str]:
        return [f"{kind.full_name} {piece.at}" for kind, piece in self.scope.placed(candidate)]
