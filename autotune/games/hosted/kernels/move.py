"""One move, step by step. What a step does is for `games/kernels/` to say."""

from autotune.core import limits
from autotune.core.jit import hot, inline, inner
from autotune.games.hosted.kernels import cells, log, requests, seats
from autotune.games.hosted.kernels.cells import (
    LAP,
    MONEY,
    MOVER,
    OUT,
    SQUARE,
    STATUS,
    STOOD,
    BoardMachine,
    keep_mover,
    mover,
)
from autotune.games.hosted.kernels.log import tally_alone, tally_cost, tell
from autotune.games.kernels import board, graph
from autotune.games.kernels.choosing import DIGIT
from autotune.games.kernels.pawn import ACTS, FALLEN, MOVED, RESTS, STOPS, Pawn, Spot, Turn
from autotune.games.kernels.tables import CERTAIN, NONE
from autotune.process import names
from autotune.process.kernels.naming import times_named
from autotune.process.names import APART, BLOCK, SWAP
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import EMPTY_LIST, FAULTY, IS_LABEL, IS_PLAYER, WHOLE
from autotune.rules.kernels.lists import new_list, put
from autotune.rules.kernels.numbers import Value

_MOST_DIGITS = 14 * DIGIT  # of the choices in one step: a counter holds no more
_MOST_AMOUNTS = 1_000  # of the largest size, in a balance: a float still holds that exactly
_KIND = 1  # from a counter's number to the word that says what kind of value it is


@inner
def _draw_of(machine: BoardMachine) -> int:
    """The first outcome of what the mover draws next."""
    rules = machine.rules
    if machine.move[0].pushed:
        return CERTAIN
    if rules.track[0].is_board:
        return board.draw_of(rules, mover(machine))
    return int(rules.places[machine.pawns[MOVER, SQUARE]].arrows)


@inner
def _tried(machine: BoardMachine, way: int) -> board.Change:
    """What the drawn outcome would do, with these options. The track says if it needs another."""
    rules = machine.rules
    move = machine.move[0]
    rules.track[0].way = way
    rules.track[0].asks = 0
    if move.pushed:
        return board.push(rules, mover(machine), move.pushed)
    if rules.track[0].is_board:
        return board.change_by(rules, mover(machine), rules.outcomes[move.drawn])
    return graph.change_by(rules, rules.outcomes[move.drawn])


@inline
def _way_by(way: int, option: int) -> int:
    digits = 0
    while way >> digits:
        digits += DIGIT
    return way | (option + 1) << digits


@inner
def _option_count(machine: BoardMachine) -> int:
    """At one of the board's own choices."""
    _tried(machine, machine.move[0].way)
    return int(machine.rules.track[0].asks)


@inner
def _option_code(machine: BoardMachine, option: int) -> int:
    _tried(machine, _way_by(machine.move[0].way, option))
    return int(machine.rules.track[0].option)


@inline
def _options(machine: BoardMachine) -> Value:
    count = _option_count(machine)
    options = new_list(machine, count, (0, EMPTY_LIST))
    for option in range(count if options[1] != FAULTY else 0):
        label = machine.option_labels[_option_code(machine, option)]
        put(machine, options[0] + option, (label, IS_LABEL))
    return options


@inner
def _has_told_of_an_effect(machine: BoardMachine) -> bool:
    """Since the last stop. Counters are read at stops, so each effect needs its own stretch."""
    ended = 0
    for entry in range(machine.state[0].logged if machine.house[0].tells else 0):
        ended += machine.log[entry].what == log.EFFECT_ENDS
    return ended > 0


@inner
def _begin_effect(machine: BoardMachine) -> int:
    """The square's comes before the card's."""
    move = machine.move[0]
    effect = move.square_effect
    if effect:
        move.square_effect = NONE
    else:
        effect = move.card_effect
        move.card_effect = NONE
    move.money_before = machine.pawns[MOVER, MONEY]
    move.missed_before = move.missed
    for ahead in range(machine.players):
        machine.pawns[ahead, STOOD] = machine.pawns[ahead, SQUARE]
    tell(machine, log.EFFECT_ACTS, MOVER, (effect, machine.pawns[MOVER, SQUARE], 0, 0, 0))
    return requests.EFFECTS + effect


@inline
def _unless_blocked(machine: BoardMachine, pawn: Pawn) -> Pawn:
    """For a pawn that has come to its last square. A blocked one goes back, and nothing acts."""
    move = machine.move[0]
    is_blocked = seats.meets_another(machine)
    move.arrives = 0
    if not is_blocked:
        return pawn
    move.blocked = 1
    tell(machine, log.BLOCKED, MOVER, (pawn.spot.square, move.began, 0, 0, 0))
    again = pawn.turn.again if pawn.phase == STOPS or not pawn.turn.missed else 0
    return Pawn(MOVED, Spot(move.began, move.began_lap, 0, 0), Turn(pawn.turn.streak, again, 0, 0))


@inner
def _carry_on(machine: BoardMachine) -> int:
    """After a step or an effect. Gives what comes next."""
    rules = machine.rules
    house = machine.house[0]
    move = machine.move[0]
    pawn = mover(machine)
    if not rules.track[0].is_board:
        return seats.end_move(machine, pawn, 1)
    pawn = Pawn(board.next_phase(rules, pawn), pawn.spot, pawn.turn)
    if house.meet == BLOCK and pawn.phase >= STOPS:
        pawn = _unless_blocked(machine, pawn)
    keep_mover(machine, pawn)
    square = rules.specials[rules.places[pawn.spot.square].special]
    rests = pawn.phase == MOVED or (pawn.phase == FALLEN and not square.hole)
    draws_a_card = pawn.phase == ACTS and square.deck != NONE
    if move.square_effect or (move.card_effect and not move.fate and (rests or draws_a_card)):
        return requests.PAUSES if _has_told_of_an_effect(machine) else _begin_effect(machine)
    after, turns = board.next_node(rules, pawn)
    if pawn.phase >= FALLEN:
        return seats.end_move(machine, after, turns)
    keep_mover(machine, after)
    seats.keep_money_within_reach(machine, MOVER)
    move.steps = pawn.spot.steps if rules.track[0].has_geese else 0  # an effect may push it on
    # A lone pawn's steps are listed one by one, for where each of them happens.
    return requests.GOES_ON if _draw_of(machine) == CERTAIN and not house.alone else requests.DRAWS


@inline
def _note_step(machine: BoardMachine, change: board.Change) -> None:
    move = machine.move[0]
    origin = machine.pawns[MOVER, SQUARE]
    tally_cost(machine, change.cost)
    tally_alone(machine, cells.ROLLED, change.rolled)
    tally_alone(machine, cells.EVENTS, change.events)
    if change.events & names.DECK:
        tally_alone(machine, cells.CARD, move.drawn)
    if len(machine.aimed.pieces):
        acts = times_named(
            machine.aimed, change.events, move.drawn, origin, change.pawn.spot.square
        )
        tally_alone(machine, cells.AIMED, acts)
    story = (change.events, move.drawn, origin, change.pawn.spot.square, change.cost)
    tell(machine, log.STEPPED, MOVER, story)


@inner
def _step(machine: BoardMachine) -> int:
    """Carry out the drawn outcome, unless it needs a choice first. Gives what comes next."""
    rules = machine.rules
    house = machine.house[0]
    move = machine.move[0]
    own = machine.pawns[MOVER]
    change = _tried(machine, move.way)
    if rules.track[0].asks:
        return requests.CHOOSES
    _note_step(machine, change)
    if move.phase == RESTS and house.meet in (SWAP, BLOCK):
        move.began = own[SQUARE]
        move.began_lap = own[LAP]
    if house.meet != APART and (change.moves or move.pushed):
        move.arrives = int(not change.events & names.STAYS)
    if change.events & names.EFFECT:
        move.square_effect = rules.specials[rules.places[own[SQUARE]].special].effect
    if change.events & names.DECK:
        move.card_effect = rules.outcomes[move.drawn].effect
    if change.events & names.PENALTY:
        move.card_effect = rules.outcomes[rules.track[0].penalty].effect
    own[MONEY] -= change.cost * house.follows_money
    move.drawn = move.way = move.pushed = 0
    keep_mover(machine, change.pawn)
    return _carry_on(machine)


@inline
def _rolled(machine: BoardMachine, side: int) -> int:
    move = machine.move[0]
    move.drawn = _draw_of(machine)
    for _ in range(side - 1):
        move.drawn = machine.rules.outcomes[move.drawn].next
    if move.drawn != CERTAIN:
        tell(machine, log.DREW, MOVER, (move.drawn, machine.pawns[MOVER, SQUARE], 0, 0, 0))
    return _step(machine)


@inline
def _chosen(machine: BoardMachine, label: int) -> Value:
    move = machine.move[0]
    option = 0
    while machine.option_labels[_option_code(machine, option)] != label:
        option += 1
    move.way = _way_by(move.way, option)
    if move.way >> _MOST_DIGITS:
        return codes.TOO_FAR, FAULTY
    return _step(machine), WHOLE


@inline
def _fault_of_effect(machine: BoardMachine) -> int:
    """0 if the effect has left the pawns in order."""
    track = machine.rules.track[0]
    move = machine.move[0]
    for ahead in range(machine.players):
        pawn = machine.pawns[ahead]
        if pawn[SQUARE + _KIND] != WHOLE or not track.first <= pawn[SQUARE] <= track.last:
            return codes.NO_SQUARE
        if pawn[MONEY + _KIND] != WHOLE or abs(pawn[MONEY]) > limits.AMOUNT * _MOST_AMOUNTS:
            return codes.NO_AMOUNT
    if not 0 <= move.missed <= limits.WAIT:
        return codes.NO_WAIT
    return codes.TOO_FAR if abs(move.pushed) > limits.SQUARES else 0


@inline
def _take_up_squares(machine: BoardMachine) -> None:
    """Of the pawns that the effect has put elsewhere. One that is out stays out."""
    move = machine.move[0]
    for ahead in range(machine.players):
        pawn = machine.pawns[ahead]
        if pawn[STATUS] == OUT:
            seats.take_out(machine, ahead)
        elif pawn[SQUARE] != pawn[STOOD]:
            tell(machine, log.PUT, ahead, (pawn[STOOD], pawn[SQUARE], 0, 0, 0))
            streak = pawn[cells.STREAK]
            seats.put_down(machine, ahead, pawn[SQUARE], pawn[LAP])
            if ahead == MOVER:
                pawn[cells.STREAK] = streak
                move.phase = MOVED
                move.arrives = 0
        pawn[STOOD] = 0
        pawn[MONEY] *= machine.house[0].follows_money


@inline
def _acted(machine: BoardMachine) -> Value:
    move = machine.move[0]
    fault = _fault_of_effect(machine)
    if fault:
        return fault, FAULTY
    cost = move.money_before - machine.pawns[MOVER, MONEY]
    tally_cost(machine, cost)
    tell(machine, log.EFFECT_ENDS, MOVER, (cost, move.missed - move.missed_before, 0, 0, 0))
    move.money_before = move.missed_before = 0
    _take_up_squares(machine)
    if machine.pawns[MOVER, cells.TRIES] and not move.pushed:
        move.again = 0  # as for the key of a square that holds the pawn
    if move.fate:
        move.phase = MOVED
        move.pushed = 0
    if move.pushed:
        seats.keep_money_within_reach(machine, MOVER)
        return requests.DRAWS if machine.house[0].alone else requests.GOES_ON, WHOLE
    return _carry_on(machine), WHOLE


@hot
def host(machine: BoardMachine, request: int, given: Value) -> Value:
    move = machine.move[0]
    if request == requests.DIE:
        return machine.house[0].first_draw + _draw_of(machine), IS_LABEL
    if request == requests.ROLLED:
        return _rolled(machine, given[0]), WHOLE
    if request == requests.SEATED:
        return seats.seated(machine), WHOLE
    if request == requests.ACTED:
        return _acted(machine)
    if request == requests.PAUSED:
        return _begin_effect(machine), WHOLE
    if request == requests.OPTIONS:
        return _options(machine)
    if request == requests.CHOSEN:
        return _chosen(machine, given[0])
    if request == requests.WIN:
        move.fate = cells.WINS
        move.favoured = given[0]
    elif request == requests.SET_OUT:
        for ahead in range(machine.players):
            seats.set_out(machine, ahead)
    return move.favoured, IS_PLAYER
