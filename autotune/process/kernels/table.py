"""The rules of a table at which pawns meet. Listing its positions and playing it both use these."""

from dataclasses import dataclass

from autotune.core.arrays import Flags, Floats, Ints, unsigned
from autotune.core.bundles import Bundle
from autotune.core.jit import inline
from autotune.core.records import Table
from autotune.process.kernels.seats import is_bankrupt, settle
from autotune.process.names import APART, BLOCK, SEND_BACK, Ending
from autotune.process.seats import NOBODY

FREE, HELD, OUT = range(3)  # a pawn's status
PLAYS_ON = -2  # in place of a winner


@dataclass
class Standing:
    """One of a lone pawn's states."""

    place: int
    lap: int
    streak: int
    progress: int
    ending: int


@dataclass
class Way:
    """One of a lone pawn's rows."""

    target: int
    turns: int
    cost: int
    arrives: int  # or else the pawn stays put, and sets nothing off
    blocked_cost: int  # this and the next two are if its last square doesn't act
    blocked_turns: int
    blocked_streak: int


@dataclass
class Runner:
    state: int
    status: int
    balance: int
    misses: int = 0  # turns, before it moves again. Only a FREE pawn has any


@dataclass(frozen=True, eq=False)
class TableRules(Bundle):
    first: Ints  # by state: where its ways begin
    ways: Table[Way]
    chance: Floats  # by style, level of money and way
    style: Ints  # by seat
    is_open: Flags  # by style: its options are all there, for best play to choose among
    unit: int  # of money, in a level
    states: Table[Standing]
    resting: Ints  # by lap, streak and place: the state of a pawn that is put there
    safe: Flags  # by place
    meet: int
    start: int  # state
    has_purse: int
    purse: int
    win_at: int  # or 0
    forgives: int
    restarts: int


@inline
def level_of(table: TableRules, pawn: Runner) -> int:
    """Of its money, as far as that changes what it chooses."""
    levels = table.chance.shape[1]
    return int(min(pawn.balance // table.unit, levels - 1)) if levels > 1 else 0


@inline
def chance_of(table: TableRules, seat: int, pawn: Runner, way: int) -> float:
    level = level_of(table, pawn)
    return float(table.chance[unsigned(table.style[seat]), unsigned(level), unsigned(way)])


@inline
def pay(table: TableRules, balance: int, cost: int, ending: int) -> tuple[int, int]:
    """The balance after a move, and its ending. Bankruptcy comes before a finish or a hole."""
    if not table.has_purse:
        return balance, ending
    balance = settle(balance, cost, table.forgives != 0)
    if is_bankrupt(balance):
        return balance, Ending.BANKRUPT.value
    if 0 < table.win_at <= balance and ending != Ending.HOLE.value:
        return balance, Ending.FINISH.value
    return balance, ending


@inline
def set_out(table: TableRules, pawn: Runner) -> None:
    pawn.state = table.start
    pawn.status = FREE
    pawn.misses = 0
    pawn.balance = table.purse


@inline
def _displace(table: TableRules, other: Runner, began: Standing, ended: Standing) -> None:
    """In a swap, it goes back as far as the mover came."""
    other.status = FREE
    other.misses = 0
    if table.meet == SEND_BACK:
        other.state = table.start
    else:
        lap = min(
            max(table.states[other.state].lap + began.lap - ended.lap, 0), len(table.resting) - 1
        )
        other.state = table.resting[lap, 0, began.place]


@inline
def move(table: TableRules, pawns: Table[Runner], seat: int, way: Way) -> tuple[int, int, int]:
    """Gives the winner or PLAYS_ON, whether pawns met, and how many seats on the next move is."""
    pawn = pawns[seat]
    began = table.states[unsigned(pawn.state)]
    ended = table.states[unsigned(way.target)]
    met = 0
    if table.meet != APART and way.arrives and not ended.ending and not table.safe[ended.place]:
        for other in range(len(pawns)):
            there = table.states[unsigned(pawns[other].state)].place == ended.place
            met |= there and other != seat and pawns[other].status != OUT
    state = way.target
    cost = way.cost
    turns = way.turns
    ending = ended.ending
    if met and table.meet == BLOCK:
        state = table.resting[began.lap, way.blocked_streak, began.place]
        cost = way.blocked_cost
        turns = way.blocked_turns
    pawn.balance, ending = pay(table, pawn.balance, cost, ending)
    if ending == Ending.BANKRUPT.value and table.meet != BLOCK:
        met = 0
    pawn.state = state
    pawn.misses = max(turns - 1, 0)
    if ending == Ending.FINISH.value:
        return seat, met, 1
    if ending == Ending.HELD.value:
        pawn.state = table.resting[ended.lap, 0, ended.place]
        for other in range(len(pawns)):
            if (
                pawns[other].status == HELD
                and table.states[pawns[other].state].place == ended.place
            ):
                pawns[other].status = FREE
        pawn.status = HELD
        pawn.misses = 0
    elif ending:
        set_out(table, pawn)
        pawn.status = FREE if table.restarts else OUT
    elif met and table.meet != BLOCK:
        for other in range(len(pawns)):
            if (
                other != seat
                and pawns[other].status != OUT
                and table.states[pawns[other].state].place == ended.place
            ):
                _displace(table, pawns[other], began, ended)
    if not turns and not ending:
        return PLAYS_ON, met, 0
    passed = 0
    idle = 0  # seats in a row that are held or out
    while idle < len(pawns):
        seat = seat + 1 if seat + 1 < len(pawns) else 0
        passed += 1
        following = pawns[seat]
        if following.status != FREE:
            idle += 1
        elif following.misses:
            following.misses -= 1
            idle = 0
        else:
            return PLAYS_ON, met, passed
    return NOBODY, met, 1
