"""A lone pawn's game, listed step by step by the interpreter, as the Chain of any other board.

Its choices are fixed first. The states and rows that are left are the nodes and steps of a pawn's
Process, whose moves are then followed as usual.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import cast

import numpy as np

from autotune.core.arrays import Floats, Ints, Numbers
from autotune.core.estimate import Unknown
from autotune.core.jit import in_python
from autotune.games.hosted.kernels import cells
from autotune.games.hosted.program import Hosting, Purpose
from autotune.games.kernels.steps import new_pawn_process
from autotune.games.kernels.tables import Track
from autotune.games.kernels.track import progress_of
from autotune.process import names
from autotune.process.chain import Chain
from autotune.process.chooser import ChoicePoints, Chooser, Occasions, Replay, Situations
from autotune.process.kernels.pawn import PawnDeed
from autotune.process.kernels.process import Process
from autotune.process.legend import Added
from autotune.process.names import Ending
from autotune.process.pawn_chain import chain_of
from autotune.process.pawn_legend import PawnLegend
from autotune.process.play import Play
from autotune.process.queries import DECISIONS, Counter, Named, Option, Tally
from autotune.process.routes import Routes
from autotune.process.rules_chain import totals_of
from autotune.process.rules_legend import RulesLegend
from autotune.rules.faults import written
from autotune.rules.kernels.positions import Reading
from autotune.solver.passage import Passage


def _rules_of(steps: Chain) -> RulesLegend:
    return cast(RulesLegend, steps.routes.legend)


def _pawn_counter(steps: Chain, word: int, states: Ints) -> Ints:
    rules = _rules_of(steps)
    reading = Reading(rules.program.own + word // cells.WORDS_A_CELL, seat=0)
    [values] = rules.readings([reading], steps.routes.nodes(states), steps.routes.seat[states])
    return np.asarray(values).astype(np.int64)


def _by_step(steps: Chain, which: int) -> Ints:
    """What the host has added to one of its tallies."""
    return np.asarray(steps.routes.added(Named(cells.TALLIES[which])).amounts[steps.route])


def _odds(steps: Chain) -> tuple[Numbers, Ints]:
    """The different chances as fractions, and which of them each step has."""
    chances, firsts, index = np.unique(steps.chance, return_index=True, return_inverse=True)
    totals = totals_of(steps)[steps.source[firsts]]
    odds = [
        Fraction(round(chance * total), int(total)) if total else Fraction(chance)
        for chance, total in zip(chances.tolist(), totals.tolist(), strict=True)
    ]
    return np.array(odds, object), index


def _progress(hosting: Hosting, squares: Ints, laps: Ints) -> Ints:
    track = Track(*np.asarray(hosting.tables.table(Track))[0].tolist())
    spots, index = np.unique(laps * (track.last + 1) + squares, return_inverse=True)
    pairs = (divmod(spot, track.last + 1) for spot in spots.tolist())
    return np.array([in_python(progress_of)(track, square, lap) for lap, square in pairs])[index]


def _process(steps: Chain, hosting: Hosting, odds: Ints) -> Process[PawnDeed]:
    """A deed's `option` is its route among the steps."""
    states = np.arange(steps.size)
    endings = [Ending.NONE, *(names.HOSTED_ENDINGS[label] for label in steps.places.labels[1:])]
    process = new_pawn_process(steps.size, len(steps.target))
    nodes = process.nodes
    nodes["place"] = _pawn_counter(steps, cells.SQUARE, states)
    nodes["progress"] = _progress(hosting, nodes["place"], _pawn_counter(steps, cells.LAP, states))
    nodes["ending"] = np.array(endings)[steps.place]
    nodes["midway"] = steps.free
    process.first[:] = steps.first
    process.target[:] = steps.target
    process.chance[:] = steps.chance
    process.deed[:] = np.arange(len(steps.target))
    process.deeds["odds"] = odds
    process.deeds["place"] = nodes["place"][steps.source]
    process.deeds["events"] = _by_step(steps, cells.EVENTS)
    process.deeds["outcome"] = _by_step(steps, cells.CARD)
    process.deeds["option"] = steps.route
    process.amounts[:] = steps.amounts.T
    process.amounts[:, names.COST] = _by_step(steps, cells.COST)
    process.amounts[:, names.ROLLED] = _by_step(steps, cells.ROLLED)
    process.filled["start"] = steps.target[0]  # the first step only sets the pawn out
    return process


@dataclass(frozen=True, eq=False, kw_only=True)
class HostedLegend(PawnLegend):
    """It reads the board's part as any pawn's does, and asks the interpreter's for the rest."""

    steps: Chain

    @property
    def fractions(self) -> Numbers:
        if not totals_of(self.steps).all():
            raise Unknown("has no fraction within reach.")
        return super().fractions

    def name(self, node: int, seat: int) -> str:
        place = self.process.nodes["place"][node]
        known = _rules_of(self.steps).values(int(self.steps.routes.nodes(np.array([node]))[0]))
        others = [f"{name} {written(value)}" for name, value in known.items() if name != "square"]
        return f"{place} ({', '.join(others)})" if others else str(place)

    def added(self, tally: Tally) -> Added:
        is_own = isinstance(tally, Named) and tally.name in _rules_of(self.steps).program.tallies
        if not (is_own or isinstance(tally, Option) or tally == DECISIONS):
            return super().added(tally)
        by_route, unit, _ = self.steps.routes.added(tally)
        amounts = by_route[self.process.deeds["option"]]
        turn = (amounts != 0).astype(np.int64)
        if any(amounts[step] for step in self.times):
            times = self.times_of(np.arange(len(amounts)))
            return Added(amounts.astype(object) * Fraction(1, unit or 1) * times, None, turn)
        return Added(amounts, unit, turn)

    def counters(self, counters: Sequence[Counter], nodes: Ints, seats: Ints) -> Floats:
        return self.steps.routes.counters([replace(one, seat=1) for one in counters], nodes)


@dataclass(frozen=True, eq=False)
class _WithinMoves:
    """The `ChoicePoints` of the steps, for the Chain of the whole moves."""

    own: ChoicePoints
    steps: Chain
    routes: Routes

    @property
    def deeds(self) -> Ints:
        return self.own.deeds

    def turns(self) -> Numbers:
        return self.own.turns()

    def nodes(self, states: Ints) -> Ints:
        return self.own.nodes(self.routes.nodes(states))

    def occasions(self, visits: Floats) -> Occasions:
        return self.own.occasions(Passage(self.steps).visits)

    def option_names(self, node: int) -> list[str]:
        return self.own.option_names(node)

    def situations(self, states: Ints, nodes: Ints) -> Situations:
        return self.own.situations(states, nodes)


def _named(steps: Chain, hosting: Hosting, stepwise: Chooser) -> Mapping[str, str]:
    """The board's named options and the effects' labels; or if there are none, the numbers."""
    pawn = _rules_of(steps).program.pawn
    assert pawn
    on_the_board = dict(map(hosting.plain.narrator.option, hosting.options))
    numbers = [name for name in stepwise.options if name.lstrip("-").isdecimal()]
    return {
        name: on_the_board.get(name) or stepwise.words(name) for name in pawn.options or numbers
    }


def in_whole_moves(steps: Chain, hosting: Hosting, play: Play, replay: Replay) -> Chain:
    odds, by_step = _odds(steps)
    plain = replace(hosting.plain, process=_process(steps, hosting, by_step), odds=odds, rolls=None)
    chain = chain_of(HostedLegend(**vars(plain), steps=steps))
    if hosting.follows_money(Purpose.ALONE):
        money = _pawn_counter(steps, cells.MONEY, chain.routes.nodes(np.arange(chain.size)))
        balance = money - hosting.purse.reserve
        progress = balance if hosting.purse.win_at else chain.progress
        chain = replace(chain, balance=balance, progress=progress)
    if not steps.chooser:
        return chain
    chooser = replace(
        steps.chooser,
        choices=_WithinMoves(steps.chooser.choices, steps, chain.routes),
        named=_named(steps, hosting, steps.chooser),
        play=play,
        replayed=replay,
    )
    return replace(chain, chooser=chooser)
