"""The highest cost at which each card is still worth having.

Worth need not fall steadily with cost, so costs are tried one by one, outward from the card's own.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from math import gcd, lcm
from statistics import median_low
from typing import cast

from autotune.core.activity import part_of_the_work
from autotune.core.clock import OutOfTime, checkpoint
from autotune.core.estimate import NoValue
from autotune.core.words import figure, listed
from autotune.games.tables import SlotName
from autotune.process import queries as ask
from autotune.report.worth.variants import OutOfWork, Variants, slot_of, worth_in
from autotune.rules.rows import Row, RowTable

_FIELDS = ("cost", "price")
_BUYING = "buy"  # the question that a cost bears on, where a game asks several
_MISSES = 3  # costs in a row at which a card is not needed: no higher one is then tried
_MOST_COSTS_BELOW = 12  # steps from 0 to a card's own cost. Finer costs get larger steps
_MOST_RISES = 24  # steps above it: a card that is needed even then is likely so at any cost


@dataclass
class CostSearch:
    """For one card."""

    option: ask.Option
    slot: SlotName
    own: Fraction
    step: Fraction
    ceiling: Fraction  # the highest cost that may be tried
    floor: Fraction = Fraction(0)
    is_needed: dict[Fraction, bool] = field(default_factory=dict)  # by each cost that was tried

    @property
    def highest(self) -> Fraction | None:
        return max((cost for cost, needed in self.is_needed.items() if needed), default=None)

    @property
    def next_cost(self) -> Fraction | None:
        lower = min(self.is_needed) - self.step
        if self.highest is None and lower >= self.floor:
            return lower
        higher = max(self.is_needed) + self.step
        last_hope = self.own if self.highest is None else self.highest
        return higher if higher <= min(self.ceiling, last_hope + _MISSES * self.step) else None

    @property
    def has_found_an_edge(self) -> bool:
        if self.highest is None:
            return min(self.is_needed) - self.step < self.floor
        return self.highest < max(self.is_needed)

    @property
    def highest_in_words(self) -> str:
        if self.highest is None:
            return "none that was tried"
        words = _written(self.highest)
        gaps = [cost for cost, needed in self.is_needed.items() if not needed]
        gaps = sorted(cost for cost in gaps if cost < self.highest)
        if not self.has_found_an_edge:
            words += " or more"
        return f"{words}, but not at {listed(map(_written, gaps))}" if gaps else words

    @property
    def tried_in_words(self) -> str:
        tried = sorted(self.is_needed)
        if len(tried) < 3:
            return listed(map(_written, tried))
        span = f"{_written(tried[0])} to {_written(tried[-1])}"
        return span if self.step == 1 else f"{span}, in steps of {_written(self.step)}"


def _written(cost: Fraction) -> str:
    return figure(float(cost))


def search_costs(variants: Variants) -> dict[str, CostSearch]:
    """By card. One that still has a `next_cost` was cut short."""
    searches: dict[str, CostSearch] = {}
    with suppress(OutOfWork, OutOfTime):
        for table in variants.game.tables.values():
            searches |= _begin(variants, table)
        while waiting := [one for one in searches.values() if one.next_cost is not None]:
            # Every card gets a first answer before any is looked at again.
            search = min(waiting, key=lambda one: (one.has_found_an_edge, len(one.is_needed)))
            _try_the_next(variants, search)
    return searches


def _begin(variants: Variants, table: RowTable) -> dict[str, CostSearch]:
    game = variants.game
    column, cards = _with_a_cost(variants, table)
    costs = [cast(Fraction, row.fields[column]) for row in cards]
    searches = {}
    for row, cost in zip(cards, costs, strict=True):
        step = _step_for(max(cost, median_low(costs)), costs)
        ceiling = cost + _MOST_RISES * step
        question = _BUYING if row.name in game.questions.get(_BUYING, ()) else ""
        option = ask.Option(row.name, question=question)
        search = CostSearch(option, slot_of(table, row, column), cost, step, ceiling)
        with suppress(NoValue):
            search.is_needed[cost] = worth_in(variants.own, option) > 0
            searches[row.name] = search
    return searches


def _with_a_cost(variants: Variants, table: RowTable) -> tuple[str, list[Row]]:
    """The column of costs, and the cards on offer that have a number there, and not a die."""
    offered = [row for row in table.rows if row.name in variants.game.options]
    for column in _FIELDS:
        cards = [row for row in offered if isinstance(row.fields.get(column), Fraction)]
        if cards and variants.can_change(slot_of(table, cards[0], column)):
            return column, cards
    return "", []


def _step_for(size: Fraction, costs: list[Fraction]) -> Fraction:
    """1 among small whole numbers. Otherwise a round number of the step that all costs share."""
    unit = Fraction(1, lcm(*(cost.denominator for cost in costs)))
    if size > _MOST_COSTS_BELOW * unit:
        unit *= gcd(*(int(cost / unit) for cost in costs))
    steps = (unit * digit * 10**power for power in count() for digit in (1, 2, 5))
    return Fraction(next(step for step in steps if size <= _MOST_COSTS_BELOW * step))


def _try_the_next(variants: Variants, search: CostSearch) -> None:
    cost = search.next_cost
    assert cost is not None
    try:
        with part_of_the_work(f"{search.option.name} at a cost of {_written(cost)}"):
            worths = variants.solved({search.slot: cost})
            search.is_needed[cost] = worth_in(worths, search.option) > 0
            is_offered = bool(worths.contest.deeds_taking(search.option).any())
            can_go_on = is_offered or cost < search.own
    except NoValue:
        checkpoint()
        can_go_on = False
    if can_go_on:
        return
    if cost < search.own:
        search.floor = cost + search.step
    else:
        search.ceiling = cost - search.step
