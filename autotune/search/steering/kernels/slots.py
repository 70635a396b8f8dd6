"""Putting a candidate's values into the slots of a game's tables."""

from dataclasses import dataclass

from autotune.core.arrays import Floats, Ints
from autotune.core.bundles import Bundle
from autotune.core.jit import inner
from autotune.core.records import Table
from autotune.games.kernels.tables import Odds, Rules, arrange, share_out

NOT_LISTED = -1
_DUST = 1e-13  # what rounding can leave of a weight that was added to and taken from


@dataclass
class SlotFeed:
    """One cell of a candidate, and the number that it stands for."""

    cell: int
    held: int  # what the cell held when the slot was last filled
    number: float  # now in the slot
    low: float  # the number is low + step * cell, unless they are listed
    step: float
    listed: int  # where its numbers begin
    first: int  # of its writes
    count: int


@dataclass
class SlotWrite:
    cell: int
    sign: int
    is_weight: int


@dataclass(frozen=True, eq=False)
class Slots(Bundle):
    feeds: Table[SlotFeed]
    writes: Table[SlotWrite]
    numbers: Floats
    cells: Ints  # that the rules' tables lie in
    odds: Odds
    shares_mouths: bool  # so that moving a portal can change the chances of others


@inner
def fill(slots: Slots, rules: Rules, candidate: Ints) -> bool:
    """False if the values make no legal game."""
    weights = slots.odds.weights
    reweighed = slots.shares_mouths != 0
    for row in range(len(slots.feeds)):
        feed = slots.feeds[row]
        if candidate[feed.cell] == feed.held:
            continue
        feed.held = candidate[feed.cell]
        old = feed.number
        if feed.listed == NOT_LISTED:
            feed.number = feed.low + feed.step * feed.held
        else:
            feed.number = slots.numbers[feed.listed + feed.held]
        for number in range(feed.first, feed.first + feed.count):
            write = slots.writes[number]
            if write.is_weight:
                weight = weights[write.cell] + write.sign * (feed.number - old)
                weights[write.cell] = weight if abs(weight) > _DUST else 0.0
                reweighed = True
            else:
                slots.cells[write.cell] += write.sign * int(feed.number - old)
    legal = arrange(rules, slots.odds.draw)
    # After a failure the chances are half done, and the first of them says so.
    if reweighed or not rules.chances[0]:
        rules.chances[0] = share_out(slots.odds, rules.chances, 1.0, _DUST)
    return legal and rules.chances[0] != 0
