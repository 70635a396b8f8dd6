"""A game as tables of numbers, which the rules read. A search changes their cells in place."""

from dataclasses import dataclass

from autotune.core.arrays import Flags, Floats, Ints, Number, Numbers
from autotune.core.bundles import Bundle
from autotune.core.jit import hot
from autotune.core.records import Table

NONE = 0  # as a row's number: row 0 of each table is blank
CERTAIN = 1  # the outcome of a node that draws nothing
NOWHERE = -1
OVERSHOOTS = ("finish", "stay", "bounce", "wrap")
FINISH, STAY, BOUNCE, WRAP = range(len(OVERSHOOTS))


@dataclass
class Track:
    """What holds for the whole game."""

    is_board: int = 0
    first: int = 0  # the lowest place
    last: int = 0
    start: int = 0  # in the file; the laps of a ring are counted from it
    placed_on: int = 0  # where this pawn starts
    overshoot: int = FINISH
    laps: int = 0
    portal_takes_turn: int = 0
    pass_start: int = 0
    start_money: int = 0
    die: int = NONE
    penalty: int = NONE  # an outcome
    penalty_after: int = 0
    needs_entry: int = 0
    enter_at: int = 0
    has_geese: int = 0  # so that a landing has to remember the roll
    square_bits: int = 0  # that hold any square's number
    open: int = 0  # every square has a landing node, for a piece to swap
    has_ways: int = 0  # some square leads elsewhere than to the next
    meets: int = 0  # so that a pawn can be put anywhere, on any lap
    way: int = 0  # this and the next two are only room for `choosing.py`
    asks: int = 0
    option: int = 0


@dataclass
class Place:
    cost: int = 0
    special: int = NONE
    portals: int = NONE  # an outcome
    edges: int = NONE
    arrows: int = NONE  # an outcome; this and the next are for a graph's nodes
    ending: int = 0
    ways: int = 0  # where the squares that it leads to begin, among the stops
    way_count: int = 0
    back: int = 0  # where a step back leads, if not to the square before


@dataclass
class Outcome:
    """One way that a draw can go: a die's result, a portal, a card, an amount or an arrow."""

    next: int = NONE  # of the same draw
    odds: int = 0  # where its chance is
    steps: int = 0  # forward; with `stops`, the count of those to pass
    has_stops: int = 0  # the squares of a colour, or of "advance to"; the neighbours of a hex
    stops: int = 0  # where they begin
    stop_count: int = 0
    to: int = NOWHERE
    cost: int = 0
    miss_turns: int = 0
    again: int = 0
    frees: int = 0  # from the hold that it is rolled in
    enters: int = 0  # the board
    optional: int = 0  # a portal
    picks: int = 0  # where the outcomes to pick from begin, among the stops
    pick_count: int = 0
    effect: int = NONE  # a card's, by its number


@dataclass
class Special:
    """The keys of a [[square]]."""

    on: int = 0
    at: int = 0
    lies_at: int = NOWHERE  # where `arrange` last put it
    placed: int = 0  # by the search
    die: int = NONE  # this and the next two are outcomes
    deck: int = NONE
    money: int = NONE
    hole: int = 0
    miss_turns: int = 0
    roll_again: int = 0
    move_again: int = 0
    move: int = 0
    hold: int = 0
    tries: int = 0
    fine: int = 0
    only_if_sent: int = 0
    until_replaced: int = 0
    effect: int = NONE  # by its number


@dataclass
class Mouth:
    """Where a portal begins."""

    on: int = 0
    at: int = 0
    lies_at: int = NOWHERE
    placed: int = 0
    ride: int = NONE  # this and the next are outcomes
    stay: int = NONE


@dataclass
class Edge:
    next: int = NONE  # from the same square
    to: int = 0
    cost: int = 0


@dataclass(frozen=True, eq=False)
class Rules(Bundle):
    track: Table[Track]  # one row
    places: Table[Place]
    outcomes: Table[Outcome]
    specials: Table[Special]
    mouths: Table[Mouth]
    edges: Table[Edge]
    stops: Ints
    chances: Floats  # by the outcomes' `odds`


@dataclass(frozen=True, eq=False)
class Odds(Bundle):
    """What the chances follow from, by the outcomes' `odds`."""

    weights: Numbers
    fixed: Flags
    draw: Ints  # shared by the outcomes of one draw: the `odds` of one of them
    left: Numbers  # this and the next are by draw, and only room to work in
    shared: Numbers


@hot
def arrange(rules: Rules, draw: Ints) -> bool:
    """Put each piece on its square. False if a portal leads to its own mouth."""
    places = rules.places
    outcomes = rules.outcomes
    legal = True
    for number in range(1, len(rules.specials)):
        if rules.specials[number].lies_at != NOWHERE:
            places[rules.specials[number].lies_at].special = NONE
    for number in range(1, len(rules.specials)):
        special = rules.specials[number]
        special.lies_at = special.at if special.on else NOWHERE
        if special.on:
            places[special.at].special = number
    for number in range(1, len(rules.mouths)):
        if rules.mouths[number].lies_at != NOWHERE:
            places[rules.mouths[number].lies_at].portals = NONE
    for number in range(len(rules.mouths) - 1, 0, -1):
        mouth = rules.mouths[number]
        mouth.lies_at = mouth.at if mouth.on else NOWHERE
        ride = outcomes[mouth.ride]
        rest = places[mouth.at].portals if mouth.on else NONE
        # Portals that share a mouth are one draw, whose last outcome is to stay.
        ride.next = rest if rest != NONE else mouth.stay
        draw[ride.odds] = draw[outcomes[ride.next].odds]
        if mouth.on:
            places[mouth.at].portals = mouth.ride
            legal &= ride.to != mouth.at
    return legal


@hot
def share_out(odds: Odds, chances: Numbers, one: Number, dust: float) -> bool:
    """A fixed weight is its own chance, and the others of its draw share what is left.

    `one` is of the kind of number to divide in. Chances up to `dust` count as 0.
    False if some draw's chances can't sum to 1.
    """
    for entry in range(len(chances)):
        odds.left[entry] = 1
        odds.shared[entry] = 0
    for entry in range(len(chances)):
        if odds.fixed[entry]:
            odds.left[odds.draw[entry]] -= odds.weights[entry]
        else:
            odds.shared[odds.draw[entry]] += odds.weights[entry]
    for entry in range(len(chances)):
        draw = odds.draw[entry]
        chance = odds.weights[entry]
        if odds.left[draw] < -dust or chance < -dust or odds.shared[draw] <= dust:
            return False
        if not odds.fixed[entry]:
            if odds.left[draw] <= dust:
                chance = 0
            elif odds.left[draw] != odds.shared[draw]:
                chance = one * chance * odds.left[draw] / odds.shared[draw]
        chances[entry] = chance
    return True
