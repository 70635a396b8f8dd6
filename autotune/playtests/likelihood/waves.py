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
    outflows_abreast,
    risen,
    risen_abreast,
    shortcuts_from,
)
from autotune.playtests.likelihood.kernels.flowing import flow, flow_abreast
from autotune.playtests.likelihood.kernels.playing import GOES_ON
from autotune.playtests.likelihood.levels import Allowance
from autotune.playtests.likelihood.walk import Walk

_PASSES = 16  # over all the steps, that finding the shortcuts may take
_SHORTCUTS_A_STEP = 4  # which take as long as following one step
_WORK_OF_A_RISE = 2  # of one outflow, in steps
_ABREAST = 8  # shortcuts at like levels, which take as long as one by itself
_FLOWING_ABREAST = 32  # likewise for states, whose quiet steps take a queue when they go singly
_FEWEST_ABREAST = 4  # levels
_MOST_ABREAST = 4_000_000  # chances, for the sake of memory


class Wave(NamedTuple):
    first: Ints  # by level: where its parts begin
    places: SmallInts  # by part: the tide's states, before it moves on; and effects, after that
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
        targets = np.append(
            np.where(reached == GOES_ON, chain.target[showing], chain.start), chain.start
        )
        states, numbers = np.unique(targets, return_inverse=True)
        self._states = states.astype(np.int64)  # the chain's, that a wave can start from
        self.first_wave = Wave(np.arange(2), numbers[-1:].astype(np.int32), np.ones(1))
        leads_to = np.where(reached == GOES_ON, numbers[:-1], -1 - reached)
        keys = leads_to.astype(np.int64) * (rise.max(initial=0) + 1) + rise
        _, firsts, effect = np.unique(keys, return_index=True, return_inverse=True)
        self._effects = Effects(rise[firsts].astype(np.int32), leads_to[firsts].astype(np.int32))
        self._effect = np.full(len(chain.target), -1, np.int32)  # by step
        self._effect[showing] = effect
        places = max(len(states), len(firsts))
        self._basin = Basin(
            np.zeros(places), np.zeros(places, np.bool_), np.zeros(places + 1, np.int32)
        )
        self._conclusions = len(conclusions)
        self._allowance = allowance
        is_quiet: Flags = self._effect < 0
        self._channels = walk.channels(is_quiet)
        self._shortcuts = self._found_shortcuts()
        if not self._shortcuts:  # the search has spoilt them
            self._channels = walk.channels(is_quiet)

    def _found_shortcuts(self) -> Shortcuts | None:
        """None, if many states share their quiet steps."""
        states = self._states
        most_work = _PASSES * len(self._effect)
        sources, steps, chances, work = flow(
            self._channels, np.arange(len(states)), states, np.ones(len(states)), most_work
        )
        if work > most_work:
            return None
        shape = (len(states), len(self._effects.rise))
        table = sparse.csr_array((chances, (sources, self._effect[steps])), shape)
        return Shortcuts(table.indptr.astype(np.int64), table.indices.astype(np.int32), table.data)

    def _flowed(self, wave: Wave) -> Wave:
        levels = len(wave.first) - 1
        groups = np.repeat(np.arange(levels), np.diff(wave.first))
        groups, steps, chances, work = flow(
            self._channels, groups, self._states[wave.places], wave.chances, self._allowance.left
        )
        self._allowance.spend(work)
        return Wave(np.searchsorted(groups, np.arange(levels + 1)), self._effect[steps], chances)

    def _flowed_abreast(self, wave: Wave) -> Floats:
        outflows = np.zeros((len(self._effects.rise), len(wave.first) - 1))
        states = self._states[wave.places]
        self._allowance.spend(
            flow_abreast(self._channels, self._effect, wave.first, states, wave.chances, outflows)
        )
        return outflows

    def _outflows(self, wave: Wave, levels: int) -> Wave | Floats:
        """By effect and level, if the wave is so full that its `levels` are best taken abreast."""
        effects = len(self._effects.rise)
        may_go_abreast = _FEWEST_ABREAST <= levels <= _MOST_ABREAST / len(self._basin.sums)
        if not (shortcuts := self._shortcuts):
            # `is_trap` is by component, and the states of a loop share one.
            has_loops = len(self._channels.is_trap) < len(self._channels.order)
            is_full = levels * len(self._states) < _FLOWING_ABREAST * len(wave.places)
            if is_full and may_go_abreast and not has_loops:
                return self._flowed_abreast(wave)
            return self._flowed(wave)
        count = shortcuts_from(shortcuts, wave.places)
        self._allowance.spend(count // _SHORTCUTS_A_STEP)
        is_full = levels * len(shortcuts.effect) < _ABREAST * count
        if is_full and may_go_abreast:
            return outflows_abreast(shortcuts, effects, *wave)
        room = min(count, (len(wave.first) - 1) * effects)
        outflows = Wave(*cut_short(shortcuts, self._basin, *wave, room))
        self._allowance.spend(_WORK_OF_A_RISE * len(outflows.places))
        return outflows

    def moved(self, wave: Wave, level_after: Ints, new_levels: int) -> Moved:
        """`level_after` is by level and rise. Raises TooMuchWork."""
        by_rise = np.zeros(level_after.shape)
        ended = np.zeros((new_levels, self._conclusions))
        outflows = self._outflows(wave, max(len(level_after), new_levels))
        if isinstance(outflows, Wave):
            parts = risen(self._effects, self._basin, *outflows, level_after, by_rise, ended)
        else:
            states = len(self._states)
            parts = risen_abreast(self._effects, states, outflows, level_after, by_rise, ended)
        return Moved(Wave(*parts), by_rise, ended)
