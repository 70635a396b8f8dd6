"""Where a machine keeps the pawns, and the move that is under way.

All of it lies among the counters, so whatever keys, copies or plays a machine does so for a board.
"""

from dataclasses import dataclass

from autotune.core.arrays import Flags, Ints
from autotune.core.jit import inline
from autotune.core.records import Table
from autotune.games.kernels.pawn import Pawn, Spot, Turn
from autotune.games.kernels.tables import Rules
from autotune.process.kernels.naming import Naming
from autotune.rules.kernels.codes import Machine

WORDS_A_CELL = 2
MOVER = 0  # the other pawns go by how many seats after it they are

# A seat's first counters. The designer's follow them.
PAWN_COUNTERS = (
    "square",
    "money",
    "the lap",
    "the streak",  # this and the next two are as in a Pawn
    "the try",
    "the sending",
    "the status",
    "the turns to miss",
    "the lead",  # 1 for the seat that was the last to be ahead of all
    "the square before",  # while an effect acts
)
SQUARE, MONEY, LAP, STREAK, TRIES, SENT, STATUS, MISSES, LEADS, STOOD = range(
    0, WORDS_A_CELL * len(PAWN_COUNTERS), WORDS_A_CELL
)
FREE, HELD, OUT = range(3)  # as a status
WINS, LOSES, ENDS = range(1, 4)  # what an effect can do to the game


@dataclass
class Move:
    """The first shared counters. Between two moves, all are 0 but `rolls`."""

    phase: int  # this and the next three are as in a Pawn
    steps: int
    again: int
    missed: int
    drawn: int  # the outcome, while a choice is made
    way: int  # the options taken so far, as in `choosing.py`
    square_effect: int  # this and the next are still to act
    card_effect: int
    money_before: int  # this and the next are while an effect acts
    missed_before: int
    pushed: int  # steps that an effect has asked for
    fate: int  # WINS, LOSES, ENDS or 0
    favoured: int  # who WINS
    arrives: int  # so that it can meet another pawn. This and the next three are only for that
    blocked: int
    began: int  # on this square
    began_lap: int
    rolls: int  # in the game, if it has a budget of them


@dataclass
class House:
    """What holds for the whole game."""

    alone: int  # only the first seat moves, on its first purse
    tells: int  # all that happens is logged
    counts_leads: int
    meet: int
    follows_money: int  # or else a balance stays 0, and only the costs are logged
    purse: int
    richest: int  # a balance is cut down to this
    reserve: int
    win_at: int  # or 0
    forgives: int
    restarts: int
    rolls: int  # or 0
    kept_starts: int  # so many counters of a seat are followed by their starts
    first_draw: int  # among the machine's dice, of the outcome in row 0


# What the host adds to, by their places in `labels`. No designer's name begins with a space.
TALLIES = (
    " cost",
    " payout",
    " rolled",
    " events",
    " card",
    " meetings",
    " lead_changes",
    " cut",
    " aim",
)
COST, PAYOUT, ROLLED, EVENTS, CARD, MEETINGS, LEAD_CHANGES, CUT_DOWN, AIMED = range(len(TALLIES))


@dataclass(frozen=True, eq=False, kw_only=True)
class BoardMachine(Machine):
    """The host's view of a machine: the same arrays, and the board."""

    rules: Rules
    house: Table[House]  # one row
    move: Table[Move]  # one row. This and the next are views of the cells
    pawns: Ints  # by seat from the mover's on, and word
    safe: Flags  # from meetings, by place
    labels: Ints  # of the TALLIES
    option_labels: Ints  # by an option's code
    aimed: Naming  # the squares and cards that count, if the aim is a name of theirs
    standings: Ints  # room, by seat


@inline
def mover(machine: BoardMachine) -> Pawn:
    move = machine.move[0]
    own = machine.pawns[MOVER]
    spot = Spot(own[SQUARE], own[LAP], move.steps, own[SENT])
    return Pawn(move.phase, spot, Turn(own[STREAK], move.again, move.missed, own[TRIES]))


@inline
def keep_mover(machine: BoardMachine, pawn: Pawn) -> None:
    move = machine.move[0]
    own = machine.pawns[MOVER]
    move.phase = pawn.phase
    own[SQUARE], own[LAP], move.steps, own[SENT] = pawn.spot
    own[STREAK], move.again, move.missed, own[TRIES] = pawn.turn
