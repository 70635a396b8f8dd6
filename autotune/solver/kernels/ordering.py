"""Finding an order of elimination that keeps the factors sparse (Markowitz, 1957).

It eliminates the rows without their chances. To take a state out costs the number of states that
lead to it, times the number that it leads to.
"""

from dataclasses import dataclass

from autotune.core.arrays import Flags, Ints, SmallInts
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, inline

LISTS_FULL = -1


@dataclass(frozen=True, eq=False)
class Lists(Bundle):
    """A list of states for each state. One that outgrows its room moves to the end of `entries`."""

    begin: Ints
    end: Ints
    room_ends: Ints
    count: Ints  # of the entries that are not taken out
    entries: SmallInts
    used: Ints  # one number: how many of `entries`


@dataclass(frozen=True, eq=False)
class Pattern(Bundle):
    """The rows among the states that are left."""

    targets: Lists
    sources: Lists
    is_out: Flags
    seen_from: Ints  # by state: one that is known to lead to it


@inline
def _drop_taken(lists: Lists, state: int, is_out: Flags) -> None:
    end = lists.begin[state]
    for at in range(lists.begin[state], lists.end[state]):
        lists.entries[end] = lists.entries[at]
        end += not is_out[lists.entries[at]]
    lists.end[state] = end


@inline
def _add(lists: Lists, state: int, entry: int) -> bool:
    """False if there is no room."""
    if lists.end[state] == lists.room_ends[state]:
        length = lists.end[state] - lists.begin[state]
        begin = lists.used[0]
        lists.used[0] += 2 * length + 1
        if lists.used[0] > len(lists.entries):
            return False
        for at in range(length):
            lists.entries[begin + at] = lists.entries[lists.begin[state] + at]
        lists.begin[state] = begin
        lists.end[state] = begin + length
        lists.room_ends[state] = lists.used[0]
    lists.entries[lists.end[state]] = entry
    lists.end[state] += 1
    lists.count[state] += 1
    return True


@inline
def _take_out(pattern: Pattern, state: int) -> int:
    """Lead each of its sources straight to each of its targets. Gives the work, or LISTS_FULL."""
    targets = pattern.targets
    sources = pattern.sources
    seen_from = pattern.seen_from
    pattern.is_out[state] = True
    _drop_taken(targets, state, pattern.is_out)
    _drop_taken(sources, state, pattern.is_out)
    for at in range(targets.begin[state], targets.end[state]):
        sources.count[targets.entries[at]] -= 1
    work = 0
    for source_at in range(sources.begin[state], sources.end[state]):
        source = sources.entries[source_at]
        targets.count[source] -= 1
        _drop_taken(targets, source, pattern.is_out)
        seen_from[source] = source
        for at in range(targets.begin[source], targets.end[source]):
            seen_from[targets.entries[at]] = source
        for at in range(targets.begin[state], targets.end[state]):
            target = targets.entries[at]
            if seen_from[target] == source:
                continue
            if not (_add(targets, source, target) and _add(sources, target, source)):
                return LISTS_FULL
        work += targets.count[source]
    return work


@hot
def take_out_cheap(pattern: Pattern, states: Ints, most_cost: int, budget: int) -> tuple[int, int]:
    """Take out, in turn, each of these states that costs no more, until the `budget` is spent.

    Gives how many were looked at, and the work or LISTS_FULL.
    """
    spent = 0
    for at in range(len(states)):
        state = states[at]
        if spent > budget:
            return at, spent
        if pattern.targets.count[state] * pattern.sources.count[state] <= most_cost:
            work = _take_out(pattern, state)
            if work == LISTS_FULL:
                return at, LISTS_FULL
            spent += work
    return len(states), spent
