"""A solved game as steps, each with what it adds to a sheet."""

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Flags, Floats, Ints
from autotune.core.records import Table, blank_table, unfilled_table
from autotune.engine.by_turns import legend_of
from autotune.games.hosted.kernels.cells import OUT
from autotune.playtests.likelihood.kernels.flowing import Channels
from autotune.playtests.likelihood.kernels.noting import Dropout, note_deeds
from autotune.playtests.likelihood.kernels.playing import (
    FIRST_TALLY,
    GOES_ON,
    MOVES,
    ROUNDS,
    TURNS,
)
from autotune.playtests.likelihood.lens import Conclusion, Lens, TurnEnds
from autotune.process import names
from autotune.process.chain import Chain
from autotune.process.graph import components_from
from autotune.rules.kernels.codes import LogRow
from autotune.rules.kernels.positions import Reading

_LONGEST_LOG = limits.STEPS + 3 * limits.LIST  # as a machine's


@dataclass(frozen=True, eq=False)
class Walk:
    """Its Chain has a position between each two turns."""

    chain: Chain
    lens: Lens

    def with_chances(self, chances: Floats) -> "Walk":
        """By step, and all above 0. What a step adds to a sheet is worked out only once."""
        walk = Walk(replace(self.chain, chance=chances), self.lens)
        for name in ("_noted", "_is_out", "conclusions", "fingerprint"):
            vars(walk)[name] = getattr(self, name)
        return walk

    @cached_property
    def _between_turns(self) -> Flags:
        """By state."""
        chain = self.chain
        between = np.zeros(chain.size, np.bool_)
        between[chain.target[chain.turns != 0]] = True
        between[chain.start] = True
        return between

    @cached_property
    def _is_out(self) -> Flags:
        """By step: it is the empty turn of a player who is out, of which a sheet has nothing."""
        chain = self.chain
        is_out = np.zeros(chain.size, np.bool_)
        if self.lens.status_cell is not None and self.lens.program.players > 1:
            states = np.flatnonzero(self._between_turns)
            nodes = chain.routes.nodes(states)
            reading = Reading(self.lens.status_cell, seat=0)
            [status] = legend_of(chain).readings([reading], nodes, np.zeros_like(nodes))
            is_out[states] = status == OUT
        return is_out[chain.source]

    @cached_property
    def movers(self) -> Ints:
        """By step."""
        return self.chain.routes.seat[self.chain.source]

    @cached_property
    def _noted(self) -> tuple[Floats, Table[Dropout]]:
        """By deed: what it adds to each tally, and who drops out."""
        deeds = legend_of(self.chain).process.deeds
        tallying = self.lens.tallying
        totals = np.zeros((len(deeds), len(tallying.labels)))
        dropouts = blank_table(Dropout, len(deeds))
        if totals.size or self.lens.status_cell is not None:
            movers = np.full(len(deeds), -1)
            movers[self.chain.route] = self.movers
            room = unfilled_table(LogRow, _LONGEST_LOG)
            note_deeds(tallying, deeds, movers, room, totals, dropouts)
        return totals, dropouts

    def amounts(self, total: int) -> Floats:
        """By step, of one of a game's totals. A turn or a round counts as it begins."""
        chain = self.chain
        if total >= FIRST_TALLY:
            totals, _ = self._noted
            return np.asarray(totals[chain.route, total - FIRST_TALLY])
        if total == MOVES:
            return np.asarray(chain.amounts[names.MOVES], float)
        counts = {TURNS: ~self._is_out, ROUNDS: self.movers == 0}
        return np.asarray(self._between_turns[chain.source] & counts[total], float)

    @cached_property
    def ends_a_turn(self) -> Flags:
        """By step."""
        return np.asarray((self.chain.turns != 0) & ~self._is_out)

    def turn_ends(self, steps: Ints) -> TurnEnds:
        """Of some steps that end a turn."""
        chain = self.chain
        legend = legend_of(chain)
        states = chain.target[steps]
        movers = self.movers[steps]
        values = np.zeros((len(steps), len(self.lens.readings(0))))
        for mover in range(self.lens.program.players if values.size else 0):
            own = np.flatnonzero(movers == mover)
            nodes = chain.routes.nodes(states[own])
            seats = chain.routes.seat[states[own]]
            values[own] = legend.readings(self.lens.readings(mover), nodes, seats).T
        labels = self.lens.program.labels
        by_place = np.array([GOES_ON, *map(labels.index, self.lens.program.endings)])
        assert chain.seating
        return TurnEnds(
            values=values,
            dropouts=self._noted[1][chain.route[steps]],
            endings=by_place[chain.place[states]],
            winners=chain.seating.winner[states],
        )

    @cached_property
    def conclusions(self) -> tuple[list[Conclusion], Ints]:
        """The different ones; and by step, its index among those, or GOES_ON."""
        chain = self.chain
        last_steps = np.flatnonzero(chain.ending[chain.target])
        different, numbers = self.lens.conclusions(self.turn_ends(last_steps))
        by_step = np.full(len(chain.target), GOES_ON)
        by_step[last_steps] = numbers
        return different, by_step

    @cached_property
    def fingerprint(self) -> bytes:
        """The same for walks whose steps differ in nothing but their chances."""
        chain = self.chain
        different, conclusion = self.conclusions
        digest = sha256(repr((chain.start, different)).encode())
        amounts = map(self.amounts, range(FIRST_TALLY + len(self.lens.tallying.labels)))
        for part in (chain.first, chain.target, chain.chance > 0, conclusion, *amounts):
            digest.update(part.tobytes())
        return digest.digest()

    def channels(self, is_quiet: Flags) -> Channels:
        """For chance to flow along these steps."""
        chain = self.chain
        parts = components_from(np.arange(chain.size), chain.first, chain.target, is_quiet)
        is_trap = parts.closed.copy()
        is_trap[parts.component[chain.source[~is_quiet]]] = False
        return Channels(
            first=chain.first,
            target=chain.target.astype(np.int32, copy=False),
            chance=chain.chance,
            is_quiet=is_quiet,
            component=parts.component,
            order=parts.order,
            cuts=parts.cuts,
            is_trap=is_trap,
            waiting=np.zeros(chain.size),
            visits=np.zeros(chain.size),
            is_queued=np.zeros(len(is_trap), np.bool_),
            queue=np.zeros(len(is_trap), np.int32),
            queued=np.zeros(1, np.int64),
        )
