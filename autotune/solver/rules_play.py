"""Fixing the choices of a game of rules, which makes a Chain of its web."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints, Numbers, row_starts, rows_from
from autotune.core.clock import checkpoint
from autotune.core.estimate import PROMISED
from autotune.process import queries as ask
from autotune.process.chain import Chain
from autotune.process.graph import components_from, distances
from autotune.process.play import BEST, Decisions, Play
from autotune.process.rules_chain import RulesRoutes, chain_of_rules, place_by_label, reading_of
from autotune.process.seats import Players
from autotune.rules.faults import instruction_at, written
from autotune.rules.kernels import codes, explore
from autotune.rules.kernels.draws import EXACT_TOTAL
from autotune.rules.positions import Playable, Positions
from autotune.rules.program import Value
from autotune.solver.best_play import Policy, best_play, with_mistakes
from autotune.solver.kernels.best_play import NO_SIGNS
from autotune.solver.policy import NO_GAIN, Arena, Unsettled


@dataclass(frozen=True, eq=False)
class RulesChooser:
    routes: RulesRoutes
    play: Play
    policy: Policy | None
    sides: "Sides"
    replay: Callable[[Play], Chain]

    @property
    def error(self) -> float:
        return self.policy.error if self.policy else 0

    @cached_property
    def options(self) -> Sequence[str]:
        """The labels; or if there are none, the numbers."""
        positions = self.routes.positions
        program = positions.program
        effects = positions.web.effects
        offers = effects[
            np.flatnonzero((effects["what"] == codes.OFFERED) & (effects["bottom"] == codes.WHOLE))
        ]
        return program.options or list(map(str, np.unique(offers["top"]).tolist()))

    def replayed(self, play: Play, money: int | None = None) -> Chain:
        return self.replay(play)

    def fractions(self, chain: Chain) -> Numbers:
        return self.routes.fractions(chain)

    def words(self, option: str) -> str:
        return f'"{option}"' if option in self.routes.positions.program.options else option

    def worths(self, node: int) -> Floats | None:
        """Of a choice's options, for the player who has it."""
        web = self.routes.positions.web
        if not self.policy or not self.sides.owner[node]:
            return None
        steps = np.arange(web.first[node], web.first[node + 1])
        worth = self.policy.values[web.target[steps]] * self.sides.sign(
            web.effect[steps], web.target[steps]
        )
        worth += 0 if self.sides.gain is None else self.sides.gain[web.effect[steps]]
        return np.asarray(
            worth * self.sides.owner[node] * (self.play.aim.sign if self.play.aim else 1)
        )

    def could_end(self, states: Ints) -> Flags:
        web = self.routes.positions.web
        source = np.repeat(np.arange(len(web.nodes)), np.diff(web.first))
        return distances(web.target, source, self.sides.over)[self.routes.nodes(states)] >= 0

    def decisions(self, visits: Floats, most: int) -> Decisions:
        routes = self.routes
        (program, machine, web) = self.routes.positions
        kinds = web.nodes["kind"][routes.nodes(np.arange(len(visits)))]
        states = np.flatnonzero(
            np.isin(kinds, (explore.CHOICE, explore.STYLED_CHOICE)) & (visits > 0)
        )
        states = states[np.argsort(-visits[states], kind="stable")[:most]]
        names = list[str]()
        worths = list[float]()
        situations = list[dict[str, object]]()
        for node, seat in zip(
            routes.nodes(states).tolist(), routes.seat[states].tolist(), strict=True
        ):
            known = routes.positions.names(node, seat)
            options = program.value_in(machine, instruction_at(program, machine).a)
            situations.append({"seat": seat + 1} if program.players > 1 else {})
            situations[-1] |= {n: v if isinstance(v, int) else written(v) for n, v in known.items()}
            names += (
                one if isinstance(one, str) else written(one) for one in cast(list[Value], options)
            )
            worth = self.worths(node)
            worths += (
                [np.nan] * len(cast(list[Value], options)) if worth is None else worth.tolist()
            )
        choice, steps = rows_from(web.first, routes.nodes(states))
        columns = {
            name: [situations[at].get(name) for at in choice.tolist()]
            for name in dict.fromkeys(n for one in situations for n in one)
        }
        return Decisions(
            choice,
            names,
            web.chance[steps],
            np.array(worths) if self.policy else None,
            visits[states][choice],
            columns,
        )


class Sides:
    """Who chooses where, and what for."""

    def __init__(self, routes: RulesRoutes, play: Play) -> None:
        program, machine, web = routes.positions
        self.routes = routes
        self.play = play
        self.nodes = web.nodes
        self.mirrored = program.players > 1 and machine.remembered != codes.SEAT
        self.turns = routes.counts(ask.TURNS).astype(np.int32)
        self.over = web.nodes["kind"] == explore.OVER
        self.hero = play.styles.index(BEST) if BEST in play.styles else 0
        own = [
            (style == BEST) * (1 if seat == self.hero else -1)
            for seat, style in enumerate(play.styles)
        ]
        self.owner = np.array(own, np.int8)[routes.seat] * (web.nodes["kind"] == explore.CHOICE)
        self.gain: Floats | None = None  # by effect
        if play.aim and isinstance(play.aim.query, ask.Total):
            amounts, unit, _ = routes.added(play.aim.query.tally)
            self.gain = play.aim.sign * amounts / (unit or 1)

    def passed(self, effects: Ints, targets: Ints) -> Ints:
        """By step, how many seats on the turn is. The last turn of a game passes to nobody."""
        return np.asarray(self.turns[effects] - self.over[targets])

    def sign(self, effects: Ints, targets: Ints) -> Ints:
        return 1 - 2 * (self.passed(effects, targets) & self.mirrored).astype(np.int8)

    def final(self) -> Floats:
        program = self.routes.positions.program
        ends = np.flatnonzero(self.over)
        final = np.zeros(len(self.over))
        winner = self.nodes["winner"][ends]
        seat = self.routes.seat[ends]
        match self.play.aim and self.play.aim.query:
            case ask.Total():
                return final
            case ask.Final(counter):
                final[ends] = self.routes.positions.readings(
                    [reading_of(program, counter)], ends, seat
                )[0]
            case ask.EndsAt(where):
                final[ends] = np.isin(place_by_label(program)[self.nodes["ending"][ends]], where)
            case _:
                wins = (seat + winner) % program.players == self.hero
                final[ends] = (winner >= 0) * np.where(wins, 1, -(program.players == 2))
        return final * (self.play.aim.sign if self.play.aim else 1)


def best_policy(sides: Sides) -> Policy:
    web = sides.routes.positions.web
    arena = Arena(
        first=web.first,
        target=web.target,
        chance=web.chance,
        owner=sides.owner,
        final=sides.final(),
        gain=NO_GAIN if sides.gain is None else sides.gain[web.effect],
        sign=sides.sign(web.effect, web.target).astype(np.int8, copy=False)
        if sides.mirrored
        else NO_SIGNS,
    )
    policy = best_play(arena, lambda: sides.turns[web.effect], 0, bool(sides.play.mistakes))
    if sides.mirrored and policy.error > PROMISED:
        raise Unsettled
    return policy


def chain_with_choices(
    positions: Positions, players: Players | None, play: Play, replay: Callable[[Play], Chain]
) -> Chain:
    """Raises what `optimize` does. A web that keeps the mover first is unrolled for both seats."""
    program, machine, web = positions
    seat = web.nodes["seat"].astype(np.int8) * (machine.remembered == codes.SEAT)
    rules = Playable(program, positions if BEST in play.styles else None, float(play.mistakes))
    sides = Sides(routes := RulesRoutes(positions, players, None, seat, rules), play)
    policy = best_policy(sides) if BEST in play.styles else None
    totals = web.nodes["total"].copy()
    choices = np.flatnonzero(np.isin(web.nodes["kind"], (explore.CHOICE, explore.STYLED_CHOICE)))
    choice, steps = rows_from(web.first, choices)
    counts = np.bincount(choice, minlength=len(choices))
    totals[choices] = (
        np.bincount(choice, web.chance[steps] > 0, len(choices))
        * counts
        * play.mistakes.denominator
    )
    web.chance[steps] = with_mistakes(web.chance[steps], counts[choice], play.mistakes)
    del choice, steps
    checkpoint()

    reached = (
        components_from(np.zeros(1, np.int64), web.first, web.target, web.chance != 0).component
        >= 0
    )
    node = np.flatnonzero(reached)
    number = np.cumsum(reached, dtype=np.int32) - 1
    source, steps = rows_from(web.first, node)
    source, steps = (rows[web.chance[steps] != 0] for rows in (source, steps))
    first = row_starts(source, len(node))
    target = number[web.target[steps]]
    chance = web.chance[steps]
    effect = web.effect[steps]
    seat = seat[node]
    checkpoint()
    if sides.mirrored:
        flips = (sides.passed(effect, web.target[steps]) & 1) * np.int32(len(node))
        first = np.concatenate([first[:-1], first + len(steps)])
        target = np.concatenate([target + flips, target + len(node) - flips])
        chance = np.tile(chance, 2)
        effect = np.tile(effect, 2)
        seat = np.repeat(np.arange(2, dtype=np.int8), len(node))
        node = np.tile(node, 2)
    del source, steps
    routes = replace(
        routes, node=node, seat=seat, totals=totals[node] * (totals[node] < EXACT_TOTAL)
    )
    chain = chain_of_rules(routes, first, target, chance, effect)
    return replace(chain, chooser=RulesChooser(routes, play, policy, sides, replay))
