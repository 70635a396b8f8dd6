"""The rules that hold for whoever sits at the table, in any game: money, and who leads.

These are plain Python, so that a model's worker needs no compiler. `kernels/seats.py` compiles
the same functions.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeVar

from autotune.core.arrays import Ints
from autotune.process.queries import Formula

NOBODY = -1
OUT_OF_THE_RACE = -1  # as a standing
Figure = TypeVar("Figure", float, Formula)
Balance = TypeVar("Balance", int, Ints)


@dataclass(frozen=True)
class Purse:
    start: int | None = None
    on_bankrupt: str = "out"
    win_at: int | None = None
    # Money that can't be spent: 1 if a player with nothing is broke. In a Process, the other sums
    # and all balances leave it out, so that there "below 0" is always the rule.
    reserve: int = 0

    def spendable(self, start: int) -> "Purse":
        win_at = self.win_at and self.win_at - self.reserve
        return replace(self, start=start - self.reserve, win_at=win_at)

    @property
    def forgives(self) -> bool:
        return self.on_bankrupt == "pay_what_you_can"

    @property
    def restarts(self) -> bool:
        return self.on_bankrupt == "restart"

    @property
    def can_run_out(self) -> bool:
        """Whether a game that is played as if money never ran out differs from the real one."""
        return self.start is not None and not self.win_at and not self.forgives


@dataclass(frozen=True)
class Players:
    count: int
    seconds_per_move: Fraction | None
    teams: tuple[tuple[int, ...], ...] = ()  # the seats of each, from 0. Some may be in none
    roles: str | None = None  # the table that they are rows of

    @property
    def sides(self) -> list[tuple[int, ...]]:
        """The teams, and each player who is in none, in the order of their first seats."""
        in_teams = {seat for team in self.teams for seat in team}
        alone = [(seat,) for seat in range(self.count) if seat not in in_teams]
        return sorted([*self.teams, *alone])


def settle(balance: Balance, cost: Balance, forgives: bool) -> Balance:
    """The balance after a move, all of whose amounts are paid as one sum."""
    after = balance - cost
    return after * (after > 0) if forgives else after


def is_bankrupt(balance: Balance) -> Balance:
    """True or False, or an array of those."""
    return balance < 0  # type: ignore[return-value]


def sole_leader(standings: Sequence[float] | Ints, out: float) -> int:
    """The seat that is ahead of all others, or NOBODY. One whose standing is `out` can't lead."""
    best = out
    leader = NOBODY
    for seat in range(len(standings)):
        if standings[seat] > best:
            best = standings[seat]
            leader = seat
        elif standings[seat] == best:
            leader = NOBODY
    return leader


def changes_lead(leader: int, last_leader: int) -> bool:
    """The first lead counts, and a tie changes nothing."""
    return leader != NOBODY and leader != last_leader


def game_refinement(swings: Figure, length: Figure) -> Figure:
    """Iida's measure of how fast a game's outcome shows, from mean lead changes or scores."""
    refinement: Figure = swings**0.5 / length
    return refinement
