"""Who takes the choices. Each player turns what a seat sees into the chance of each option."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Protocol

import numpy as np

from autotune.core.arrays import Floats
from autotune.engine.state import Sight
from autotune.solver.best_play import with_mistakes


class Undecided(Exception):
    """The player has no answer, and so the game waits."""


class Player(Protocol):
    def chances(self, sight: Sight) -> Floats:
        """By option. Raises Undecided."""


def surely(option: int, sight: Sight) -> Floats:
    chances = np.zeros(len(sight.options))
    chances[option] = 1
    return chances


class AtRandom:
    def chances(self, sight: Sight) -> Floats:
        return np.full(len(sight.options), 1 / len(sight.options))


class Styled:
    """Follows a formula of the designer's, which is compiled into its seat's turn."""

    def chances(self, sight: Sight) -> Floats:
        return surely(sight.styled, sight)


@dataclass(frozen=True)
class Person:
    option: int | None = None  # once they have said which

    def chances(self, sight: Sight) -> Floats:
        if self.option is None:
            raise Undecided
        return surely(self.option, sight)


@dataclass(frozen=True)
class Careless:
    """Now and then it picks at random, in another player's place."""

    player: Player
    mistakes: Fraction

    def chances(self, sight: Sight) -> Floats:
        count = len(sight.options)
        return with_mistakes(self.player.chances(sight), np.full(count, count), self.mistakes)
