"""One game, told move by move."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import cast

import numpy as np

from autotune.core.arrays import Floats
from autotune.core.random import new_seed
from autotune.games.game import Game
from autotune.process import names
from autotune.process.chooser import Chooser
from autotune.process.kernels.rules import node_of
from autotune.process.names import Ending
from autotune.process.pawn_chain import pawn_legend
from autotune.process.pawn_legend import PawnLegend
from autotune.process.positions import Playable, TooLarge
from autotune.process.rules_legend import RulesLegend
from autotune.process.seats import is_bankrupt, settle
from autotune.rules.faults import counters_in, instruction_at, written
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import Machine
from autotune.rules.program import Program, Value
from autotune.simulator.dealer import Dealer, Stretch
from autotune.simulator.play import walk
from autotune.solver.pawn_play import Trees
from autotune.solver.solution import Solution

_WORTHS = 6
_LINES_A_MOVE = 20  # so that turns and choices with no draw come to an end too


def tell(game: Game, seed: int, most: int) -> Iterator[str]:
    if isinstance(game.solvable, TooLarge):
        return _of_rules(game.solvable.playable, seed, most)
    answers = Solution(game.chain)
    rules = answers.rules.routes.playable
    chooser = answers.rules.chooser
    return _of_rules(rules, seed, most, chooser) if rules else _of_a_pawn(answers, seed, most)


def _tallied(program: Program, machine: Machine) -> list[str]:
    sums: dict[str, float] = {}
    for what, top, bottom in np.asarray(machine.log)[: machine.state["logged"][0]].tolist():
        if what >= 0:
            amount = cast(float, program.value(machine, top, bottom))
            sums[program.labels[what]] = sums.get(program.labels[what], 0) + amount
    return [f"{name} {'+' * (amount >= 0)}{written(amount)}" for name, amount in sums.items()]


def ending_words(program: Program, machine: Machine) -> str:
    over = instruction_at(program, machine)
    seat = int(machine.cells["top"][codes.SEAT])
    name = program.value_in(machine, over.a)
    (who, kind) = np.asarray(machine.cells)[over.b].tolist()
    outcome = "the player loses" if who else "nobody wins"
    if kind == codes.IS_PLAYER:
        winner = (seat - 1 + who) % program.players + 1
        outcome = f"seat {winner} wins" if program.players > 1 else "the player wins"
    return f"The game is over{f' ({name})' * (name not in ('win', 'lose', 'end'))}: {outcome}."


def _worth(options: Sequence[str], worths: Floats | None) -> str:
    """The best few."""
    if worths is None:
        return ""
    best = np.sort(np.argsort(-worths, kind="stable")[:_WORTHS])
    listed = ", ".join(f"{options[at]} {worths[at]:.4g}" for at in best)
    return f" (worth: {listed}{', ...' * bool(options[_WORTHS:])})"


def _worth_here(chooser: Chooser | None, machine: Machine) -> str:
    """Of the options at the stop where the machine is."""
    if not chooser or not chooser.policy:
        return ""
    assert isinstance(chooser.legend, RulesLegend)
    program = chooser.legend.program
    if (stop := instruction_at(program, machine)).op != codes.CHOOSE:
        return ""
    options = list(map(written, cast(list[Value], program.value_in(machine, stop.a))))
    return _worth(options, chooser.worths(node_of(machine, chooser.legend.process)))


def _of_rules(
    rules: Playable, seed: int, most: int, chooser: Chooser | None = None
) -> Iterator[str]:
    dealer = Dealer(rules, seed)
    program = rules.program
    turn = 0
    moves = 0
    begins = True
    machine = dealer.machine
    worth = ""
    before = counters_in(program, machine)
    seat = 1
    if before:
        yield (
            "Start with "
            + ", ".join(f"{name} = {written(value)}" for name, value in before.items())
            + "."
        )
    for stretch in islice(dealer.stretches(new_seed(seed)), _LINES_A_MOVE * most):
        if begins:
            turn += 1
            yield f"Turn {turn}" + f", seat {seat}" * (program.players > 1)
        now = counters_in(program, machine)
        moves = moves + stretch.is_move
        events = stretch_words(
            program, machine, stretch._replace(draw=stretch.draw + worth), before
        )
        if events:
            yield f"  {f'{moves}. ' * stretch.is_move}{'; '.join(events)}"
        before = now
        begins = stretch.stop == codes.NEXT_SEAT
        seat = int(machine.cells["top"][codes.SEAT])
        worth = _worth_here(chooser, machine) if stretch.stop == codes.CHOOSE else ""
        if stretch.stop == codes.OVER:
            yield ending_words(program, machine)
            return
        if moves == most:
            break
    yield f"The game goes on after {moves} moves (--moves)."


def stretch_words(
    program: Program, machine: Machine, stretch: Stretch, before: Mapping[str, Value]
) -> list[str]:
    """`before` has the counters as it began."""
    changes = (
        f"{name} {written(before[name])} -> {written(value)}"
        for name, value in counters_in(program, machine).items()
        if value != before[name]
    )
    made = _choices(program, machine, bool(stretch.draw) and not stretch.is_move)
    return [*filter(None, [stretch.draw]), *made, *changes, *_tallied(program, machine)]


def step_words(legend: PawnLegend, steps: Sequence[int]) -> list[str]:
    told = (legend.narrator.tell(legend.process, step) for step in steps)
    return [one for result, words in told for one in [f"rolls {result}"] * bool(result) + [*words]]


def _choices(program: Program, machine: Machine, first_is_told: bool) -> list[str]:
    """Those that a style has made on the way."""
    log = np.asarray(machine.log)[: machine.state["logged"][0]].tolist()
    made = [
        program.value(machine, top, bottom) for what, top, bottom in log if what == codes.DECIDED
    ]
    return [f"chooses {written(option)}" for option in made[first_is_told:]]


def _of_a_pawn(solution: Solution, seed: int, most: int) -> Iterator[str]:
    """One player's game, on their first purse."""
    chain = solution.chain
    purse = solution.purse
    balance = solution.purse.start
    routes = chain.routes
    legend = pawn_legend(routes)
    chooser = chain.chooser

    def where(state: int) -> str:
        place = int(chain.place[state])
        groups = [name for name, own in chain.places.groups.items() if place in own]
        return chain.places.label(place) + (f" ({', '.join(groups)})" if groups else "")

    yield f"Start on {where(chain.start)}" + (
        "." if balance is None else f" with {balance + purse.reserve}."
    )
    state = chain.start
    again = ", and starts again" if purse.restarts else ""
    for move, row in enumerate(islice(walk(chain, seed), most), 1):
        state = chain.target[row]
        cost = int(chain.cost[row])
        steps = routes.deeds(chain.route[row])
        events = step_words(legend, steps)
        offers = iter(
            [
                (chooser.choices.option_names(node), chooser.worths(node))
                for node in chooser.choices.choices_in(row)
            ]
            if chooser and isinstance(chooser.choices, Trees)
            else ()
        )
        events = [
            one + _worth(*next(offers)) if one.startswith("chooses ") else one for one in events
        ]
        stays = (legend.process.deeds["events"][steps] & names.STAYS).any()
        events.append(f"{'stays' if stays else 'ends'} on {where(state)}")
        if cost:
            events.append(f"{'pays' if cost > 0 else 'collects'} {abs(cost)}")
        if balance is not None and cost:
            balance = settle(balance, cost, purse.forgives)
            events[-1] += f", and has {balance + purse.reserve}"
        yield f"{move}. " + "; ".join(events + ["the turn goes on"] * int(not chain.turns[row]))
        if balance is not None and is_bankrupt(balance):
            yield f"The player is bankrupt{again}."
            return
    outcomes = {Ending.FINISH: "The game is over.", Ending.HOLE: f"The player is out{again}."}
    outcomes[Ending.HELD] = "The pawn is held, and a lone one has nobody to take its place."
    yield outcomes.get(chain.ending[state], f"The game goes on after {most} moves (--moves).")
