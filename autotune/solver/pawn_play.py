"""Fixing the choices on a board.

An *open* Chain has a row for each way that a move can go, with every option at chance 1. The legs
that its routes share make a tree, which has the choices. Best play is found on those trees, and
each row's chance is then multiplied by the shares of the options on its way.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Flags, Floats, Ints, Numbers, row_starts, rows_from
from autotune.core.estimate import Unknown
from autotune.process import funded, reach
from autotune.process import queries as ask
from autotune.process.chain import Chain
from autotune.process.kernels.moves import NO_LEG
from autotune.process.names import Ending
from autotune.process.pawn_chain import PawnRoutes
from autotune.process.play import RANDOM, Decisions, Play
from autotune.process.tallies import per_row
from autotune.solver.best_play import Policy, best_play, with_mistakes
from autotune.solver.kernels.best_play import NO_SIGNS
from autotune.solver.passage import Passage
from autotune.solver.policy import NO_GAIN, Arena

_GAINS_IN_A_ROW = 8  # the room above the starting money, to begin with
_SAME = 1e-13  # a chance that more room no longer changes


class Trees:
    """The nodes are a chain's states, and then the legs of each state that has an owner."""

    def __init__(self, routes: PawnRoutes, chain: Chain, route: Ints, owner: Ints) -> None:
        """`route` is by row, and `owner` by state. A state with none keeps its rows' chances."""
        draft = routes.process.draft
        legs = routes.legs
        size = chain.size
        self.routes = routes
        self.chain = chain
        states = np.flatnonzero((owner != 0) & (np.diff(chain.first) > 0))
        among, leg = rows_from(routes.first_leg, routes.state[route[chain.first[states]]])
        if size + len(leg) + len(route) > limits.ROWS:
            raise Unknown(f"has {size + len(leg):,} positions and choices")
        self.state = np.concatenate([np.arange(size), states[among]])  # by node
        shift = np.zeros(size, np.int64)  # from a leg's number to its node
        shift[states[among]] = size + np.arange(len(leg)) - leg
        has_tree = owner[chain.source] != 0
        last = routes.last_leg[route]
        after = np.concatenate([np.where(has_tree, last["after"], NO_LEG), legs["after"][leg]])
        root = np.concatenate([chain.source, states[among]])
        self.parent = np.where(after == NO_LEG, root, after + shift[root])  # by row, and then leg
        self.order = np.argsort(self.parent, kind="stable")  # by step: its row or leg
        self.step = np.concatenate([last["step"], legs["step"][leg]])[self.order]  # of the Process
        drawn = draft.steps["chance"][self.step]
        self.is_row = self.order < len(route)
        flat = np.flatnonzero(self.is_row)[~has_tree[self.order[self.is_row]]]
        drawn[flat] = chain.chance[self.order[flat]]
        chooses = np.zeros(len(self.state), np.bool_)
        chooses[size:] = draft.nodes["chooses"][draft.steps["target"][legs["step"][leg]]] != 0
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

    def solve(self, final: Numbers, gain: Numbers | None = None) -> None:
        self.arena.final[: len(final)] = final
        self.arena = replace(self.arena, gain=NO_GAIN if gain is None else self.by_step(gain))
        self.policy = best_play(
            self.arena, lambda: self.by_step(self.chain.turns), self.chain.start, True
        )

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


@dataclass(frozen=True, eq=False)
class PawnChooser:
    trees: Trees
    play: Play
    replay: Callable[[Play, int | None], Chain]

    @property
    def error(self) -> float:
        return self.trees.policy.error if self.trees.policy else 0

    @property
    def options(self) -> Sequence[str]:
        return list(self.trees.routes.option_words)

    def replayed(self, play: Play, money: int | None = None) -> Chain:
        return self.replay(play, money)

    def fractions(self, chain: Chain) -> Numbers:
        """Of the rows that can happen. A share is a whole number of these parts."""
        trees = self.trees
        options = self.trees.arena.options
        process = trees.routes.process
        counts = np.bincount(options.choice)[options.choice]
        exact = process.odds[process.draft.steps["odds"][trees.step]]
        most = (counts**2 * self.play.mistakes.denominator).tolist()
        shares = trees.arena.chance[options.steps].tolist()
        exact[options.steps] = [
            Fraction(s).limit_denominator(m) for s, m in zip(shares, most, strict=True)
        ]
        return trees.products(exact)[np.flatnonzero(trees.chances)]

    def words(self, option: str) -> str:
        return self.trees.routes.option_words.get(option, option)

    def worths(self, steps: Ints) -> Floats | None:
        policy = self.trees.policy
        aim = self.play.aim
        return (
            self.trees.arena.worth(policy.values, steps) * (aim.sign if aim else 1)
            if policy
            else None
        )

    @cached_property
    def _step_of(self) -> Ints:
        """By row and then leg."""
        return np.argsort(self.trees.order)

    def offers(self, row: int) -> list[tuple[list[str], Floats | None]]:
        """For each choice on the way of a row of the final Chain: its options, and their worth."""
        trees = self.trees
        found = []
        entry = int(self._rows[row])
        while (node := int(trees.parent[entry])) >= trees.chain.size:
            if trees.arena.owner[node]:
                steps = np.arange(trees.arena.first[node], trees.arena.first[node + 1])
                found.append((trees.routes.option_names(trees.step[steps]), self.worths(steps)))
            entry = node - trees.chain.size + len(trees.chain.target)
        return found[::-1]

    @cached_property
    def _rows(self) -> Ints:
        return np.flatnonzero(self.trees.chances)

    def could_end(self, states: Ints) -> Flags:
        with_every_option = self.trees.chain
        return reach.leading_to(with_every_option, with_every_option.ending != 0)[states]

    def decisions(self, visits: Floats, most: int) -> Decisions:
        trees = self.trees
        chain = self.trees.chain
        nodes = self.trees.arena.options.nodes
        reach = trees.products(trees.arena.chance)[nodes - chain.size + len(chain.target)]
        times = visits[trees.state[nodes]] * reach
        often = np.argsort(-times, kind="stable")[: min(most, np.count_nonzero(times))]
        choice, steps = rows_from(trees.arena.first, nodes[often])
        state = trees.state[nodes[often]][choice]
        situation: dict[str, Sequence[object]] = {"square": chain.place[state].tolist()}
        first_leg = nodes[often] - chain.size + len(chain.target)
        while (deep := trees.parent[first_leg] >= chain.size).any():
            first_leg[deep] = trees.parent[first_leg[deep]] - chain.size + len(chain.target)
        process = trees.routes.process
        rolled = [
            process.narrator.tell(process.draft, step).result
            for step in trees.step[self._step_of[first_leg]].tolist()
        ]
        situation["roll"] = [
            int(r) if r.isdecimal() else r for r in map(rolled.__getitem__, choice.tolist())
        ]
        if chain.balance is not None and chain.purse:
            situation["money"] = (chain.balance[state] + chain.purse.reserve).tolist()
        names = trees.routes.option_names(trees.step[steps])
        return Decisions(
            choice,
            names,
            trees.arena.chance[steps],
            self.worths(steps),
            times[often][choice],
            situation,
        )


def _fixed(routes: PawnRoutes, chain: Chain, play: Play, style: str) -> Trees:
    trees = Trees(routes, chain, chain.route, np.ones(chain.size, np.int64))
    if style != RANDOM:
        ends: Flags = chain.ending == Ending.FINISH
        match play.aim:
            case (_, ask.Total(tally), sign):
                trees.solve(np.zeros(0), sign * per_row(chain, tally))
            case (_, ask.EndsAt(where), sign):
                trees.solve(sign * (chain.at(where) & (chain.ending != 0)))
            case _:
                trees.solve(ends * (play.aim.sign if play.aim else 1))
    trees.blur(Fraction(1) if style == RANDOM else play.mistakes)
    return trees


def lone_play(routes: PawnRoutes, chain: Chain, play: Play, style: str) -> Trees:
    """With starting money, each balance is part of the position, up to where more is no help."""
    if not (purse := chain.purse) or purse.start is None:
        return _fixed(routes, chain, play, style)
    room = _GAINS_IN_A_ROW * int(-chain.cost.min(initial=0))
    before = np.full(3, np.inf)
    while True:
        purses = funded.with_purse(chain, purse, room, keeps_all=True)
        trees = _fixed(routes, replace(purses.chain, balance=purses.balance), play, style)
        if purse.win_at or not room:
            return trees
        passage = Passage(without_dead_rows(trees.chain, trees.chances))
        if not (passage.reachable & purses.rich).any():
            return trees
        now = np.array(
            [passage.chance(trees.chain.ending == e) for e in (Ending.FINISH, Ending.BANKRUPT)]
            + [passage.visits.sum()],
            float,
        )
        if np.allclose(now, before, rtol=_SAME * 10, atol=_SAME):
            return trees
        room = 2 * room
        before = now
