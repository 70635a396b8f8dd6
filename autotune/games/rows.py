"""Collect the rows of a Chain."""

from array import array
from collections.abc import Callable, Sequence

import numpy as np

from autotune.core import limits
from autotune.core.chain import Chain, Detail
from autotune.core.errors import InputError
from autotune.games.game import Game


class Rows:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.details: list[Detail] = []
        self._flat = array("q")
        # Takes (source, target, money, turns, arrives, detail), in the order of the sources.
        self.add = self._flat.extend

    def detail(self, detail: Detail) -> int:
        self.details.append(detail)
        return len(self.details) - 1

    def check_size(self, states: int, rows_to_come: int = 0) -> None:
        if states > limits.STATES or len(self._flat) // 6 + rows_to_come > limits.ROWS:
            problem = f"the game has over {limits.STATES:,} positions or {limits.ROWS:,} moves."
            fix = "Use fewer squares, laps or results of the die."
            raise InputError(self.game.file, "", problem, fix)

    def chain(
        self,
        start: int,
        ending: Sequence[int],
        place: Sequence[int],
        progress: Sequence[int],
        state_name: Callable[[int], str],
        pieces: Sequence[tuple[str, int]] = (),
    ) -> Chain:
        columns = np.frombuffer(self._flat, np.int64).reshape(-1, 6).T.copy()
        source, target, money, turns, arrives, detail = columns
        chance = np.array([d.chance.numerator / d.chance.denominator for d in self.details])[detail]
        if not chance.all():
            problem = "a move has a chance too small to compute with."
            raise InputError(self.game.file, "", problem, "Keep chances above 1e-300.")
        return Chain(
            source=source,
            target=target,
            chance=chance,
            money=money,
            turns=turns,
            arrives=arrives != 0,
            detail=detail,
            details=self.details,
            start=start,
            ending=np.array(ending, np.int64),
            place=np.array(place, np.int64),
            progress=np.array(progress, np.int64),
            places=self.game.places,
            state_name=state_name,
            pieces=pieces,
            purse=self.game.purse,
            players=self.game.players,
        )
