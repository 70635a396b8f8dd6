"""Applying the rules: from a game's tables to the nodes and steps of its Process."""

from autotune.core.jit import hot, inline, inner
from autotune.games.kernels import board, graph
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
from autotune.process.kernels.draft import DONE, NO_ROOM, TANGLED, Draft, node_for


@inline
def _node_of(rules: Rules, draft: Draft, pawn: Pawn) -> int:
    track, known = rules.track[0], draft.filled[0].nodes
    number = node_for(draft, key_of(pawn, track.square_bits))
    if number == known:
        node, spot = draft.nodes[number], pawn.spot
        node.place, node.progress = spot.square, progress_of(track, spot.square, spot.lap)
        node.rests = pawn.phase == RESTS or pawn.phase == FALLEN
        node.ending = (
            board.ending_of(rules, pawn) if track.is_board else graph.ending_of(rules, pawn)
        )
        node.swappable = not node.ending and (pawn.phase == LANDS or board.may_ride(rules, pawn))
    return number


@inner
def expand(rules: Rules, draft: Draft, number: int, end: int) -> int:
    """Write the steps of the nodes from `number` on, up to `end` or until none is left."""
    track, filled = rules.track[0], draft.filled[0]
    while number < min(end, filled.nodes):
        node = draft.nodes[number]
        pawn, drawn = pawn_of(node.key, track.square_bits), NONE
        if not node.ending:
            drawn = (
                board.draw_of(rules, pawn) if track.is_board else rules.places[node.place].arrows
            )
        node.first = filled.steps
        while drawn != NONE:
            outcome = rules.outcomes[drawn]
            if rules.chances[outcome.odds] > 0:
                if filled.steps == len(draft.steps) or filled.nodes == len(draft.nodes):
                    return NO_ROOM
                if track.is_board:
                    effect = board.effect_of(rules, pawn, outcome)
                    after, turns = board.next_node(rules, effect.pawn)
                else:
                    effect = graph.effect_of(rules, outcome)
                    after, turns = effect.pawn, 1
                if after.turn.missed > MOST_WAIT or abs(after.spot.steps) > MOST_STEPS:
                    filled.start = number
                    return TANGLED
                step = draft.steps[filled.steps]
                step.target, step.place = _node_of(rules, draft, after), node.place
                step.chance, step.odds = rules.chances[outcome.odds], outcome.odds
                step.events, step.outcome = effect.events, drawn
                draft.amounts[filled.steps, names.MOVES] = effect.moves
                draft.amounts[filled.steps, names.TURNS] = turns
                draft.amounts[filled.steps, names.COST] = effect.cost
                draft.amounts[filled.steps, names.ROLLED] = effect.rolled
                filled.steps += 1
            drawn = outcome.next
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
            piece.place, piece.events, piece.placed = mouth.at, names.PORTAL, mouth.placed
            count += 1
    for number in range(1, len(rules.specials)):
        special = rules.specials[number]
        if special.on and board.kinds_of(special):
            piece = draft.pieces[count]
            piece.place, piece.events = special.at, board.kinds_of(special)
            piece.placed = special.placed
            count += 1
    draft.filled[0].pieces = count


@hot
def unfold(rules: Rules, draft: Draft) -> int:
    """Write the whole Process. Each place is a position, in order, whether it is reached or not.

    The draft needs room for those and the start. On TANGLED, `start` is the node at fault.
    """
    track, filled = rules.track[0], draft.filled[0]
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
    list_pieces(rules, draft)
    return expand(rules, draft, 0, len(draft.nodes))
