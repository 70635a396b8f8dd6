"""A burst of annealing: a pure function of the problem and an order, so it can run anywhere."""

import math
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from autotune.core.chain import Flags
from autotune.core.errors import InputError
from autotune.core.random import new_seed
from autotune.games.board_file import BoardGame
from autotune.objective.goals import Verdict, goals_of, stretch
from autotune.search import fast
from autotune.search.board_space import BoardSpace, Candidate, as_array, as_pieces
from autotune.search.fast import COLD, HOT, Emphasis, FastScorer
from autotune.search.problem import Problem
from autotune.search.ranges import values_of
from autotune.search.space import Proposal

_PURSE = "money.start"


class Order(NamedTuple):
    seed: int
    number: int
    relaxed: int | None = None  # a goal that may give way, to learn what the others cost it


def luby(number: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, ...: restarts that come within a logarithm of the best length."""
    number += 1
    while number & (number + 1):
        number -= (1 << (number.bit_length() - 1)) - 1
    return (number + 1) // 2


class Bursts:
    def __init__(self, problem: Problem, space: BoardSpace) -> None:
        self.problem, self.space, self.goals = problem, space, goals_of(problem.objective)
        self.pushing = any(goal.push for goal in self.goals)
        names = list(space.ranges)
        # One sweep gives the figures for every starting sum, so the compiled scorer picks that.
        picks = _PURSE in names and len(space.ranges[_PURSE]) <= 10_000
        self._purse = names.index(_PURSE) if picks else None
        self._others = [
            i for i, n in enumerate(names) if i != self._purse and len(space.ranges[n]) > 1
        ]
        self._scorer = lru_cache(maxsize=4)(self._new_scorer)
        self._building = threading.Lock()

    def _new_scorer(self, knobs: tuple[int, ...]) -> FastScorer | None:
        game, layout = self.space.bare(knobs)
        kinds = self.space.place.kinds
        if not isinstance(game, BoardGame) or not fast.suits(game, kinds, self.goals):
            return None
        starts = [game.purse.start or 0] if game.purse else []
        if self._purse is not None:
            starts = values_of(self.space.ranges[_PURSE])
        return FastScorer(game, kinds, layout, self.goals, starts)

    def scorer(self, knobs: tuple[int, ...]) -> FastScorer | None:
        with self._building, suppress(InputError):
            if self.space.slots:
                return self._scorer(self._with_purse(knobs, 0))
        return None

    def is_compiled(self) -> bool:
        """Whether bursts spend their time outside Python, so that threads can share the work."""
        scorer = None if self._others else self.scorer((0,) * len(self.space.ranges))
        return scorer is not None and scorer.knows_all

    def _with_purse(self, knobs: tuple[int, ...], index: int) -> tuple[int, ...]:
        return tuple(index if i == self._purse else old for i, old in enumerate(knobs))

    def _emphasis(self, order: Order, random: Random) -> list[Emphasis]:
        """Each burst leans its own way among the goals to push, and so finds its own trade-off."""
        leans = [random.random() ** 3 + 1e-3 if goal.push else 0 for goal in self.goals]
        return [
            Emphasis(0.02 if i == order.relaxed else 1, 0.1 * lean / (sum(leans) or 1))
            for i, lean in enumerate(leans)
        ]

    def burst(self, order: Order, stop: Flags) -> Proposal | None:
        random = Random(f"{order.seed} {order.number}")
        for _ in range(1000):
            with suppress(InputError):
                candidate = self.space.draw(random)
                break
        else:
            return None
        emphasis, scored, heat = self._emphasis(order, random), 0, HOT
        length = luby(order.number) * (4 if self.pushing or order.relaxed is not None else 1)
        if scorer := self.scorer(candidate.knobs):
            seed = new_seed(order.seed, order.number)
            pieces, start, scored = scorer.burst(
                seed, as_array(candidate.pieces), length, emphasis, stop
            )
            knobs = candidate.knobs if start is None else self._with_purse(candidate.knobs, start)
            candidate = Candidate(knobs, as_pieces(pieces))
            if scorer.knows_all and not self._others:
                return Proposal(candidate, scored, order.number)
            heat = HOT if not scorer.stages[0] else 10 * COLD
        steps = length * (20 if scorer and scorer.knows_all else 200)

        def score(candidate: Candidate) -> tuple[float, float]:
            return self._terms(self.problem.verdict(candidate), emphasis)

        candidate, more = anneal(candidate, self.space.neighbour, score, steps, heat, random, stop)
        return Proposal(candidate, scored + more, order.number)

    def _terms(self, verdict: Verdict | None, emphasis: list[Emphasis]) -> tuple[float, float]:
        if verdict is None:
            return math.inf, 0
        each = list(zip(self.goals, verdict.goals, emphasis, strict=True))
        miss = sum(weight.miss * result.miss for _, result, weight in each)
        return miss, -sum(
            goal.push * w.push * stretch(result.value or 0) for goal, result, w in each
        )


def anneal(
    start: Any,
    neighbour: Callable[[Any, Random], Any],
    score: Callable[[Any], tuple[float, float]],
    steps: int,
    heat: float,
    random: Random,
    stop: Flags,
) -> tuple[Any, int]:
    """Anneal with any scorer of a miss and a push. Gives the best, and how many were scored."""
    known = {start: score(start)}
    best = now = start

    def energy(candidate: Hashable) -> float:
        return math.log1p(known[candidate][0]) + known[candidate][1]

    for step in range(steps):
        if stop[0] or known[best] == (0, 0):
            break
        new = neighbour(now, random)
        if new not in known:
            known[new] = score(new)
        best = min(best, new, key=known.__getitem__)
        allowance = heat * (COLD / heat) ** (step / steps) * random.expovariate(1)
        if energy(new) <= energy(now) + allowance:
            now = new
    return best, len(known)
