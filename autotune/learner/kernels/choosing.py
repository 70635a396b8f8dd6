"""Weighing the options of a choice. Each is taken, and the position that follows is valued.

Where that would show a hidden card, the option is valued as it stands, beside what the seat sees.
"""

from dataclasses import dataclass

import numpy as np

from autotune.core.arrays import Floats, Ints, SmallInts, unsigned
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, inline, inner
from autotune.core.records import Table
from autotune.learner.kernels.network import MEAN, SPREAD, Network, add_row, clear, output
from autotune.learner.kernels.sight import Eyes, Singles, look, look_at_option
from autotune.process.kernels.rules import winner_of
from autotune.rules.kernels import codes, draws
from autotune.rules.kernels.codes import FAULT, OVER, SEAT, Cell, Machine
from autotune.rules.kernels.numbers import as_float, reduced
from autotune.rules.kernels.positions import Reading, keep_position, read_counter
from autotune.rules.kernels.run import run

FAULTY = -1  # in place of an option: taking the one in `picks` leads to a fault
NO_GAIN = codes.NO_EVENT
_WORK_OF_A_FEATURE = 2  # in instructions that take as long
_WORK_OF_A_ROW = 3
_WORK_OF_AN_OPTION = 20


@dataclass(frozen=True, eq=False)
class Prizes(Bundle):
    """What a seat plays for."""

    event: int  # of the log, that adds to it; or NO_GAIN
    sign: int
    by_winner: Floats  # by seat and winning seat: what the ending is worth
    by_ending: Floats  # by label
    counters: Table[Reading]  # that add to it at the end


@dataclass(frozen=True, eq=False)
class Barred(Bundle):
    """An option that some seats may not take, while they have another."""

    seats: Ints  # by seat: whether it is barred
    stops: Ints  # by instruction: whether the bar holds there
    top: int  # this and the next are the option
    bottom: int


@dataclass
class Weighed:
    """The last choice."""

    best: float  # the value of its best option, with what that gains at once
    work: int
    held: int  # features, that the hidden layer has the sum of


@dataclass(frozen=True, eq=False)
class Weigher(Bundle):
    machine: Machine
    eyes: Eyes
    prizes: Prizes
    barred: Barred
    network: Network
    looks_ahead: Ints  # by instruction
    saved: Table[Cell]  # room for the position
    values: Floats  # by option; -inf for a barred one
    weighed: Table[Weighed]  # one row
    hidden: Singles
    held_rows: SmallInts
    held_amounts: Singles
    changes: Singles  # by row. All are 0 between two positions


@inline
def gain_in_log(machine: Machine, prizes: Prizes, first: int) -> float:
    gain = 0.0
    for entry in range(unsigned(first), unsigned(machine.state[0].logged)):
        event = machine.log[entry]
        if event.what == prizes.event:
            gain += as_float(event.top, event.bottom) if event.what >= 0 else 1.0
    return prizes.sign * gain


@inner
def worth_of_ending(machine: Machine, prizes: Prizes, seat: int) -> float:
    ending = machine.cells[machine.code[machine.state[0].at].a].top
    worth = prizes.by_ending[ending]
    winner = winner_of(machine)
    if winner >= 0:
        worth += prizes.by_winner[seat, (winner + machine.cells[SEAT].top - 1) % machine.players]
    for counter in range(len(prizes.counters)):
        worth += read_counter(machine, prizes.counters[counter])
    return float(prizes.sign * worth)


@inline
def _apply_changes(weigher: Weigher, rows: SmallInts, count: int) -> None:
    for at in range(unsigned(count)):
        row = unsigned(rows[at])
        if weigher.changes[row]:
            add_row(weigher.hidden, weigher.network.weights, row, weigher.changes[row])
            weigher.changes[row] = 0
            weigher.weighed[0].work += _WORK_OF_A_ROW


@inner
def _value_of_sight(weigher: Weigher) -> float:
    """The options of a choice are much alike, so only what differs from the last is added."""
    eyes = weigher.eyes
    network = weigher.network
    weighed = weigher.weighed[0]
    seen = eyes.seen[0]
    for at in range(unsigned(seen)):
        weigher.changes[unsigned(network.row_of[unsigned(eyes.slots[at])])] += eyes.amounts[at]
    for at in range(unsigned(weighed.held)):
        weigher.changes[unsigned(weigher.held_rows[at])] -= weigher.held_amounts[at]
    _apply_changes(weigher, weigher.held_rows, weighed.held)
    for at in range(unsigned(seen)):
        weigher.held_rows[at] = network.row_of[unsigned(eyes.slots[at])]
        weigher.held_amounts[at] = eyes.amounts[at]
    _apply_changes(weigher, weigher.held_rows, seen)
    weighed.held = seen
    weighed.work += _WORK_OF_A_FEATURE * seen + _WORK_OF_AN_OPTION
    return float(network.scale[MEAN] + network.scale[SPREAD] * output(network, weigher.hidden))


@inner
def look_after(weigher: Weigher, option: int) -> tuple[int, float]:
    """See what follows an option of the open choice. The machine is then put back.

    Gives the kind of the next stop, or FAULT; and what is gained by then, an ending included.
    """
    machine = weigher.machine
    state = machine.state[0]
    stop = state.at
    seat = machine.cells[SEAT].top - 1
    if not weigher.looks_ahead[unsigned(stop)]:
        look(machine, weigher.eyes, seat)
        look_at_option(machine, weigher.eyes, draws.face_of(machine, option))
        return codes.CHOOSE, 0.0
    used = state.used
    logged = state.logged
    machine.picks[0] = option
    reached = run(machine) if draws.take(machine, stop) else FAULT
    gain = gain_in_log(machine, weigher.prizes, logged)
    weigher.weighed[0].work += state.work
    weigher.eyes.seen[0] = 0
    if reached == OVER:
        gain += worth_of_ending(machine, weigher.prizes, seat)
    elif reached != FAULT:
        look(machine, weigher.eyes, seat)
    state.at = stop
    state.used = used
    state.logged = logged
    keep_position(machine, weigher.saved, stop, True)
    return reached, gain


@inline
def _is_barred(weigher: Weigher, option: int) -> bool:
    machine = weigher.machine
    barred = weigher.barred
    if not (barred.seats[machine.cells[SEAT].top - 1] and barred.stops[machine.state[0].at]):
        return False
    has_another = False
    for other in range(machine.draw[0].sides):
        top, bottom = draws.face_of(machine, other)
        is_it = reduced(top, bottom) == (barred.top, barred.bottom)
        if other == option and not is_it:
            return False
        has_another |= not is_it
    return has_another


@inner
def weigh(weigher: Weigher) -> int:
    """Fill in `values` for the open choice, and give the best option: the first, of equals."""
    machine = weigher.machine
    weighed = weigher.weighed[0]
    weighed.best = -np.inf
    weighed.work = 0
    weighed.held = 0
    clear(weigher.hidden)
    keep_position(machine, weigher.saved, machine.state[0].at, False)
    best = 0
    for option in range(machine.draw[0].sides):
        if _is_barred(weigher, option):
            weigher.values[option] = -np.inf
            continue
        reached, value = look_after(weigher, option)
        if reached == FAULT:
            return FAULTY
        if reached != OVER:
            value += _value_of_sight(weigher)
        weigher.values[option] = value
        if value > weighed.best:
            weighed.best = value
            best = option
    return best


@hot
def choose(weigher: Weigher, _: int, unused: tuple[int, int]) -> tuple[int, int]:
    """`weigh`, as a Callback. Gives the option and the work.

    An option that leads to a fault is given too, so that play comes to the fault and tells of it.
    """
    option = weigh(weigher)
    option = weigher.machine.picks[0] if option == FAULTY else option
    return int(option), int(weigher.weighed[0].work)
