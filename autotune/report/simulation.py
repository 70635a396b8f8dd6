"""Played games beside the exact figures, and one game told move by move."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np

from autotune.core.cores import usable_cores
from autotune.core.estimate import Estimate, NoValue
from autotune.games.game import Game
from autotune.metrics.analysis import describe
from autotune.metrics.evaluator import simulated
from autotune.metrics.registry import DEFINITIONS, find_metric, has
from autotune.process import names
from autotune.process.names import Ending
from autotune.process.seats import is_bankrupt, settle
from autotune.simulator.play import walk
from autotune.simulator.samples import share_of
from autotune.simulator.simulation import Simulation
from autotune.solver.solution import Solution

_LONG = 10_000  # mean moves, past which games are cut short
_CUT = 100
_LISTED_PLACES = 100
_OF_WHOLE_GAMES = ("moves", "moves_sd", "turns", "finish", "black_hole")
_OF_MONEY = ("cost", "finish_before_bankruptcy", "bankrupt", "moves_played")
_OF_THE_TABLE = ("rounds", "first_player_wins", "lead_changes", "refinement", "minutes")
_OF_ENDINGS = ("finish_within", "lost_within")
_OF_FIRST_MOVES = ("square_after", "cost_after", "bankrupt_within")


@dataclass(frozen=True)
class SideBySide:
    sampled: dict[str, Estimate]
    exact: dict[str, float | None]
    notes: list[str]


def simulate(
    game: Game, games: int, seed: int, moves: int | None, asked: Sequence[str] = ()
) -> SideBySide:
    """The metrics that are `asked` for, or else the usual ones."""
    solution, notes = Solution(game.chain), []
    chain, passage = solution.chain, solution.passage
    if moves is None and not asked and (not passage.ends or passage.visits.sum() > _LONG):
        moves = _CUT
        notes.append(
            f"Games can be endless or very long, so each was cut at {moves} moves (--moves)."
        )
    usual = _of_first_moves(game, solution, moves) if moves else _of_whole_games(game, solution)
    metrics = [find_metric(name, game, game.file, "--metric") for name in asked or usual]
    simulation = Simulation(game.chain, games, seed, usable_cores())
    found = simulated(simulation, metrics)
    notes += [f"{name} {estimate.why}" for name, estimate in found.items() if estimate.why]
    sampled = {name: estimate for name, estimate in found.items() if estimate.value is not None}
    analysis = describe(game, solution, [metric for metric in metrics if metric.name in sampled])
    exact = {n: None if n in analysis.intervals else v for n, v in analysis.metrics.items()}
    if moves and not asked and not has(game, "board"):
        mass, places = solution.timeline.mass_after(moves), chain.places
        for name in list(places.groups or places.labels)[:_LISTED_PLACES]:
            there, label = chain.at(places.find(name)), f"on {name} after {moves} moves"
            sampled[label] = share_of(there[simulation.states_after(moves)]).estimate
            exact[label] = float(mass[there].sum())
    return SideBySide(sampled, exact, notes + analysis.notes)


def _that_apply(game: Game, stems: Sequence[str]) -> list[str]:
    return [stem for stem in stems if has(game, DEFINITIONS[stem].needs)]


def _of_whole_games(game: Game, solution: Solution) -> Iterator[str]:
    chain = solution.chain
    yield from _OF_WHOLE_GAMES
    for place in () if has(game, "board") else np.unique(chain.place[chain.ending != 0]):
        yield f"ends_at.{chain.places.label(place)}"
    for stem in _that_apply(game, _OF_MONEY):
        # Restarts can make a short game very long.
        if stem != "moves_played" or not solution.purse.restarts or _is_short(solution):
            yield stem
    with suppress(NoValue):
        if game.players and solution.finite_race.rounds <= _LONG:
            yield from _that_apply(game, _OF_THE_TABLE)


def _is_short(solution: Solution) -> bool:
    with suppress(NoValue):
        return bool(solution.first_purse.moves <= _LONG * solution.first_purse.reached)
    return False


def _of_first_moves(game: Game, solution: Solution, moves: int) -> Iterator[str]:
    stems = [*(_OF_ENDINGS if solution.chain.ending.any() else ()), *_OF_FIRST_MOVES]
    return (f"{stem}.{moves}" for stem in _that_apply(game, stems))


def tell(game: Game, seed: int, most: int) -> Iterator[str]:
    """One player's game, on their first purse."""
    solution = Solution(game.chain)
    chain, purse, balance = solution.chain, solution.purse, solution.purse.start
    process = chain.process

    def where(state: int) -> str:
        place = int(chain.place[state])
        groups = [name for name, own in chain.places.groups.items() if place in own]
        return chain.places.label(place) + (f" ({', '.join(groups)})" if groups else "")

    yield f"Start on {where(chain.start)}" + (
        "." if balance is None else f" with {balance + purse.reserve}."
    )
    state, again = chain.start, ", and starts again" if purse.restarts else ""
    for move, row in enumerate(islice(walk(chain, seed), most), 1):
        state, cost, steps = (
            chain.target[row],
            int(chain.cost[row]),
            chain.routes.steps(chain.route[row]),
        )
        events = []
        for result, words in (process.narrator.tell(process.draft, step) for step in steps):
            events += [f"rolls {result}"] * bool(result) + list(words)
        stays = (process.draft.steps["events"][steps] & names.STAYS).any()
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
    yield outcomes.get(chain.ending[state], f"The game goes on after {most} moves (--moves).")
