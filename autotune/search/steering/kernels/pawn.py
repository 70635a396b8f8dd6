"""Scoring a candidate of a lone pawn's game: by the low-rank update if it can be, or in full."""

from dataclasses import dataclass

from autotune.core.arrays import Flags, Ints
from autotune.core.bundles import Bundle
from autotune.core.jit import inline, inner
from autotune.games.kernels.looks import look
from autotune.games.kernels.steps import PawnLister
from autotune.process.kernels.keys import count_of
from autotune.process.kernels.moves import NO_LEG, follow_moves
from autotune.process.kernels.pawn import PawnDeed, Pieces
from autotune.process.kernels.process import DONE, NO_ROOM, STUCK, clear, list_nodes
from autotune.process.names import ANY_PIECE, MOVES, PIECES, TALLIES
from autotune.search.steering.kernels.asks import ALL_USE, AT_SIGHT, LOOK, QUICK, Ask
from autotune.search.steering.kernels.full import (
    ANY_WORK,
    WALKS_AWAY,
    Full,
    factor,
    node_at,
    rows_of,
)
from autotune.search.steering.kernels.low_rank import Bare, Update, update_means
from autotune.search.steering.kernels.means import NEVER, Means, clear_means, count_acts
from autotune.search.steering.kernels.pawn_answers import Scene, full_answer, quick_answer
from autotune.search.steering.kernels.score import ANSWERS, ILLEGAL, SOLVES, Steering
from autotune.search.steering.kernels.slots import Slots, fill
from autotune.solver.kernels.elimination import solve_right

_NEGLIGIBLE = 1e-11  # the chance of a way through a loop of portals
_PATIENCE = 8  # failures of the low-rank update, beyond its successes, before it is given up


@dataclass(frozen=True, eq=False)
class PawnTables(Bundle):
    slots: Slots
    lister: PawnLister
    bare: Bare
    update: Update
    credit: Ints  # one entry: the update is tried while it is above 0
    means: Means
    scene: Scene
    touched: Flags  # by place


@inner
def _solve_means(game: PawnTables, full: Full[PawnDeed]) -> int:
    process = full.process
    rows = full.rows
    means = game.means
    touched = game.touched
    track = game.lister.rules.track[0]
    track.open = 0
    clear(process)
    status = list_nodes(game.lister, process, ANY_WORK)
    if status == DONE:
        status = follow_moves(process, count_of(process.keys), rows, _NEGLIGIBLE)
    if status != DONE:
        return status
    if not factor(full, False):
        return NO_ROOM
    clear_means(means, game.lister.pieces)
    states = rows.counted[0].states
    left = full.work[0]
    for place in range(len(touched)):
        touched[place] = False
    for state in range(states):
        visits = full.visits[state]
        node = node_at(full, state)
        left[state] = not node.ending
        if not visits:
            continue
        touched[node.place] = True
        means.endings[node.ending] += visits if node.ending else visits * WALKS_AWAY
        for row in rows_of(full, state):
            flow = visits * rows.chance[row]
            leg = rows.last_leg[row]
            for tally in range(len(TALLIES)):
                means.totals[tally] += flow * rows.amounts[tally, row]
            while True:
                deed = process.deeds[leg.deed]
                if deed.events & ANY_PIECE:
                    count_acts(means, deed.place, deed.events, flow)
                    touched[deed.place] = True
                if leg.after == NO_LEG:
                    break
                leg = rows.legs[leg.after]
    extras = means.extras[0]
    extras.unreached = 0
    for place in range(track.first, len(touched)):
        extras.unreached += not touched[place]
    if extras.wants_variance:
        solve_right(full.factors, left[:states])
        mean = means.totals[MOVES]
        weighted = 0.0
        for state in range(states):
            weighted += full.visits[state] * left[state]
        extras.variance = max(2 * weighted - mean - mean * mean, 0.0)
    return DONE


@inline
def _unused(means: Means, pieces: Pieces) -> int:
    unused = 0
    for number in range(pieces.counted[0]):
        piece = pieces.lying[number]
        uses = 0.0
        for kind in range(len(PIECES)):
            uses += means.uses[piece.place, kind]
        unused += piece.placed and uses < NEVER
    return unused


@inline
def _solve(game: PawnTables, steering: Steering, candidate: Ints, stage: int) -> int:
    status = steering.status[0]
    if stage <= QUICK and not fill(game.slots, game.lister.rules, candidate):
        return ILLEGAL
    if stage == AT_SIGHT:
        return DONE
    updated = False
    if stage == QUICK:
        status.solved_in_full = 0
        if game.credit[0] > 0:
            outcome = update_means(game.lister, game.bare, game.update, game.means)
            if outcome == STUCK:
                return ILLEGAL
            updated = outcome == DONE
            game.credit[0] = min(game.credit[0] + (1 if updated else -1), _PATIENCE)
    if not updated and not status.solved_in_full:
        outcome = _solve_means(game, steering.full)
        if outcome != DONE:
            return outcome
        status.solved_in_full = 1
    status.unused = _unused(game.means, game.lister.pieces)
    return DONE


@inline
def _answer(game: PawnTables, steering: Steering, ask: Ask) -> float:
    rules = game.lister.rules
    if ask.how == LOOK:
        return float(look(ask.tally, rules, game.scene.cells, game.touched))
    if ask.how <= ALL_USE:
        return quick_answer(ask, game.scene, game.means, game.lister.pieces)
    purse = float(rules.track[0].start_money)
    return full_answer(ask, game.scene, steering.full, game.means, purse)


SOLVES[PawnTables] = _solve
ANSWERS[PawnTables] = _answer
