"""Which trials matter: the best, the different ones and the trade-offs."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from autotune.metrics.goals import Objective, pushed
from autotune.study.trial import Trial

T = TypeVar("T")


def rank(trial: Trial, objective: Objective) -> tuple[float, tuple[float, ...], tuple[float, ...]]:
    """The lowest score first. Its squeezing can hide a small gain, so the gains break ties."""
    return trial.score, losses(trial.metrics, objective), tuple(trial.blemishes or [math.inf])


def best(trials: Iterable[Trial], objective: Objective) -> Trial | None:
    played = (trial for trial in trials if not trial.failure)
    return min(played, key=lambda trial: rank(trial, objective), default=None)


def losses(metrics: dict[str, float | None], objective: Objective) -> tuple[float, ...]:
    """The pushed metrics, signed so that lower is better."""
    values = [(metrics[goal.name], goal.push) for goal in pushed(objective)]
    return tuple(math.inf if value is None else -push * value for value, push in values)


def far_apart(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether a third of the placed pieces lie elsewhere."""
    pieces = max(len(first), len(second))
    return 3 * (pieces - len(set(first) & set(second))) >= pieces


def is_beaten(own: Sequence[float], others: Iterable[Sequence[float]], slack: float = 0) -> bool:
    """Whether another is as good in every loss, to within a share `slack` of it."""
    limits = [loss + slack * abs(loss) for loss in own] if slack else own
    return any(all(a <= b for a, b in zip(other, limits, strict=True)) for other in others)


def front(items: Iterable[T], losses_of: Callable[[T], tuple[float, ...]]) -> list[T]:
    """Those that no other beats or equals in every loss, in the order of the first loss."""
    kept: list[tuple[tuple[float, ...], T]] = []
    for own, item in sorted(((losses_of(item), item) for item in items), key=lambda pair: pair[0]):
        if not is_beaten(own, (other for other, _ in kept)):
            kept.append((own, item))
    return [item for _, item in kept]


def trade_offs(trials: Iterable[Trial], objective: Objective) -> list[Trial]:
    if len(pushed(objective)) < 2:
        return []
    return front((t for t in trials if t.met), lambda t: losses(t.metrics, objective))
