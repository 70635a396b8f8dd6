"""Fixing the choices of a game of rules, which makes a Chain of its Process."""

from dataclasses import dataclass, replace

import numpy as np

from autotune.core.arrays import Floats, Ints, row_starts, rows_from
from autotune.core.clock import checkpoint
from autotune.core.estimate import PROMISED
from autotune.process import queries as ask
from autotune.process.arena import NO_GAIN, NO_SIGNS, Arena, Policy
from autotune.process.chain import Chain, StepRows, chain_of_steps
from autotune.process.chooser import Chooser, Occasions, Replay, Situations
from autotune.process.graph import components_from
from autotune.process.kernels.process import CHOICE, DRAW, Process
from autotune.process.kernels.rules import Logged
from autotune.process.names import TURNS
from autotune.process.play import BEST, Play
from autotune.process.positions import Playable
from autotune.process.routes import Routes, one_leg_each
from autotune.process.rules_chain import fractions_of_totals
from autotune.process.rules_legend import RulesLegend
from autotune.process.seats import NOBODY, Players
from autotune.process.sides import side_of, wins_for
from autotune.rules.faults import written
from autotune.rules.kernels.draws import EXACT_TOTAL
from autotune.solver.best_play import best_play, with_mistakes
from autotune.solver.policy import Unsettled


@dataclass(frozen=True, eq=False)
class _Stops:
    """The `ChoicePoints` of a game of rules. Each is a state, and its node is the Process's."""

    legend: RulesLegend
    routes: Routes

    @property
    def deeds(self) -> Ints:
        return self.legend.process.deed

    def turns(self) -> Ints:
        return np.asarray(self.legend.process.amounts[self.deeds, TURNS])

    def nodes(self, states: Ints) -> Ints:
        return self.routes.nodes(states)

    def occasions(self, visits: Floats) -> Occasions:
        nodes = self.nodes(np.arange(len(visits)))
        states = np.flatnonzero(self.legend.process.nodes["kind"][nodes] != DRAW)
        return Occasions(states, nodes[states], visits[states])

    def option_names(self, node: int) -> list[str]:
        return self.legend.option_names(node)

    def situations(self, states: Ints, nodes: Ints) -> Situations:
        rows = []
        for node, seat in zip(nodes.tolist(), self.routes.seat[states].tolist(), strict=True):
            row: dict[str, object] = {"seat": seat + 1} if self.legend.program.players > 1 else {}
            for name, value in self.legend.values(node, seat).items():
                row[name] = value if isinstance(value, int) else written(value)
            rows.append(row)
        names = dict.fromkeys(name for row in rows for name in row)
        return {name: [row.get(name) for row in rows] for name in names}


def _seats(legend: RulesLegend) -> Ints:
    """By node. Where the keys leave the seat out, the mover counts as the first."""
    seats = legend.process.nodes["seat"]
    return seats.copy() if legend.minds_seat else np.zeros_like(seats)


def _passes_over(process: Process[Logged], deeds: Ints, targets: Ints) -> Ints:
    """By step: 1 if it is then the other player's turn. A game's last turn passes to nobody."""
    is_odd = (process.amounts[:, TURNS] & 1).astype(np.int8)
    return np.asarray(is_odd[deeds] ^ (process.nodes["ending"] != 0)[targets])


def _finals(legend: RulesLegend, play: Play, hero: int) -> Floats:
    """By node: what an ending is worth to this seat's side."""
    nodes = legend.process.nodes
    sides = legend.program.sides
    ends = np.flatnonzero(nodes["ending"])
    seat = _seats(legend)[ends].astype(np.int64)
    final = np.zeros(len(nodes))
    match play.aim and play.aim.query:
        case ask.Total():
            return final
        case ask.Final(counter):
            [final[ends]] = legend.counters([counter], ends, seat)
        case ask.EndsAt(where):
            final[ends] = np.isin(nodes["place"][ends], where)
        case _:
            ahead = nodes["winner"][ends]
            has_won = wins_for(sides, hero, (seat + ahead) % legend.program.players)
            loss = -1 if len(sides) == 2 else 0
            final[ends] = (ahead != NOBODY) * np.where(has_won, 1, loss)
    return final * (play.aim.sign if play.aim else 1)


def arena_of(legend: RulesLegend, play: Play) -> Arena:
    """Its chances are the Process's own. The first side that plays best is against the others."""
    process = legend.process
    nobody = np.zeros(len(process.nodes), np.int8)
    arena = Arena(process.first, process.target, process.chance, nobody, NO_GAIN, NO_GAIN, NO_SIGNS)
    if BEST not in play.styles:
        return arena
    hero = play.styles.index(BEST)
    by_seat = np.array([-1 if style == BEST else 0 for style in play.styles], np.int8)
    by_seat[list(side_of(legend.program.sides, hero))] *= -1
    owner = by_seat[_seats(legend)] * (process.nodes["kind"] == CHOICE)
    arena = replace(arena, owner=owner, final=_finals(legend, play, hero))
    if play.aim and isinstance(play.aim.query, ask.Total):
        amounts, unit, _ = legend.added(play.aim.query.tally)
        arena = replace(arena, gain=(play.aim.sign * amounts / (unit or 1))[process.deed])
    if not legend.minds_seat:
        arena = replace(arena, sign=1 - 2 * _passes_over(process, process.deed, process.target))
    return arena


def best_policy(legend: RulesLegend, arena: Arena, play: Play) -> Policy:
    process = legend.process
    turns = process.amounts[:, TURNS].astype(np.int32)
    # The copy takes along all that is worked out about the arena, which is then let go.
    policy = best_play(replace(arena), lambda: turns[process.deed], 0, bool(play.mistakes))
    if not legend.minds_seat and policy.error > PROMISED:
        raise Unsettled
    return policy


def _make_mistakes(process: Process[Logged], play: Play) -> None:
    """In the shares of the options, and in the totals that those are fractions of."""
    choices = np.flatnonzero(process.nodes["kind"] != DRAW)
    choice, steps = rows_from(process.first, choices)
    counts = np.bincount(choice, minlength=len(choices))
    taken = np.bincount(choice, process.chance[steps] > 0, len(choices))
    totals = process.nodes["total"]
    totals[choices] = taken * counts * play.mistakes.denominator
    totals[totals >= EXACT_TOTAL] = 0
    process.chance[steps] = with_mistakes(process.chance[steps], counts[choice], play.mistakes)


def _as_played(process: Process[Logged]) -> tuple[Ints, StepRows]:
    """The nodes that play reaches, and the steps that it takes."""
    start = np.zeros(1, np.int64)
    parts = components_from(start, process.first, process.target, process.chance != 0)
    reached = parts.component >= 0
    del parts
    nodes = np.flatnonzero(reached)
    state = np.cumsum(reached, dtype=np.int32) - 1
    source, steps = rows_from(process.first, nodes)
    taken = process.chance[steps] != 0
    first = row_starts(source[taken], len(nodes))
    del source
    steps = steps[taken]
    target = state[process.target[steps]]
    return nodes, StepRows(first, target, process.chance[steps], process.deed[steps])


def _for_both_seats(process: Process[Logged], nodes: Ints, steps: StepRows) -> StepRows:
    """Each state twice: first in the turn of seat 1, and then in that of seat 2."""
    size = np.int32(len(nodes))
    shift = _passes_over(process, steps.deed, nodes[steps.target]) * size
    return StepRows(
        first=np.concatenate([steps.first[:-1], steps.first + len(steps.target)]),
        target=np.concatenate([steps.target + shift, steps.target + size - shift]),
        chance=np.tile(steps.chance, 2),
        deed=np.tile(steps.deed, 2),
    )


def fix_choices(legend: RulesLegend, play: Play) -> tuple[Arena, Policy | None]:
    """Put each option's share into the Process. Raises what `optimize` does."""
    arena = arena_of(legend, play)
    policy = best_policy(legend, arena, play) if BEST in play.styles else None
    _make_mistakes(legend.process, play)
    return replace(arena, final=NO_GAIN), policy


def chain_with_choices(
    legend: RulesLegend, players: Players | None, play: Play, replay: Replay
) -> Chain:
    """Raises what `optimize` does. It puts each option's share into the Process."""
    process = legend.process
    arena, policy = fix_choices(legend, play)
    checkpoint()
    nodes, steps = _as_played(process)
    seat = _seats(legend)[nodes]
    checkpoint()
    if not legend.minds_seat:
        steps = _for_both_seats(process, nodes, steps)
        seat = np.repeat(np.arange(2, dtype=np.int8), len(nodes))
        nodes = np.tile(nodes, 2)
    routes = Routes(
        legend=legend,
        legs=one_leg_each(len(process.deeds)),
        node=nodes,
        seat=seat,
        players=players,
        playable=Playable(legend.program, legend if policy else None, float(play.mistakes)),
    )
    chooser = Chooser(
        legend=legend,
        arena=arena,
        choices=_Stops(legend, routes),
        policy=policy,
        named=legend.options,
        play=play,
        replayed=replay,
    )
    return replace(chain_of_steps(routes, steps, fractions_of_totals), chooser=chooser)
