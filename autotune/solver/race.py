"""Several players whose pawns don't meet. Each plays the same chain, so one pawn tells all."""

from typing import NamedTuple

import numpy as np

from autotune.core.chain import Chain, Ending, Floats, Ints
from autotune.core.errors import NoValue
from autotune.solver import graph
from autotune.solver.kernels.steps import play_turns

_MOVES, _WINS, _OUT, _STUCK = range(4)
_BUDGET = 8_000_000_000
_LEFT = 1e-15  # the chance that the table still plays, when the sums stop
_JOINT_STATES = 100_000


class Race(NamedTuple):
    wins: Floats  # by seat
    rounds: float
    moves: float  # of all the players
    ends: bool  # if not, rounds and moves are infinite


def race(chain: Chain, seats: int) -> Race:
    fate = np.where(chain.ending == Ending.FINISH, _WINS, _OUT) * (chain.ending != 0)
    fate[~graph.leading_to(chain, chain.ending != 0)] = _STUCK
    if fate[chain.start]:
        return Race(np.zeros(seats), 0, 0, False)
    due = np.zeros((int(chain.turns.max()) + 1, chain.size))
    due[0, chain.start] = 1
    log = np.zeros((0, 4))
    while True:
        more = np.zeros((max(32, len(log) // 4), 4))
        rows = (chain.first, chain.target, chain.chance, chain.turns)
        too_long = len(log) * (len(chain.source) + 1000) > _BUDGET
        if too_long or not play_turns(*rows, fate, due, len(log), more):
            raise NoValue("is out of reach: the race, or a turn of it, is too long to follow.")
        log = np.vstack([log, more])
        playing, stopped = due.sum(), log[:, _OUT:].sum()
        if seats * playing * (playing + stopped) ** (seats - 1) < _LEFT:
            break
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
    )


def ranks(chain: Chain) -> Ints:
    """Who leads: the furthest on. A player who has won is ahead, and one who is out can't lead."""
    rank = np.where(chain.ending == Ending.NONE, chain.progress, -1)
    rank[chain.ending == Ending.FINISH] = chain.progress.max() + 1
    return rank


def exact_lead_changes(chain: Chain, seats: int, rounds: float) -> float | None:
    """Follow all the pawns at once. None where that is too large, or a turn is not one move."""
    size = chain.size
    if size**seats > _JOINT_STATES or size**seats * rounds > 3e6 or (chain.turns != 1).any():
        return None
    from scipy.sparse import coo_array

    out = np.flatnonzero((chain.ending != 0) & (chain.ending != Ending.FINISH))
    ends = (np.append(chain.target, out), np.append(chain.source, out))
    move = coo_array((np.append(chain.chance, np.ones(len(out))), ends), (size, size)).tocsr()
    states = np.indices((size,) * seats)
    rank = ranks(chain)[states]
    ahead = (rank == rank.max(axis=0)) & (rank >= 0)
    ahead &= ahead.sum(axis=0) == 1
    level = ~ahead.any(axis=0)
    endings = chain.ending[states]
    playing = (endings == Ending.NONE).any(axis=0) & (endings != Ending.FINISH).all(axis=0)
    mass = np.zeros((seats + 1, *level.shape))  # by the last leader, and then for none yet
    mass[(seats, *[chain.start] * seats)] = 1
    changes = 0.0
    while mass.sum() > _LEFT:
        for seat in range(1, seats + 1):
            turned = np.moveaxis(mass, seat, 0)
            mass = np.moveaxis((move @ turned.reshape(size, -1)).reshape(turned.shape), 0, seat)
            total = mass.sum(axis=0)
            changes += float(((total - mass[:seats]) * ahead).sum())
            mass *= level & playing
            mass[:seats] += total * (ahead & playing)
    return changes
