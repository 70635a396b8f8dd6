"""Fixing the choices on a board.

An *open* Chain has a row for each way that a move can go, with every option at chance 1. The legs
that its routes share make a tree, which has the choices. Best play is found on those trees, and
each row's chance is then multiplied by the shares of the options on its way.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Flags, Floats, Ints, Numbers, row_starts, rows_from
from autotune.core.estimate import Unknown
from autotune.process import funded
from autotune.process import queries as ask
from autotune.process.arena import NO_GAIN, NO_SIGNS, Arena, Policy
from autotune.process.chain import Chain
from autotune.process.chooser import Chooser, Occasions, Replay, Situations
from autotune.process.kernels.moves import NO_LEG
from autotune.process.kernels.process import CHOICE
from autotune.process.names import Ending
from autotune.process.pawn_chain import pawn_legend
from autotune.process.play import RANDOM, Play
from autotune.process.routes import Routes
from autotune.process.tallies import per_row
from autotune.solver.best_play import best_play, with_mistakes
from autotune.solver.passage import Passage
from autotune.solver.policy import optimize

_GAINS_IN_A_ROW = 8  # the room above the starting money, to begin with
_SAME = 1e-13  # a chance that more room no longer changes


class Trees:
    """A board's `ChoicePoints`. Its nodes are a chain's states, and then the owned ones' legs."""

    def __init__(self, routes: Routes, chain: Chain, route: Ints, owner: Ints) -> None:
        """`route` is by row, and `owner` by state. A state with none keeps its rows' chances."""
        self.legend = pawn_legend(routes)
        process = self.legend.process
        legs = routes.legs.earlier
        size = chain.size
        self.chain = chain
        states = np.flatnonzero((owner != 0) & (np.diff(chain.first) > 0))
        among, leg = rows_from(
            routes.legs.first_earlier, routes.legs.origin(route[chain.first[states]])
        )
        if size + len(leg) + len(route) > limits.ROWS:
            raise Unknown(f"has {size + len(leg):,} positions and choices")
        self.state = np.concatenate([np.arange(size), states[among]])  # by node
        shift = np.zeros(size, np.int64)  # from a leg's number to its node
        shift[states[among]] = size + np.arange(len(leg)) - leg
        has_tree = owner[chain.source] != 0
        last = routes.legs.last[route]
        after = np.concatenate([np.where(has_tree, last["after"], NO_LEG), legs["after"][leg]])
        root = np.concatenate([chain.source, states[among]])
        self.parent = np.where(after == NO_LEG, root, after + shift[root])  # by row, and then leg
        self.order = np.argsort(self.parent, kind="stable")  # by step: its row or leg
        self.step = np.concatenate([last["deed"], legs["deed"][leg]])[self.order]  # of the Process
        drawn = process.chance[self.step]
        self.is_row = self.order < len(route)
        flat = np.flatnonzero(self.is_row)[~has_tree[self.order[self.is_row]]]
        drawn[flat] = chain.chance[self.order[flat]]
        chooses = np.zeros(len(self.state), np.bool_)
        chooses[size:] = process.nodes["kind"][process.target[legs["deed"][leg]]] == CHOICE
        self.arena = Arena(
            first=row_starts(self.parent, len(self.state)),
            target=np.concatenate([chain.target, size + np.arange(len(leg))])[self.order].astype(
                np.int32
            ),
            chance=drawn,
            owner=(owner[self.state] * chooses).astype(np.int8),
            final=np.zeros(len(self.state)),
            gain=NO_GAIN,
            sign=NO_SIGNS,
        )
        self.policy: Policy | None = None

    def by_step(self, by_row: Numbers) -> Floats:
        amounts = np.zeros(len(self.order))
        amounts[self.is_row] = by_row[self.order[self.is_row]]
        return amounts

    def solve(self, final: Numbers, gain: Numbers | None = None, breaks_ties: bool = True) -> None:
        self.arena.final[: len(final)] = final
        self.arena = replace(self.arena, gain=NO_GAIN if gain is None else self.by_step(gain))
        if breaks_ties:
            self.policy = best_play(self.arena, self.turns, self.chain.start, True)
        else:
            self.policy = optimize(self.arena).policy

    def blur(self, mistakes: Fraction) -> None:
        options = self.arena.options
        chance = self.arena.chance
        counts = np.bincount(options.choice)[options.choice]
        chance[options.steps] = with_mistakes(chance[options.steps], counts, mistakes)

    def products(self, by_step: Numbers) -> Numbers:
        """By row and then leg: over the steps from the start of the move."""
        own = np.empty_like(by_step)
        rows = len(self.chain.target)
        size = self.chain.size
        own[self.order] = by_step
        total = own.copy()
        above = self.parent.copy()
        while len(deep := np.flatnonzero(above >= size)):
            entry = above[deep] - size + rows
            total[deep] = total[deep] * own[entry]
            above[deep] = self.parent[entry]
        return total

    @property
    def chances(self) -> Floats:
        """By row."""
        return self.products(self.arena.chance)[: len(self.chain.target)]

    def fractions(self, mistakes: Fraction) -> Numbers:
        """Of the rows that can happen."""
        options = self.arena.options
        counts = np.bincount(options.choice)[options.choice]
        exact = self.legend.fractions[self.step]
        parts = (counts**2 * mistakes.denominator).tolist()  # a share is a whole number of these
        shares = self.arena.chance[options.steps].tolist()
        exact[options.steps] = [
            Fraction(share).limit_denominator(most)
            for share, most in zip(shares, parts, strict=True)
        ]
        return self.products(exact)[np.flatnonzero(self.chances)]

    def _leg_to(self, nodes: Ints) -> Ints:
        """Counting the rows first."""
        return nodes - self.chain.size + len(self.chain.target)

    @property
    def deeds(self) -> Ints:
        return np.asarray(self.step)

    def turns(self) -> Floats:
        return self.by_step(self.chain.turns)

    def nodes(self, states: Ints) -> Ints:
        return states

    def occasions(self, visits: Floats) -> Occasions:
        nodes = self.arena.options.nodes
        chance = self.products(self.arena.chance)[self._leg_to(nodes)]
        states = self.state[nodes]
        return Occasions(states, nodes, visits[states] * chance)

    def option_names(self, node: int) -> list[str]:
        first = self.arena.first
        return self.legend.option_names(self.step[first[node] : first[node + 1]])

    def situations(self, states: Ints, nodes: Ints) -> Situations:
        chain = self.chain
        first_leg = self._leg_to(nodes)
        while (deep := self.parent[first_leg] >= chain.size).any():
            first_leg[deep] = self._leg_to(self.parent[first_leg[deep]])
        first_steps = self.step[np.argsort(self.order)[first_leg]]
        outcomes = self.legend.process.deeds["outcome"][first_steps]
        rolls = map(self.legend.narrator.result, outcomes.tolist())
        situations: dict[str, Sequence[object]] = {
            "square": chain.place[states].tolist(),
            "roll": [int(roll) if roll.isdecimal() else roll for roll in rolls],
        }
        if chain.balance is not None and chain.purse:
            situations["money"] = (chain.balance[states] + chain.purse.reserve).tolist()
        return situations


def without_dead_rows(chain: Chain, chance: Floats) -> Chain:
    rows = np.flatnonzero(chance)
    return replace(
        chain,
        first=row_starts(chain.source[rows], chain.size),
        target=chain.target[rows],
        chance=chance[rows],
        amounts=chain.amounts.take(rows, axis=1),
        route=chain.route[rows],
    )


def chain_with_trees(trees: Trees, play: Play, replay: Replay) -> Chain:
    """The lone pawn's game, as it is played."""
    chooser = Chooser(
        legend=trees.legend,
        arena=trees.arena,
        choices=trees,
        policy=trees.policy,
        named=trees.legend.options,
        play=play,
        replayed=replay,
    )
    return replace(
        without_dead_rows(trees.chain, trees.chances),
        chooser=chooser,
        fractions=lambda chain: trees.fractions(play.mistakes),
    )


def _fixed(routes: Routes, chain: Chain, play: Play, style: str) -> Trees:
    trees = Trees(routes, chain, chain.route, np.ones(chain.size, np.int64))
    if style != RANDOM:
        ends: Flags = chain.ending == Ending.FINISH
        final: Numbers = ends * (play.aim.sign if play.aim else 1)
        gain = None
        match play.aim:
            case (_, ask.Total(tally), sign):
                final = np.zeros(0)
                gain = sign * per_row(chain, tally)
            case (_, ask.EndsAt(where), sign):
                final = sign * (chain.at(where) & (chain.ending != 0))
        trees.solve(final, gain, breaks_ties=not play.headroom)
    trees.blur(Fraction(1) if style == RANDOM else play.mistakes)
    return trees


def _all_charges(chain: Chain) -> int:
    """The sum, over the places, of the dearest move that ends there."""
    dearest = np.zeros(chain.place.max() + 1, np.int64)
    np.maximum.at(dearest, chain.place[chain.target], chain.cost)
    return int(dearest.sum())


def lone_play(routes: Routes, chain: Chain, play: Play, style: str) -> Trees:
    """With starting money, each balance is part of the position, up to where more is no help."""
    if not (purse := chain.purse) or purse.start is None:
        return _fixed(routes, chain, play, style)
    room = _GAINS_IN_A_ROW * int(-chain.cost.min(initial=0))
    if room:  # above the room a pawn can pay anything, so that must be true of one charge at least
        room = max(room, int(chain.cost.max())) + play.headroom
    before = np.full(3, np.inf)
    while True:
        purses = funded.with_purse(chain, purse, room, keeps_all=True)
        trees = _fixed(routes, replace(purses.chain, balance=purses.balance), play, style)
        if purse.win_at or not room or play.headroom:
            return trees
        passage = Passage(without_dead_rows(trees.chain, trees.chances))
        if not (passage.reachable & purses.rich).any():
            return trees
        now = np.array(
            [passage.chance(trees.chain.ending == e) for e in (Ending.FINISH, Ending.BANKRUPT)]
            + [passage.visits.sum()],
            float,
        )
        is_same = np.allclose(now, before, rtol=_SAME * 10, atol=_SAME)
        if is_same and room >= _all_charges(chain):  # a run of them shows only in enough room
            return trees
        room = 2 * room
        before = now
