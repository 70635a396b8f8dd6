"""Refusing a goal that needs a solved game, where the candidates can only be played."""

from contextlib import suppress
from random import Random
from typing import Any

from autotune.answers.answers import Answers, answers_of
from autotune.core.errors import InputError
from autotune.core.estimate import NeedsSolving, NoValue
from autotune.formats.load import read_game
from autotune.metrics.evaluator import queries_of
from autotune.metrics.goals import settings_of
from autotune.metrics.registry import Metric
from autotune.search.game_problem import GameProblem
from autotune.search.spaces.game_space import GameSpace
from autotune.search.spaces.one_player import played_like, with_play
from autotune.search.spaces.shape import Candidate

_DRAWS = 8  # candidates besides the ends of the ranges; each takes about a tenth of a second
_GAMES = 2  # what matters is whether they can give a figure, and not what it is
_LEAST_EFFORT = 0.0005


def refuse_unjudgeable(problem: GameProblem[Any]) -> None:
    """A search would use all its time, and learn nothing of that goal."""
    cases = [setting.case for setting in settings_of(problem.objective)]
    for case in dict.fromkeys(cases):
        _refuse_in(problem, cases.index(case))  # the rest of `across` has the same goals


def _refuse_in(problem: GameProblem[Any], setting: int) -> None:
    game = problem.games[setting]
    if problem.learns:  # any player shows what playing can give, so it hardly needs to learn
        document = played_like(game, game.document)
        game = read_game(with_play(document, effort=_LEAST_EFFORT), game.file)
    answers = answers_of(game, games=_GAMES)
    if not answers.why_too_large:
        return
    try:
        metrics = problem.metrics_on(game, setting)
    except InputError:  # such as a seat that only the candidates have
        return
    for metric in metrics:
        why = _why_not_by_playing(answers, metric)
        if why and answers.strong:
            fault = f"{metric.name} {why} This game has strong play, which is never solved."
            raise InputError(problem.file, "goals", fault, "Remove that goal.")
        if why and not _has_a_solvable_candidate(problem.spaces[setting]):
            raise InputError(
                problem.file,
                "goals",
                f"{metric.name} {why} This game is too large to solve, "
                "and so is each version of it that was tried.",
                "Remove that goal, or make the game smaller.",
            )


def _why_not_by_playing(answers: Answers, metric: Metric) -> str:
    for query in queries_of([metric]):
        try:
            answers.answer(query)
        except NeedsSolving as why:
            return str(why)
        except (NoValue, InputError):  # another candidate, or more games, may do better
            continue
    return ""


def _has_a_solvable_candidate(space: GameSpace) -> bool:
    """The smallest version of a game mostly lies at the ends of its ranges."""
    lowest = [0] * len(space.scope.parameters)
    highest = [len(parameter.options) - 1 for parameter in space.scope.parameters]
    candidates = [Candidate(space.scope.in_order(ends), ()) for ends in (lowest, highest)]
    candidates += [space.draw(Random(seed)) for seed in range(_DRAWS)]
    for candidate in dict.fromkeys(candidates):
        with suppress(InputError):  # too large, or illegal
            space.chain(candidate)
            return True
    return False
