"""Listing the outcomes of a draw, with their weights.

The order of several dice doesn't matter, so their sides never fall. Where the hands are many, and
the rules can't tell them all apart, one hand of each kind is listed, with the weight of them all.
"""

from autotune.core.arrays import signed
from autotune.core.jit import hot, inline
from autotune.rules.kernels import deals
from autotune.rules.kernels.codes import EVEN, Draw, Machine
from autotune.rules.kernels.draws import EXACT_TOTAL, NO_FAULT, open_draw, take
from autotune.rules.kernels.pools import pick_kind, sort_hands

_FEW_HANDS = 60  # take no longer to list than to sort. Three d6 have 56


@inline
def open_listing(machine: Machine) -> int:
    """`open_draw`, for a draw whose outcomes are to be listed. The state has the work it took."""
    state = machine.state[0]
    draw = machine.draw[0]
    fault = open_draw(machine)
    draw.kinds = state.work = 0
    if fault == NO_FAULT and draw.is_deal:
        draw.hands = deals.count_hands(machine)
    elif fault == NO_FAULT and state.at < len(machine.pool.probes) and outcomes(draw) > _FEW_HANDS:
        draw.kinds = sort_hands(machine, outcomes(draw), 1.0 if total_of(draw) else draw.total)
    return fault


@inline
def outcomes(draw: Draw) -> float:
    if draw.is_deal:
        return float(draw.hands)
    if draw.kinds:
        return float(draw.kinds)
    count = float(draw.sides) if draw.dice else 1.0
    for die in range(1, draw.dice):
        count *= (draw.sides + die) / (die + 1)
    return count


@inline
def first_outcome(machine: Machine) -> None:
    for die in range(max(machine.draw[0].dice, 1)):
        machine.picks[die] = 0
    machine.draw[0].kind = 0
    if machine.draw[0].is_deal:
        deals.fill_hand(machine, 0, 0)
    elif machine.draw[0].kinds:
        pick_kind(machine, 0)


@inline
def next_outcome(machine: Machine) -> bool:
    draw = machine.draw[0]
    picks = machine.picks
    if draw.is_deal:
        return deals.next_hand(machine)
    if draw.kinds:
        draw.kind += 1
        if draw.kind < draw.kinds:
            pick_kind(machine, draw.kind)
        return draw.kind < draw.kinds
    die = draw.dice - 1
    while die >= 0 and picks[die] == draw.sides - 1:
        die -= 1
    if die < 0:
        return False
    picks[die] += 1
    for later in range(die + 1, draw.dice):
        picks[later] = picks[die]
    return True


@inline
def total_of(draw: Draw) -> float:
    """Of the outcomes' weights, if those are whole numbers; or else 0, and they are chances."""
    if draw.is_deal:
        total = deals.ways_to_take(draw.dice, draw.total)
    else:
        total = draw.total if draw.dice == 1 else draw.total**draw.dice
    return total if draw.is_exact and total <= EXACT_TOTAL else 0.0


@inline
def weight_of(machine: Machine, total: float) -> float:
    draw = machine.draw[0]
    picks = machine.picks
    weight = 1.0
    alike = 0
    if draw.is_deal:
        ways = deals.ways_of_hand(machine)
        return ways if total else ways / deals.ways_to_take(draw.dice, draw.total)
    if draw.kinds:
        return machine.pool.parts[signed(machine.pool.kinds[draw.kind])].weight
    for die in range(draw.dice):
        if die:
            alike = alike + 1 if picks[die] == picks[die - 1] else 0
            weight = weight * (die + 1) / (alike + 1)
        if draw.weights != EVEN:
            weight *= machine.weights[draw.weights + picks[die]]
        if not total:
            weight /= draw.total
    return weight


@hot
def look(machine: Machine) -> int:
    """`open_listing`, for Python."""
    return open_listing(machine)


@hot
def take_listed(machine: Machine, stop: int, number: int) -> bool:
    """`take`, for Python, of the open draw's outcome with this number."""
    first_outcome(machine)
    for _ in range(number):
        next_outcome(machine)
    return take(machine, stop)
