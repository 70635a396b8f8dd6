"""All the pawns at once: where they meet, or where the seats don't play alike."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Numbers
from autotune.core.estimate import Unknown
from autotune.core.records import blank_table, unfilled_table
from autotune.process.chain import Chain, StepRows, chain_of_steps
from autotune.process.kernels import table
from autotune.process.kernels.joint import KEY_BITS, JointDeed, JointLister
from autotune.process.kernels.keys import new_keys
from autotune.process.kernels.process import DONE, Process, new_process
from autotune.process.kernels.queue import new_queue
from autotune.process.kernels.table import Runner, TableRules
from autotune.process.legend import Added, Legend, list_all
from autotune.process.queries import Tally
from autotune.process.routes import Routes, one_leg_each

_GAINS_IN_A_ROW = 64  # the room for a balance to grow
_NEVER_ALL = 1.3  # times more positions that pawns could make than they do
_WAITING_KEYS = 64  # more than the queue's outcomes


@dataclass(frozen=True, eq=False, kw_only=True)
class JointLegend(Legend[JointDeed]):
    def added(self, tally: Tally) -> Added:
        """Of the meetings."""
        met = self.process.deeds["met"]
        return Added(met, 1, met)


def _no_fractions(chain: Chain) -> Numbers:
    raise Unknown("has no fraction within reach.")


@dataclass(frozen=True, eq=False)
class Sitting:
    """A board's game for the whole table."""

    rules: TableRules
    routes: Routes  # of the ways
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

    def _lister(self, rotates: bool, deeds: int) -> JointLister | None:
        """None if a position doesn't fit a key."""
        rules = self.rules
        gain = int(-rules.ways["cost"].min(initial=0))
        richest = (rules.win_at or rules.purse + _GAINS_IN_A_ROW * gain) if rules.has_purse else 0
        state_bits = (len(rules.states) - 1).bit_length()
        status_bits = (table.OUT + self._longest_wait - 1).bit_length()
        balance_bits = richest.bit_length()
        seat_bits = 0 if rotates else self.seats.bit_length()
        if self.seats * (state_bits + status_bits + balance_bits) + seat_bits > KEY_BITS:
            return None
        return JointLister(
            table=rules,
            rotates=int(rotates),
            state_bits=state_bits,
            status_bits=status_bits,
            balance_bits=balance_bits,
            most_balance=richest,
            queue=new_queue(np.empty(_WAITING_KEYS, np.uint64), _WAITING_KEYS),
            deed_keys=new_keys(deeds, deeds),
            before=blank_table(Runner, self.seats),
            after=blank_table(Runner, self.seats),
        )

    @property
    def _longest_wait(self) -> int:
        return int(self.rules.ways["turns"].max(initial=1))

    def listed(self, rotates: bool, most: int, most_rows: int) -> Process[JointDeed] | None:
        """None if there are too many."""
        if self.positions(rotates) > most:
            return None
        ways = len(self.rules.ways) if self.chooses else 1
        most_passed = self.seats * (self._longest_wait + 1)
        for room in dict.fromkeys([min(int(4 * self.positions(rotates)) + 1_000, most), most]):
            rows = min(room * int(np.diff(self.rules.first).max()), most_rows)
            deeds = min(2 * ways * (most_passed + 1), rows)
            if not (lister := self._lister(rotates, deeds)):
                return None
            process = new_process(room, room, rows, unfilled_table(JointDeed, deeds))
            if list_all(lister, process) == DONE:
                listed = process.trimmed(int(lister.deed_keys.counted[0]))
                return replace(listed, keys=new_keys(0, 0))  # nobody reads them again
        return None

    def chain(self) -> Chain | None:
        """None if there are too many positions."""
        process = self.listed(False, min(self.most_positions, limits.STATES), limits.ROWS)
        if not process:
            return None
        routes = Routes(
            legend=JointLegend(process=process, places=self.routes.places),
            legs=one_leg_each(len(process.deeds)),
            seat=process.nodes["seat"].copy(),
            players=self.routes.players,
        )
        steps = StepRows(process.first, process.target, process.chance, process.deed)
        return replace(chain_of_steps(routes, steps, _no_fractions), mixes=True)
