"""The rules of play on a board. This is the only place that has them.

Each phase of a move draws one outcome, and has a function that says what the outcome does.
"""

from typing import NamedTuple

from autotune.core.jit import inline
from autotune.games.kernels.choosing import DECLINE, RESULT, RIDE, decide, name_option
from autotune.games.kernels.pawn import (
    ACTS,
    FALLEN,
    LANDS,
    MOVED,
    RESTS,
    ROLLS,
    STOPS,
    Pawn,
    Spot,
    Turn,
)
from autotune.games.kernels.tables import (
    CERTAIN,
    NONE,
    NOWHERE,
    WRAP,
    Outcome,
    Rules,
    Special,
)
from autotune.games.kernels.track import has_finished, steps_of, travel
from autotune.process import names

_ACTING = names.DECK | names.MOVE | names.MOVE_AGAIN
_STOPPING = names.ANY_PIECE & ~_ACTING


class Change(NamedTuple):
    """What one outcome does."""

    pawn: Pawn
    cost: int
    events: int
    moves: int
    rolled: int


@inline
def kinds_of(special: Special) -> int:
    """The pieces that a special square has, as bits of `names`."""
    return (
        names.HOLE * (special.hole != 0)
        | names.MONEY * (special.money != NONE)
        | names.MISS_TURNS * (special.miss_turns != 0)
        | names.ROLL_AGAIN * (special.roll_again != 0)
        | names.MOVE_AGAIN * (special.move_again != 0)
        | names.MOVE * (special.move != 0)
        | names.DECK * (special.deck != NONE)
        | names.HOLD * (special.hold != 0)
        | names.EFFECT * (special.effect != NONE)
    )


@inline
def may_ride(rules: Rules, pawn: Pawn) -> bool:
    """Whether this phase is the one in which a portal on the pawn's square would be drawn."""
    track = rules.track[0]
    if pawn.phase != (RESTS if track.portal_takes_turn else LANDS):
        return False
    return track.open != 0 or rules.places[pawn.spot.square].portals != NONE


@inline
def draw_of(rules: Rules, pawn: Pawn) -> int:
    """The first outcome of what the pawn's phase draws."""
    place = rules.places[pawn.spot.square]
    special = rules.specials[place.special]
    first = NONE
    if may_ride(rules, pawn):
        first = place.portals
    elif pawn.phase <= ROLLS:
        first = special.die if special.die != NONE else rules.track[0].die
    elif pawn.phase == ACTS:
        first = special.deck
    elif pawn.phase == STOPS:
        first = special.money
    return first if first != NONE else CERTAIN


@inline
def _ride(rules: Rules, pawn: Pawn, portal: Outcome) -> Change:
    spot = pawn.spot
    own_move = pawn.phase == RESTS
    declines = 0
    if portal.optional:
        declines = decide(rules.track[0], 2)
        name_option(rules.track[0], DECLINE if declines else RIDE, spot.square)
    if portal.to == NOWHERE or declines:
        return Change(Pawn(pawn.phase + 1, spot, pawn.turn), 0, 0, 0, 0)
    turn = Turn(0, 0, 0, 0) if own_move else pawn.turn
    after = Pawn(LANDS, Spot(portal.to, spot.lap, spot.steps, 1), turn)
    return Change(after, portal.cost, names.PORTAL, 1 if own_move else 0, 0)


@inline
def _obey(rules: Rules, card: Outcome, spot: Spot, turn: Turn) -> Change:
    """Carry out a card. If it leaves the pawn where it is, the next phase is STOPS."""
    track = rules.track[0]
    to = spot
    cost = card.cost
    steps = steps_of(track, rules.stops, card, spot.square)
    if card.to != NOWHERE:
        to = Spot(card.to, spot.lap, spot.steps, 1)
    elif steps:
        walked = travel(rules, spot.square, spot.lap, steps, not card.has_stops)
        to = Spot(walked.square, walked.lap, spot.steps, 0)
        cost = cost - walked.salary
    phase = STOPS if to.square == spot.square and to.lap == spot.lap else LANDS
    turn = Turn(turn.streak, turn.again | card.again, turn.missed + card.miss_turns, 0)
    return Change(Pawn(phase, to, turn), cost, names.DECK, 0, 0)


@inline
def _price(rules: Rules, at: int, to: int, result: Outcome) -> int:
    edge = rules.places[at].edges
    while edge != NONE:
        if rules.edges[edge].to == to:
            return rules.edges[edge].cost
        edge = rules.edges[edge].next
    return rules.places[at].cost + result.cost


@inline
def _roll(rules: Rules, pawn: Pawn, result: Outcome) -> Change:
    track = rules.track[0]
    at = pawn.spot.square
    held = pawn.turn.tries
    hold = rules.specials[rules.places[at].special]
    steps = steps_of(track, rules.stops, result, at)
    fine = 0
    tries = 0
    if held and not result.frees and held != hold.tries:
        steps = 0
        tries = held + 1 if hold.tries else 1
    else:
        fine = hold.fine if held and not result.frees else 0
        if at == 0 and track.needs_entry and not result.enters:
            steps = 0
        elif result.to != NOWHERE:  # a jump
            steps = (
                (result.to - at) % track.last if track.overshoot == WRAP and at else result.to - at
            )
        elif at == 0 and track.enter_at:
            steps = track.enter_at
    again = 0 if held else result.again
    streak = pawn.turn.streak + 1 if again and track.penalty != NONE else 0
    punished = streak != 0 and streak == track.penalty_after
    counts = result.to == NOWHERE and not result.has_stops and not (at == 0 and track.enter_at)
    walked = travel(rules, at, pawn.spot.lap, 0 if punished else steps, counts)
    cost = fine + _price(rules, at, walked.square, result) - walked.salary
    spot = Spot(walked.square, walked.lap, walked.steps, 0)
    turn = Turn(streak, again, 0, tries)
    moved = walked.square != at
    events = 0
    if punished:
        card = rules.outcomes[track.penalty]
        penalty = _obey(rules, card, spot, Turn(0, 0, 0, 0))
        spot = penalty.pawn.spot
        turn = penalty.pawn.turn
        cost = cost + penalty.cost
        # A visitor can be sent to the very jail that they stand on.
        moved = penalty.pawn.phase == LANDS or card.to != NOWHERE
        events = names.PENALTY
    after = Pawn(LANDS if moved else MOVED, spot, turn)
    rolled = result.steps * (1 - result.has_stops)
    return Change(after, cost, events if moved else events | names.STAYS, 1, rolled)


@inline
def _act(rules: Rules, pawn: Pawn, card: Outcome) -> Change:
    spot = pawn.spot
    square = rules.specials[rules.places[spot.square].special]
    if square.deck != NONE:
        return _obey(rules, card, spot, pawn.turn)
    walked = travel(rules, spot.square, spot.lap, square.move if square.move else spot.steps, True)
    to = Spot(walked.square, walked.lap, spot.steps if square.move else walked.steps, 0)
    stuck = to.square == spot.square and to.lap == spot.lap and to.steps == spot.steps
    after = Pawn(STOPS if stuck else LANDS, to, pawn.turn)
    return Change(after, -walked.salary, kinds_of(square) & _ACTING, 0, 0)


@inline
def _stop(rules: Rules, pawn: Pawn, amount: Outcome) -> Change:
    square = rules.specials[rules.places[pawn.spot.square].special]
    turn = pawn.turn
    held = 1 if square.hold and (pawn.spot.sent or not square.only_if_sent) else 0
    again = 0 if held else turn.again | square.roll_again
    turn = Turn(turn.streak, again, turn.missed + square.miss_turns, held)
    events = kinds_of(square) & _STOPPING & ~(0 if held else names.HOLD)
    return Change(
        Pawn(FALLEN if square.hole or (held and square.until_replaced) else MOVED, pawn.spot, turn),
        amount.cost,
        events,
        0,
        0,
    )


@inline
def _picked(rules: Rules, results: Outcome) -> Outcome:
    taken = decide(rules.track[0], results.pick_count) if results.pick_count > 1 else 0
    if results.pick_count > 1:
        name_option(rules.track[0], RESULT, rules.stops[results.picks + taken])
    picked: Outcome = rules.outcomes[rules.stops[results.picks + taken]]
    return picked


@inline
def change_by(rules: Rules, pawn: Pawn, outcome: Outcome) -> Change:
    if may_ride(rules, pawn):
        return _ride(rules, pawn, outcome)
    if pawn.phase <= ROLLS:
        return _roll(rules, pawn, _picked(rules, outcome) if outcome.pick_count else outcome)
    if pawn.phase == ACTS:
        return _act(rules, pawn, outcome)
    if pawn.phase == STOPS:
        return _stop(rules, pawn, outcome)
    return Change(Pawn(ACTS, pawn.spot, pawn.turn), 0, 0, 0, 0)  # a landing that is only open


@inline
def push(rules: Rules, pawn: Pawn, steps: int) -> Change:
    """An effect's `move(steps)`."""
    spot = pawn.spot
    walked = travel(rules, spot.square, spot.lap, steps, True)
    if walked.square == spot.square and walked.lap == spot.lap and not walked.salary:
        return Change(pawn, 0, 0, 0, 0)
    to = Spot(walked.square, walked.lap, spot.steps, 0)
    turn = Turn(pawn.turn.streak, pawn.turn.again, pawn.turn.missed, 0)
    return Change(Pawn(LANDS, to, turn), -walked.salary, 0, 0, 0)


@inline
def next_phase(rules: Rules, pawn: Pawn) -> int:
    """The first from the pawn's own on in which anything can happen."""
    track = rules.track[0]
    phase = pawn.phase
    square = rules.specials[rules.places[pawn.spot.square].special]
    if phase == LANDS and track.laps and has_finished(track, pawn.spot.square, pawn.spot.lap):
        phase = MOVED
    elif phase == LANDS and not (track.open or may_ride(rules, pawn)):
        phase = ACTS
    if phase == ACTS and not kinds_of(square) & _ACTING:
        phase = STOPS
    if phase == STOPS and not kinds_of(square) & _STOPPING:
        phase = MOVED
    return phase


@inline
def next_node(rules: Rules, pawn: Pawn) -> tuple[Pawn, int]:
    """Skip the phases in which nothing can happen, and forget what no longer matters.

    Gives the pawn as its node has it, and the turns that have passed if the move is over.
    """
    track = rules.track[0]
    phase = next_phase(rules, pawn)
    spot = pawn.spot
    turn = pawn.turn
    square = rules.specials[rules.places[spot.square].special]
    if phase < FALLEN:
        steps = spot.steps if track.has_geese and phase != STOPS else 0
        return Pawn(
            phase, Spot(spot.square, spot.lap, steps, spot.sent & square.only_if_sent), turn
        ), 0
    if phase == FALLEN:
        return Pawn(
            FALLEN, Spot(spot.square, 0 if square.hole else spot.lap, 0, 0), Turn(0, 0, 0, 0)
        ), 1
    rest = Spot(spot.square, spot.lap, 0, 0)
    if has_finished(track, spot.square, spot.lap):
        return Pawn(RESTS, rest, Turn(0, 0, 0, 0)), 1
    if turn.again and not turn.missed:
        return Pawn(RESTS, rest, Turn(turn.streak, 0, 0, turn.tries)), 0
    return Pawn(RESTS, rest, Turn(0, 0, 0, turn.tries)), 1 + turn.missed


@inline
def ending_of(rules: Rules, pawn: Pawn) -> int:
    if pawn.phase == FALLEN:
        in_hole = rules.specials[rules.places[pawn.spot.square].special].hole
        return names.Ending.HOLE.value if in_hole else names.Ending.HELD.value
    finished = pawn.phase == RESTS and has_finished(rules.track[0], pawn.spot.square, pawn.spot.lap)
    return names.Ending.FINISH.value if finished else names.Ending.NONE.value


@inline
def lying_on(rules: Rules, square: int) -> Pawn:
    """The position that stands for a square. Being put on the start triggers nothing."""
    in_hole = rules.specials[rules.places[square].special].hole
    return Pawn(FALLEN if in_hole else RESTS, Spot(square, 0, 0, 0), Turn(0, 0, 0, 0))
