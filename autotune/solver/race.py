"""Several players whose pawns don't meet. Each plays the same game, so one pawn tells all.

A seat gets its t-th turn if no seat before it has won in t turns, and none after it in t - 1. The
pawns are independent, so those chances multiply.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Floats, Ints
from autotune.core.clock import checkpoint
from autotune.core.estimate import Unknown
from autotune.process import reach
from autotune.process.chain import Chain
from autotune.process.funded import unit_of
from autotune.process.names import Ending
from autotune.process.seats import NOBODY, changes_lead
from autotune.solver.kernels.levels import BROKE, DOUBT, LANES, MOVES, REACHED
from autotune.solver.kernels.steps import find_leaders, play_turns
from autotune.solver.purses import Carrier

_MOVES, _WINS, _OUT, _STUCK = range(4)  # the columns of a log, which has a row for each turn
_MOST_WORK = 8_000_000_000  # rows times turns
_WORK_AT_A_GO = 100_000_000  # between two looks at the clock
_TURN = 1_000  # what a turn costs besides its rows
_FIRST_TURNS = 32
_LEFT = 1e-15  # the chance that the table still plays, when the sums stop
_HIDDEN = 1e-13  # the most chance that a cap on money, or dropped cells, may hide
_GAINS_IN_A_ROW = 256  # the room above the starting money; unused levels cost nothing
_NEGLIGIBLE = 1e-19  # a cell of money in one turn
_JOINT_STATES, _JOINT_WORK = 100_000, 3e6  # states of all the pawns, and those times the rounds


class Race(NamedTuple):
    wins: Floats  # by seat
    rounds: float
    moves: float  # of all the players
    ends: bool  # if not, rounds and moves are infinite
    nobody: float  # wins
    playing: Floats  # the chance that the table plays on after 0, 1, 2, ... rounds


class _Played(NamedTuple):
    log: Floats
    playing: float  # the chance that the pawn plays on after it


def _too_long() -> Unknown:
    return Unknown("is out of reach: the race, or a turn of it, is too long to follow.")


def race(chain: Chain, seats: int) -> Race:
    """For a chain that is the whole of what one seat plays."""
    fate = _fates(chain)
    fate[~reach.leading_to(chain, chain.ending != 0)] = _STUCK
    if fate[chain.start]:
        return Race(np.zeros(seats), 0, 0, False, 1, np.ones(1))
    return _race_of(_turns(chain, fate), seats)


def race_for_money(chain: Chain, seats: int, start: int) -> Race:
    """For a chain that surely ends, in which a player who goes bankrupt is out."""
    unit = unit_of(chain.cost)
    rise = -chain.cost // unit
    level = start // unit
    room = min(_GAINS_IN_A_ROW * max(int(rise.max()), 0), limits.MONEY_CELLS // 100)
    worth = np.zeros((chain.size, LANES))
    worth[:, REACHED] = chain.ending == Ending.FINISH
    worth[:, BROKE] = chain.ending == Ending.HOLE
    levels = range(level, level + room + 1)
    risk = np.ones(chain.size)
    carrier = Carrier(chain, rise, chain.ending == 0, worth, risk, levels, by_turns=True)
    return _race_of(_turns_for_money(carrier), seats)


def _fates(chain: Chain) -> Ints:
    return np.asarray(np.where(chain.ending == Ending.FINISH, _WINS, _OUT) * (chain.ending != 0))


def _turns(chain: Chain, fate: Ints) -> Iterator[_Played]:
    due = np.zeros((int(chain.turns.max()) + 1, chain.size))
    due[0, chain.start] = 1
    rows = (chain.first, chain.target, chain.chance, chain.turns)
    work = len(chain.source) + _TURN
    log = np.zeros((0, _STUCK + 1))
    while len(log) * work < _MOST_WORK:
        checkpoint()
        turns = min(max(_FIRST_TURNS, len(log) // 4), _WORK_AT_A_GO // work + 1)
        more = np.zeros((turns, log.shape[1]))
        if not play_turns(*rows, fate, due, len(log), more, _WORK_AT_A_GO):
            break
        log = np.vstack([log, more])
        yield _Played(log, due.sum())


def _turns_for_money(carrier: Carrier) -> Iterator[_Played]:
    log = np.zeros((0, LANES))
    while True:
        more = np.zeros((max(_FIRST_TURNS, len(log) // 4), LANES))
        carrier.carry(more, _NEGLIGIBLE, 0.0, len(log))
        log = np.vstack([log, more])
        if log[:, DOUBT].sum() > _HIDDEN:
            raise Unknown("is out of reach: money can grow too far.")
        never_stuck = np.zeros(len(log))
        yield _Played(
            np.column_stack([log[:, [MOVES, REACHED, BROKE]], never_stuck]), carrier.playing
        )


def _race_of(turns: Iterator[_Played], seats: int) -> Race:
    for log, playing in turns:
        stopped = log[:, _OUT:].sum()
        if seats * playing * (playing + stopped) ** (seats - 1) < _LEFT:
            break
    else:
        raise _too_long()
    # The chance that a pawn has not won after 0, 1, 2, ... turns, summed from the small end.
    not_won = np.append(np.cumsum(log[::-1, _WINS])[::-1], 0) + playing + stopped
    out = np.append(0, np.cumsum(log[:, _OUT]))
    seat = np.arange(seats)[:, None]
    gets_turn = not_won[1:] ** seat * not_won[:-1] ** (seats - 1 - seat)
    return Race(
        wins=gets_turn @ log[:, _WINS],
        rounds=float((not_won[:-1] ** seats - out[:-1] ** seats).sum()),
        moves=float((gets_turn @ log[:, _MOVES]).sum()),
        ends=not log[:, _STUCK].any(),
        nobody=float(stopped**seats),
        playing=not_won**seats - out**seats,
    )


def can_follow_all(states: float, seats: int, rounds: float) -> bool:
    return bool(states**seats <= _JOINT_STATES and states**seats * rounds <= _JOINT_WORK)


def lead_changes(chain: Chain, seats: int) -> float:
    """Follow all the pawns at once, and who led last. Each turn must be one move."""
    from scipy.sparse import coo_array

    size = chain.size
    out = np.flatnonzero((chain.ending != 0) & (chain.ending != Ending.FINISH))
    ends = (np.append(chain.target, out), np.append(chain.source, out))
    move = coo_array((np.append(chain.chance, np.ones(len(out))), ends), (size, size)).tocsr()
    states = np.indices((size,) * seats).reshape(seats, -1).T
    leader = np.empty(len(states), np.int64)
    find_leaders(np.ascontiguousarray(reach.standings(chain)[states]), leader)
    endings = chain.ending[states]
    playing = (endings == Ending.NONE).any(axis=1) & (endings != Ending.FINISH).all(axis=1)
    last = np.append(np.arange(seats), NOBODY)[:, None]
    changes = np.frompyfunc(changes_lead, 2, 1)(last.T, last).astype(bool)[:, leader]
    mass = np.zeros((seats + 1, len(states)))  # by the last leader, and then for none yet
    mass[NOBODY, np.ravel_multi_index([chain.start] * seats, (size,) * seats)] = 1
    total = 0.0
    while mass.sum() > _LEFT:
        checkpoint()
        for seat in range(seats):
            turned = np.moveaxis(mass.reshape(-1, size, size ** (seats - 1 - seat)), 1, 0)
            moved = np.asarray(move @ turned.reshape(size, -1)).reshape(turned.shape)
            mass = np.moveaxis(moved, 0, 1).reshape(mass.shape)
            changing = (mass * changes).sum(axis=0)
            total += float(changing.sum())
            mass = mass * ~changes
            mass[leader, np.arange(len(states))] += changing
            mass *= playing
    return total
