"""Moving a wave of chance on: along the quiet steps, and then one step that shows."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from autotune.core.arrays import Flags, Floats, Ints, SmallInts
from autotune.playtests.likelihood.kernels.carrying import (
    Basin,
    Effects,
    Shortcuts,
    cut_short,
    risen,
    shortcuts_from,
)
from autotune.playtests.likelihood.kernels.flowing import flow
from autotune.playtests.likelihood.kernels.playing import GOES_ON
from autotune.playtests.likelihood.levels import Allowance
from autotune.playtests.likelihood.walk import Walk

_PASSES = 16  # over all the steps, that finding the shortcuts may take
_SHORTCUTS_A_STEP = 4  # which take as long as following one step
_WORK_OF_A_RISE = 2  # of one outflow, in steps


class Wave(NamedTuple):
    first: Ints  # by level: where its parts begin
    places: SmallInts  # by part: states, before it moves on; and effects, after that
    chances: Floats  # by part


class Moved(NamedTuple):
    wave: Wave  # by new level
    by_rise: Floats  # by old level and rise: the chance of taking it
    ended: Floats  # by new level and conclusion


class Tide:
    """The same turns come in every wave, and so each is summed just once, into shortcuts."""

    def __init__(self, walk: Walk, showing: Ints, rise: Ints, allowance: Allowance) -> None:
        """`showing` has the steps that show, and `rise` is by each of those."""
        chain = walk.chain
        conclusions, conclusion = walk.conclusions
        reached = conclusion[showing]
        leads_to = np.where(reached == GOES_ON, chain.target[showing], -1 - reached)
        keys = leads_to.astype(np.int64) * (rise.max(initial=0) + 1) + rise
        _, firsts, effect = np.unique(keys, return_index=True, return_inverse=True)
        self._effects = Effects(rise[firsts].astype(np.int32), leads_to[firsts].astype(np.int32))
        self._effect = np.full(len(chain.target), -1, np.int32)  # by step
        self._effect[showing] = effect
        places = max(chain.size, len(firsts))
        self._basin = Basin(
            np.zeros(places), np.zeros(places, np.bool_), np.zeros(places + 1, np.int32)
        )
        self._conclusions = len(conclusions)
        self._allowance = allowance
        is_quiet: Flags = self._effect < 0
        self._channels = walk.channels(is_quiet)
        self._shortcuts = self._found_shortcuts(chain.start, chain.size)
        if not self._shortcuts:  # the search has spoilt them
            self._channels = walk.channels(is_quiet)

    def _found_shortcuts(self, start: int, size: int) -> Shortcuts | None:
        """None, if many states share their quiet steps."""
        leads_to = self._effects.leads_to
        states = np.unique(np.append(leads_to[leads_to >= 0], start)).astype(np.int64)
        most_work = _PASSES * len(self._effect)
        sources, steps, chances, work = flow(
            self._channels, states, states, np.ones(len(states)), most_work
        )
        if work > most_work:
            return None
        table = sparse.csr_array((chances, (sources, self._effect[steps])), (size, len(leads_to)))
        return Shortcuts(table.indptr.astype(np.int64), table.indices.astype(np.int32), table.data)

    def _outflows(self, wave: Wave) -> Wave:
        levels = len(wave.first) - 1
        if shortcuts := self._shortcuts:
            count = shortcuts_from(shortcuts, wave.places)
            self._allowance.spend(count // _SHORTCUTS_A_STEP)
            room = min(count, levels * len(self._effects.rise))
            outflows = Wave(*cut_short(shortcuts, self._basin, *wave, room))
            self._allowance.spend(_WORK_OF_A_RISE * len(outflows.places))
            return outflows
        groups = np.repeat(np.arange(levels), np.diff(wave.first))
        groups, steps, chances, work = flow(
            self._channels, groups, wave.places.astype(np.int64), wave.chances, self._allowance.left
        )
        self._allowance.spend(work)
        return Wave(np.searchsorted(groups, np.arange(levels + 1)), self._effect[steps], chances)

    def moved(self, wave: Wave, level_after: Ints, new_levels: int) -> Moved:
        """`level_after` is by level and rise. Raises TooMuchWork."""
        outflows = self._outflows(wave)
        by_rise = np.zeros(level_after.shape)
        ended = np.zeros((new_levels, self._conclusions))
        parts = risen(self._effects, self._basin, *outflows, level_after, by_rise, ended)
        return Moved(Wave(*parts), by_rise, ended)
