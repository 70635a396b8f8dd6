"""Every choice of a small game, as its player sees it and as a network weighs it."""

from typing import NamedTuple

import numpy as np

from autotune.learner.kernels.choosing import choose
from autotune.learner.networks import new_network
from autotune.learner.outlook import Outlook
from autotune.process.kernels.process import DRAW
from autotune.process.positions import positions_of
from autotune.rules.stepping import Stepper

_ROWS = 4_000


class Choice(NamedTuple):
    sight: str  # all that its player may know
    truth: str  # that, and all that is hidden from them
    names: dict  # the counters, and what the turn has set
    picked: int
    values: tuple[float, ...]


def sensitive_network():
    """Every feature has a random row, so whatever it is shown changes its values."""
    random = np.random.default_rng(0)
    network = new_network(_ROWS)
    network.row_of[:] = random.integers(2, _ROWS, len(network.row_of))
    network.weights[:] = random.normal(size=network.weights.shape)
    network.rows[0] = _ROWS
    return network


def _piles(program, machine):
    """Each as it looks to the mover, and as it is."""
    for name, pile in program.piles.items():
        for ahead in range(program.players if pile.is_own else 1):
            cards = program.cards_in(machine, name, ahead)
            is_seen = not pile.is_hidden or (pile.is_own and not ahead)
            yield cards if is_seen else sum(cards.values()), cards


def choices_in(program, network, seats=None):
    """Of the turn's names, a player knows those that begin with `seen`. `seats` are from 1."""
    positions = positions_of(program)
    machine = positions.machine
    stepper = Stepper(program, machine)
    weigher = Outlook(program, None).weigher(machine, network)
    for node in np.flatnonzero(positions.process.nodes["kind"] != DRAW).tolist():
        options = positions.option_names(node)
        if seats and stepper.seat not in seats:
            continue
        values = positions.values(node)
        known = {
            name: value
            for name, value in values.items()
            if name.startswith("seen") or name.split()[0] in program.counters
        }
        looks, piles = zip(*_piles(program, machine), strict=True) if program.piles else ((), ())
        sight = repr((stepper.seat, program.questions.get(stepper.stop), options, known, looks))
        truth = repr((stepper.stop, values, piles))
        stepper.open()
        picked, _ = choose(weigher, 0, (0, 0))
        yield Choice(sight, truth, values, picked, tuple(weigher.values[: len(options)].tolist()))
