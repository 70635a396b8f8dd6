"""Playing the games of a table. Its rules are those of `process/kernels/table.py`."""

from dataclasses import dataclass

from autotune.core.arrays import Floats, Ints, unsigned
from autotune.core.jit import hot, inline
from autotune.core.random import Seed
from autotune.core.records import Table
from autotune.process.kernels.seats import changes_lead, sole_leader
from autotune.process.kernels.table import (
    OUT,
    PLAYS_ON,
    Runner,
    TableRules,
    level_of,
    move,
    pay,
    set_out,
)
from autotune.process.seats import NOBODY, OUT_OF_THE_RACE
from autotune.simulator.kernels.play import roll

_WON = 2**62  # as a standing


@dataclass
class TableGame:
    """One game at the table."""

    rounds: int
    moves: int
    winner: int
    lead_changes: int
    meetings: int
    is_over: int
    ending: int  # this and the next are of a player who sits alone
    balance: int


@inline
def _standing(table: TableRules, pawn: Runner) -> int:
    if pawn.status == OUT:
        return OUT_OF_THE_RACE
    return pawn.balance if table.win_at else table.states[unsigned(pawn.state)].progress


@hot
def play_table(
    seed: Seed,
    table: TableRules,
    keep: Floats,
    alias: Ints,
    pawns: Table[Runner],
    standings: Ints,
    longest: int,
    games: Table[TableGame],
) -> None:
    """The alias tables lie as `table.chance` does. With no `standings`, no lead is counted."""
    levels = table.chance.shape[1]
    for number in range(len(games)):
        game = games[number]
        for other in range(len(pawns)):
            set_out(table, pawns[other])
        for other in range(len(standings)):
            standings[other] = _standing(table, pawns[other])
        leader = NOBODY
        winner = PLAYS_ON
        seat = 0
        taken = 0  # the last way
        before = 0  # the mover's balance before that
        rounds = 1
        moves = 0
        while winner == PLAYS_ON and moves < longest:
            pawn = pawns[unsigned(seat)]
            before = pawn.balance
            copy = table.style[unsigned(seat)] * levels + level_of(table, pawn)
            skipped = copy * len(table.ways)
            low = skipped + table.first[unsigned(pawn.state)]
            high = skipped + table.first[unsigned(pawn.state + 1)]
            taken = roll(seed, low, high, keep, alias) - skipped
            winner, met, passed = move(table, pawns, seat, table.ways[unsigned(taken)])
            moves += 1
            if met:
                game.meetings += 1
            if len(standings):
                for other in range(len(pawns) if met else 0):
                    standings[other] = _standing(table, pawns[other])
                standings[unsigned(seat)] = _WON if winner == seat else _standing(table, pawn)
                ahead = sole_leader(standings, OUT_OF_THE_RACE)
                if changes_lead(ahead, leader):
                    leader = ahead
                    game.lead_changes += 1
            seat += passed if winner == PLAYS_ON else 0
            while seat >= len(pawns):
                rounds += 1
                seat -= len(pawns)
        game.rounds = rounds
        game.moves = moves
        game.is_over = winner != PLAYS_ON
        game.winner = max(winner, NOBODY)
        game.balance = pawns[0].balance
        if game.is_over:  # a pawn that is out has been cleared away by now
            way = table.ways[taken]
            balance, game.ending = pay(table, before, way.cost, table.states[way.target].ending)
            game.balance = max(balance, 0)
