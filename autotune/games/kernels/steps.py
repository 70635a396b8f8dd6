"""The lister of a lone pawn, on a board or a graph. It calls their rules with no interpreter.

A node's key is a packed `Pawn`. Each step has a deed of its own, with the same number.
"""

from dataclasses import dataclass

from autotune.core.arrays import unsigned
from autotune.core.bundles import Bundle
from autotune.core.jit import inline, inner
from autotune.core.records import unfilled_table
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
from autotune.process.kernels.keys import MISSING, append, count_of, mark_of, number_of, word_of
from autotune.process.kernels.pawn import PawnDeed, Pieces, new_pieces
from autotune.process.kernels.process import (
    BEGINS,
    CHOICE,
    DONE,
    DRAW,
    NO_ROOM,
    STEPS,
    STUCK,
    WORK_OF_A_STEP,
    Process,
    add_step,
    close_node,
    new_process,
)

# The words of a key. Only a choice has the last three: the outcome that has been drawn, the
# options taken since, and how many there are now.
_PAWN, _DRAWN, _WAY, _OPTIONS = range(4)
_WORDS_OF_A_KEY = 4
_MOST_CHOICES = 10  # in one step


@dataclass(frozen=True, eq=False)
class PawnLister(Bundle):
    rules: Rules
    pieces: Pieces  # which it lists too


def lister_of(rules: Rules) -> PawnLister:
    return PawnLister(rules, new_pieces(len(rules.mouths) + len(rules.specials)))


def new_pawn_process(nodes: int, steps: int) -> Process[PawnDeed]:
    return new_process(nodes, _WORDS_OF_A_KEY * nodes, steps, unfilled_table(PawnDeed, steps))


@inline
def _node_of(rules: Rules, process: Process[PawnDeed], pawn: Pawn) -> int:
    """MISSING if there is no room."""
    track = rules.track[0]
    known = count_of(process.keys)
    key = (key_of(pawn, track.square_bits),)
    number = number_of(process.keys, key, mark_of(key), True)
    if number == known:
        node = process.nodes[unsigned(number)]
        spot = pawn.spot
        node.kind = DRAW
        node.place = spot.square
        node.progress = progress_of(track, spot.square, spot.lap)
        node.midway = pawn.phase != RESTS and pawn.phase != FALLEN
        node.ending = (
            board.ending_of(rules, pawn) if track.is_board else graph.ending_of(rules, pawn)
        )
        node.swappable = not node.ending and (pawn.phase == LANDS or board.may_ride(rules, pawn))
    return number


@inline
def _choice_at(process: Process[PawnDeed], place: int, key: tuple[int, ...]) -> int:
    """A new node, to which only one step leads. MISSING if there is no room."""
    number = append(process.keys, key)
    if number != MISSING:
        node = process.nodes[unsigned(number)]
        node.kind = CHOICE
        node.place = place
        node.midway = True
        node.ending = names.Ending.NONE.value
        node.swappable = False
    return number


@inner
def add_steps(rules: Rules, process: Process[PawnDeed], number: int) -> int:
    """Of a node that is no ending."""
    track = rules.track[0]
    filled = process.filled[0]
    keys = process.keys
    place = process.nodes[unsigned(number)].place
    is_choice = process.nodes[unsigned(number)].kind == CHOICE
    key = word_of(keys, number, _PAWN)
    pawn = pawn_of(key, track.square_bits)
    taken = 0
    choices = 0
    if is_choice:
        drawn = word_of(keys, number, _DRAWN)
        taken = word_of(keys, number, _WAY)
        while taken >> DIGIT * choices:
            choices += 1
    else:
        drawn = board.draw_of(rules, pawn) if track.is_board else rules.places[place].arrows
    option = 0
    while drawn != NONE:
        outcome = rules.outcomes[unsigned(drawn)]
        option += 1
        odds = 0 if is_choice else outcome.odds
        way = taken | option << DIGIT * choices if is_choice else 0
        if rules.chances[unsigned(odds)] > 0:
            track.way = way
            track.asks = 0
            if track.is_board:
                change = board.change_by(rules, pawn, outcome)
                after, turns = board.next_node(rules, change.pawn)
            else:
                change = graph.change_by(rules, outcome)
                after = change.pawn
                turns = 1
            fits_a_key = after.turn.missed <= MOST_WAIT and abs(after.spot.steps) <= MOST_STEPS
            if not fits_a_key or choices > _MOST_CHOICES:
                return STUCK
            if track.asks:
                target = _choice_at(process, place, (key, drawn, way, track.asks))
                change = board.Change(pawn, 0, 0, 0, 0)
                turns = 0
            else:
                target = _node_of(rules, process, after)
            step = filled.steps
            chance = rules.chances[unsigned(odds)]
            if target == MISSING or not add_step(process, target, step, chance):
                return NO_ROOM
            deed = process.deeds[unsigned(step)]
            deed.place = place
            deed.events = change.events | names.CHOSEN if is_choice else change.events
            deed.odds = odds
            deed.outcome = drawn
            deed.option = track.option
            process.amounts[unsigned(step), names.MOVES] = change.moves
            process.amounts[unsigned(step), names.TURNS] = turns
            process.amounts[unsigned(step), names.COST] = change.cost
            process.amounts[unsigned(step), names.ROLLED] = change.rolled
        if not is_choice:
            drawn = outcome.next
        elif option == word_of(keys, number, _OPTIONS):
            drawn = NONE
    filled.work += WORK_OF_A_STEP * option
    return DONE


@inner
def list_pieces(rules: Rules, pieces: Pieces) -> None:
    count = 0
    for number in range(1, len(rules.mouths)):
        mouth = rules.mouths[number]
        if mouth.on and rules.places[mouth.at].portals == mouth.ride:
            piece = pieces.lying[count]
            piece.place = mouth.at
            piece.events = names.PORTAL
            piece.placed = mouth.placed
            count += 1
    for number in range(1, len(rules.specials)):
        special = rules.specials[number]
        if special.on and board.kinds_of(special):
            piece = pieces.lying[count]
            piece.place = special.at
            piece.events = board.kinds_of(special)
            piece.placed = special.placed
            count += 1
    pieces.counted[0] = count


@inline
def _begin(lister: PawnLister, process: Process[PawnDeed]) -> int:
    """Each place is a position, in order, whether it is reached or not. Then comes the start."""
    rules = lister.rules
    track = rules.track[0]
    list_pieces(rules, lister.pieces)
    for place in range(track.first, track.last + 2):
        as_start = place > track.last
        at = track.placed_on if as_start else place
        if not track.is_board:
            pawn = graph.lying_on(rules, at, as_start)
        elif as_start:
            pawn = Pawn(RESTS, Spot(at, 0, 0, 0), Turn(0, 0, 0, 0))
        else:
            pawn = board.lying_on(rules, at)
        process.filled[0].start = _node_of(rules, process, pawn)
        if process.filled[0].start == MISSING:
            return NO_ROOM
    streaks = max(track.penalty_after, 1)
    for extra in range(max(track.laps, 1) * streaks if track.meets else 0):
        lap, streak = divmod(extra, streaks)
        for place in range(track.first, track.last + 1):
            pawn = Pawn(RESTS, Spot(place, lap, 0, 0), Turn(streak, 0, 0, 0))
            can_rest = board.lying_on(rules, place).phase == RESTS
            if can_rest and _node_of(rules, process, pawn) == MISSING:
                return NO_ROOM
    return DONE


@inline
def _step(lister: PawnLister, process: Process[PawnDeed], number: int) -> int:
    is_ending = process.nodes[unsigned(number)].ending
    status = DONE if is_ending else add_steps(lister.rules, process, number)
    close_node(process)
    return status


BEGINS[PawnLister] = _begin
STEPS[PawnLister] = _step
