"""Played games beside the exact figures."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from autotune.core.cores import usable_cores
from autotune.core.estimate import Estimate, NoValue
from autotune.games.game import Game
from autotune.metrics.analysis import describe, played_note
from autotune.metrics.evaluator import Answers, Estimates, answers_of, simulated, simulation_of
from autotune.metrics.registry import DEFINITIONS, Metric, find_metric
from autotune.metrics.signatures import has
from autotune.metrics.usual import usual_metrics
from autotune.simulator.samples import share_of
from autotune.simulator.simulation import Simulation
from autotune.solver.solution import Solution

_LONG = 10_000  # mean moves, past which games are cut short
_CUT = 100
_CUT_NOTE = f"Games can be endless or very long, so each was cut at {_CUT} moves (--moves)."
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
    solution = answers_of(game, games=games)
    notes = list[str]()
    if game.program or not isinstance(solution, Solution):
        return _of_rules(game, solution, games, seed, moves, asked)
    chain = solution.chain
    if moves is None and not asked and _is_long(solution):
        moves = _CUT
        notes = [_CUT_NOTE]
    usual = _of_first_moves(game, solution, moves) if moves else _of_whole_games(game, solution)
    metrics = [find_metric(name, game, game.file, "--metric") for name in asked or usual]
    simulation = Simulation(game.chain, games, seed, usable_cores())
    both = _side_by_side(game, solution, simulated(simulation, metrics), metrics)
    sampled = both.sampled
    exact = both.exact
    if moves and not asked and not has(game, "board"):
        mass = solution.timeline.mass_after(moves)
        places = chain.places
        for name in list(places.groups or places.labels)[:_LISTED_PLACES]:
            there = chain.at(places.find(name))
            label = f"on {name} after {moves} moves"
            sampled[label] = share_of(there[simulation.states_after(moves)]).estimate
            exact[label] = float(mass[there].sum())
    return SideBySide(sampled, exact, notes + both.notes)


def _side_by_side(
    game: Game, answers: Answers, found: Estimates, metrics: Sequence[Metric]
) -> SideBySide:
    notes = [f"{name} {estimate.why}" for name, estimate in found.items() if estimate.why]
    sampled = {name: estimate for name, estimate in found.items() if estimate.value is not None}
    if not isinstance(answers, Solution):
        return SideBySide(sampled, dict.fromkeys(sampled), [played_note(answers), *notes])
    analysis = describe(game, answers, [metric for metric in metrics if metric.name in sampled])
    exact = {n: None if n in analysis.intervals else v for n, v in analysis.metrics.items()}
    return SideBySide(sampled, exact, notes + analysis.notes)


def _of_rules(
    game: Game, answers: Answers, games: int, seed: int, moves: int | None, asked: Sequence[str]
) -> SideBySide:
    notes = []
    if (
        isinstance(answers, Solution)
        and answers.chain.ending.any()
        and not (moves or asked)
        and _is_long(answers)
    ):
        moves = _CUT
        notes = [_CUT_NOTE]
    names = asked or [f"{stem}.{moves}" for stem in _OF_ENDINGS if moves]
    metrics = [find_metric(name, game, game.file, "--metric") for name in names] or usual_metrics(
        game, answers
    )
    found = simulated(simulation_of(answers, games, seed, usable_cores()), metrics)
    both = _side_by_side(game, answers, found, metrics)
    return replace(both, notes=notes + both.notes)


def _is_long(solution: Solution) -> bool:
    return not solution.passage.ends or bool(solution.passage.visits.sum() > _LONG)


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
    yield from _that_apply(game, ["decisions"])
    with suppress(NoValue):
        if chain.sitting:
            yield from _that_apply(
                game, () if chain.sitting.chooses else (*_OF_THE_TABLE, "meetings")
            )
        elif game.players and solution.finite_race.rounds <= _LONG:
            yield from _that_apply(game, _OF_THE_TABLE)


def _is_short(solution: Solution) -> bool:
    with suppress(NoValue):
        return bool(solution.first_purse.moves <= _LONG * solution.first_purse.reached)
    return False


def _of_first_moves(game: Game, solution: Solution, moves: int) -> Iterator[str]:
    stems = [*(_OF_ENDINGS if solution.chain.ending.any() else ()), *_OF_FIRST_MOVES]
    return (f"{stem}.{moves}" for stem in _that_apply(game, stems))
