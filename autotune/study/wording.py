"""How the advice words a goal. The studio has its own words for the same sentences."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from autotune.core.words import figure
from autotune.metrics.goals import Goal

_DIGITS = 6  # as many as a figure has


class Wording:
    """The command line's: a goal as it is written in its file."""

    def name(self, goal: Goal) -> str:
        return goal.name

    def wanted(self, goal: Goal) -> str:
        return goal.wanted

    def figure(self, goal: Goal, value: float) -> str:
        return figure(value)

    def bound(self, goal: Goal, value: float) -> str:
        """A loosened bound. As it is printed, it must let `value` through."""
        return f"{rounded_outward(goal, value, _DIGITS):f}"


def rounded_outward(goal: Goal, value: float, digits: int) -> Decimal:
    """To so many significant digits, and away from the bounds that `value` misses."""
    rounding = ROUND_CEILING if goal.gap(value) > 0 else ROUND_FLOOR
    return Context(prec=digits, rounding=rounding).create_decimal(repr(value)).normalize()
