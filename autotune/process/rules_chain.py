"""The Chain of a game of rules. It is the whole table's, and has a row for each step."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from autotune.core.arrays import Floats, Numbers
from autotune.core.estimate import Unknown
from autotune.process.chain import Chain, StepRows, chain_of_steps
from autotune.process.positions import Playable
from autotune.process.routes import Routes, one_leg_each
from autotune.process.rules_legend import RulesLegend
from autotune.process.seats import Players


def totals_of(chain: Chain) -> Floats:
    """By state: each of its chances is a whole number of parts of this, unless it is 0."""
    routes = chain.routes
    return routes.legend.process.nodes["total"][routes.nodes(np.arange(chain.size))]


def fractions_of_totals(chain: Chain) -> Numbers:
    totals = totals_of(chain)
    if not totals.all():
        raise Unknown("has no fraction within reach.")
    below = totals[chain.source]
    above = np.rint(chain.chance * below)
    pairs = zip(above.astype(np.int64).tolist(), below.astype(np.int64).tolist(), strict=True)
    return np.array([Fraction(*pair) for pair in pairs], object)


def chain_without_choices(legend: RulesLegend, players: Players | None) -> Chain:
    """The steps are its rows, as they lie."""
    process = legend.process
    routes = Routes(
        legend=replace(legend, process=process.without_index()),
        legs=one_leg_each(len(process.deeds)),
        seat=process.nodes["seat"].copy(),
        players=players,
        playable=Playable(legend.program),
    )
    steps = StepRows(process.first, process.target, process.chance, process.deed)
    return chain_of_steps(routes, steps, fractions_of_totals)
