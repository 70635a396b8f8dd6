"""A lone pawn's game, listed step by step by the interpreter, as the Chain of any other board."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import cast

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints, Numbers
from autotune.core.estimate import Unknown
from autotune.core.jit import in_python
from autotune.games.hosted.kernels import cells
from autotune.games.hosted.program import Hosting, Purpose
from autotune.games.kernels.tables import Track
from autotune.games.kernels.track import progress_of
from autotune.process import names
from autotune.process.chain import Added, Chain
from autotune.process.kernels.draft import Draft, new_draft
from autotune.process.names import Ending
from autotune.process.pawn_chain import PawnRoutes, chain_of
from autotune.process.play import Chooser, Decisions, Play
from autotune.process.process import Narrator, Told
from autotune.process.queries import DECISIONS, Counter, Named, Option, Tally
from autotune.process.rules_chain import RulesRoutes
from autotune.rules.faults import written
from autotune.rules.kernels.positions import Reading
from autotune.solver.passage import Passage


def _routes_of(steps: Chain) -> RulesRoutes:
    return cast(RulesRoutes, steps.routes)


def _pawn_counter(steps: Chain, word: int, states: Ints) -> Ints:
    routes = _routes_of(steps)
    reading = Reading(routes.positions.program.own + word // cells.WORDS_A_CELL, seat=0)
    [values] = routes.positions.readings([reading], routes.nodes(states), routes.seat[states])
    return np.asarray(values).astype(np.int64)


def _by_step(steps: Chain, which: int) -> Ints:
    """What the host has added to one of its tallies."""
    return np.asarray(steps.routes.added(Named(cells.TALLIES[which])).amounts[steps.route])


def _totals(steps: Chain) -> Floats:
    """By state: what its chances are fractions of, or 0."""
    routes = _routes_of(steps)
    return routes.positions.web.nodes["total"] if routes.totals is None else routes.totals


def _odds(steps: Chain) -> tuple[Numbers, Ints]:
    """The different chances as fractions, and which of them each step has."""
    chances, firsts, index = np.unique(steps.chance, return_index=True, return_inverse=True)
    totals = _totals(steps)[steps.source[firsts]]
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


def _draft(steps: Chain, hosting: Hosting, odds: Ints) -> Draft:
    """A node's key is its state among the steps, and a step's `option` is its route there."""
    states = np.arange(steps.size)
    endings = [Ending.NONE, *(names.HOSTED_ENDINGS[label] for label in steps.places.labels[1:])]
    draft = replace(new_draft(steps.size, len(steps.target), 0), pieces=hosting.plain.draft.pieces)
    nodes = draft.nodes
    nodes["key"] = states
    nodes["place"] = _pawn_counter(steps, cells.SQUARE, states)
    nodes["progress"] = _progress(hosting, nodes["place"], _pawn_counter(steps, cells.LAP, states))
    nodes["ending"] = np.array(endings)[steps.place]
    nodes["rests"] = ~steps.free
    nodes["first"] = steps.first[:-1]
    nodes["count"] = np.diff(steps.first)
    draft.steps["chance"] = steps.chance
    draft.steps["odds"] = odds
    draft.steps["target"] = steps.target
    draft.steps["place"] = nodes["place"][steps.source]
    draft.steps["events"] = _by_step(steps, cells.EVENTS)
    draft.steps["outcome"] = _by_step(steps, cells.CARD)
    draft.steps["option"] = steps.route
    draft.amounts[:] = steps.amounts.T
    draft.amounts[:, names.COST] = _by_step(steps, cells.COST)
    draft.amounts[:, names.ROLLED] = _by_step(steps, cells.ROLLED)
    draft.filled["nodes"] = steps.size
    draft.filled["steps"] = len(steps.target)
    draft.filled["pieces"] = hosting.plain.draft.filled["pieces"]
    draft.filled["start"] = steps.target[0]  # the first step only sets the pawn out
    return draft


@dataclass(frozen=True, eq=False)
class _Narrator:
    steps: Chain
    plain: Narrator

    def counters(self, key: int) -> dict[str, int]:
        return {"position": key}

    def name(self, key: int, place: int) -> str:
        routes = _routes_of(self.steps)
        known = routes.positions.names(int(routes.nodes(np.array([key]))[0]))
        others = [f"{name} {written(value)}" for name, value in known.items() if name != "square"]
        return f"{place} ({', '.join(others)})" if others else str(place)

    def tell(self, draft: Draft, step: int) -> Told:
        return self.plain.tell(draft, step)

    def option(self, code: int) -> tuple[str, str]:
        return self.plain.option(code)

    def cards(self, name: str) -> Sequence[int]:
        return self.plain.cards(name)


@dataclass(frozen=True, eq=False)
class _Routes(PawnRoutes):
    stepwise: Chain

    def keys(self, states: Ints) -> Ints:
        return np.asarray(self.process.draft.nodes["key"][self.node[states]])

    def fractions(self, chain: Chain) -> Numbers:
        if not _totals(self.stepwise).all():
            raise Unknown("has no fraction within reach.")
        return super().fractions(chain)

    def added(self, tally: Tally) -> Added:
        own_tallies = _routes_of(self.stepwise).positions.program.tallies
        is_own = isinstance(tally, Named) and tally.name in own_tallies
        if not (is_own or isinstance(tally, Option) or tally == DECISIONS):
            return super().added(tally)
        by_route, unit, _ = self.stepwise.routes.added(tally)
        by_step = by_route[self.process.draft.steps["option"]]
        if looped := [step for step in self.process.times if by_step[step]]:
            by_step = by_step.astype(object) * Fraction(1, unit or 1)
            by_step[looped] *= [self.process.times[step] for step in looped]
            unit = None
        amounts = np.zeros(len(self), by_step.dtype)
        for routes, steps in self._backwards():
            amounts[routes] += by_step[steps]
        return Added(amounts, unit, (amounts != 0).astype(np.int64))

    def counters(self, counters: Sequence[Counter], states: Ints) -> Floats:
        lone = [replace(counter, seat=1) for counter in counters]
        return self.stepwise.routes.counters(lone, self.keys(states))


@dataclass(frozen=True, eq=False)
class _Chooser:
    stepwise: Chooser
    routes: _Routes
    play: Play
    replay: Callable[[Play, int | None], Chain]
    board_words: dict[str, str]  # by the names of the board's own options

    @property
    def error(self) -> float:
        return self.stepwise.error

    @property
    def options(self) -> Sequence[str]:
        pawn = _routes_of(self.routes.stepwise).positions.program.pawn
        assert pawn
        numbers = [name for name in self.stepwise.options if name.lstrip("-").isdecimal()]
        return pawn.options or numbers

    def replayed(self, play: Play, money: int | None = None) -> Chain:
        return self.replay(play, money)

    def fractions(self, chain: Chain) -> Numbers:
        return self.routes.fractions(chain)

    def words(self, option: str) -> str:
        return self.board_words.get(option) or self.stepwise.words(option)

    def could_end(self, states: Ints) -> Flags:
        return self.stepwise.could_end(self.routes.keys(states))

    def decisions(self, visits: Floats, most: int) -> Decisions:
        return self.stepwise.decisions(Passage(self.routes.stepwise).visits, most)


def in_whole_moves(
    steps: Chain, hosting: Hosting, play: Play, replay: Callable[[Play, int | None], Chain]
) -> Chain:
    odds, by_step = _odds(steps)
    narrator = _Narrator(steps, hosting.plain.narrator)
    draft = _draft(steps, hosting, by_step)
    chain = chain_of(replace(hosting.plain, draft=draft, odds=odds, narrator=narrator, rolls=None))
    plain = cast(PawnRoutes, chain.routes)
    routes = _Routes(**vars(plain), stepwise=steps)
    chain = replace(chain, routes=routes)
    if hosting.follows_money(Purpose.ALONE):
        money = _pawn_counter(steps, cells.MONEY, routes.keys(np.arange(chain.size)))
        balance = money - hosting.purse.reserve
        progress = balance if hosting.purse.win_at else chain.progress
        chain = replace(chain, balance=balance, progress=progress)
    if not steps.chooser:
        return chain
    named = map(hosting.plain.narrator.option, hosting.options)
    board_words = {name: words for name, words in named if words}
    return replace(chain, chooser=_Chooser(steps.chooser, routes, play, replay, board_words))
