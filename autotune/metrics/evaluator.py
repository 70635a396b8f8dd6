"""Evaluators: a candidate in, an estimate of each metric out.

| Evaluator | Its estimates |
|---|---|
| `Solving`, here | exact or bounded; sampled where all the pawns together are too many to solve |
| `Sampling`, here | sampled, from games played by the same rules |
| `search/steering/` | rough, but a thousand times sooner |
| `search/strategies/racing.py` | sampled, from a model in Python |

Each gives an estimate for every metric, the same again for the same candidate, and UNKNOWN, never
INFINITE or UNDEFINED, for what it could not find out. An illegal candidate raises InputError.
`tests/metrics/test_evaluators.py` holds them all to that.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from autotune.core.activity import announce
from autotune.core.cores import usable_cores
from autotune.core.estimate import Basis, Estimate, Infinite, Interval, NoValue, Undefined
from autotune.games.game import Game
from autotune.metrics.formulas import from_sampled, from_solved
from autotune.metrics.registry import Metric
from autotune.process.chain import Chain
from autotune.process.queries import Query, Seen, TableTotal, substituted
from autotune.rules.positions import TooLarge
from autotune.simulator.playing import Playing
from autotune.simulator.samples import Sampled
from autotune.simulator.simulation import Simulation
from autotune.solver.solution import BetterPlayed, Solution

Estimates = Mapping[str, Estimate]
Answers = Solution | Playing  # a game of rules that is too large to solve is played
Candidate = TypeVar("Candidate")
Candidate_contra = TypeVar("Candidate_contra", contravariant=True)


@dataclass(frozen=True)
class Evaluation:
    estimates: Estimates
    games: int = 0  # behind them, if a model was played
    confirmation: int = 0  # its place among a study's confirmations on fresh seeds, if any
    provisional: bool = False  # it was picked on these very games, so they can't show it to be met
    failure: str = ""  # a model's traceback
    blemishes: tuple[float, ...] = ()  # as in a Trial


class Evaluator(Protocol[Candidate_contra]):
    def evaluate(self, candidate: Candidate_contra) -> Evaluation: ...


class Posed(NamedTuple):
    """A candidate's game, and the metrics as they apply to it."""

    answers: Answers
    metrics: Sequence[Metric]


@dataclass(frozen=True)
class Solving(Generic[Candidate]):
    pose: Callable[[Candidate], Posed]

    def evaluate(self, candidate: Candidate) -> Evaluation:
        return Evaluation(solved(*self.pose(candidate)))


@dataclass(frozen=True)
class Sampling(Generic[Candidate]):
    pose: Callable[[Candidate], Posed]
    games: int
    seed: int

    def evaluate(self, candidate: Candidate) -> Evaluation:
        answers, metrics = self.pose(candidate)
        return Evaluation(simulated(simulation_of(answers, self.games, self.seed), metrics))


def answers_for(chain: Callable[[], Chain], games: int | None = None) -> Answers:
    try:
        return Solution(chain())
    except TooLarge as large:
        return Playing(large.playable, games, jobs=usable_cores(), why=large.why)


def answers_of(game: Game, start: str | int | None = None, games: int | None = None) -> Answers:
    return answers_for(lambda: game.chain_from(start), games)


def simulation_of(answers: Answers, games: int, seed: int, jobs: int = 1) -> Simulation | Playing:
    if isinstance(answers, Playing):
        return answers.again(games, seed)
    rules = answers.rules.routes.playable
    return (
        Playing(rules, games, seed, jobs) if rules else Simulation(answers.rules, games, seed, jobs)
    )


def solved(
    solution: Answers, metrics: Iterable[Metric], games: int | None = None, seed: int = 1
) -> dict[str, Estimate]:
    """`games` and `seed` are for whatever has to be played."""
    metrics = list(metrics)
    if isinstance(solution, Playing):
        return simulated(solution.again(games, seed) if games else solution, metrics)
    simulation: Simulation | Playing | None = None
    estimates = {}
    for metric in metrics:
        announce(f"working out {metric.name}")
        try:
            answers = {
                query: _seen(query) if isinstance(query, Seen) else solution.answer(query)
                for query in metric.formula.queries()
            }
            estimate = from_solved(metric.formula, answers, solution.rules.exact)
            estimates[metric.name] = estimate if solution.rules.exact else _tidy(metric, estimate)
        except BetterPlayed as large:
            if not simulation:
                simulation = simulation_of(solution, games or large.games, seed)
                simulation.expect([query for one in metrics for query in one.formula.queries()])
            estimate = simulated(simulation, [metric])[metric.name]
            if estimate.value is not None and not estimate.doubt:
                estimate = estimate._replace(doubt=_long_games_unseen(solution, simulation, metric))
            estimates[metric.name] = estimate
        except NoValue as why:
            estimates[metric.name] = why.estimate
    return estimates


def games_behind(solution: Answers, metrics: Iterable[Metric]) -> int:
    """How many `solved` plays for these metrics, unless it is told. 0 if it plays none."""
    if isinstance(solution, Playing):
        return solution.games
    for query in (query for metric in metrics for query in metric.formula.queries()):
        try:
            if not isinstance(query, Seen):
                solution.answer(query)
        except BetterPlayed as large:
            return large.games
        except NoValue:
            continue
    return 0


def _long_games_unseen(solution: Solution, played: Simulation | Playing, metric: Metric) -> str:
    """A doubt on the means of a table, if a lone pawn can be held up for longer than any took."""
    has_a_mean = any(isinstance(query, TableTotal) for query in metric.formula.queries())
    if not has_a_mean or not isinstance(played, Simulation):
        return ""
    longest = played.longest_at_the_table()
    if solution.longest_wait <= longest:
        return ""
    return (
        "may hang on games too rare to have come up: a pawn can get to where it is held up for "
        "longer than any game that was played."
    )


def simulated(simulation: Simulation | Playing, metrics: Iterable[Metric]) -> dict[str, Estimate]:
    estimates = {}
    metrics = list(metrics)
    simulation.expect([query for metric in metrics for query in metric.formula.queries()])
    for metric in metrics:
        try:
            answers = {
                query: Sampled(_seen(query), np.zeros(1))
                if isinstance(query, Seen)
                else simulation.answer(query)
                for query in metric.formula.queries()
            }
            estimates[metric.name] = _tidy(metric, from_sampled(metric.formula, answers))
        except NoValue as why:
            estimates[metric.name] = why.estimate
    return estimates


def seeing(metrics: Sequence[Metric], value: Callable[[Seen], float | None]) -> list[Metric]:
    """The same metrics, with new answers to what is seen without playing."""

    def answered(query: Query) -> Query:
        return Seen(query.what, value(query)) if isinstance(query, Seen) else query

    return [metric._replace(formula=substituted(metric.formula, answered)) for metric in metrics]


def _seen(query: Seen) -> Estimate:
    if query.value is None:
        raise Undefined("has no value without the [vary] of a goal file.")
    return Estimate(Basis.EXACT, query.value)


def _tidy(metric: Metric, estimate: Estimate) -> Estimate:
    """As Python's own number, which is never -0.0, nor a chance above 1 by rounding."""
    value = estimate.value
    assert value is not None and estimate.basis is not Basis.ROUGH
    if not math.isfinite(value):
        raise Infinite("is infinite, or too large for a number.")
    if metric.is_chance:
        value = min(float(value), 1.0)
        if interval := estimate.sampled_interval:
            interval = Interval(max(interval.low, 0.0), min(interval.high, 1.0))
            estimate = estimate._replace(interval=interval)
    return estimate._replace(value=value if type(value) is int else float(value) + 0)
