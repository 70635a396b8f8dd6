"""Goals that no game at all can meet together."""

from collections.abc import Sequence
from itertools import combinations, groupby, permutations

from autotune.core.chances import to_fraction
from autotune.core.errors import InputError
from autotune.core.words import listed
from autotune.metrics.goals import Goal

# Outcomes that exclude each other, by the metrics that measure all or part of each.
_OUTCOMES = (
    (
        ("finish", "finish_before_bankruptcy", "finish_within"),
        ("black_hole", "lost_within"),
        ("never_ends",),
    ),
    (("finish_before_bankruptcy",), ("bankrupt", "bankrupt_within")),
)
_NEVER_ABOVE = {
    ("finish_before_bankruptcy", "finish"),
    ("finish_within", "finish"),
    ("lost_within", "black_hole"),
    ("bankrupt_within", "bankrupt"),
    ("moves_min", "moves_to_finish"),
    ("piece_use_min", "portal_use_min"),
    ("piece_use_min", "portal_use_max"),
    ("portal_use_min", "portal_use_max"),
    ("portal_use_min", "portal_use"),
}
_RISING = ("moves_percentile", "cost_percentile", "money_for")
_RISING_TOO = ("finish_within", "lost_within", "bankrupt_within", "turns_within")
_SLACK = 1e-9


def _stem(goal: Goal) -> str:
    return goal.metric.partition(".")[0]


def _never_above(small: Goal, large: Goal) -> bool:
    if _stem(small) == _stem(large) and _stem(small) in _RISING + _RISING_TOO:
        first, second = (
            to_fraction(g.metric.partition(".")[2].rstrip("%")) for g in (small, large)
        )
        return first is not None and second is not None and first <= second
    return (_stem(small), _stem(large)) in _NEVER_ABOVE


def refuse_impossible(goals: Sequence[Goal], file: str) -> None:
    for _, of_one_setting in groupby(goals, key=lambda goal: goal.setting):
        _refuse_together(list(of_one_setting), file)


def _refuse_together(goals: Sequence[Goal], file: str) -> None:
    def refuse(culprits: Sequence[Goal], reason: str) -> InputError:
        wishes = listed(f"`{goal.metric}` {goal.wanted}" for goal in culprits)
        problem = f"no game has {wishes}: {reason}."
        return InputError(file, goals[0].table, problem, "Loosen one of them.")

    for small, large in permutations(goals, 2):
        if _never_above(small, large) and small.low > large.high + _SLACK:
            raise refuse([small, large], "the first is never above the second")
    for outcomes in _OUTCOMES:
        shares = [[goal for goal in goals if _stem(goal) in stems] for stems in outcomes]
        largest = [max(share, key=lambda goal: goal.low) for share in shares if share]
        for count in range(2, len(largest) + 1):
            for some in combinations(largest, count):
                if sum(max(goal.low, 0) for goal in some) > 1 + _SLACK:
                    raise refuse(some, "together they are more than all the players")
