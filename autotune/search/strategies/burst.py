"""A burst of annealing: a pure function of the problem and an order, so it can run anywhere.

`Burst.run` has its phases. It walks first on the quick figures, and then on all the rough ones. The
solver checks where it ends. Each guess is then corrected by its error there, and the walk goes on,
for some rounds. Next it walks on the solver's own figures, if some goal or some value of [vary]
needs that. A burst that has met the goal may then polish its candidate.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple, cast

import numpy as np

from autotune.core.arrays import Floats
from autotune.core.clock import Clock
from autotune.core.random import new_seed
from autotune.metrics.goals import Goal, goals_of
from autotune.process import queries
from autotune.search.game_problem import GameProblem
from autotune.search.spaces.game_space import GameSpace
from autotune.search.spaces.shape import Candidate
from autotune.search.steering.guide import Guide
from autotune.search.steering.kernels.asks import AT_SIGHT, EXACT, FULL, QUICK
from autotune.search.strategies.aims import Aims
from autotune.search.strategies.checked import Checked
from autotune.search.strategies.kernels.anneal import Schedule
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
_FAR_OFF = 0.2  # of a figure: guesses from its moments are nearer than that
_CHECKS = 10  # exact steps, where they only check on guesses or try another shape
_PUSHING = 4  # times as long, since it can't stop at the bounds
_PUSH_WEIGHT = 0.1  # of a pushed figure's logarithm, against the misses
GIVES_WAY = 0.02  # the weight of a goal that is to come as near as the others let it
_AMOUNT_SHARE = 0.15  # of the steps, where a goal is about money: places matter more
_LEAST_LEAN = 1e-3  # so that no goal to push is ever ignored


class Polish(NamedTuple):
    push: float
    hot: float
    cold: float
    steps: int
    full_steps: int
    home_share: float


_HOME_SHARE = 0.15  # of the steps, which put a part back, where there is a start to stay near
# Each is about as long as the shortest burst, so that polishing at most doubles a run's time.
_TIDYING = Polish(push=2, hot=0.3, cold=0.05, steps=6_000, full_steps=400, home_share=0)
_HOMING = Polish(push=6, hot=0.6, cold=0.05, steps=4_000, full_steps=400, home_share=_HOME_SHARE)
_STAYING = 1.5  # the push toward a start's values, while the goal is not met yet
_MAY_MOVE = (1, 2, 3, 4, 5, 7, 10, 14)  # pieces of a start, in one try after another
_POLISH_EVERY = 2  # bursts
_POLISHES = 3  # rounds, where a guess leads it out of the bounds
_ABOUT_MONEY = (queries.PurseEnds, queries.PurseMoves, queries.MoneyFor, queries.BankruptWithin)


class Order(NamedTuple):
    seed: int
    number: int
    weights: tuple[float, ...] = ()  # of a probe, by goal. Any other burst minds them all alike

    @property
    def is_a_probe(self) -> bool:
        return bool(self.weights)


def luby(number: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, ...: within a logarithm of the best restarts (Luby and others, 1993)."""
    number += 1
    while number & (number + 1):
        number -= (1 << (number.bit_length() - 1)) - 1
    return (number + 1) // 2


def _pushes(goals: Sequence[Goal], random: Random) -> Floats:
    """By goal. Each burst leans its own way among those to push, and so finds its own trade-off."""
    leans = np.array([random.random() ** 3 + _LEAST_LEAN if goal.push else 0 for goal in goals])
    return np.asarray(_PUSH_WEIGHT * leans / (leans.sum() or 1) * [goal.push for goal in goals])


def corrections(solved: Floats, errors: Floats, wanted: Floats) -> Floats:
    """What to add to each guess, given its error where the figure was `solved`.

    A length that is guessed far off is so by a factor, as when bumping doubles a race. Its error
    is scaled to the length that is `wanted`, or else each correction would overshoot.
    """
    is_a_length = (solved > 1) & (solved - errors > 1) & (wanted > 1)
    by_a_factor = is_a_length & (np.abs(errors) > _FAR_OFF * solved)
    return np.asarray(errors * np.divide(wanted, solved, np.ones(len(errors)), where=by_a_factor))


def _is_about_money(formula: queries.Formula) -> bool:
    return any(
        isinstance(query, _ABOUT_MONEY) or getattr(query, "tally", None) == queries.COST
        for query in formula.queries()
    )


class Burst:
    def __init__(
        self,
        problem: GameProblem[Candidate],
        guides: list[Guide],
        order: Order,
        random: Random,
        clock: Clock,
    ) -> None:
        """`guides` has one for each setting of `across`."""
        goals = goals_of(problem.objective)
        self.space = cast(GameSpace, problem.space)
        self.order = order
        self.clock = clock
        seed = new_seed(order.seed, order.number)
        self.walker = Walker(guides[0], [goal.name for goal in goals], seed, guides[1:])
        self.walker.home = self.space.scope.home

        weights = order.weights or (1,) * len(goals)
        pushes = np.zeros(len(goals)) if order.is_a_probe else _pushes(goals, random)
        self.checked = Checked(problem, weights, pushes)
        self.aims = Aims(self.walker.aims, len(goals), self.space.at_sight.blemishes)
        self.aims.goals["push"] = pushes
        self.aims.goals["weight"] = np.divide(weights, [goal.scale for goal in goals])
        self._pushes_a_goal = bool(pushes.any())
        self._trades = self._pushes_a_goal or GIVES_WAY in order.weights
        self._may_mind_blemishes = self.aims.can_mind_blemishes and not self._trades
        self._cooling = _TO_PUSH if self._trades else _TO_MEET
        self._length = luby(order.number) * (_PUSHING if self._trades else 1)

        # These two are by goal.
        self._guessed = np.array([one for guide in guides for one in guide.guessed][: len(goals)])
        metrics = (problem.metrics_on(guide.shape.game, n) for n, guide in enumerate(guides))
        self._about_money = [_is_about_money(one.formula) for each in metrics for one in each]

        layout = guides[0].shape.layout
        movable = (layout.leeway["amounts"] > 1) | (np.arange(len(layout.leeway)) < layout.pieces)
        reshapes = layout.leeway["reshapes"] != 0
        self._has_slots = bool((movable & ~reshapes).any())
        self._may_reshape = bool((movable & reshapes).any())
        stages = self.aims.goals["stage"].tolist()
        self._is_steered = self._has_slots and (QUICK in stages or FULL in stages)

    def run(self, candidate: Candidate, at_home: bool) -> Proposal[Candidate] | None:
        """`at_home` is whether it begins at the designer's own game, or at the start."""
        scope = self.space.scope
        if self._is_steered:
            if at_home and scope.start and not scope.places_anew:
                candidate = self._stay_near_the_start(candidate)
            if not (self.checked and self._is_done(candidate)):
                candidate = self._steer(candidate)
        elif self._has_slots and (self.aims.goals["stage"] == AT_SIGHT).any():
            candidate = self._walk(candidate, self._schedule(AT_SIGHT, self._cooling.hot)).best
        self._walk_with_the_solver(candidate)
        if not self.order.is_a_probe and not self._trades:
            if not self._is_steered:
                self._put_values_back()
            elif self._is_worth_polishing(at_home):
                self._polish()
        best = self.checked.best()
        if not (evaluation := self.checked.check(best)):
            return None
        number = None if self.order.is_a_probe else self.order.number
        return Proposal(best, evaluation, self.walker.scored, number)

    # The phases, in their order

    def _stay_near_the_start(self, start: Candidate) -> Candidate:
        """Let ever more of the start's pieces move, until the goal is met."""
        pieces = len(self.space.scope.kinds)
        if not self._may_mind_blemishes:
            return start
        if not pieces:
            self.aims.push_blemishes_down(_STAYING)
            return start
        moved = self.space.blemishes_of(start)[0]  # the first counts the pieces that have moved
        candidate = start
        nearest = Walked(start, math.inf)
        for most in (moved + more for more in _MAY_MOVE if moved + more < pieces):
            with self.aims.first_blemish_within(most):
                near = self._walk(start, self._schedule(QUICK, self._cooling.hot))
                nearest = min(nearest, near, key=lambda walked: walked.miss)
                if not near.miss:
                    candidate = self._steer(near.best)
                    if self._is_done(candidate):
                        break
            if self.clock.stopped():
                self.checked.check(nearest.best)  # no later walk will come as near
                break
        return candidate

    def _steer(self, candidate: Candidate) -> Candidate:
        """By the rough figures: the quick ones, then all, then all with their corrections."""
        cooling = self._cooling
        candidate, miss = self._walk(candidate, self._schedule(QUICK, cooling.hot))
        last = FULL if self.aims.has_stage(FULL) else QUICK
        if last == FULL:
            heat = cooling.warm if self.aims.has_stage(QUICK) else cooling.hot
            steps = _FULL_STEPS // _HOPELESS if miss else _FULL_STEPS
            candidate, miss = self._walk(candidate, self._schedule(FULL, heat, steps))
        elif not self._guessed.any():
            return candidate
        for _ in range(_CORRECTIONS * self._length if self._guessed.any() else 0):
            if self._is_done(candidate) or not self._correct_guesses(candidate):
                break
            before = candidate
            candidate, miss = self._walk(candidate, self._schedule(last, cooling.mild, _FULL_STEPS))
            if miss or candidate == before:
                break
        self.checked.check(candidate)
        return self.checked.best()

    def _walk_with_the_solver(self, candidate: Candidate) -> None:
        pushes_a_guess = (self._guessed & (self.aims.goals["push"] != 0)).any()
        if self.aims.has_stage(EXACT) or not self._is_steered:
            steps = _EXACT_STEPS
        else:
            steps = _CHECKS if pushes_a_guess or self._may_reshape else 0
        if self._is_done(candidate) or not steps:
            return
        heat = self._cooling.warm if self._is_steered else self._cooling.hot
        schedule = self._schedule(EXACT, heat, steps)
        if self._may_reshape or not self._is_steered:
            schedule = replace(schedule, first_stage=EXACT, may_reshape=self._may_reshape)
        self._walk(candidate, schedule)

    def _put_values_back(self) -> None:
        """Where only the solver can score: those that the goal turns out not to need changed."""
        scope = self.space.scope
        for number, own in enumerate(scope.home.indices[:_CHECKS]):
            best = self.checked.best()
            if not self.checked.is_met(best) or self.clock.stopped():
                return
            indices = list(best.indices)
            indices[number] = own
            self.checked.check(best._replace(indices=scope.in_order(indices)))

    def _is_worth_polishing(self, at_home: bool) -> bool:
        """The first board is handed over as it is. Nor can all boards be the nearest one."""
        if not self._may_mind_blemishes or not self.checked.is_met(self.checked.best()):
            return False
        return at_home if self.space.scope.start else self.order.number % _POLISH_EVERY == 1

    def _polish(self) -> None:
        """Walk on among the candidates that meet the goal, toward fewer blemishes."""
        polish = _TIDYING if self.space.scope.places_anew else _HOMING
        self.aims.push_blemishes_down(polish.push)
        last = next((stage for stage in (EXACT, FULL) if self.aims.has_stage(stage)), QUICK)
        schedule = replace(
            self._schedule(last, polish.hot),
            steps=polish.steps,
            last_stage_steps=_EXACT_STEPS if last == EXACT else polish.full_steps,
            cold=polish.cold,
            pushing=True,
            home_share=polish.home_share,
        )
        candidate = self.checked.best()
        for _ in range(_POLISHES if self._guessed.any() else 1):
            if not self._correct_guesses(candidate):
                break
            candidate = self._walk(candidate, schedule).best
            if self.checked.is_met(candidate):
                break

    # What they share

    def _schedule(self, stage: int, heat: float, last_stage_steps: int = 0) -> Schedule:
        """To walk on the figures up to this stage."""
        goals = self.aims.goals
        counts = goals["stage"] <= stage
        return Schedule(
            first_stage=min(self.aims.all["stage"].min(), QUICK),
            last_stage=stage,
            steps=_QUICK_STEPS * self._length,
            last_stage_steps=last_stage_steps * self._length,
            hot=heat,
            cold=self._cooling.cold,
            floor=self._cooling.floor,
            amount_share=_AMOUNT_SHARE if (counts & self._about_money).any() else 0,
            pushing=bool(goals["push"][counts].any()),
            pushes_at_sight=self.aims.pushes_blemishes,
            home_share=_HOME_SHARE if self.aims.limits_first_blemish else 0,
        )

    def _walk(self, candidate: Candidate, schedule: Schedule) -> Walked:
        return self.walker.walk(candidate, schedule, self.clock.flag, self._solved_values)

    def _solved_values(self, candidate: Candidate) -> list[float] | None:
        """By aim."""
        if (figures := self.checked.figures(candidate)) is None:
            return None
        blemishes = self.space.blemishes_of(candidate) if self.aims.minds_blemishes else ()
        return self.aims.values(figures, blemishes)

    def _correct_guesses(self, candidate: Candidate) -> bool:
        """Each by its error at this candidate. False if that can't be found."""
        solved = self.checked.figures(candidate)
        rough = self.walker.rough(candidate)
        if solved is None or rough is None or self.clock.stopped():
            return False
        goals = self.aims.goals
        errors = np.nan_to_num(solved - rough[: len(solved)], posinf=0, neginf=0)
        added = np.where(self._guessed, goals["correction"] + errors, 0)
        goals["correction"] = corrections(solved, added, solved.clip(goals["low"], goals["high"]))
        return True

    def _is_done(self, candidate: Candidate) -> bool:
        is_met = self.checked.is_met(candidate)
        return self.clock.stopped() or (is_met and not self._pushes_a_goal)
