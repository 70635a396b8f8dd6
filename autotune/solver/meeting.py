"""Solving the game of all the pawns at once."""

from functools import cached_property

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Floats
from autotune.core.clock import checkpoint
from autotune.core.estimate import Basis, Estimate, Infinite, Interval, Unknown
from autotune.process import queries as ask
from autotune.process.chain import Chain
from autotune.process.graph import components_from
from autotune.process.kernels.joint import JointDeed
from autotune.process.kernels.process import Process
from autotune.process.names import TURNS
from autotune.process.reach import closed_classes
from autotune.process.seats import NOBODY
from autotune.process.table import Sitting
from autotune.solver.iteration import converged
from autotune.solver.kernels import turning
from autotune.solver.pawn_play import Trees, without_dead_rows
from autotune.solver.policy import Unsettled

_MOST_SWEEPS = 2_000
_EACH_GAINS = 5e-7  # two refinements leave the promised digits, and more would cost seconds
_SURE = 0.2  # the most that a rough length may be off in one move, for it to bound the true one


def joint_chain(sitting: Sitting) -> Chain | None:
    """With best play, where a seat has it. None if there are too many positions."""
    if not sitting.chooses:
        return sitting.chain()
    trees = joint_trees(sitting)
    trees.blur(sitting.mistakes)
    return without_dead_rows(trees.chain, trees.chances)


def joint_trees(sitting: Sitting) -> Trees:
    """Solved for the seats that play best. Raises Unknown if that is out of reach."""
    chain = sitting.chain()
    if not chain or not chain.seating:
        fix = 'Use fewer squares or players, or the style "alone".'
        raise Unknown(
            "is out of reach: best play would take some "
            f"{sitting.positions(False):.0e} positions. {fix}"
        )
    best = sitting.rules.is_open[sitting.rules.style]
    hero = int(best.argmax())
    winner = chain.seating.winner
    sides = best.astype(int) * np.where(np.arange(sitting.seats) == hero, 1, -1)
    try:
        way = chain.routes.legend.process.deeds["way"][chain.route]
        trees = Trees(sitting.routes, chain, way, sides[chain.seating.seat])
        trees.solve(np.where(winner == hero, 1, (winner != NOBODY) * -(sitting.seats == 2)))
    except Unsettled:
        raise Unknown("is out of reach: best play could not be told from rounding.") from None
    return trees


class Rotated:
    """For a table too large for a Chain, whose seats play alike.

    A position keeps the mover's pawn first, so there are as many times fewer as there are seats.
    Its visits are then carried for each seat abreast. What is left uncarried bounds the error.
    """

    def __init__(self, joint: Process[JointDeed], seats: int) -> None:
        self.seats = seats
        start = np.array([seats + 1])
        live = closed_classes(components_from(start, joint.first, joint.target)) < 0
        live[: seats + 1] = False
        self.ends = bool(live[seats + 1 :].all())
        self._known: dict[int, tuple[Floats, float]] = {}  # by the seats that are told apart
        self._live = live
        self._meets = np.zeros(len(live))
        self.joint = turning.Turning(
            first=joint.first,
            target=joint.target,
            chance=joint.chance,
            passed=joint.amounts[:, TURNS].astype(np.int16)[joint.deed],
            spare=np.zeros(2 * seats),
        )
        turning.add_chances_to_meet(self.joint, joint.deed, joint.deeds["met"].copy(), self._meets)

    @classmethod
    def of(cls, sitting: Sitting) -> "Rotated | None":
        if (
            len(sitting.rules.chance) > 1
            or sitting.chooses
            or sitting.most_positions < limits.STATES
        ):
            return None
        joint = sitting.listed(True, limits.TABLE_STATES, limits.TABLE_ROWS)
        return cls(joint, sitting.seats) if joint else None

    def _sums(self, by_seat: bool) -> tuple[Floats, float]:
        """As `turning.carry` gives them, and the chance that they leave out or count twice."""
        lanes = self.seats if by_seat or self.seats in self._known else 1

        def left_over(given: Floats, sums: Floats = turning.NO_SUMS) -> Floats:
            checkpoint()
            mass = given.copy()
            turning.carry(self.joint, self._live, self._meets, mass.reshape(-1, lanes), sums)
            return mass

        def not_left_over(given: Floats) -> Floats:
            return np.subtract(given, mass := left_over(given), out=mass)

        if lanes not in self._known:
            start = np.zeros(len(self._live) * lanes)
            sums = np.zeros(turning.WINS + lanes)
            start[(self.seats + 1) * lanes] = 1
            carried = converged(not_left_over, start, _EACH_GAINS)
            self._known[lanes] = sums, np.abs(left_over(carried, sums) + start - carried).sum()
        return self._known[lanes]

    @cached_property
    def _longest(self) -> float:
        """A bound on the mean moves from any position."""
        moves = np.zeros(len(self._live))
        for _ in range(_MOST_SWEEPS):
            checkpoint()
            if (rise := turning.lengthen(self.joint, self._live, moves)) < _SURE:
                return float(moves.max() / (1 - rise))
        raise Unknown("is out of reach: the game is too long.")

    def answer(self, query: ask.Query) -> Estimate | None:
        """None for what has to be played."""
        if isinstance(query, ask.TablePercentile):
            return None
        sums, error = self._sums(
            isinstance(query, ask.SeatWins) or query == ask.TableTotal("rounds")
        )
        if isinstance(query, ask.TableTotal):
            if not self.ends:
                raise Infinite("is infinite: some games never end.")
            value = sums[turning.TOTALS.index(query.what)]
            error *= self._longest * int(self.joint.passed.max() // self.seats + 1)
        else:
            value = (
                sums[turning.WINS + query.seat - 1]
                if isinstance(query, ask.SeatWins)
                else sums[turning.NO_WINNER]
            )
        return Estimate(Basis.BOUNDED, float(value), Interval(value - error, value + error))
