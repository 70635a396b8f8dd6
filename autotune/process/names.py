"""The numbers that stand for endings, tallies and events, in Python and in compiled code."""

from enum import IntEnum


class Ending(IntEnum):
    NONE = 0  # play goes on
    FINISH = 1
    HOLE = 2
    BANKRUPT = 3  # only where the balance is part of the position
    HELD = 4  # until another pawn takes its place, which for a lone pawn is for ever


# A lone pawn's endings on the interpreter, by their labels.
HOSTED_ENDINGS = {
    "win": Ending.FINISH,
    "lose": Ending.HOLE,
    " bankrupt": Ending.BANKRUPT,
    "end": Ending.HELD,
}

# What happens when a move ends on another pawn.
MEETS = ("", "send_back", "swap", "block")
APART, SEND_BACK, SWAP, BLOCK = range(len(MEETS))

# The tallies that every game has, in the order of a step's amounts. The cost is the net spending.
TALLIES = ("moves", "turns", "cost", "rolled")
MOVES, TURNS, COST, ROLLED = range(len(TALLIES))

# The kinds of piece, by their keys in a game file. Each is a tally too: of the times that it acts.
PIECES = (
    "portal",
    "hole",
    "money",
    "miss_turns",
    "roll_again",
    "move_again",
    "move",
    "deck",
    "hold",
    "effect",
)

# What happens in a step is a set of bits: one for each kind of piece, and then some others.
PORTAL, HOLE, MONEY, MISS_TURNS, ROLL_AGAIN, MOVE_AGAIN, MOVE, DECK, HOLD, EFFECT = (
    1 << bit for bit in range(len(PIECES))
)
ANY_PIECE = (1 << len(PIECES)) - 1
PENALTY = ANY_PIECE + 1  # for too many rolls in a row
STAYS = PENALTY << 1  # the pawn stays put, so its square doesn't act
LOOPED = STAYS << 1  # the step stands for going round a loop of portals any number of times
CUT = LOOPED << 1  # and that loop costs money, so that its rarest sums were cut off
CHOSEN = CUT << 1  # the step is an option of a choice


def events_of(kind: str) -> int:
    return 1 << PIECES.index(kind)


# What can be seen of a design without playing it: the measures of a layout, and then `change`.
CROSSINGS, COVERED_ENDS, FLAT_PORTALS, TOUCHING_PIECES, LONGEST_GAP, CHANGE = range(6)
