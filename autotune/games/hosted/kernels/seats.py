"""The end of a move: balances are settled, pawns meet, and the turn passes.

`process/kernels/table.py` is the fast path of these rules for plain boards. The contract suite
holds the two together.
"""

from autotune.core.jit import inline, inner
from autotune.games.hosted.kernels import cells, log, requests
from autotune.games.hosted.kernels.cells import (
    FREE,
    HELD,
    LAP,
    LEADS,
    MISSES,
    MONEY,
    MOVER,
    OUT,
    SENT,
    SQUARE,
    STATUS,
    STREAK,
    TRIES,
    WORDS_A_CELL,
    BoardMachine,
)
from autotune.games.hosted.kernels.log import tally, tally_cost, tell
from autotune.games.kernels import board, graph
from autotune.games.kernels.pawn import RESTS, Pawn, Spot, Turn
from autotune.games.kernels.track import has_finished, progress_of
from autotune.process.kernels.seats import changes_lead, is_bankrupt, settle, sole_leader
from autotune.process.names import APART, SEND_BACK, Ending
from autotune.process.seats import NOBODY, OUT_OF_THE_RACE
from autotune.rules.kernels import codes, run

_WINNING = 2**62  # as a standing
_DESIGNERS = WORDS_A_CELL * len(cells.PAWN_COUNTERS)  # the word where their counters begin


@inner
def put_down(machine: BoardMachine, ahead: int, square: int, lap: int) -> None:
    """Nothing acts there, and whatever held the pawn lets it go."""
    pawn = machine.pawns[ahead]
    pawn[SQUARE] = square
    pawn[LAP] = lap
    pawn[STREAK] = pawn[TRIES] = pawn[SENT] = pawn[MISSES] = 0
    pawn[STATUS] = FREE


@inner
def set_out(machine: BoardMachine, ahead: int) -> None:
    """On the start, with the starting money and counters."""
    house = machine.house[0]
    track = machine.rules.track[0]
    pawn = machine.pawns[ahead]
    put_down(machine, ahead, track.placed_on, 0)
    if not track.is_board:
        pawn[SENT] = graph.lying_on(machine.rules, track.placed_on, True).spot.sent
    pawn[MONEY] = house.purse * house.follows_money
    words = WORDS_A_CELL * house.kept_starts
    for word in range(_DESIGNERS, _DESIGNERS + words):
        pawn[word] = pawn[word + words]


@inner
def take_out(machine: BoardMachine, ahead: int) -> None:
    """To an effect, a pawn that is out lies on the start, and has no money."""
    set_out(machine, ahead)
    machine.pawns[ahead, MONEY] = 0
    machine.pawns[ahead, STATUS] = OUT


@inline
def ending_of(machine: BoardMachine, pawn: Pawn) -> int:
    if machine.rules.track[0].is_board:
        return board.ending_of(machine.rules, pawn)
    return graph.ending_of(machine.rules, pawn)


@inner
def meets_another(machine: BoardMachine) -> bool:
    square = machine.pawns[MOVER, SQUARE]
    special = machine.rules.specials[machine.rules.places[square].special]
    if not machine.move[0].arrives or machine.safe[square] or special.until_replaced:
        return False
    if special.hole or has_finished(machine.rules.track[0], square, machine.pawns[MOVER, LAP]):
        return False
    for ahead in range(1, machine.players):
        if machine.pawns[ahead, SQUARE] == square and machine.pawns[ahead, STATUS] != OUT:
            return True
    return False


@inline
def _displace_others(machine: BoardMachine) -> None:
    """In a swap, each goes back as far as the mover came."""
    track = machine.rules.track[0]
    move = machine.move[0]
    own = machine.pawns[MOVER]
    for ahead in range(1, machine.players):
        other = machine.pawns[ahead]
        if other[SQUARE] != own[SQUARE] or other[STATUS] == OUT:
            continue
        if machine.house[0].meet == SEND_BACK:
            put_down(machine, ahead, track.placed_on, 0)
        else:
            lap = min(other[LAP] + move.began_lap - own[LAP], track.laps - 1)
            put_down(machine, ahead, move.began, max(lap, 0))
        tell(machine, log.DISPLACED, ahead, (own[SQUARE], other[SQUARE], 0, 0, 0))


@inline
def _free_others(machine: BoardMachine) -> None:
    square = machine.pawns[MOVER, SQUARE]
    for ahead in range(1, machine.players):
        if machine.pawns[ahead, STATUS] == HELD and machine.pawns[ahead, SQUARE] == square:
            machine.pawns[ahead, STATUS] = FREE
            tell(machine, log.FREED, ahead, (square, 0, 0, 0, 0))


@inner
def keep_money_within_reach(machine: BoardMachine, ahead: int) -> None:
    """Within a move too, since a loop of portals could pay or charge without end."""
    richest = machine.house[0].richest
    pawn = machine.pawns[ahead]
    if abs(pawn[MONEY]) > richest:
        pawn[MONEY] = min(max(pawn[MONEY], -richest), richest)
        tally(machine, cells.CUT_DOWN, 1)


@inner
def _settled(machine: BoardMachine, ahead: int, ending: int) -> int:
    """The pawn's ending, with its money taken into account."""
    house = machine.house[0]
    pawn = machine.pawns[ahead]
    if not house.follows_money:
        return ending
    forgiven = settle(pawn[MONEY], 0, house.forgives != 0) - pawn[MONEY]
    pawn[MONEY] += forgiven
    if ahead == MOVER:
        tally_cost(machine, -forgiven)
    if ahead == MOVER or forgiven:
        tell(machine, log.SETTLED, ahead, (pawn[MONEY], forgiven, 0, 0, 0))
    if is_bankrupt(pawn[MONEY] - house.reserve):
        return Ending.BANKRUPT.value
    if 0 < house.win_at <= pawn[MONEY] and ending != Ending.HOLE.value:
        return Ending.FINISH.value
    keep_money_within_reach(machine, ahead)
    return ending


@inner
def _stop_playing(machine: BoardMachine, ahead: int, ending: int) -> None:
    """At the table, for any ending but the finish."""
    pawn = machine.pawns[ahead]
    is_held = ending == Ending.HELD.value
    restarts = int(machine.house[0].restarts and not is_held)
    tell(machine, log.STOPPED, ahead, (ending, pawn[SQUARE], restarts, 0, 0))
    if is_held:
        _free_others(machine)
        pawn[STATUS] = HELD
    elif restarts:
        set_out(machine, ahead)
    else:
        take_out(machine, ahead)


@inline
def _winner_among_others(machine: BoardMachine) -> int:
    """An effect may have put them on the finish, or changed their money."""
    for ahead in range(1, machine.players):
        other = machine.pawns[ahead]
        if other[STATUS] == OUT:
            continue
        track = machine.rules.track[0]
        finished = track.is_board and has_finished(track, other[SQUARE], other[LAP])
        ending = _settled(machine, ahead, Ending.FINISH.value if finished else Ending.NONE.value)
        if ending == Ending.FINISH.value:
            return ahead
        if ending:
            _stop_playing(machine, ahead, ending)
    return NOBODY


@inline
def _count_lead(machine: BoardMachine, winner: int) -> None:
    last_leader = NOBODY
    for ahead in range(machine.players):
        pawn = machine.pawns[ahead]
        standing = progress_of(machine.rules.track[0], pawn[SQUARE], pawn[LAP])
        if ahead == winner:
            standing = _WINNING
        elif pawn[STATUS] == OUT:
            standing = OUT_OF_THE_RACE
        elif machine.house[0].win_at:
            standing = pawn[MONEY]
        machine.standings[ahead] = standing
        if pawn[LEADS]:
            last_leader = ahead
    leader = sole_leader(machine.standings, OUT_OF_THE_RACE)
    if changes_lead(leader, last_leader):
        tally(machine, cells.LEAD_CHANGES, 1)
        for ahead in range(machine.players):
            machine.pawns[ahead, LEADS] = int(ahead == leader)


@inline
def _next_alone(machine: BoardMachine, ending: int, turns: int) -> int:
    move = machine.move[0]
    if ending == Ending.BANKRUPT.value:
        machine.pawns[MOVER, MONEY] = machine.house[0].reserve
        return requests.BANKRUPT
    if ending == Ending.FINISH.value:
        move.favoured = MOVER
        return requests.WON
    if ending == Ending.HOLE.value:
        return requests.LOST
    if ending or move.fate:
        return requests.UNDECIDED
    for _ in range(turns):
        run.log(machine, codes.TURNED, (0, codes.WHOLE))
    for ahead in range(1, machine.players):
        set_out(machine, ahead)
    return requests.MOVES


@inline
def _next_at_the_table(machine: BoardMachine, ending: int, turns: int) -> int:
    house = machine.house[0]
    move = machine.move[0]
    is_rich = 0 < house.win_at <= machine.pawns[MOVER, MONEY]  # it wins wherever it stands
    can_meet = not ending or (ending == Ending.FINISH.value and is_rich)
    meets = house.meet != APART and can_meet and meets_another(machine)
    if meets and not ending:
        _displace_others(machine)
    tally(machine, cells.MEETINGS, int(meets or move.blocked))
    machine.pawns[MOVER, MISSES] = max(turns - 1, 0)
    if ending and ending != Ending.FINISH.value:
        _stop_playing(machine, MOVER, ending)
    favours_another = move.fate == cells.WINS and move.favoured != MOVER
    if favours_another and machine.pawns[move.favoured, STATUS] != OUT:
        winner = move.favoured
    elif ending == Ending.FINISH.value:
        winner = MOVER
    else:
        winner = _winner_among_others(machine)
    if house.counts_leads:
        _count_lead(machine, winner)
    move.favoured = max(winner, MOVER)
    if winner != NOBODY:
        return requests.WON
    playing = 0
    for ahead in range(machine.players):
        playing += machine.pawns[ahead, STATUS] == FREE
    if move.fate == cells.ENDS or not playing:
        return requests.UNDECIDED
    return requests.PASSES if turns or ending else requests.MOVES


@inner
def end_move(machine: BoardMachine, pawn: Pawn, turns: int) -> int:
    """`pawn` is the mover as it rests, after so many `turns`. Gives what comes next."""
    house = machine.house[0]
    move = machine.move[0]
    ending = ending_of(machine, pawn)
    cells.keep_mover(machine, Pawn(RESTS, pawn.spot, pawn.turn))
    if move.fate == cells.LOSES:
        ending = Ending.HOLE.value
    elif move.fate == cells.WINS and move.favoured == MOVER:
        ending = Ending.FINISH.value
    if house.rolls:
        move.rolls += 1
        if move.rolls == house.rolls and not ending:
            ending = Ending.FINISH.value
    ending = _settled(machine, MOVER, ending)
    if house.alone:
        following = _next_alone(machine, ending, turns)
    else:
        following = _next_at_the_table(machine, ending, turns)
    move.card_effect = move.fate = move.arrives = move.blocked = move.began = move.began_lap = 0
    return following


@inline
def seated(machine: BoardMachine) -> int:
    """What comes next for a seat whose turn it has become."""
    own = machine.pawns[MOVER]
    if own[STATUS] == FREE and not own[MISSES]:
        # Only a start can be an ending here.
        spot = Spot(own[SQUARE], own[LAP], 0, own[SENT])
        ending = ending_of(machine, Pawn(RESTS, spot, Turn(0, 0, 0, 0)))
        if ending:
            return requests.WON if ending == Ending.FINISH.value else requests.LOST
        return requests.MOVES
    if own[STATUS] != OUT:
        tell(machine, log.SKIPPED, MOVER, (int(own[STATUS] == HELD), 0, 0, 0, 0))
    own[MISSES] = max(own[MISSES] - 1, 0)
    return requests.PASSES
