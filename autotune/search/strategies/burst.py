"""A burst of annealing: a pure function of the problem and an order, so it can run anywhere.

It walks first on the quick figures, and then on all the rough ones. The solver checks where it
ends. Each guess is then corrected by its error there, and the walk goes on, for some rounds. Last,
it walks on the solver's own figures, if some goal or some value of [vary] needs that.
A burst that has met the goal may then polish its candidate.
"""

import math
from random import Random
from typing import NamedTuple, cast

import numpy as np

from autotune.core.clock import Clock
from autotune.core.random import new_seed
from autotune.metrics.evaluator import Evaluation
from autotune.metrics.goals import goals_of, stretch
from autotune.process import queries
from autotune.search.game_problem import GameProblem
from autotune.search.spaces.game_space import GameSpace
from autotune.search.spaces.shape import Candidate
from autotune.search.steering.guide import Guide
from autotune.search.steering.kernels.asks import AT_SIGHT, EXACT, FULL, OFF, QUICK
from autotune.search.strategies.kernels.anneal import Plan
from autotune.search.strategies.strategy import Proposal
from autotune.search.strategies.walker import Walked, Walker


class Cooling(NamedTuple):
    """A heat is the rise in the energy, log(floor + miss) + push, that a step may usually make."""

    floor: float
    hot: float  # to start from a random candidate
    warm: float  # to go on, with more goals counted
    mild: float  # to go on, after a correction
    cold: float  # to end with


# With a low floor the heat is a share of the miss, so a walk cools by itself as it closes in. These
# were the fastest over the planted goals.
_TO_MEET = Cooling(floor=0.002, hot=0.18, warm=0.14, mild=0.14, cold=0.12)
# A push is traded against the miss itself. The first heat takes a piece almost anywhere, and the
# last is below the narrowest bounds that designers ask for.
_TO_PUSH = Cooling(floor=1.0, hot=0.05, warm=0.003, mild=0.001, cold=0.0003)
# The steps of the shortest burst. Each stage then takes a few milliseconds on a small board.
_QUICK_STEPS = 4_000
_FULL_STEPS = 1_000
_EXACT_STEPS = 100
_HOPELESS = 4  # times fewer full steps, for a candidate that misses the quick goals
_CORRECTIONS = 6  # rounds; a guess that is still off by then is a poor one
_CHECKS = 10  # exact steps, where they only check on guesses or try another shape
_PUSHING = 4  # times as long, since it can't stop at the bounds
_PUSH_WEIGHT = 0.1  # of a pushed figure's logarithm, against the misses
GIVES_WAY = 0.02  # the weight of a goal that is to come as near as the others let it
_AMOUNT_SHARE = 0.15  # of the steps, where a goal is about money: places matter more
_LEAST_LEAN = 1e-3  # so that no goal to push is ever ignored
UNBLEMISHED = 0.5  # is added to their sum, whose logarithm is pushed


class Polish(NamedTuple):
    push: float
    hot: float
    cold: float
    steps: int
    full_steps: int


# Each is about as long as the shortest burst, so that polishing at most doubles a run's time.
_TIDYING = Polish(push=2, hot=0.3, cold=0.05, steps=6_000, full_steps=400)
_HOMING = Polish(push=6, hot=0.6, cold=0.05, steps=4_000, full_steps=400)
_STAYING = 1.5  # the push toward a start's values, while the goal is not met yet
_MAY_MOVE = (1, 2, 3, 4, 5, 7, 10, 14)  # pieces of a start, in one try after another
_FIRM = 1e3  # the weight of that limit
_FIRST, _ALL = -2, -1  # among the aims: the first blemish, and the sum of them all
_POLISH_EVERY, _POLISHES = 2, 3  # bursts; and rounds, where a guess leads it out of the bounds
_HOME_SHARE = 0.15  # of the steps
_ABOUT_MONEY = (queries.PurseEnds, queries.PurseMoves, queries.MoneyFor, queries.BankruptWithin)


class Order(NamedTuple):
    seed: int
    number: int
    weights: tuple[float, ...] = ()  # of a probe, by goal. Any other burst minds them all alike


def luby(number: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, ...: within a logarithm of the best restarts (Luby and others, 1993)."""
    number += 1
    while number & (number + 1):
        number -= (1 << (number.bit_length() - 1)) - 1
    return (number + 1) // 2


class Burst:
    def __init__(
        self,
        problem: GameProblem[Candidate],
        guides: list[Guide],
        order: Order,
        random: Random,
        clock: Clock,
    ) -> None:
        self.problem = problem
        self.goals = goals_of(problem.objective)
        self.space = cast(GameSpace, problem.space)
        self.guide = guides[0]
        self.order = order
        self.clock = clock
        self.guessed = np.array([one for each in guides for one in each.guessed])
        names = [goal.name for goal in self.goals]
        self.walker = Walker(self.guide, names, new_seed(order.seed, order.number), guides[1:])
        self.walker.home = self.space.scope.home
        self._home_share = 0.0
        self.aims = aims = self.walker.aims
        self._others = len(aims) - len(self.goals)  # the conditions, then _FIRST and _ALL
        self._blemish_stage = aims["stage"][_ALL]
        aims["stage"][_FIRST:] = OFF
        # Each burst leans its own way among the goals to push, and so finds its own trade-off.
        is_pushed = [goal.push and not order.weights for goal in self.goals]
        leans = np.array([random.random() ** 3 + _LEAST_LEAN if one else 0 for one in is_pushed])
        self.pushes = _PUSH_WEIGHT * leans / (leans.sum() or 1) * [goal.push for goal in self.goals]
        self.weights = order.weights or (1,) * len(self.goals)
        aims["push"][: len(self.goals)] = self.pushes
        aims["weight"][: len(self.goals)] = np.divide(
            self.weights, [goal.scale for goal in self.goals]
        )
        self.trades = trades = leans.any() or GIVES_WAY in order.weights
        self.cooling = _TO_PUSH if trades else _TO_MEET
        self.length = luby(order.number) * (_PUSHING if trades else 1)
        self.solved: dict[Candidate, Evaluation | None] = {}
        metrics = (self.problem.metrics_on(one.shape.game, n) for n, one in enumerate(guides))
        formulas = [metric.formula for each in metrics for metric in each]
        self._about_money = [
            any(
                isinstance(q, _ABOUT_MONEY) or getattr(q, "tally", None) == queries.COST
                for q in f.queries()
            )
            for f in formulas
        ] + [False] * self._others

    def run(self, candidate: Candidate, at_home: bool) -> Proposal[Candidate] | None:
        stages = self.aims["stage"]
        guessed = self.guessed
        leeway = self.guide.shape.layout.leeway
        movable = (leeway["amounts"] > 1) | (np.arange(len(leeway)) < self.guide.pieces)
        own = stages[: len(self.goals)]
        has_slots = (movable & (leeway["reshapes"] == 0)).any()
        steered = bool(has_slots and ((own == QUICK) | (own == FULL)).any())
        if has_slots and not steered and (own == AT_SIGHT).any():
            plan = self._plan(AT_SIGHT, self.cooling.hot)
            candidate = self.walker.walk(candidate, plan, self.clock.flag).best
        heat = self.cooling.hot
        steps = _EXACT_STEPS * bool((stages == EXACT).any() or not steered)
        if steered and at_home and self.space.scope.start and not self.space.scope.places_anew:
            candidate = self._mended(candidate)
        if steered and not (self.solved and self._is_done(candidate)):
            candidate = self._steer(candidate, guessed)
            heat = self.cooling.warm
            if (guessed & (self.aims["push"] != 0)).any():
                steps = max(steps, _CHECKS)
        may_reshape = bool((movable & (leeway["reshapes"] != 0)).any())
        steps = max(steps, _CHECKS * may_reshape)
        if steps and not self._is_done(candidate):
            plan = self._plan(EXACT, heat, steps)
            plan.first_stage = plan.first_stage if steered and not may_reshape else EXACT
            plan.may_reshape = may_reshape
            self.walker.walk(candidate, plan, self.clock.flag, self._exact_aims)
        self._exact(candidate)
        if self.order.weights:
            return self._best(burst=None)
        if steered and self._is_worth_polishing(at_home):
            self._polish()
        elif not steered and not self.trades:
            self._put_values_back()
        return self._best(self.order.number)

    def _best(self, burst: int | None) -> Proposal[Candidate] | None:
        best = min(self.solved, key=self._rank)
        evaluation = self.solved[best]
        return Proposal(best, evaluation, self.walker.scored, burst) if evaluation else None

    def _steer(self, candidate: Candidate, guessed: np.ndarray) -> Candidate:
        walker = self.walker
        aims = self.aims
        stop = self.clock.flag
        cooling = self.cooling
        candidate, miss = walker.walk(candidate, self._plan(QUICK, cooling.hot), stop)
        if not (aims["stage"] == FULL).any():
            return candidate
        heat = cooling.warm if (aims["stage"] == QUICK).any() else cooling.hot
        steps = _FULL_STEPS // (_HOPELESS if miss else 1)
        candidate, miss = walker.walk(candidate, self._plan(FULL, heat, steps), stop)
        for number in range(_CORRECTIONS * self.length if guessed.any() else 0):
            if (miss and number) or self._is_done(candidate):
                break
            if not self._correct(candidate):
                break
            before = candidate
            plan = self._plan(FULL, cooling.mild, _FULL_STEPS)
            candidate, miss = walker.walk(candidate, plan, stop)
            if candidate == before:
                break
        self._exact(candidate)
        return min(self.solved, key=self._rank)

    def _mended(self, start: Candidate) -> Candidate:
        """Let ever more of the start's pieces move, until the goal is met."""
        aims = self.aims
        space = self.space
        if self._blemish_stage != AT_SIGHT or self.trades or not space.scope.kinds:
            self._mind_blemishes(_STAYING)
            return start
        moved = space.blemishes_of(start)[0]
        candidate = start
        aims["stage"][_FIRST] = AT_SIGHT
        aims["weight"][_FIRST] = _FIRM
        self._home_share = _HOME_SHARE
        nearest = Walked(start, math.inf)
        for more in (more for more in _MAY_MOVE if moved + more < len(space.scope.kinds)):
            aims["high"][_FIRST] = moved + more
            near = self.walker.walk(start, self._plan(QUICK, self.cooling.hot), self.clock.flag)
            nearest = min(nearest, near, key=lambda walked: walked.miss)
            if not near.miss and self._is_done(candidate := self._steer(near.best, self.guessed)):
                break
            if self.clock.stopped():
                self._exact(nearest.best)  # no later walk will come as near
                break
        aims["stage"][_FIRST] = OFF
        self._home_share = 0
        return candidate

    def _correct(self, candidate: Candidate) -> bool:
        """Each guess, by its error at this candidate."""
        exact = self._exact(candidate)
        rough = self.walker.rough(candidate)
        if exact is None or rough is None or self.clock.stopped():
            return False
        errors = np.nan_to_num(np.append(exact, [0] * self._others) - rough, posinf=0, neginf=0)
        self.aims["correction"] += np.where(self.guessed, errors, 0)
        return True

    def _mind_blemishes(self, push: float) -> None:
        if self._blemish_stage == AT_SIGHT and not self.trades:
            self.aims["stage"][_ALL] = AT_SIGHT
            self.aims["push"][_ALL] = -push

    def _is_worth_polishing(self, at_home: bool) -> bool:
        """The first board is handed over as it is. Nor can all boards be the nearest one."""
        if self.trades or self._blemish_stage != AT_SIGHT or min(map(self._rank, self.solved))[0]:
            return False
        if self.space.scope.start:
            return at_home
        return self.order.number % _POLISH_EVERY == 1

    def _put_values_back(self) -> None:
        """Where only the solver can score: those that the goal turns out not to need changed."""
        for number, own in enumerate(self.space.scope.home.indices[:_CHECKS]):
            best = min(self.solved, key=self._rank)
            if self._rank(best)[0] or self.clock.stopped():
                return
            indices = self.space.scope.in_order(
                [*best.indices[:number], own, *best.indices[number + 1 :]]
            )
            self._exact(best._replace(indices=indices))

    def _polish(self) -> None:
        """Walk on among the candidates that meet the goal, toward fewer blemishes."""
        stages = self.aims["stage"]
        layout = self.space.scope.places_anew
        polish = _TIDYING if layout else _HOMING
        self._mind_blemishes(polish.push)
        last = EXACT if (stages == EXACT).any() else FULL if (stages == FULL).any() else QUICK
        steps = _EXACT_STEPS if last == EXACT else polish.full_steps
        candidate = min(self.solved, key=self._rank)
        for _ in range(_POLISHES if self.guessed.any() else 1):
            if not self._correct(candidate):
                break
            plan = self._plan(last, polish.hot)
            plan.steps = polish.steps
            plan.last_stage_steps = steps
            plan.cold = polish.cold
            plan.pushing = True
            plan.home_share = 0 if layout else _HOME_SHARE
            candidate = self.walker.walk(candidate, plan, self.clock.flag, self._exact_aims).best
            if self._exact(candidate) is None or not self._rank(candidate)[0]:
                break

    def _plan(self, stage: int, heat: float, steps: int = 0) -> Plan:
        counting = self.aims["stage"] <= stage
        return Plan(
            first_stage=min(self.aims["stage"].min(), QUICK),
            last_stage=stage,
            steps=_QUICK_STEPS * self.length,
            last_stage_steps=steps * self.length,
            hot=heat,
            cold=self.cooling.cold,
            amount_share=_AMOUNT_SHARE * bool((counting & self._about_money).any()),
            pushing=bool(self.pushes[counting[: len(self.goals)]].any()),
            pushes_at_sight=not self.trades and bool(self.aims["push"][_ALL]),
            may_reshape=0,
            home_share=self._home_share,
            floor=self.cooling.floor,
        )

    def _exact(self, candidate: Candidate) -> list[float] | None:
        """By goal."""
        if candidate not in self.solved:
            self.solved[candidate] = self.problem.evaluation(candidate)
        if not (evaluation := self.solved[candidate]):
            return None
        # A sampled figure has to fit with all of its interval, so it counts by its worse end.
        return [
            max(
                map(float, e.sampled_interval or [math.nan if e.value is None else e.value]),
                key=lambda v: abs(goal.gap(v)),
            )
            for goal, e in ((goal, evaluation.estimates[goal.name]) for goal in self.goals)
        ]

    def _exact_aims(self, candidate: Candidate) -> list[float] | None:
        """Of the other aims too. One that the solver has scored obeys every condition."""
        if (figures := self._exact(candidate)) is None:
            return None
        counts = (self.aims["stage"][_FIRST:] != OFF).any()
        values = self.space.blemishes_of(candidate) if counts else ()
        weighted = sum(
            b.weight * value
            for b, value in zip(self.space.at_sight.blemishes, values, strict=False)
        )
        return [*figures, *[1] * (self._others + _FIRST), sum(values[:1]), UNBLEMISHED + weighted]

    def _rank(self, candidate: Candidate) -> tuple[float, float, tuple[float, ...]]:
        if not (evaluation := self.solved[candidate]):
            return math.inf, 0, ()
        results = self.problem.verdict(evaluation).goals
        miss = sum(
            weight * result.miss for weight, result in zip(self.weights, results, strict=True)
        )
        each = zip(self.pushes, results, strict=True)
        return miss, -sum(push * stretch(r.value or 0) for push, r in each), evaluation.blemishes

    def _is_done(self, candidate: Candidate) -> bool:
        self._exact(candidate)
        return self.clock.stopped() or (not self._rank(candidate)[0] and not self.pushes.any())
