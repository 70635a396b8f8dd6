"""The bursts of one problem: where each starts, and the guides that they share."""

import threading
from contextlib import suppress
from functools import lru_cache
from random import Random

from autotune.core.clock import Clock, watching
from autotune.core.errors import InputError
from autotune.metrics.goals import goals_of
from autotune.process import queries
from autotune.process.names import CHANGE
from autotune.search.game_problem import GameProblem
from autotune.search.spaces.game_space import GameSpace
from autotune.search.spaces.shape import Candidate, Shape
from autotune.search.steering.guide import Guide
from autotune.search.strategies.aims import FOR_THE_SOLVER, beside_the_goals
from autotune.search.strategies.burst import GIVES_WAY, Burst, Order
from autotune.search.strategies.strategy import Proposal

_DRAWS = 1_000  # random starts, before a burst takes it that all are illegal
_WITHOUT_GUESSES = 16  # one burst in so many, on a board with effects. It takes as long as the rest


class Bursts:
    def __init__(self, problem: GameProblem[Candidate], space: GameSpace) -> None:
        self.problem = problem
        self.space = space
        self.goals = goals_of(problem.objective)
        self._guides = lru_cache(maxsize=4)(self._new_guides)
        self._building = threading.Lock()

    def _new_guides(self, shapes: tuple[Shape, ...], ignores_effects: bool) -> list[Guide]:
        """By setting. The last also has the aims that are no goals: conditions, and blemishes."""
        guides: list[Guide] = []
        alike = all(shape.lies_like(shapes[0]) for shape in shapes)
        for setting, (space, shape) in enumerate(zip(self.problem.spaces, shapes, strict=True)):
            goals = [goal for goal in self.goals if goal.setting == setting]
            formulas = [metric.formula for metric in self.problem.metrics_on(shape.game, setting)]
            if setting == len(shapes) - 1:
                conditions = [f for s in self.problem.spaces for f in s.scope.conditions.formulas]
                for goal, formula in beside_the_goals(conditions, space.at_sight.blemishes):
                    goals.append(goal)
                    formulas.append(formula)
            formulas = [self._in_cells(one) if alike else FOR_THE_SOLVER for one in formulas]
            guides.append(Guide(shape, goals, formulas, ignores_effects=ignores_effects))
        return guides

    def _in_cells(self, formula: queries.Formula) -> queries.Formula:
        def known(query: queries.Query) -> queries.Formula:
            is_change = isinstance(query, queries.Seen) and query.what == CHANGE
            return self.space.at_sight.change if is_change else query

        return queries.substituted(formula, known)

    def guides(self, candidate: Candidate, ignores_effects: bool = False) -> list[Guide]:
        with self._building:
            shapes = tuple(space.shapes.of(candidate.indices) for space in self.problem.spaces)
            return self._guides(shapes, ignores_effects)

    def _ignores_effects(self, order: Order) -> bool:
        """Whether to guess a board's figures from the same board without its effects' text.

        That is a thousand times as quick as the solver, which corrects the guesses. But they say
        nothing of where to place an effect, and may mislead, so some bursts do without them.
        """
        game = self.problem.game
        has_effects = game.has_pawns and game.has_rules_as_text
        places_effects = any(kind.effect for kind in self.space.scope.kinds)
        is_left_to_the_solver = (order.number + 1) % _WITHOUT_GUESSES == 0
        return has_effects and not places_effects and not is_left_to_the_solver

    def guide(self, candidate: Candidate) -> Guide:
        return self.guides(candidate)[0]

    def burst(self, order: Order, clock: Clock) -> Proposal[Candidate] | None:
        random = Random(f"{order.seed} {order.number}")
        # From a start, every second burst stays near it. The others bring different boards.
        at_home = not order.number or bool(self.space.scope.start and order.number % 2)
        at_home = at_home and not order.is_a_probe
        for attempt in range(_DRAWS):
            with watching(clock), suppress(InputError):
                start = self.space.draw(random, from_own=at_home and not attempt)
                guides = self.guides(start, self._ignores_effects(order))
                burst = Burst(self.problem, guides, order, random, clock)
                found = burst.run(start, at_home)
                if found and GIVES_WAY in order.weights:
                    return self._firmed(found, order, random, clock)
                return found
            if clock.stopped():
                break
        return None

    def _firmed(
        self, found: Proposal[Candidate], order: Order, random: Random, clock: Clock
    ) -> Proposal[Candidate]:
        """Goals that give way still pull the others just past their bounds. Put those back."""
        weights = tuple(0 if weight == GIVES_WAY else weight for weight in order.weights)
        results = zip(weights, self.problem.verdict(found.evaluation).goals, strict=True)
        if all(result.holds for weight, result in results if weight):
            return found
        guides = self.guides(found.candidate, self._ignores_effects(order))
        burst = Burst(self.problem, guides, order._replace(weights=weights), random, clock)
        firm = burst.run(found.candidate, at_home=False) or found
        return firm._replace(scored=firm.scored + found.scored)
