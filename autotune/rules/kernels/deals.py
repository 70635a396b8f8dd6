"""A deal: so many cards out of a pile, as one hypergeometric draw.

The draw's sides are the pile's rows, and their weights the copies. Each card is one of its dice.
"""

import math

from autotune.core import limits
from autotune.core.jit import inline, inner
from autotune.core.random import Seed, uniform
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import EMPTY_LIST, WHOLE, Draw, Machine
from autotune.rules.kernels.lists import length_of, new_list, put
from autotune.rules.kernels.numbers import Value

_COUNTLESS = 10**12  # hands: far more than can be listed, and their sums still fit a word


@inner
def open_deal(machine: Machine, draw: Draw, pile: Value, wanted: Value) -> bool:
    """False if that is no number of cards."""
    draw.is_deal = 1
    draw.sides = length_of(pile)
    draw.weights = 0
    draw.total = 0.0
    for row in range(draw.sides):
        machine.weights[row] = machine.cells[pile[0] + row].top
        draw.total = draw.total + machine.weights[row]
    draw.dice = min(wanted[0], int(draw.total))
    return wanted[1] == WHOLE and 0 <= draw.dice <= limits.LIST


@inner
def dealt(machine: Machine) -> Value:
    """The cards in `picks`, as a pile."""
    draw = machine.draw[0]
    pile = new_list(machine, draw.sides, (0, EMPTY_LIST))
    if pile[1] == codes.FAULTY:
        return pile
    for row in range(draw.sides):
        put(machine, pile[0] + row, (0, WHOLE))
    for card in range(draw.dice):
        machine.cells[pile[0] + machine.picks[card]].top += 1
    return pile


@inner
def deal_at_random(seed: Seed, machine: Machine) -> None:
    draw = machine.draw[0]
    copies = machine.weights
    for card in range(draw.dice):
        left = uniform(seed) * (draw.total - card)
        row = 0
        while row < draw.sides - 1 and left >= copies[row]:
            left -= copies[row]
            row += 1
        copies[row] -= 1
        machine.picks[card] = row
    for card in range(draw.dice):
        copies[machine.picks[card]] += 1


# Listing the hands. The rows in `picks` never fall.


@inline
def ways_to_take(cards: int, among: float) -> float:
    """The binomial coefficient."""
    ways = 1.0
    for taken in range(min(cards, int(among) - cards)):
        ways = ways * (among - taken) / (taken + 1)
    return ways


@inner
def count_hands(machine: Machine) -> int:
    """The different ones. A deal whose chances are too small for a float counts as too many."""
    draw = machine.draw[0]
    if math.isinf(ways_to_take(draw.dice, draw.total)):
        return _COUNTLESS
    most = min(draw.dice, int(draw.total) - draw.dice)  # the cards that are left tell as much
    hands = machine.queue  # by their size, out of the rows so far
    for size in range(most + 1):
        hands[size] = size == 0
    for row in range(draw.sides):
        for size in range(most, 0, -1):
            for copies in range(1, min(int(machine.weights[row]), size) + 1):
                hands[size] = min(hands[size] + hands[size - copies], _COUNTLESS)
    return int(hands[most])


@inner
def fill_hand(machine: Machine, first_card: int, first_row: int) -> None:
    """From this card on, with the earliest rows from this one on."""
    draw = machine.draw[0]
    card = first_card
    for row in range(first_row, draw.sides):
        for _ in range(min(int(machine.weights[row]), draw.dice - card)):
            machine.picks[card] = row
            card += 1


@inner
def next_hand(machine: Machine) -> bool:
    draw = machine.draw[0]
    row = draw.sides - 1
    later = 0.0  # copies, of the rows after that one
    for card in range(draw.dice - 1, -1, -1):
        while row > machine.picks[card]:
            later += machine.weights[row]
            row -= 1
        if later >= draw.dice - card:
            fill_hand(machine, card, row + 1)
            return True
    return False


@inner
def ways_of_hand(machine: Machine) -> float:
    """To deal the one in `picks`, if all the cards are told apart."""
    draw = machine.draw[0]
    ways = 1.0
    alike = 0
    for card in range(draw.dice):
        alike += 1
        if card + 1 == draw.dice or machine.picks[card + 1] != machine.picks[card]:
            ways *= ways_to_take(alike, machine.weights[machine.picks[card]])
            alike = 0
    return ways
