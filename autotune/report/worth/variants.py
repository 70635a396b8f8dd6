"""The game with some of its cards' numbers changed, for as long as the work stays small.

That goes by size, and not by the clock, so it comes out the same on every machine.
"""

from collections.abc import Mapping
from fractions import Fraction

from autotune.answers.worths import Worths
from autotune.core.errors import InputError
from autotune.core.estimate import Infinite, Unknown
from autotune.games.game import Game
from autotune.games.tables import SlotName
from autotune.process import queries as ask
from autotune.rules.rows import Row, RowTable

Changes = Mapping[SlotName, Fraction]

_WORK_FOR_VARIANTS = 12_000_000  # steps of all the variants together: about ten seconds
_LEAST_STEPS = 20_000  # setting a variant up takes as long as so many


class OutOfWork(Exception):
    """There is none left for another variant."""


class Variants:
    def __init__(self, game: Game, own: Worths) -> None:
        self.game = game
        self.own = own
        self._steps_left = _WORK_FOR_VARIANTS

    def solved(self, changes: Changes) -> Worths:
        """Raises OutOfWork; or NoValue, if the changes make a game that has no best play."""
        if not changes:
            return self.own
        if not all(map(self.can_change, changes)):
            raise Unknown("is out of reach: a number can't be changed.")
        if self._steps_left < _size(self.own):
            raise OutOfWork
        try:
            worths = Worths(self.game.template(changes).chain(changes.items()))
            self._steps_left -= _size(worths)
        except (InputError, Unknown):
            self._steps_left -= _WORK_FOR_VARIANTS // 4  # it may have been listed up to the limit
            raise Unknown("is out of reach.") from None
        return worths

    def can_change(self, slot: SlotName) -> bool:
        return slot in self.game.template([slot]).slots


def _size(worths: Worths) -> int:
    return len(worths.contest.arena.target) + _LEAST_STEPS


def slot_of(table: RowTable, row: Row, field: str) -> SlotName:
    return "tables", table.name, table.index[row.name], field


def worth_in(worths: Worths, option: ask.Option) -> float:
    try:
        return float(worths.of(option).value or 0)
    except Infinite:
        return float("inf")
