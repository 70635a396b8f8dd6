"""What kernels rely on, however they are run. As a script, it makes every check."""

import math
from dataclasses import dataclass

import numpy as np

from autotune.core.arrays import signed, unsigned
from autotune.core.bundles import Bundle, addresses, by_bundle, like
from autotune.core.callbacks import call_at, callback
from autotune.core.compiling.options import MODE
from autotune.core.jit import hot, inline, inner, prefetch
from autotune.core.random import fill_bits, uniform
from autotune.core.records import Small, blank_table
from autotune.process.kernels.graph import distances


@dataclass
class Row:
    count: Small
    share: float


@dataclass(frozen=True, eq=False)
class Notes(Bundle):
    size: int
    grid: np.ndarray
    rows: np.ndarray


@dataclass(frozen=True, eq=False)
class Pad(Bundle):
    notes: Notes
    cells: np.ndarray


def new_notes(size):
    return Notes(size, np.zeros((2, 3), np.int32), blank_table(Row, 2))


@inner
def _of_notes(notes, times, share):
    notes.rows[0].count += 1
    return notes.size * times * share


@inline
def _of_pad(pad, times, share):
    return -times - share


_LATER = {Notes: _of_notes}
_worth = by_bundle(_LATER)
_LATER[Pad] = _of_pad


@hot
def _worth_of(bundle):
    return _worth(bundle, 3, 0.5)


def check_a_call_goes_to_the_kernel_for_its_bundle():
    notes = new_notes(4)
    assert _worth_of(notes) == 6
    assert notes.rows["count"].tolist() == [1, 0]
    assert _worth_of(Pad(notes, np.zeros(1))) == -3.5


@hot
def _write_unread(pad, others):
    """Nothing here reads what is written, so a compiler that loses track takes it for dead."""
    notes = pad.notes
    for at in range(len(others)):
        other = like(notes, others[at])
        worth = _worth(other, 2, 1.0)
        if worth > 0:
            notes.grid[1, at] = int(worth)
            notes.rows[1].share = worth
            other.grid[at, 2] = 7
            pad.cells[at] = worth


def check_no_write_is_dropped():
    pad = Pad(new_notes(0), np.zeros(2))
    others = [new_notes(4), new_notes(5)]
    _write_unread(pad, addresses(others))
    assert pad.notes.grid.tolist() == [[0, 0, 0], [8, 10, 0]]
    assert pad.notes.rows["share"].tolist() == [0, 10]
    assert pad.cells.tolist() == [8, 10]
    assert [other.grid[:, 2].tolist() for other in others] == [[7, 0], [0, 7]]


@hot
def _answer(notes, number, pair):
    notes.grid[0, 0] = number
    return pair[1] + notes.size, pair[0] - number


@hot
def _ask(host):
    return call_at(host.code, host.data, 3, (10, 20))


def check_a_kernel_is_called_by_its_address():
    host = callback(_answer, new_notes(4))
    assert _ask(host) == (24, 7)
    assert host.bundle.grid[0, 0] == 3


@inner
def _add_one(cells):
    cells[0] += 1


@inline
def _twice(step, cells):
    step(cells)
    step(cells)


@hot
def _read_around_writes(pad, same_cells):
    before = pad.cells[0]
    prefetch(same_cells, 0)
    _twice(_add_one, same_cells)
    return before, pad.cells[0]


def check_a_write_is_seen_through_a_bundle():
    """Where a bundle's arrays lie is read only once. What they hold must not be."""
    cells = np.array([5])
    assert _read_around_writes(Pad(new_notes(0), cells), cells) == (5, 7)


@hot
def _at_the_edges(small, byte, zero):
    byte[0] = unsigned(-2)
    return small[0] + small[0], signed(unsigned(-1) * unsigned(3)), 1 / zero[0], math.log(zero[0])


def check_numbers_widen_wrap_and_never_raise():
    byte = np.zeros(1, np.uint8)
    found = _at_the_edges(np.array([2**30], np.int32), byte, np.zeros(1))
    assert found == (2**31, -3, math.inf, -math.inf)
    assert byte[0] == 254


@hot
def _draw(seed, words):
    fill_bits(seed, words, len(words))
    return uniform(seed)


def check_random_bits_are_those_of_splitmix64():
    """Vigna's reference gives these for the seed 1234567."""
    words = np.zeros(2, np.uint64)
    share = _draw(np.array([1234567], np.uint64), words)
    assert words.tolist() == [6457827717110365317, 3203168211198807973]
    assert share == (9817491932198370423 >> 11) / 2**53


@inner
def _sum_of(cells, more):
    return cells.sum() + more


def check_an_inner_kernel_can_be_called_from_python():
    assert _sum_of(np.arange(4), 10) == 16


def check_a_kernel_that_allocates():
    seeds = np.array([True, False, False])
    assert distances(np.array([0, 1]), np.array([1, 2]), seeds).tolist() == [0, 1, 2]


CHECKS = [check for name, check in dict(globals()).items() if name.startswith("check_")]

if __name__ == "__main__":
    for check in CHECKS:
        check()
    print(MODE)
