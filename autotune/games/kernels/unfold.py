"""Applying the rules: from a game's tables to the nodes and steps of its Process."""

from autotune.core.arrays import signed
from autotune.core.jit import hot, inline, inner
from autotune.games.kernels import board, graph
from autotune.games.kernels.choosing import DIGIT
from autotune.games.kernels.pawn import (
    FALLEN,
    LANDS,
    MOST_STEPS,
    MOST_WAIT,
    RESTS,
    Pawn,
    Spot,
    Turn,
    key_of,
    pawn_of,
)
from autotune.games.kernels.tables import NONE, Rules
from autotune.games.kernels.track import progress_of
from autotune.process import names
from autotune.process.kernels.draft import DONE, NO_ROOM, TANGLED, Draft, Node, node_for

_MOST_DIGITS = 10 * DIGIT  # of the choices in one step


@inline
def _node_of(rules: Rules, draft: Draft, pawn: Pawn) -> int:
    track = rules.track[0]
    known = draft.filled[0].nodes
    number = node_for(draft, key_of(pawn, track.square_bits))
    if number == known:
        node = draft.nodes[number]
        spot = pawn.spot
        node.place = spot.square
        node.progress = progress_of(track, spot.square, spot.lap)
        node.rests = pawn.phase == RESTS or pawn.phase == FALLEN
        node.ending = (
            board.ending_of(rules, pawn) if track.is_board else graph.ending_of(rules, pawn)
        )
        node.swappable = not node.ending and (pawn.phase == LANDS or board.may_ride(rules, pawn))
    return number


@inline
def _choice_in(draft: Draft, node: Node, drawn: int, way: int, options: int) -> int:
    """A new node, which no key leads to. Its `progress` is the way there."""
    filled = draft.filled[0]
    new = draft.nodes[filled.nodes]
    new.key = node.key
    new.place = node.place
    new.chooses = drawn
    new.progress = way
    new.count = options
    new.bucket = -1
    new.rests = 0
    new.ending = 0
    new.swappable = 0
    filled.nodes += 1
    return filled.nodes - 1


@inner
def expand(rules: Rules, draft: Draft, number: int, end: int) -> int:
    """Write the steps of the nodes from `number` on, up to `end` or until none is left."""
    track = rules.track[0]
    filled = draft.filled[0]
    while number < min(end, filled.nodes):
        node = draft.nodes[number]
        pawn = pawn_of(node.key, track.square_bits)
        drawn = signed(node.chooses)
        option = 0
        digits = 0
        if not node.ending and not node.chooses:
            drawn = (
                board.draw_of(rules, pawn) if track.is_board else rules.places[node.place].arrows
            )
        while node.chooses and node.progress >> digits:
            digits += DIGIT
        node.first = filled.steps
        while drawn != NONE:
            outcome = rules.outcomes[drawn]
            option = option + 1
            odds, way = (0, node.progress | option << digits) if node.chooses else (outcome.odds, 0)
            if rules.chances[odds] > 0:
                if filled.steps == len(draft.steps) or filled.nodes == len(draft.nodes):
                    return NO_ROOM
                track.way = way
                track.asks = 0
                if track.is_board:
                    change = board.change_by(rules, pawn, outcome)
                    after, turns = board.next_node(rules, change.pawn)
                else:
                    change = graph.change_by(rules, outcome)
                    after = change.pawn
                    turns = 1
                if (
                    after.turn.missed > MOST_WAIT
                    or abs(after.spot.steps) > MOST_STEPS
                    or digits > _MOST_DIGITS
                ):
                    filled.start = number
                    return TANGLED
                step = draft.steps[filled.steps]
                if track.asks:
                    step.target = _choice_in(draft, node, drawn, way, track.asks)
                    turns = 0
                    change = board.Change(pawn, 0, 0, 0, 0)
                else:
                    step.target = _node_of(rules, draft, after)
                step.chance = rules.chances[odds]
                step.odds = odds
                step.place = node.place
                step.events = change.events | names.CHOSEN * (node.chooses != 0)
                step.outcome = drawn
                step.option = track.option
                draft.amounts[filled.steps, names.MOVES] = change.moves
                draft.amounts[filled.steps, names.TURNS] = turns
                draft.amounts[filled.steps, names.COST] = change.cost
                draft.amounts[filled.steps, names.ROLLED] = change.rolled
                filled.steps += 1
            drawn = (drawn if option < node.count else NONE) if node.chooses else outcome.next
        node.count = filled.steps - node.first
        number += 1
    return DONE


@inner
def list_pieces(rules: Rules, draft: Draft) -> None:
    count = 0
    for number in range(1, len(rules.mouths)):
        mouth = rules.mouths[number]
        if mouth.on and rules.places[mouth.at].portals == mouth.ride:
            piece = draft.pieces[count]
            piece.place = mouth.at
            piece.events = names.PORTAL
            piece.placed = mouth.placed
            count += 1
    for number in range(1, len(rules.specials)):
        special = rules.specials[number]
        if special.on and board.kinds_of(special):
            piece = draft.pieces[count]
            piece.place = special.at
            piece.events = board.kinds_of(special)
            piece.placed = special.placed
            count += 1
    draft.filled[0].pieces = count


@hot
def unfold(rules: Rules, draft: Draft) -> int:
    """Write the whole Process. Each place is a position, in order, whether it is reached or not.

    The draft needs room for those and the start. On TANGLED, `start` is the node at fault.
    """
    track = rules.track[0]
    filled = draft.filled[0]
    filled.nodes = filled.steps = 0
    for place in range(track.first, track.last + 2):
        as_start = place > track.last
        at = track.placed_on if as_start else place
        if not track.is_board:
            pawn = graph.lying_on(rules, at, as_start)
        elif as_start:
            pawn = Pawn(RESTS, Spot(at, 0, 0, 0), Turn(0, 0, 0, 0))
        else:
            pawn = board.lying_on(rules, at)
        filled.start = _node_of(rules, draft, pawn)
    for extra in range(max(track.laps, 1) * max(track.penalty_after, 1) * track.meets):
        lap, streak = divmod(extra, max(track.penalty_after, 1))
        for place in range(track.first, track.last + 1):
            if filled.nodes == len(draft.nodes):
                return NO_ROOM
            if board.lying_on(rules, place).phase == RESTS:
                _node_of(rules, draft, Pawn(RESTS, Spot(place, lap, 0, 0), Turn(streak, 0, 0, 0)))
    list_pieces(rules, draft)
    return expand(rules, draft, 0, len(draft.nodes))
