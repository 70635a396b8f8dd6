"""A solved game with any share of mistakes, without solving it again.

Players aim for the same options however often they miss them. So the steps stay the same, and
the chance of each follows the share of mistakes in a straight line.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from autotune.playtests.likelihood.walk import Walk

SOLVED_SHARES = (0.25, 0.75)  # any two would do but 0 and 1, at which some steps are never taken


@dataclass(frozen=True, eq=False)
class ErringWalks:
    """A game's walks at each of the SOLVED_SHARES."""

    few: Sequence[Walk]
    many: Sequence[Walk]

    @property
    def have_the_same_steps(self) -> bool:
        """They may not, if a board's money is followed higher in one of them."""
        return len(self.few) == len(self.many) > 0 and all(
            np.array_equal(getattr(one.chain, part), getattr(other.chain, part))
            for one, other in zip(self.few, self.many, strict=True)
            for part in ("first", "target", "route")
        )

    def at(self, mistakes: float) -> list[Walk]:
        low, high = SOLVED_SHARES
        way = (mistakes - low) / (high - low)
        walks = {
            one: one.with_chances(one.chain.chance + way * (other.chain.chance - one.chain.chance))
            for one, other in zip(self.few, self.many, strict=True)
        }
        return [walks[one] for one in self.few]
