"""The value of a position: a network with one hidden layer, in which each feature has a row.

It learns by RMSprop (Tieleman and Hinton, 2012), with one size of step for each row. So a rare
feature learns as much from each sight of it as a common one, and no step can be too large.
"""

import math
from dataclasses import dataclass

import numpy as np

from autotune.core.arrays import Floats, Ints, SmallInts, unsigned
from autotune.core.bundles import Bundle
from autotune.core.jit import inline, inline_summing, summing
from autotune.core.random import Seed, below, uniform
from autotune.learner.kernels.sight import Singles

# The width and the rates were chosen on Yahtzee, Can't Stop and the kingdom.
WIDTH = 128  # of the hidden layer
MOST_ROWS = 8_192  # so that a player takes 4 MB at the most
UNKNOWN, OUTPUT, FIRST_ROW = range(3)  # the rows of a feature never learned from, and the output's
MEAN, SPREAD, BIAS = range(3)  # of the values, and the output's own
_LEAK = np.float32(0.1)  # the slope of a unit below 0, so that none dies
_BATCH = 64  # positions, for one step
_MEMORY = 0.99  # of the size of a row's gradients
_FIRST_WEIGHTS = 0.3  # their range
_OUTPUT_RATE = 0.3  # of the usual one: the output's row is part of every value
_TINY = 1e-12
_ZERO = np.float32(0)


@dataclass(frozen=True, eq=False)
class Network(Bundle):
    row_of: SmallInts  # by slot
    weights: Singles  # by row and unit
    scale: Floats  # by MEAN, SPREAD and BIAS
    rows: Ints  # one entry: how many are in use


@dataclass(frozen=True, eq=False)
class Examples(Bundle):
    """Positions, each with the value that it turned out to have."""

    first: Ints  # by position: where its features begin
    slots: SmallInts
    amounts: Singles
    values: Floats


@dataclass(frozen=True, eq=False)
class Optimizer(Bundle):
    """What it takes to teach a network. All but the last two are by row."""

    gradients: Singles  # and by unit
    squares: Floats  # the recent mean, of its gradients
    weight_of_squares: Floats  # which climbs to 1, as that mean takes in more
    largest: Floats  # amount
    is_touched: Ints  # in this batch
    touched: Ints  # those rows
    hidden: Singles  # by unit


@inline
def add_row(hidden: Singles, weights: Singles, row: int, amount: np.float32) -> None:
    for unit in range(unsigned(WIDTH)):
        hidden[unit] += amount * weights[unsigned(row), unit]


@inline
def clear(hidden: Singles) -> None:
    for unit in range(unsigned(WIDTH)):
        hidden[unit] = 0


@inline_summing
def output(network: Network, hidden: Singles) -> float:
    """In spreads from the mean."""
    total = _ZERO
    for unit in range(unsigned(WIDTH)):
        total += network.weights[OUTPUT, unit] * max(hidden[unit], _LEAK * hidden[unit])
    return float(total + network.scale[BIAS])


@inline
def _take_in(seed: Seed, network: Network, optimizer: Optimizer, examples: Examples) -> None:
    """A new feature gets a row. The examples then have rows in place of their slots."""
    for at in range(unsigned(len(examples.slots))):
        slot = unsigned(examples.slots[at])
        amount = abs(examples.amounts[at])
        if network.row_of[slot] == UNKNOWN and network.rows[0] < MOST_ROWS:
            new = network.rows[0]
            network.row_of[slot] = new
            network.rows[0] = new + 1
            for unit in range(WIDTH):
                network.weights[new, unit] = (uniform(seed) - 0.5) * _FIRST_WEIGHTS / max(amount, 1)
        row = unsigned(network.row_of[slot])
        examples.slots[at] = row
        optimizer.largest[row] = max(optimizer.largest[row], amount)


@inline_summing
def _gather(
    network: Network, optimizer: Optimizer, examples: Examples, example: int, touched: int
) -> tuple[float, int]:
    """Add one example's gradient. Gives its error, and how many rows are now touched."""
    hidden = optimizer.hidden
    features = range(unsigned(examples.first[example]), unsigned(examples.first[example + 1]))
    clear(hidden)
    for at in features:
        add_row(hidden, network.weights, examples.slots[at], examples.amounts[at])
    wanted = (examples.values[example] - network.scale[MEAN]) / network.scale[SPREAD]
    error = np.float32(wanted - output(network, hidden))
    for unit in range(unsigned(WIDTH)):
        slope = error if hidden[unit] > 0 else error * _LEAK
        optimizer.gradients[OUTPUT, unit] += slope * hidden[unit]
        hidden[unit] = slope * network.weights[OUTPUT, unit]
    for at in features:
        row = unsigned(examples.slots[at])
        amount = examples.amounts[at]
        for unit in range(unsigned(WIDTH)):
            optimizer.gradients[row, unit] += amount * hidden[unit]
        if not optimizer.is_touched[row] and row != UNKNOWN:
            optimizer.is_touched[row] = 1
            optimizer.touched[unsigned(touched)] = row
            touched += 1
    return float(error), touched


@inline_summing
def _step(network: Network, optimizer: Optimizer, row: int, rate: float) -> None:
    square = _ZERO
    for unit in range(unsigned(WIDTH)):
        square += optimizer.gradients[row, unit] * optimizer.gradients[row, unit]
    optimizer.squares[row] += (1 - _MEMORY) * (square / WIDTH - optimizer.squares[row])
    optimizer.weight_of_squares[row] += (1 - _MEMORY) * (1 - optimizer.weight_of_squares[row])
    usual = math.sqrt(optimizer.squares[row] / optimizer.weight_of_squares[row]) + _TINY
    size = np.float32(rate / (usual * optimizer.largest[row]))
    for unit in range(unsigned(WIDTH)):
        network.weights[row, unit] += size * optimizer.gradients[row, unit]
        optimizer.gradients[row, unit] = 0
    optimizer.is_touched[row] = 0


@summing
def teach(
    seed: Seed, network: Network, optimizer: Optimizer, examples: Examples, order: Ints, rate: float
) -> None:
    """From the examples with these numbers, which it shuffles."""
    _take_in(seed, network, optimizer, examples)
    for at in range(len(order) - 1, 0, -1):
        other = below(seed, at + 1)
        order[at], order[other] = order[other], order[at]
    for first in range(0, len(order), _BATCH):
        touched = 0
        errors = 0.0
        for at in range(first, min(first + _BATCH, len(order))):
            error, touched = _gather(network, optimizer, examples, order[at], touched)
            errors += error
        for at in range(touched):
            _step(network, optimizer, unsigned(optimizer.touched[at]), rate)
        _step(network, optimizer, unsigned(OUTPUT), rate * _OUTPUT_RATE)
        network.scale[BIAS] += rate * errors / _BATCH
