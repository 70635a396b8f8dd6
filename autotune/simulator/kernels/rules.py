"""Playing games of rules with random draws."""

from dataclasses import dataclass

from autotune.core.arrays import Floats, Ints, unsigned
from autotune.core.bundles import Bundle
from autotune.core.callbacks import Callback, call_at
from autotune.core.jit import hot, inline, inner
from autotune.core.random import Seed, branch, uniform
from autotune.core.records import Table
from autotune.process.kernels.keys import MISSING
from autotune.process.kernels.process import Process
from autotune.process.kernels.rules import Logged, find, winner_of
from autotune.rules.kernels import codes, draws
from autotune.rules.kernels.codes import EVEN, FAULT, OVER, SEAT, Machine
from autotune.rules.kernels.draws import NO_FAULT
from autotune.rules.kernels.lists import value_in
from autotune.rules.kernels.numbers import as_float, reduced
from autotune.rules.kernels.positions import (
    MOST_LITTER,
    TOO_LARGE,
    Bytes,
    Reading,
    packed,
    read_counter,
    unpack,
)
from autotune.rules.kernels.run import go_on, log_offer

CUT = -1  # in place of an ending


@dataclass
class Played:
    moves: int
    turns: int
    ending: int  # a label
    winner: int  # a seat from 0, or as `winner_of` gives it
    work: int


@dataclass
class Watch:
    """The events that add to a tally."""

    lowest: int  # this and the next are kinds of event
    highest: int
    is_option: int  # so that only events with this value count
    top: int
    bottom: int


@dataclass
class Sum:
    """Of one tally in one game."""

    total: float
    moves: int  # this and the next are until it was first added to
    turns: int  # 0 if it never was


@dataclass(frozen=True, eq=False)
class Record(Bundle):
    """What to note of some games, and the room for it."""

    watches: Table[Watch]
    readings: Table[Reading]
    games: Table[Played]
    sums: Table[Sum]  # by game, and within that by watch
    finals: Floats  # by game and reading
    over_time: Floats  # by time and reading, summed over the games. It may have no rows
    first_game: int  # its number
    by_turns: int  # or else time goes by moves: in `over_time`, and in the next two
    counted_from: int
    longest: int
    most_work: int  # of one game


@dataclass(frozen=True, eq=False)
class Seated(Bundle):
    """Who chooses. A seat that is neither strong nor has a style picks at random."""

    policy: Process[Logged]  # if it has any positions, it chooses for all
    mistakes: Floats  # one entry: the chance that a style or strong play is not followed
    strong: Callback
    is_strong: Ints  # by seat
    work: Ints  # one entry: of strong play's last choice


@inner
def _choose(seed: Seed, machine: Machine, policy: Process[Logged]) -> None:
    """By the chances of the policy's steps."""
    node = find(machine, policy, False)
    assert node != MISSING
    left = uniform(seed)
    first = policy.first[node]
    for step in range(first, policy.first[node + 1]):
        if policy.chance[step]:
            machine.picks[0] = step - first
            left = left - policy.chance[step]
            if left < 0:
                break


@inline
def _trace_draw(machine: Machine, stop: int) -> None:
    """Dice in a notation, such as "10d6", are left out: their rarest sums are no surprise."""
    draw = machine.draw[0]
    op = machine.code[unsigned(stop)].op
    if op == codes.CHANCE or op == codes.PICK or (op == codes.DEAL and draw.dice):
        lightest = draw.total
        for side in range(draw.sides):
            weight = machine.weights[unsigned(side)]
            lightest = min(lightest, weight) if weight else lightest
        machine.trace.rarest[unsigned(stop)] += draw.dice * lightest / draw.total
    elif draw.weights == EVEN:
        machine.trace.rarest[unsigned(stop)] += draw.dice / draw.sides


@inline
def _pick(seed: Seed, machine: Machine, seated: Seated) -> None:
    """An outcome of the open stop."""
    stop = machine.state[0].at
    seated.work[0] = 0
    draws.throw(seed, machine)
    if len(machine.trace.rarest):
        _trace_draw(machine, stop)
    if machine.code[unsigned(stop)].op == codes.CHOOSE:
        if len(seated.policy.first) > 1:
            _choose(seed, machine, seated.policy)
        elif seated.is_strong[machine.cells[SEAT].top - 1]:
            if uniform(seed) >= seated.mistakes[0]:
                option, work = call_at(seated.strong.code, seated.strong.data, 0, (0, 0))
                machine.picks[0] = option
                seated.work[0] = work
        elif draws.is_styled(machine, stop) and uniform(seed) >= seated.mistakes[0]:
            machine.picks[0] = draws.styled_side(machine, stop)
        log_offer(machine, value_in(machine, machine.code[stop].a))


@hot
def pick_once(seed: Seed, machine: Machine, seated: Seated) -> None:
    """`_pick`, for Python."""
    _pick(seed, machine, seated)


@inline
def _draw(seed: Seed, machine: Machine, seated: Seated) -> bool:
    """Pick an outcome at the stop, and take it. False on a fault."""
    state = machine.state[0]
    stop = state.at
    state.fault = draws.open_draw(machine)
    if state.fault != NO_FAULT:
        return False
    _pick(seed, machine, seated)
    return draws.take(machine, stop)


@inline
def _is_counted(record: Record, game: Played) -> bool:
    if record.by_turns:
        return record.counted_from <= game.turns < record.longest
    return game.moves > record.counted_from


@inline
def _note_log(machine: Machine, record: Record, number: int) -> None:
    game = record.games[number]
    watches = len(record.watches)
    for entry in range(unsigned(machine.state[0].logged)):
        event = machine.log[entry]
        for index in range(watches if _is_counted(record, game) else 0):
            watch = record.watches[unsigned(index)]
            if not watch.lowest <= event.what <= watch.highest:
                continue
            if watch.is_option and reduced(event.top, event.bottom) != (watch.top, watch.bottom):
                continue
            own = record.sums[unsigned(number * watches + index)]
            own.total += as_float(event.top, event.bottom) if event.what >= 0 else 1.0
            if not own.turns:
                own.moves = game.moves
                own.turns = game.turns + 1
        game.turns += event.what == codes.TURNED
    machine.state[0].logged = 0


@inner
def _note_counters(machine: Machine, record: Record, begin: int, end: int) -> None:
    for index in range(len(record.readings)):
        value = read_counter(machine, record.readings[index])
        for time in range(begin, min(end, len(record.over_time))):
            record.over_time[time, index] += value


@hot
def play_games(
    seeds: Seed,
    machine: Machine,
    start: Bytes,
    seated: Seated,
    record: Record,
) -> int:
    """Gives how many are played: fewer if the next has a fault, or is cut for its work.

    Each game has a seed of its own, made from the first of `seeds` in the second.
    """
    state = machine.state[0]
    seed = seeds[1:]
    for number in range(len(record.games)):
        game = record.games[number]
        op = codes.PAUSE
        state.logged = 0
        seed[0] = branch(seeds, record.first_game + number)
        unpack(machine, start, 0)
        machine.cells[SEAT].top = 1  # which the key may leave out
        noted = 0  # rows of `over_time`
        while op != OVER:
            is_move = draws.is_move(machine, state.at)
            if is_move or record.by_turns:
                time = game.turns if record.by_turns else game.moves
                if noted <= time and noted < len(record.over_time):
                    _note_counters(machine, record, noted, time + 1)
                    noted = time + 1
                if time >= record.longest:
                    break
            if state.used - state.kept > MOST_LITTER:
                if packed(machine) == TOO_LARGE:
                    state.fault = codes.LARGE_POSITION
                    return number
                unpack(machine, machine.key, 0)
            game.moves += is_move
            op = go_on(machine) if _draw(seed, machine, seated) else FAULT
            game.work += state.work + machine.draw[0].dice + seated.work[0]
            if op == FAULT or game.work > record.most_work:
                state.fault = state.fault if op == FAULT else NO_FAULT
                return number
            _note_log(machine, record, number)
        game.ending = CUT
        game.winner = CUT
        if op == OVER:
            game.ending = machine.cells[machine.code[state.at].a].top
            game.winner = winner_of(machine)
            if game.winner >= 0:
                game.winner = (game.winner + machine.cells[SEAT].top - 1) % machine.players
            if noted < len(record.over_time):
                _note_counters(machine, record, noted, len(record.over_time))
        for index in range(len(record.readings)):
            record.finals[number, index] = read_counter(machine, record.readings[index])
    return len(record.games)
