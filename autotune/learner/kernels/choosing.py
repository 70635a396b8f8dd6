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
from autotune.rules.kernels.numbers import as_float
from autotune.rules.kernels.positions import Reading, keep_position, read_counter
from autotune.rules.kernels.run import run

FAULTY = -1  # in place of an option: taking the one in `picks` leads to a fault
NO_GAIN = codes.NO_EVENT
_WORK_OF_A_FEATURE = 2  # in instructions that take as long
_WORK_OF_A_ROW = 3
_WORK_OF_AN_OPTION = 20


@dataclass(frozen=True, eq=False)
class Stakes(Bundle):
    """What a seat plays for."""

    event: int  # of the log, that adds to it; or NO_GAIN
    sign: int
    by_winner: Floats  # by seat and winning seat: what the ending is worth
    by_ending: Floats  # by label
    counters: Table[Reading]  # that add to it at the end


@dataclass
class Weighed:
    """The last choice."""

    best: float  # the value of its best option, with what that gains at once
    work: int
    held: int  # features, that the hidden layer has the sum of


@dataclass(frozen=True, eq=False)
class Chooser(Bundle):
    machine: Machine
    eyes: Eyes
    stakes: Stakes
    network: Network
    looks_ahead: Ints  # by instruction
    saved: Table[Cell]  # room for the position
    values: Floats  # by option
    weighed: Table[Weighed]  # one row
    hidden: Singles
    held_rows: SmallInts
    held_amounts: Singles
    changes: Singles  # by row. All are 0 between two positions


@inline
def gain_in_log(machine: Machine, stakes: Stakes, first: int) -> float:
    gain = 0.0
    for entry in range(unsigned(first), unsigned(machine.state[0].logged)):
        event = machine.log[entry]
        if event.what == stakes.event:
            gain += as_float(event.top, event.bottom) if event.what >= 0 else 1.0
    return stakes.sign * gain


@inner
def worth_of_ending(machine: Machine, stakes: Stakes, seat: int) -> float:
    ending = machine.cells[machine.code[machine.state[0].at].a].top
    worth = stakes.by_ending[ending]
    winner = winner_of(machine)
    if winner >= 0:
        worth += stakes.by_winner[seat, (winner + machine.cells[SEAT].top - 1) % machine.players]
    for counter in range(len(stakes.counters)):
        worth += read_counter(machine, stakes.counters[counter])
    return float(stakes.sign * worth)


@inline
def _apply_changes(chooser: Chooser, rows: SmallInts, count: int) -> None:
    for at in range(unsigned(count)):
        row = unsigned(rows[at])
        if chooser.changes[row]:
            add_row(chooser.hidden, chooser.network.weights, row, chooser.changes[row])
            chooser.changes[row] = 0
            chooser.weighed[0].work += _WORK_OF_A_ROW


@inner
def _value_of_sight(chooser: Chooser) -> float:
    """The options of a choice are much alike, so only what differs from the last is added."""
    eyes = chooser.eyes
    network = chooser.network
    weighed = chooser.weighed[0]
    seen = eyes.seen[0]
    for at in range(unsigned(seen)):
        chooser.changes[unsigned(network.row_of[unsigned(eyes.slots[at])])] += eyes.amounts[at]
    for at in range(unsigned(weighed.held)):
        chooser.changes[unsigned(chooser.held_rows[at])] -= chooser.held_amounts[at]
    _apply_changes(chooser, chooser.held_rows, weighed.held)
    for at in range(unsigned(seen)):
        chooser.held_rows[at] = network.row_of[unsigned(eyes.slots[at])]
        chooser.held_amounts[at] = eyes.amounts[at]
    _apply_changes(chooser, chooser.held_rows, seen)
    weighed.held = seen
    weighed.work += _WORK_OF_A_FEATURE * seen + _WORK_OF_AN_OPTION
    return float(network.scale[MEAN] + network.scale[SPREAD] * output(network, chooser.hidden))


@inner
def look_after(chooser: Chooser, option: int) -> tuple[int, float]:
    """See what follows an option of the open choice. The machine is then put back.

    Gives the kind of the next stop, or FAULT; and what is gained by then, an ending included.
    """
    machine = chooser.machine
    state = machine.state[0]
    stop = state.at
    seat = machine.cells[SEAT].top - 1
    if not chooser.looks_ahead[unsigned(stop)]:
        look(machine, chooser.eyes, seat)
        look_at_option(machine, chooser.eyes, draws.face_of(machine, option))
        return codes.CHOOSE, 0.0
    used = state.used
    logged = state.logged
    machine.picks[0] = option
    reached = run(machine) if draws.take(machine, stop) else FAULT
    gain = gain_in_log(machine, chooser.stakes, logged)
    chooser.weighed[0].work += state.work
    chooser.eyes.seen[0] = 0
    if reached == OVER:
        gain += worth_of_ending(machine, chooser.stakes, seat)
    elif reached != FAULT:
        look(machine, chooser.eyes, seat)
    state.at = stop
    state.used = used
    state.logged = logged
    keep_position(machine, chooser.saved, stop, True)
    return reached, gain


@inner
def weigh(chooser: Chooser) -> int:
    """Fill in `values` for the open choice, and give the best option: the first, of equals."""
    machine = chooser.machine
    weighed = chooser.weighed[0]
    weighed.best = -np.inf
    weighed.work = 0
    weighed.held = 0
    clear(chooser.hidden)
    keep_position(machine, chooser.saved, machine.state[0].at, False)
    best = 0
    for option in range(machine.draw[0].sides):
        reached, value = look_after(chooser, option)
        if reached == FAULT:
            return FAULTY
        if reached != OVER:
            value += _value_of_sight(chooser)
        chooser.values[option] = value
        if value > weighed.best:
            weighed.best = value
            best = option
    return best


@hot
def choose(chooser: Chooser, _: int, unused: tuple[int, int]) -> tuple[int, int]:
    """`weigh`, as a Callback. Gives the option and the work.

    An option that leads to a fault is given too, so that play comes to the fault and tells of it.
    """
    option = weigh(chooser)
    option = chooser.machine.picks[0] if option == FAULTY else option
    return int(option), int(chooser.weighed[0].work)
