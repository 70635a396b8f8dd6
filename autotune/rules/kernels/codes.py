"""The instructions, the kinds of value, and the machine that holds a running Program."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from autotune.core import limits
from autotune.core.arrays import Floats, Ints, SmallInts
from autotune.core.bundles import Bundle
from autotune.core.callbacks import Callback
from autotune.core.records import Index, Small, Table, blank_table, unfilled_table

# An instruction reads the cells a and b, and sets the cell `to` or jumps there.
(
    MOVE,
    ADD,
    SUBTRACT,
    MULTIPLY,
    FLOOR_DIVIDE,
    MODULO,
    LEAST,
    MOST,
    DIVIDE,
    POWER,
    EXPECT,  # a move, of a value of the kind c
    CLEAR,
    LENGTH,
    ITEM,
    WITH_ITEM,  # the list a, with the cell c at the index b
    APPEND,
    RANGE,  # from a up to b, in steps of the cell c
    SORTED,  # from the highest down, if b
    DISTINCT,
    CONTAINS,
    FOLD,  # the entries of a, combined by the instruction c
    SIZE,  # of the pile a
    SPREAD,  # the pile a as a list of cards. b is the rows of its table
    WITH_CARDS,  # the pile a, and the pile b
    WITHOUT_CARDS,
    ROW,  # the entry of b for the label a. Unless c, it is a fault if that is NO_SUCH_ROW
    PLAYER,
    HOST,  # what the machine's host answers to the request c, given a
    THEIRS,  # the counter c of the player a
    # These set no cell
    SET_THEIRS,
    TALLY,
    ANSWERED,  # logs that b was chosen among a, at the question c
    NEXT_SEAT,  # after a turn, if c
    KEEP,  # the lists so far last for the whole game
    FAIL,  # with the fault c
    JUMP,
    IF_LESS,
    IF_NOT_LESS,
    IF_EQUAL,
    IF_UNEQUAL,
    IF_TRUE,
    IF_FALSE,
    # The machine stops at these, and c is where their live cells are listed
    CHOOSE,  # among a; a style has picked b, unless that is NOTHING
    ROLL,
    ROLL_EACH,  # b dice
    CHANCE,
    PICK,  # among a, with the weights b
    DEAL,  # b cards out of the pile a, or as many as there are. It gives them as a pile
    PAUSE,  # it has one outcome, and is no move
    LOT,  # one of a, all alike. It is no move
    OVER,  # at the ending a; b is the player who wins, or NOBODY, or LOST
    FAULT,  # never in a Program: it is what the machine gives when it can't go on
) = range(52)

# A value is a fraction, top / bottom, whose bottom is 1 if it is whole. Other kinds have these.
WHOLE = 1
ROUGH = 0  # too many digits for a fraction; the top is the bits of a float
IS_LABEL, IS_PLAYER, UNSET, FAULTY = -1, -2, -3, -4  # a fault's top says which it is
EMPTY_LIST = -8  # less its length. The top is its first cell. A list never changes
BLURRED = 1  # the lowest bit of a rough value. If it is set, a subtraction has cost it digits

# The cells that every Program has. The counters follow the seat.
ZERO, ONE, NOTHING, NO_ENTRIES, SEAT = range(5)
NOBODY = ZERO
LOST = ONE

(
    NO_NUMBER,
    NO_WHOLE,
    NO_LIST,
    NO_LABEL,
    NO_PLAYER,
    NO_DIE,
    NO_CHANCE,
    NO_WEIGHT,
    NO_OPTION,
    NOT_OFFERED,
    NO_ROOT,
    NO_STEP,
    WHO_WINS,
    BY_ZERO,
    OVERFLOW,
    TOO_CLOSE,
    OUTSIDE,
    IS_EMPTY,
    LONG_LIST,
    MANY_LISTS,
    LARGE_POSITION,
    ENDLESS,
    NO_COUNT,
    NO_SQUARE,
    NO_AMOUNT,
    NO_WAIT,
    TOO_FAR,
    NO_ROW,
    NO_CARD,
    NO_SUCH_CARD,
    NO_COPIES,
    NO_DEAL,
    DEEP_PLAY,
) = range(33)

# What the log can hold, besides an amount for a tally, which goes by its label. A host's own kinds
# lie below these.
NO_EVENT, TURNED, MOVED, OFFERED, DECIDED = range(-5, 0)
# Far below the host's lie two for each question of a choice, by its number: as OFFERED, as DECIDED.
FIRST_QUESTION = -100
NO_SUCH_ROW = -1
MOST_COPIES = 10**9  # of one row, that can be moved at once: no sum of piles then overflows
WAITING_WORDS = 256  # of keys, that may lie in the machine before the one that is packed
EVERY_DRAW = -1  # in place of the one instruction that is a move
EVEN = -1  # in place of a draw's weights
NUMBERED = -1  # in place of its faces: they are 1, 2, 3 and so on
POOL_SLOTS = 65_521  # of a pool's index: a prime, so that marks with a common step don't collide
_POOL_PARTS, _POOL_SCORES = 1_000_000, 500_000  # past these, a pool's hands are listed one by one


@dataclass
class Instruction:
    op: Index
    to: Index = ZERO
    a: Index = ZERO
    b: Index = ZERO
    c: Index = 0


@dataclass
class Cell:
    top: int
    bottom: int


@dataclass
class LogRow:
    what: int
    top: int  # this and the next are the amount, or the option
    bottom: int


@dataclass
class Draw:
    """Some dice that are alike. A chance, a pick and a choice are each one such die."""

    sides: int = 0
    faces: int = NUMBERED  # the first cell
    weights: int = EVEN  # where they begin
    total: float = 1.0  # of the weights
    is_exact: int = 1  # the weights are whole numbers
    dice: int = 1
    kinds: int = 0  # of hand, if those are listed in place of the hands
    kind: int = 0  # the one at hand
    is_deal: int = 0  # what one die shows is then gone for the next
    hands: int = 0  # of a deal that is listed


@dataclass
class Probe:
    """Code that gives the scores of one die of a hand, and then pauses."""

    start: int = 0
    scores: int = 0  # how many; none if the draw has no probe
    by_rank: int = 0  # a score depends on the die's place in the hand
    face: int = 0  # this and the next two are the cells that it is given
    rank: int = 0
    dice: int = 0


@dataclass
class Band:
    """Sides of a die that score alike."""

    side: int  # one of them
    weight: float


@dataclass
class PartDealt:
    """All the ways to deal so many dice that have the same sums of scores."""

    mark: int  # those sums, as one number
    weight: float
    gained: float  # weight that is still to be added
    dealt: Small
    before: Small  # one of the ways is this part, and then dice of the band
    band: Small
    next: Small  # in the same slot of the index


@dataclass
class Dealing:
    dice: int
    bands: int
    ranks: int  # 1 if rank doesn't matter
    parts: int
    kinds: int
    deals: int  # the work


@dataclass(frozen=True, eq=False)
class Pool(Bundle):
    """Room to sort the hands of a draw into kinds."""

    probes: Table[Probe]  # by instruction
    order: Ints  # of the sides
    bands: Table[Band]
    scores: Ints  # by band, rank and score
    dealing: Table[Dealing]  # one row. This and all below are of the pool that was dealt last
    marks: Ints  # by band and rank
    weights: Floats  # by band
    rests: Floats  # by dice dealt
    parts: Table[PartDealt]  # the first has no dice
    index: SmallInts  # a hash table of those
    kinds: SmallInts  # the parts that are whole hands


def new_pool(probes: Table[Probe]) -> Pool:
    """With no probes, it has no room."""
    needed = bool(len(probes))
    return Pool(
        probes=probes,
        order=np.empty(needed * limits.LIST, np.int64),
        bands=unfilled_table(Band, needed * limits.LIST),
        scores=np.empty(needed * _POOL_SCORES, np.int64),
        dealing=blank_table(Dealing, 1),
        marks=np.empty(needed * _POOL_SCORES, np.int64),
        weights=np.empty(needed * limits.LIST),
        rests=np.empty(limits.DICE),
        parts=unfilled_table(PartDealt, needed * _POOL_PARTS),
        index=np.zeros(needed * POOL_SLOTS, np.int32),
        kinds=np.empty(needed * _POOL_PARTS, np.int32),
    )


@dataclass
class Registers:
    at: int = 0  # the instruction
    kept: int = 0  # cells, below which nothing is ever cleared away
    used: int = 0  # cells
    logged: int = 0
    work: int = 0  # steps, in all
    fault: int = 0
    top: int = 0  # this and the next are the value at fault, where it is in no cell
    bottom: int = UNSET
    stops_at_turns: int = 0  # to tell the game


@dataclass(frozen=True, eq=False)
class Trace(Bundle):
    """What has come up in the games played. One with no room notes nothing."""

    jumped: Ints  # all but the last are by instruction. This is the times that a test did
    went_on: Ints
    lowest: Floats  # this and the next are of its results, if it is one that can level them out
    highest: Floats
    rarest: Floats  # the mean times that a draw's least likely outcome would have come up
    looked_up: Ints  # by cell, for the entries of the lists that last for the whole game


def new_trace(instructions: int = 0, cells: int = 0) -> Trace:
    return Trace(
        jumped=np.zeros(instructions, np.int64),
        went_on=np.zeros(instructions, np.int64),
        lowest=np.full(instructions, np.inf),
        highest=np.full(instructions, -np.inf),
        rarest=np.zeros(instructions),
        looked_up=np.zeros(cells, np.int64),
    )


@dataclass(frozen=True, eq=False)
class Machine(Bundle):
    code: Table[Instruction]
    cells: Table[Cell]  # names and constants, and then room for lists
    live: Ints  # for each stop: how many cells besides the counters still matter, and then those
    dice: Table[Draw]  # by label
    weights: Floats  # room for one draw's, and then the dice's
    remembered: int  # the first cell of a position: SEAT, unless that doesn't matter
    own: int  # the first of the players' counters: the mover's, then the next seat's, and so on
    each: int  # counters of a player
    players: int
    move_at: int  # the draw that is a move, or EVERY_DRAW
    follows_styles: int  # so that it needn't stop where a style has chosen
    keeps_finals: int  # or else an ending forgets the counters
    state: Table[Registers]  # this and the next have one row
    draw: Table[Draw]
    picks: Ints  # the side that each die shows
    pool: Pool
    log: Table[LogRow]
    queue: Ints  # room to walk through lists within lists
    key: NDArray[np.uint8]  # the position, as last packed
    key_words: NDArray[np.uint64]  # a view of that
    trace: Trace = field(default_factory=new_trace)
    host: Callback = field(default_factory=Callback)  # rules that are written as kernels
