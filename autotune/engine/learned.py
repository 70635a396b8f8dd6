"""The player that has learned the game, and its advice. It learns when it first has a choice."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Floats
from autotune.core.cores import usable_cores
from autotune.engine.best import ChoiceAdvice
from autotune.engine.copying import Copier
from autotune.engine.players import surely
from autotune.engine.state import Sight
from autotune.learner.kernels.choosing import Weigher, choose
from autotune.learner.outlook import Outlook
from autotune.learner.player import Learned
from autotune.learner.strong import Strong
from autotune.process.positions import at_the_start
from autotune.rules.program import Program
from autotune.rules.stepping import Stepper


class _Scales(NamedTuple):
    """Where it weighs the options."""

    stepper: Stepper
    outlook: Outlook
    weigher: Weigher


class StrongPlayer:
    """It copies each choice to the Program that it learned on, and weighs the options there.

    A told Program has more pauses, and looking ahead would stop at those.
    """

    def __init__(self, strong: Callable[[], Strong], told: Program) -> None:
        self._strong = strong
        self._told = told

    def chances(self, sight: Sight) -> Floats:
        option, _ = self._weighed(sight)
        return surely(option, sight)

    def advice(self, sight: Sight) -> ChoiceAdvice | None:
        """None if an option leads to a fault in the rules, or if it seldom saw a game end."""
        option, values = self._weighed(sight)
        if np.isnan(values).any() or self._learned.stalls:
            return None
        aim = self._learner.lesson.aim
        worths = self._scales.outlook.in_the_aim(values).tolist()
        wins = [] if aim else worths
        return ChoiceAdvice([option], worths, aim, wins, [], is_alone=False, is_estimate=True)

    @cached_property
    def _learner(self) -> Strong:
        return self._strong()

    @cached_property
    def _learned(self) -> Learned:
        return self._learner.learned(usable_cores())

    @cached_property
    def _scales(self) -> _Scales:
        lesson = self._learner.lesson
        network = self._learned.network
        machine = at_the_start(lesson.program)
        outlook = Outlook(lesson.program, lesson.aim)
        return _Scales(Stepper(lesson.program, machine), outlook, outlook.weigher(machine, network))

    @cached_property
    def _copier(self) -> Copier:
        return Copier(self._told, self._learner.lesson.program)

    def _weighed(self, sight: Sight) -> tuple[int, Floats]:
        """The option that it takes, and the value of each. From a fault on, those are NaN."""
        stepper, _, weigher = self._scales
        self._copier.copy(sight.sealed.state.visit(), stepper)
        stepper.open()
        values = weigher.values[: len(sight.options)]
        values[:] = np.nan
        option, _ = choose(weigher, 0, (0, 0))
        return option, values.copy()
