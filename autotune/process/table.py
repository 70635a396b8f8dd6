"""All the pawns at once: where they meet, or where the seats don't play alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Floats, Ints, Numbers
from autotune.core.clock import checkpoint
from autotune.core.estimate import Unknown
from autotune.core.records import blank_table, table_of
from autotune.process.chain import Added, Chain, Happenings, Seating
from autotune.process.kernels import table
from autotune.process.kernels.table import Joint, Listed, Runner, TableRules
from autotune.process.names import MOVES, TALLIES, TURNS, Ending
from autotune.process.process import PieceAt, Places
from autotune.process.queries import Counter, Tally
from autotune.process.seats import NOBODY, Players

if TYPE_CHECKING:
    from autotune.process.pawn_chain import PawnRoutes

_KEY_BITS = 62
_POSITIONS_AT_A_GO = 200_000  # between two looks at the clock
_GAINS_IN_A_ROW = 64  # the room for a balance to grow
_NEVER_ALL = 1.3  # times more positions that pawns could make than they do


@dataclass(frozen=True, eq=False)
class Sitting:
    """A board's game for the whole table."""

    rules: TableRules
    routes: "PawnRoutes"  # of the ways
    spots: int  # that a lone pawn can be in between moves, with its money
    moves: float  # a guess at those of a game
    most_positions: int
    mistakes: Fraction

    @property
    def seats(self) -> int:
        return len(self.rules.style)

    @property
    def chooses(self) -> bool:
        """Whether best play is still to be found for it."""
        return bool(self.rules.is_open.any())

    def positions(self, rotates: bool) -> float:
        """A guess."""
        return (
            float(min(self.spots**self.seats, 1e300)) * (1 if rotates else self.seats) / _NEVER_ALL
        )

    def listed(self, rotates: bool, most: int, most_rows: int) -> Joint | None:
        """None if there are too many."""
        rules = self.rules
        seats = self.seats
        costs = rules.ways["cost"]
        richest = rules.win_at or rules.purse + _GAINS_IN_A_ROW * int(-costs.min(initial=0))
        balances = richest + 1 if rules.has_purse else 1
        statuses = table.OUT + int(rules.ways["turns"].max(initial=1))
        bits = sum((count - 1).bit_length() for count in (len(rules.states), statuses, balances))
        if (
            self.positions(rotates) > most
            or seats * bits + (0 if rotates else seats.bit_length()) > _KEY_BITS
        ):
            return None
        for room in dict.fromkeys([min(int(4 * self.positions(rotates)) + 1_000, most), most]):
            rows = min(room * int(np.diff(rules.first).max()), most_rows)
            joint = Joint(
                rotates=int(rotates),
                statuses=statuses,
                balances=balances,
                keys=np.zeros(room, np.int64),
                buckets=np.zeros(1 << (3 * room // 2).bit_length(), np.int32),
                first=np.zeros(room + 1, np.int64),
                target=np.empty(rows, np.int32),
                chance=np.empty(rows),
                route=np.empty(rows, np.int32),
                passed=np.empty(rows, np.int16),
                before=blank_table(Runner, seats),
                after=blank_table(Runner, seats),
                spare=np.zeros(2 * seats),
                listed=table_of(Listed, [Listed()]),
            )
            status = table.UNFINISHED
            while status == table.UNFINISHED:
                checkpoint()
                status = table.list_positions(
                    rules, joint, int(joint.listed["done"][0]) + _POSITIONS_AT_A_GO
                )
            if status == table.DONE:
                size = int(joint.listed["positions"][0])
                rows = int(joint.listed["rows"][0])
                by_row = {
                    name: getattr(joint, name)[:rows]
                    for name in ("target", "chance", "route", "passed")
                }
                seat = joint.keys[:size] >> seats * bits
                return replace(
                    joint,
                    first=joint.first[: size + 1],
                    keys=seat.astype(np.int8),
                    buckets=joint.buckets[:0].copy(),
                    **by_row,
                )
        return None

    def chain(self) -> Chain | None:
        """None if there are too many positions."""
        if not (joint := self.listed(False, min(self.most_positions, limits.STATES), limits.ROWS)):
            return None
        size = len(joint.keys)
        seats = self.seats
        amounts = np.zeros((len(TALLIES), len(joint.target)), np.int16)
        amounts[MOVES] = 1
        amounts[TURNS] = joint.passed
        ending = np.zeros(size, np.int8)
        winner = np.full(size, NOBODY, np.int8)
        ending[:seats] = Ending.FINISH
        ending[seats] = Ending.HOLE
        winner[:seats] = range(seats)
        return Chain(
            first=joint.first,
            target=joint.target,
            chance=joint.chance,
            amounts=amounts,
            route=joint.route,
            routes=_JointRoutes(self.routes),
            start=seats + 1,
            ending=ending,
            place=np.zeros(size, np.int8),
            progress=ending,
            state_name=str,
            purse=None,
            seating=Seating(joint.keys, winner),
            mixes=True,
        )


@dataclass(frozen=True)
class _JointRoutes:
    """A route is twice a lone pawn's, and 1 more if pawns meet."""

    lone: "PawnRoutes"
    pieces: Sequence[PieceAt] = ()
    playable = None

    def __len__(self) -> int:
        return 2 * len(self.lone)

    @property
    def places(self) -> Places:
        return self.lone.places

    @property
    def players(self) -> Players | None:
        return self.lone.players

    @property
    def happenings(self) -> Happenings:
        return Happenings(*np.zeros((4, 0), np.int64))

    def fractions(self, chain: Chain) -> Numbers:
        raise Unknown("has no fraction within reach.")

    def added(self, tally: Tally) -> Added:
        """Of the meetings."""
        return Added(met := np.arange(len(self)) % 2, 1, met)

    def counters(self, counters: Sequence[Counter], states: Ints) -> Floats:
        return np.zeros((0, len(states)))
