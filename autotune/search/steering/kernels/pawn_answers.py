"""Rough answers about a lone pawn, and guesses about its purse and its race."""

import math
from dataclasses import dataclass

from autotune.core.arrays import Flags, Floats, Ints
from autotune.core.bundles import Bundle
from autotune.core.jit import inner
from autotune.process.kernels.moves import NO_LEG
from autotune.process.kernels.pawn import PawnDeed, Pieces
from autotune.process.names import ANY_PIECE, COST, MOVES, PIECES, TURNS, Ending
from autotune.search.steering.kernels import guesses
from autotune.search.steering.kernels.asks import (
    ALL_USE,
    BANKRUPT,
    ENDS,
    ENDS_WITHIN,
    FEWEST_MOVES,
    FINISH_WITHIN,
    LONG_RUN,
    MONEY_FOR,
    MOST_USE,
    MOVES_VARIANCE,
    PERCENTILE,
    PLACE_AFTER,
    PURSE_MOVES,
    REACHES,
    SEAT_WINS,
    STEPPED_PERCENTILE,
    TABLE_MOVES,
    TOTAL,
    TOTAL_ON,
    TOTAL_WITHIN,
    UNREACHED,
    VARIANCE,
    Ask,
)
from autotune.search.steering.kernels.full import (
    WALKS_AWAY,
    Full,
    Moments,
    chance_to_stop,
    mean_of,
    mean_step,
    moments,
    node_at,
    start_of,
    variance_of,
)
from autotune.search.steering.kernels.means import Means
from autotune.solver.kernels.steps import advance

_FLOOR = 1e-13  # a smaller mass is not carried on
STAGGER = 8  # moves at a go, in search of a percentile
_BISECTIONS = 30  # to nine digits of a standard score
_FAR = 8.0  # standard scores; less than one game in 1e15 lies beyond
_ALL = 1 - 1e-9  # a share that is all games, but for those who walk away


@dataclass(frozen=True, eq=False)
class Scene(Bundle):
    """What the answers need to know besides the rows."""

    seats: int
    has_purse: bool  # that can run out
    wheres: Flags  # by row and place
    log: Floats  # by move; it has one column
    cells: Ints  # where a board's squares lie in its picture


@inner
def quick_answer(ask: Ask, scene: Scene, means: Means, pieces: Pieces) -> float:
    if ask.how == TOTAL:
        return float(means.totals[ask.tally])
    if ask.how == ENDS:
        return float(means.endings[ask.tally])
    if ask.how == MOVES_VARIANCE:
        return means.extras[0].variance
    if ask.how == UNREACHED:
        return means.extras[0].unreached
    least = math.inf
    most = 0.0
    total = 0.0
    for number in range(pieces.counted[0]):
        piece = pieces.lying[number]
        for kind in range(len(PIECES) if scene.wheres[ask.where, piece.place] else 0):
            if (piece.events & ask.tally) >> kind & 1:
                uses = means.uses[piece.place, kind]
                least = min(least, uses)
                most = max(most, uses)
                total = total + uses
    return (
        total if ask.how == ALL_USE else most if ask.how == MOST_USE and least < math.inf else least
    )


@inner
def _take_amounts(full: Full[PawnDeed], tally: int, where: Flags) -> None:
    """Into `by_row`: those of the moves begun on some places."""
    rows = full.rows
    for state in range(rows.counted[0].states):
        counts = where[node_at(full, state).place]
        for row in range(rows.first[state], rows.first[state + 1]):
            full.by_row[row] = rows.amounts[tally, row] * counts


@inner
def _ends_at(full: Full[PawnDeed], where: Flags, or_stays: bool) -> float:
    """Those who stay for ever are those who walk away in the end."""
    total = 0.0
    for state in range(full.rows.counted[0].states):
        node = node_at(full, state)
        if where[node.place] and node.ending:
            total += full.visits[state]
        elif where[node.place] and or_stays:
            total += full.visits[state] * WALKS_AWAY
    return total


@inner
def _fewest_moves(full: Full[PawnDeed]) -> float:
    rows = full.rows
    moves = full.work[0]
    changed = True
    fewest = math.inf
    for state in range(rows.counted[0].states):
        moves[state] = 0 if state == start_of(full) else math.inf
    while changed:
        changed = False
        for state in range(rows.counted[0].states):
            if node_at(full, state).ending == Ending.FINISH.value:
                fewest = min(fewest, moves[state])
            for row in range(rows.first[state], rows.first[state + 1]):
                if moves[state] + 1 < moves[rows.target[row]]:
                    moves[rows.target[row]] = moves[state] + 1
                    changed = True
    return fewest


@inner
def _stepped(ask: Ask, scene: Scene, full: Full[PawnDeed]) -> float:
    """A percentile comes with a fraction of a move, so that the search feels small changes."""
    rows = full.rows
    states = full.rows.counted[0].states
    log = scene.log
    watched = full.work[:1]
    mass = full.work[1, :states]
    spare = full.work[2, :states]
    if ask.how == TOTAL_WITHIN:
        _take_amounts(full, ask.tally, scene.wheres[ask.where])
    for state in range(states):
        node = node_at(full, state)
        mass[state] = state == start_of(full)
        spare[state] = 0.0
        if ask.how == TOTAL_WITHIN:
            watched[0, state] = mean_step(full, state)
        elif ask.how == PLACE_AFTER:
            watched[0, state] = node.place
        else:
            watched[0, state] = (
                node.ending == ask.tally if ask.how == ENDS_WITHIN else node.ending != 0
            )
    now = watched[0, start_of(full)]
    total = 0.0
    for done in range(0, ask.count, STAGGER):
        more = min(STAGGER, ask.count - done)
        advance(rows.first, rows.target, rows.chance, watched, mass, spare, log[:more], _FLOOR)
        for move in range(more):
            total += now
            before = now
            now = log[move, 0]
            if ask.how == STEPPED_PERCENTILE and now >= ask.share:
                return float(done + move + 0.5 + (ask.share - before) / (now - before))
    if ask.how == STEPPED_PERCENTILE:
        return float(ask.count * (1 + ask.share - now))
    return float(total if ask.how == TOTAL_WITHIN else now)


@inner
def _deepest_cost(scene: Scene, full: Full[PawnDeed], finishing: bool, purse: float) -> Moments:
    _take_amounts(full, COST, scene.wheres[0])
    cost = full.by_row
    rows = full.rows
    squared_gains = 0.0
    for state in range(rows.counted[0].states):
        for row in range(rows.first[state], rows.first[state + 1]):
            squared_gains += full.visits[state] * rows.chance[row] * min(cost[row], 0.0) ** 2
    return guesses.deepest(moments(full, finishing), squared_gains, purse)


@inner
def _reaching(total: Moments, share: float) -> float:
    """The value that this share of all games stays within, to the nearest whole number."""
    low = -_FAR  # this and the next are standard scores
    high = _FAR
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        enough = total.share * math.erfc(-middle / math.sqrt(2)) / 2 >= share
        if enough:
            high = middle
        else:
            low = middle
    return (
        guesses.value_at(total, high) + total.spread * max(share - total.share, 0.0) / share * _FAR
    )


@inner
def _from_moments(
    ask: Ask, scene: Scene, full: Full[PawnDeed], means: Means, purse: float
) -> float:
    how = ask.how
    everywhere = scene.wheres[0]
    if how <= FINISH_WITHIN:
        _take_amounts(full, ask.tally, scene.wheres[ask.where])
        total = moments(full, how != PERCENTILE)
        if how == FINISH_WITHIN:
            return guesses.share_within(total, ask.count + 0.5)
        if how == PERCENTILE:
            return _reaching(total, ask.share)
        return total.mean
    if how <= BANKRUPT:
        cost = _deepest_cost(scene, full, how != BANKRUPT, purse)
        solvent = guesses.share_within(cost, purse + 0.5)
        return (
            _reaching(cost, ask.share)
            if how == MONEY_FOR
            else 1 - solvent
            if how == BANKRUPT
            else solvent
        )
    _take_amounts(full, MOVES if how == PURSE_MOVES else TURNS, everywhere)
    finish = moments(full, True)
    ending = moments(full, False) if finish.share < _ALL else finish
    cut = math.inf
    if scene.has_purse:  # the longest games are taken to be the dearest
        score = guesses.score_of(_deepest_cost(scene, full, True, purse), purse + 0.5)
        cut = guesses.value_at(finish, min(score, _FAR))
    race = guesses.race(finish, ending, cut, 1 if how == PURSE_MOVES else scene.seats, ask.count)
    if how == TABLE_MOVES:
        return float(race.turns * means.totals[MOVES] / means.totals[TURNS])
    return race.wins if how == SEAT_WINS else race.rounds


@inner
def _until(ask: Ask, scene: Scene, full: Full[PawnDeed]) -> float:
    rows = full.rows
    where = scene.wheres[ask.where]
    states = full.rows.counted[0].states
    ends_there = False
    chance = full.by_row
    for state in range(states):
        node = node_at(full, state)
        ends_there |= where[node.place] and node.ending != 0
        for row in range(rows.first[state], rows.first[state + 1]):
            hits = where[node_at(full, rows.target[row]).place]
            leg = rows.last_leg[row]
            while True:
                deed = full.process.deeds[leg.deed]
                hits |= where[deed.place] and deed.events & ANY_PIECE != 0
                if leg.after == NO_LEG:
                    break
                leg = rows.legs[leg.after]
            chance[row] = 0.0 if hits else rows.chance[row]
    if where[node_at(full, start_of(full)).place] and not ends_there:
        return 1.0 if ask.how == REACHES else 0.0
    reached = chance_to_stop(full)
    if ask.how == REACHES or reached == math.inf:
        return reached
    reaches = full.work[0]
    total = 0.0
    for state in range(states):
        for row in range(rows.first[state], rows.first[state + 1]):
            flow = full.visits[state] * rows.chance[row] * rows.amounts[ask.tally, row]
            total += flow * (reaches[rows.target[row]] if chance[row] else 1.0)
    return total / reached


@inner
def full_answer(ask: Ask, scene: Scene, full: Full[PawnDeed], means: Means, purse: float) -> float:
    if ask.how <= VARIANCE:
        _take_amounts(full, ask.tally, scene.wheres[ask.where])
        return mean_of(full) if ask.how == TOTAL_ON else variance_of(full)
    if ask.how <= LONG_RUN:
        return _ends_at(full, scene.wheres[ask.where], ask.how == LONG_RUN)
    if ask.how == FEWEST_MOVES:
        return _fewest_moves(full)
    if ask.how <= STEPPED_PERCENTILE:
        return _stepped(ask, scene, full)
    if ask.how <= SEAT_WINS:
        return _from_moments(ask, scene, full, means, purse)
    return _until(ask, scene, full)
