"""How far a balance can fall."""

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints
from autotune.core.clock import checkpoint
from autotune.process import reach
from autotune.process.chain import Chain
from autotune.solver.kernels.levels import find_barrier

_TRIES, _SHRINK = 36, 0.7  # rates, each this share of the last: down to 1e-6 of the first
_MOST_ROUNDS, _MOST_WORK = 3_000, 30_000_000  # for one rate: rounds, and rows times rounds
_LEAST_EXPONENT = -200  # keeps clear of subnormal numbers, which are slow


def may_lose(chain: Chain, rise: Ints) -> Flags:
    """The states from which some later move goes down."""
    losing = np.zeros(chain.size, np.bool_)
    losing[chain.source[rise < 0]] = True
    return reach.leading_to(chain, losing)


class FallBound:
    """Lundberg's bound, from the theory of ruin, on the chance ever to fall by so many levels.

    If barrier(state) * exp(-rate * level) doesn't grow on average, it bounds that chance.
    """

    def __init__(self, chain: Chain, rise: Ints, scope: Flags) -> None:
        self.risky = may_lose(chain, rise) & scope
        self.rate = 0.0
        self.barrier = np.ones(chain.size)
        rounds = min(_MOST_ROUNDS, _MOST_WORK // (len(rise) + 1))
        rate = 2 / max(1, -int(rise.min(initial=0)))
        for _ in range(_TRIES):
            checkpoint()
            barrier = np.ones(chain.size)
            weight = chain.chance * np.exp(-rate * rise)
            if find_barrier(chain.first, chain.target, weight, self.risky, barrier, rounds):
                self.rate = rate
                self.barrier = barrier
                break
            rate *= _SHRINK

    def at(self, levels: Ints | Floats) -> Floats:
        """The chance to fall by more than each of these, by level and state."""
        exponent = np.log(self.barrier) - self.rate * (levels[:, None] + 1.0)
        return np.asarray(np.exp(np.clip(exponent, _LEAST_EXPONENT, 0)) * self.risky)

    def safe_level(self, risk: float) -> float:
        """From which on the chance is below `risk`, in any state. It may be infinite."""
        return float(np.log(self.barrier.max() / risk) / self.rate) if self.rate else np.inf
