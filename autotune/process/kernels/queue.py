"""Writing the steps of a game whose index is too large for the processor's cache.

An outcome waits a while, so that its slot of the index can come from memory meanwhile.
"""

from dataclasses import dataclass

from autotune.core.arrays import unsigned
from autotune.core.bundles import Bundle
from autotune.core.jit import inline
from autotune.core.records import Table, blank_table, unfilled_table
from autotune.process.kernels.keys import MISSING, Words, count_of, expect, mark_of, number_of
from autotune.process.kernels.process import Deed, Process, add_step, close_node

_WAITING = 48  # outcomes: a few times as many as a core can wait for at once
_END = 0  # in place of a key's length: the node has no more outcomes


@dataclass
class Waiting:
    length: int  # of its key
    mark: int
    deed: int
    weight: float  # at the end of a node: what to divide its weights by, unless that is 0
    look_back: int  # over the node's steps, for one that comes to the same, and that it can join


@dataclass
class Queued:
    outcomes: int
    words: int  # the next key is to be put after these


@dataclass(frozen=True, eq=False)
class Queue(Bundle):
    waiting: Table[Waiting]
    words: Words  # of their keys
    most_words: int  # before the last key
    queued: Table[Queued]  # one row


def new_queue(words: Words, most_words: int) -> Queue:
    return Queue(unfilled_table(Waiting, _WAITING), words, most_words, blank_table(Queued, 1))


@inline
def _join_or_add(process: Process[Deed], target: int, one: Waiting) -> bool:
    filled = process.filled[0]
    earliest = max(process.first[unsigned(filled.closed)], filled.steps - one.look_back)
    for step in range(unsigned(earliest), unsigned(filled.steps)):
        if (process.target[step] == target) & (process.deed[step] == one.deed):
            process.chance[step] += one.weight
            return True
    return add_step(process, target, one.deed, one.weight)


@inline
def flush(queue: Queue, process: Process[Deed]) -> bool:
    """Turn the waiting outcomes into steps. False if there is no room."""
    filled = process.filled[0]
    queued = queue.queued[0]
    count = queued.outcomes
    queued.outcomes = 0
    queued.words = 0
    at = unsigned(0)
    for number in range(unsigned(count)):
        one = queue.waiting[number]
        if one.length == _END:
            if one.weight:
                for step in range(unsigned(process.first[filled.closed]), unsigned(filled.steps)):
                    process.chance[step] /= one.weight
            close_node(process)
            continue
        end = at + unsigned(one.length)
        target = number_of(process.keys, queue.words[at:end], one.mark, True)
        if target == MISSING or not _join_or_add(process, target, one):
            return False
        at = end
    return True


@inline
def add_outcome(
    queue: Queue, process: Process[Deed], length: int, deed: int, weight: float, look_back: int
) -> bool:
    """Its key has just been put into the queue's words. False if there is no room."""
    queued = queue.queued[0]
    one = queue.waiting[unsigned(queued.outcomes)]
    one.length = length
    one.deed = deed
    one.weight = weight
    one.look_back = look_back
    one.mark = mark_of(queue.words[unsigned(queued.words) : unsigned(queued.words + length)])
    expect(process.keys, one.mark)
    queued.outcomes += 1
    queued.words += length
    has_room = queued.outcomes < len(queue.waiting) and queued.words < queue.most_words
    return has_room or flush(queue, process)


@inline
def end_node(queue: Queue, process: Process[Deed], total: float) -> bool:
    """Its weights are chances if `total` is 0. False if there is no room."""
    queued = queue.queued[0]
    one = queue.waiting[unsigned(queued.outcomes)]
    one.length = _END
    one.weight = total
    queued.outcomes += 1
    is_last_known = process.filled[0].stepped + 1 == count_of(process.keys)
    return (queued.outcomes < len(queue.waiting) and not is_last_known) or flush(queue, process)
