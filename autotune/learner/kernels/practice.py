"""Games that the learner plays: to learn from, or to be scored by.

A seat's choices in one game form a trail. The value that each position turned out to have is its
λ-return (Sutton, 1988), less whatever was given away on purpose by trying another option.
"""

from dataclasses import dataclass

from autotune.core.arrays import Floats, Ints, SmallInts, unsigned
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, inline, inner
from autotune.core.random import Seed, below, branch, uniform
from autotune.core.records import Table
from autotune.learner.kernels.choosing import (
    FAULTY,
    Chooser,
    gain_in_log,
    look_after,
    weigh,
    worth_of_ending,
)
from autotune.learner.kernels.sight import MOST_FEATURES, Singles
from autotune.rules.kernels import codes, draws
from autotune.rules.kernels.codes import FAULT, OVER, SEAT
from autotune.rules.kernels.draws import NO_FAULT
from autotune.rules.kernels.positions import TOO_LARGE, Bytes, packed, unpack
from autotune.rules.kernels.run import run

LEARNER, RIVAL, OTHER = range(3)  # who has a seat. Another follows its style, or picks at random
DONE, NO_ROOM, STUCK = range(3)
_LITTER = 20_000  # cells of lists, before those that nothing holds are cleared away
_WORK_OF_A_STOP = 12  # in instructions that take as long


@dataclass
class Step:
    """One choice. Its values are of the whole game, with what was gained before it."""

    seat: int
    end: int  # of its features. It has none if the game ended there
    gained: float  # up to the position that follows it
    best: float
    taken: float
    value: float  # of that position, as it turned out


@dataclass
class Progress:
    games: int  # that are finished
    steps: int
    features: int
    work: int
    cut: int  # games that were broken off


@dataclass(frozen=True, eq=False)
class Notes(Bundle):
    """Room for some games. With no room for steps, they are only scored."""

    progress: Table[Progress]  # one row
    scores: Floats  # by game and seat
    steps: Table[Step]
    slots: SmallInts
    amounts: Singles
    later: Floats  # room, by seat


@dataclass
class Drill:
    first_game: int  # its number
    most_work: int  # of one game
    exploring: float  # the chance to try any option
    trace_decay: float  # λ


@inline
def _note_step(chooser: Chooser, notes: Notes, option: int, gained: float) -> bool:
    """False if there is no room."""
    progress = notes.progress[0]
    if progress.steps == len(notes.steps) or progress.features + MOST_FEATURES > len(notes.slots):
        return False
    step = notes.steps[progress.steps]
    step.seat = chooser.machine.cells[SEAT].top - 1
    step.best = gained + chooser.weighed[0].best
    step.taken = gained + chooser.values[option]
    step.gained = gained + look_after(chooser, option)[1]
    eyes = chooser.eyes
    for at in range(unsigned(eyes.seen[0])):
        notes.slots[unsigned(progress.features) + at] = eyes.slots[at]
        notes.amounts[unsigned(progress.features) + at] = eyes.amounts[at]
    progress.features += eyes.seen[0]
    step.end = progress.features
    progress.steps += 1
    return True


@inline
def _look_back(notes: Notes, first: int, decay: float, is_open: bool) -> None:
    """`later` has what each seat ended with. If that `is_open`, its last guess stands for it."""
    steps = notes.steps
    for at in range(first, notes.progress[0].steps if is_open else first):
        notes.later[steps[at].seat] = steps[at].taken
    for at in range(notes.progress[0].steps - 1, first - 1, -1):
        step = steps[at]
        later = notes.later[step.seat]
        step.value = later - step.gained
        notes.later[step.seat] = step.best + decay * (later - step.taken)


@inner
def _play(
    seed: Seed, learner: Chooser, rival: Chooser, seats: Ints, drill: Drill, notes: Notes
) -> int:
    """One game, from where the machine stands."""
    machine = learner.machine
    stakes = learner.stakes
    state = machine.state[0]
    progress = notes.progress[0]
    first_step = progress.steps
    gained = 0.0
    work = 0
    op = codes.PAUSE
    while op != OVER and work < drill.most_work:
        if state.used - state.kept > _LITTER:
            if packed(machine) == TOO_LARGE:
                return STUCK
            unpack(machine, machine.key, 0)
        stop = state.at
        state.logged = 0
        if draws.open_draw(machine) != NO_FAULT:
            return STUCK
        draws.throw(seed, machine)
        who = seats[machine.cells[SEAT].top - 1]
        if op == codes.CHOOSE and who != OTHER:
            chooser = learner if who == LEARNER else rival
            option = weigh(chooser)
            if option == FAULTY:
                return STUCK
            if len(notes.steps):
                if uniform(seed) < drill.exploring:
                    option = below(seed, machine.draw[0].sides)
                if not _note_step(chooser, notes, option, gained):
                    return NO_ROOM
            machine.picks[0] = option
            work += chooser.weighed[0].work
        elif op == codes.CHOOSE and draws.is_styled(machine, stop):
            machine.picks[0] = draws.styled_side(machine, stop)
        if stakes.event == codes.MOVED and draws.is_move(machine, stop):
            gained += stakes.sign
        op = run(machine) if draws.take(machine, stop) else FAULT
        if op == FAULT:
            return STUCK
        gained += gain_in_log(machine, stakes, 0)
        work += state.work + _WORK_OF_A_STOP
    for seat in range(machine.players):
        notes.later[seat] = gained + (worth_of_ending(machine, stakes, seat) if op == OVER else 0)
        notes.scores[progress.games, seat] = notes.later[seat]
    # A game that never ends is won by nobody, but a total may yet grow.
    is_open = op != OVER and stakes.event != codes.NO_EVENT
    _look_back(notes, first_step, drill.trace_decay, is_open)
    progress.work += work
    progress.cut += op != OVER
    return DONE


@hot
def practise(
    seeds: Seed,
    start: Bytes,
    learner: Chooser,
    rival: Chooser,
    seats: Ints,
    drills: Table[Drill],
    notes: Notes,
) -> int:
    """Both choosers have the same machine. Each game has a seed of its own, as in `play_games`."""
    machine = learner.machine
    progress = notes.progress[0]
    seed = seeds[1:]
    while progress.games < len(notes.scores):
        seed[0] = branch(seeds, drills[0].first_game + progress.games)
        unpack(machine, start, 0)
        machine.cells[SEAT].top = 1
        status = _play(seed, learner, rival, seats, drills[0], notes)
        if status != DONE:
            return status
        progress.games += 1
    return DONE
