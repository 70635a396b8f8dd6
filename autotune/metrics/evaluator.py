"""From a game's answers to an estimate of each metric."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from autotune.answers.answers import Answers
from autotune.core.activity import announce
from autotune.core.estimate import Basis, Estimate, Infinite, Interval, NoValue, Undefined
from autotune.metrics.formulas import worked_out
from autotune.metrics.registry import Metric
from autotune.process.queries import Query, Seen, substituted

Estimates = Mapping[str, Estimate]


@dataclass(frozen=True)
class Evaluation:
    """Of a candidate: by its Answers, by the search's rough steering, or by playing a model.

    Each gives an estimate for every metric, and the same again for the same candidate. What it
    could not find out is UNKNOWN, never INFINITE or UNDEFINED. An illegal one raises InputError.
    `tests/metrics/test_evaluators.py` holds them all to that.
    """

    estimates: Estimates
    games: int = 0  # behind them, if a model was played
    confirmation: int = 0  # its place among a study's confirmations on fresh seeds, if any
    provisional: bool = False  # it was picked on these very games, so they can't show it to be met
    fresh: Estimates | None = None  # those that a game's confirmation is judged by
    failure: str = ""  # a model's traceback
    blemishes: tuple[float, ...] = ()  # this and the next are as in a Trial
    strength: tuple[str, ...] = ()


class Posed(NamedTuple):
    """A candidate's game, and the metrics as they apply to it."""

    answers: Answers
    metrics: Sequence[Metric]


def queries_of(metrics: Iterable[Metric]) -> list[Query]:
    """Those that take solving or playing."""
    queries = (query for metric in metrics for query in metric.formula.queries())
    return [query for query in queries if not isinstance(query, Seen)]


def estimates_of(answers: Answers, metrics: Iterable[Metric]) -> dict[str, Estimate]:
    metrics = list(metrics)
    answers.expect(queries_of(metrics))
    return {metric.name: _estimate_of(answers, metric) for metric in metrics}


def _estimate_of(answers: Answers, metric: Metric) -> Estimate:
    announce(f"working out {metric.name}")
    try:
        found = answers.answer_all(queries_of([metric]))
        found |= {one: _seen(one) for one in metric.formula.queries() if isinstance(one, Seen)}
        estimate = worked_out(metric.formula, found, answers.exact)
        return estimate if answers.exact else _tidy(metric, estimate)
    except NoValue as why:
        return why.estimate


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
    value = value if type(value) is int else float(value) + 0
    return estimate._replace(value=value, influence=None)
