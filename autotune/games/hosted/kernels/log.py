"""What the host writes to the machine's log. `hosted/log.py` reads it."""

from autotune.core.jit import inline, inner
from autotune.games.hosted.kernels.cells import COST, PAYOUT, BoardMachine
from autotune.rules.kernels.codes import NO_EVENT, SEAT, WHOLE
from autotune.rules.kernels.run import log

# The kinds of entry that tell a game. Each has the seat and a number, and then two MORE.
(
    MORE,
    DREW,
    STEPPED,
    EFFECT_ACTS,
    EFFECT_ENDS,
    PUT,
    SETTLED,
    BLOCKED,
    DISPLACED,
    FREED,
    STOPPED,
    SKIPPED,
) = range(NO_EVENT - 12, NO_EVENT)
Numbers = tuple[int, int, int, int, int]


@inner
def tell(machine: BoardMachine, kind: int, ahead: int, numbers: Numbers) -> None:
    """Of the pawn that is so many seats after the mover."""
    if machine.house[0].tells:
        seat = (machine.cells[SEAT].top - 1 + ahead) % machine.players
        log(machine, kind, (seat, numbers[0]))
        log(machine, MORE, (numbers[1], numbers[2]))
        log(machine, MORE, (numbers[3], numbers[4]))


@inner
def tally(machine: BoardMachine, which: int, amount: int) -> None:
    """A game that is being told has all of these in its story."""
    if amount and not machine.house[0].tells:
        log(machine, machine.labels[which], (amount, WHOLE))


@inline
def tally_alone(machine: BoardMachine, which: int, amount: int) -> None:
    """No figure of the whole table needs it."""
    if machine.house[0].alone:
        tally(machine, which, amount)


@inline
def tally_cost(machine: BoardMachine, cost: int) -> None:
    tally_alone(machine, COST, cost)
    tally_alone(machine, PAYOUT, -cost)
