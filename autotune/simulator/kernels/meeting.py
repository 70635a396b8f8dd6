"""Playing the games of a table at which pawns meet."""

from autotune.core.arrays import Ints
from autotune.core.jit import hot
from autotune.core.random import Seed, uniform
from autotune.core.records import Table
from autotune.process.kernels.seats import changes_lead, sole_leader
from autotune.process.kernels.table import (
    OUT,
    PLAYS_ON,
    Runner,
    TableRules,
    chance_of,
    move,
    set_out,
)
from autotune.process.seats import NOBODY, OUT_OF_THE_RACE
from autotune.simulator.kernels.play import TableGame

_WON = 2**62  # as a standing


@hot
def play_meeting(
    seed: Seed,
    table: TableRules,
    pawns: Table[Runner],
    standings: Ints,
    longest: int,
    games: Table[TableGame],
) -> None:
    """With no room for `standings`, the changes of leader are not counted."""
    for number in range(len(games)):
        game = games[number]
        leader = NOBODY
        seat = 0
        winner = PLAYS_ON
        for other in range(len(pawns)):
            set_out(table, pawns[other])
        game.rounds = 1
        while winner == PLAYS_ON and game.moves < longest:
            pawn = pawns[seat]
            left = uniform(seed)
            taken = 0
            for way in range(table.first[pawn.state], table.first[pawn.state + 1]):
                chance = chance_of(table, seat, pawn, way)
                left, taken = left - chance, way if (left >= 0) & (chance > 0) else taken
            winner, met, passed = move(table, pawns, seat, table.ways[taken])
            game.moves = game.moves + 1
            game.meetings = game.meetings + met
            seat += passed * (winner == PLAYS_ON)
            while seat >= len(pawns):
                game.rounds = game.rounds + 1
                seat = seat - len(pawns)
            for other in range(len(standings)):
                own = pawns[other]
                standing = own.balance if table.win_at else table.states[own.state].progress
                standings[other] = (
                    _WON if other == winner else OUT_OF_THE_RACE if own.status == OUT else standing
                )
            ahead = sole_leader(standings, OUT_OF_THE_RACE)
            if changes_lead(ahead, leader):
                leader = ahead
                game.lead_changes = game.lead_changes + 1
        game.is_over = winner != PLAYS_ON
        game.winner = max(winner, NOBODY)
