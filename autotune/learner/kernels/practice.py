"""Games that the learner plays: to learn from, or to be scored by.

A seat's choices in one game form a trail. The value that each position turned out to have is its
λ-return (Sutton, 1988), less whatever was given away on purpose by trying another option.
"""

from dataclasses import dataclass

import numpy as np

from autotune.core.arrays import Floats, Ints, SmallInts, unsigned
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, inline, inner
from autotune.core.random import Seed, below, branch, uniform
from autotune.core.records import Table
from autotune.learner.kernels.choosing import (
    FAULTY,
    Weigher,
    gain_in_log,
    look_after,
    weigh,
    worth_of_ending,
)
from autotune.learner.kernels.sight import MOST_FEATURES, Singles
from autotune.rules.kernels import codes, draws
from autotune.rules.kernels.codes import FAULT, OVER, SEAT, Machine
from autotune.rules.kernels.draws import NO_FAULT
from autotune.rules.kernels.positions import MOST_LITTER, TOO_LARGE, Bytes, packed, unpack
from autotune.rules.kernels.run import run

LEARNER, RIVAL, OTHER = range(3)  # who has a seat. Another follows its style, or picks at random
DONE, NO_ROOM, STUCK = range(3)
_WORK_OF_A_STOP = 12  # in instructions that take as long


@dataclass
class TrailStep:
    """One choice. Its values are of the whole game, with what was gained before it."""

    seat: int
    end: int  # of its features. It has none if the game ended there
    gained: float  # up to the position that follows it
    best: float
    taken: float
    value: float  # of that position, as it turned out


@dataclass
class Noted:
    games: int  # that are finished
    steps: int
    features: int
    work: int
    cut: int  # games that were broken off


@dataclass(frozen=True, eq=False)
class Notebook(Bundle):
    """Room for some games. With no room for steps, they are only scored."""

    noted: Table[Noted]  # one row
    scores: Floats  # by game and seat
    steps: Table[TrailStep]
    slots: SmallInts
    amounts: Singles
    later: Floats  # room, by seat


@dataclass
class Drill:
    first_game: int  # its number
    most_work: int  # of one game
    exploring: float = 0  # the chance to try any option
    trace_decay: float = 0  # λ
    turns: int = 0  # if not 0, each game is of so many


@inline
def _note_step(weigher: Weigher, notes: Notebook, option: int, gained: float) -> bool:
    """False if there is no room."""
    noted = notes.noted[0]
    if noted.steps == len(notes.steps) or noted.features + MOST_FEATURES > len(notes.slots):
        return False
    step = notes.steps[noted.steps]
    step.seat = weigher.machine.cells[SEAT].top - 1
    step.best = gained + weigher.weighed[0].best
    step.taken = gained + weigher.values[option]
    step.gained = gained + look_after(weigher, option)[1]
    eyes = weigher.eyes
    for at in range(unsigned(eyes.seen[0])):
        notes.slots[unsigned(noted.features) + at] = eyes.slots[at]
        notes.amounts[unsigned(noted.features) + at] = eyes.amounts[at]
    noted.features += eyes.seen[0]
    step.end = noted.features
    noted.steps += 1
    return True


@inline
def _look_back(notes: Notebook, first: int, decay: float, is_open: bool) -> None:
    """`later` has what each seat ended with. If that `is_open`, its last guess stands for it."""
    steps = notes.steps
    for at in range(first, notes.noted[0].steps if is_open else first):
        notes.later[steps[at].seat] = steps[at].taken
    for at in range(notes.noted[0].steps - 1, first - 1, -1):
        step = steps[at]
        later = notes.later[step.seat]
        step.value = later - step.gained
        notes.later[step.seat] = step.best + decay * (later - step.taken)


@inline
def _turns_in_log(machine: Machine) -> int:
    turns = 0
    for entry in range(unsigned(machine.state[0].logged)):
        turns += machine.log[entry].what == codes.TURNED
    return turns


@inner
def _play(
    seed: Seed, learner: Weigher, rival: Weigher, seats: Ints, drill: Drill, notes: Notebook
) -> int:
    """One game, from where the machine stands."""
    machine = learner.machine
    prizes = learner.prizes
    state = machine.state[0]
    noted = notes.noted[0]
    first_step = noted.steps
    gained = 0.0
    work = 0
    turns = 0
    op = codes.PAUSE
    while op != OVER and work < drill.most_work:
        if state.used - state.kept > MOST_LITTER:
            if packed(machine) == TOO_LARGE:
                state.fault = codes.LARGE_POSITION
                return STUCK
            unpack(machine, machine.key, 0)
        stop = state.at
        state.logged = 0
        state.fault = draws.open_draw(machine)
        if state.fault != NO_FAULT:
            return STUCK
        draws.throw(seed, machine)
        who = seats[machine.cells[SEAT].top - 1]
        if op == codes.CHOOSE and who != OTHER:
            weigher = learner if who == LEARNER else rival
            option = weigh(weigher)
            if option == FAULTY:  # play then comes to the fault, and tells of it
                option = machine.picks[0]
            elif len(notes.steps):
                if uniform(seed) < drill.exploring:
                    tried = below(seed, machine.draw[0].sides)
                    if weigher.values[tried] > -np.inf:  # or else it is barred
                        option = tried
                if not _note_step(weigher, notes, option, gained):
                    return NO_ROOM
            machine.picks[0] = option
            work += weigher.weighed[0].work
        elif op == codes.CHOOSE and draws.is_styled(machine, stop):
            machine.picks[0] = draws.styled_side(machine, stop)
        if prizes.event == codes.MOVED and draws.is_move(machine, stop):
            gained += prizes.sign
        op = run(machine) if draws.take(machine, stop) else FAULT
        if op == FAULT:
            return STUCK
        gained += gain_in_log(machine, prizes, 0)
        work += state.work + _WORK_OF_A_STOP
        if drill.turns:
            turns += _turns_in_log(machine)
            if turns >= drill.turns:
                break
    for seat in range(machine.players):
        notes.later[seat] = gained + (worth_of_ending(machine, prizes, seat) if op == OVER else 0)
        notes.scores[noted.games, seat] = notes.later[seat]
    # A game that never ends is won by nobody, but a total may yet grow.
    is_open = op != OVER and prizes.event != codes.NO_EVENT
    _look_back(notes, first_step, drill.trace_decay, is_open)
    noted.work += work
    noted.cut += op != OVER and work >= drill.most_work
    return DONE


@hot
def practise(
    seeds: Seed,
    start: Bytes,
    learner: Weigher,
    rival: Weigher,
    seats: Ints,
    drills: Table[Drill],
    notes: Notebook,
) -> int:
    """Both weighers have the same machine. Each game has a seed of its own, as in `play_games`."""
    machine = learner.machine
    noted = notes.noted[0]
    seed = seeds[1:]
    while noted.games < len(notes.scores):
        seed[0] = branch(seeds, drills[0].first_game + noted.games)
        unpack(machine, start, 0)
        machine.cells[SEAT].top = 1
        status = _play(seed, learner, rival, seats, drills[0], notes)
        if status != DONE:
            return status
        noted.games += 1
    return DONE
