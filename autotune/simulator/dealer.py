"""Dealing out many games on the interpreter, on all the cores."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from autotune.core.activity import announce
from autotune.core.callbacks import Callback
from autotune.core.clock import checkpoint
from autotune.core.errors import InputError
from autotune.core.estimate import Unknown
from autotune.core.random import Seed, new_seed
from autotune.core.records import blank_table, table_of
from autotune.process.positions import Playable, at_the_start, no_positions, told
from autotune.rules.faults import fault_in, way_there
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import Machine, Trace, new_trace
from autotune.rules.kernels.draws import NO_FAULT
from autotune.rules.kernels.positions import Reading, packed
from autotune.rules.stepping import Stepper
from autotune.simulator.kernels.rules import (
    Played,
    Record,
    Seated,
    Sum,
    Watch,
    pick_once,
    play_games,
)

ENDLESS = 2**62  # moves
_MOST_WORK = 100_000_000  # steps of one game, after which it is given up: under a second
_WORK_AT_A_GO = 30_000_000  # on each core, between two looks at the clock
_FIRST_GAMES = 16
_TOLD = 12  # draws, on the way to a fault


class Plan(NamedTuple):
    watches: Sequence[Watch] = ()
    readings: Sequence[Reading] = ()
    longest: int = ENDLESS
    counted_from: int = -1
    over_time: bool = False
    by_turns: bool = False  # or else time goes by moves


class Dealt(NamedTuple):
    record: Record
    trace: Trace


def _add_to(whole: Trace, part: Trace) -> None:
    whole.jumped[:] += part.jumped
    whole.went_on[:] += part.went_on
    whole.rarest[:] += part.rarest
    whole.looked_up[:] += part.looked_up
    np.minimum(whole.lowest, part.lowest, out=whole.lowest)
    np.maximum(whole.highest, part.highest, out=whole.highest)


class Dealer:
    def __init__(self, rules: Playable, seed: int, jobs: int = 1) -> None:
        self.rules = rules
        self.seed = seed
        self.jobs = jobs
        self._own = threading.local()
        self._policy = rules.policy.process if rules.policy else no_positions()
        machine = self.machine
        self._start = machine.key[: 8 * packed(machine)].copy()

    @property
    def machine(self) -> Machine:
        """This thread's."""
        if not hasattr(self._own, "machine"):
            policy = self.rules.policy
            minds_seat = not policy or policy.minds_seat
            self._own.machine = at_the_start(self.rules.program, minds_seat)
        machine: Machine = self._own.machine
        return machine

    @property
    def seated(self) -> Seated:
        """At this thread's machine."""
        if not hasattr(self._own, "seated"):
            strong = self.rules.strong
            strong_seats = list(strong.seats) if strong else []
            self._own.seated = Seated(
                policy=self._policy,
                mistakes=np.array([self.rules.mistakes], float),
                strong=strong.at(self.machine) if strong else Callback(),
                is_strong=np.isin(range(self.rules.program.players), strong_seats).astype(np.int64),
                work=np.zeros(1, np.int64),
            )
        seated: Seated = self._own.seated
        return seated

    def record(self, plan: Plan, games: int) -> Record:
        return Record(
            watches=table_of(Watch, plan.watches),
            readings=table_of(Reading, plan.readings),
            games=blank_table(Played, games),
            sums=blank_table(Sum, games * len(plan.watches)),
            finals=np.zeros((games, len(plan.readings))),
            over_time=np.zeros(((plan.longest + 1) * plan.over_time, len(plan.readings))),
            first_game=0,
            by_turns=int(plan.by_turns),
            counted_from=plan.counted_from,
            longest=plan.longest,
            most_work=_MOST_WORK,
        )

    def play(self, plan: Plan, games: int) -> Dealt:
        """A seed gives the same games, whatever the plan and the cores."""
        if self.rules.strong:
            self.rules.strong.prepare(self.jobs)
        record = self.record(plan, games)
        done = 0
        each = _FIRST_GAMES // 4
        trace = self._new_trace()
        with ThreadPoolExecutor(self.jobs) as threads:
            while done < games:
                checkpoint()
                announce(f"playing {games:,} games: {done:,} so far")
                end = min(done + each * self.jobs, games)
                cuts = np.unique(np.linspace(done, end, self.jobs + 1).astype(int)).tolist()
                parts = [self._part(record, *ends) for ends in pairwise(cuts)]
                for part in threads.map(self._play, parts) if parts[1:] else [self._play(parts[0])]:
                    record.over_time[:] += part.record.over_time
                    _add_to(trace, part.trace)
                work = 1 + record.games["work"][done:end].mean()
                done = end
                each = int(min(64 * each, 1 + _WORK_AT_A_GO / work))
        return Dealt(record, trace)

    def _new_trace(self) -> Trace:
        return new_trace(len(self.rules.program.code), int(self.machine.state["kept"][0]))

    def _part(self, record: Record, low: int, high: int) -> Record:
        width = len(record.watches)
        return replace(
            record,
            games=record.games[low:high],
            sums=record.sums[low * width : high * width],
            finals=record.finals[low:high],
            over_time=np.zeros_like(record.over_time),
            first_game=low,
        )

    def _run(self, record: Record, trace: Trace) -> tuple[int, Seed]:
        seeds = np.repeat(new_seed(self.seed), 2)
        machine = replace(self.machine, trace=trace)
        return play_games(seeds, machine, self._start, self.seated, record), seeds[1:]

    def _play(self, record: Record) -> Dealt:
        trace = self._new_trace()
        done, _ = self._run(record, trace)
        if done == len(record.games):
            return Dealt(record, trace)
        if self.machine.state["fault"][0] != NO_FAULT:
            raise self._fault(record.first_game + done, int(record.games["moves"][done]))
        raise Unknown(
            f"can't be sampled: a game went on for {record.games['moves'][done]:,} moves."
        )

    def _fault(self, game: int, moves: int) -> InputError:
        """The game is played again, and its last draws are told."""
        program = self.rules.program
        machine = self.machine
        skipped = max(moves - _TOLD, 0)
        error = fault_in(program, machine)
        again = replace(self.record(Plan(longest=skipped), 1), first_game=game)
        done, seed = self._run(again, new_trace())
        draws: list[str] = []
        try:
            for draw in islice(self._draws(seed) if done else (), 100 * _TOLD):
                draws.append(draw)
        except InputError:
            title = "The game is too large to find the shortest way there. One way is"
            return fault_in(program, machine, way_there(title, draws, skipped + len(draws)))
        return error

    def _draws(self, seed: Seed) -> Iterator[str]:
        """In the rules' own words, from the stop where the machine stands to the game's end."""
        program = self.rules.program
        machine = self.machine
        stepper = Stepper(program, machine)
        while stepper.op != codes.OVER:
            stop = stepper.stop
            is_drawn = stepper.op != codes.PAUSE
            stepper.open()
            pick_once(seed, machine, self.seated)
            stepper.take(machine.picks[: stepper.dice().number].tolist())
            if is_drawn and (words := told(program, machine, stop)):
                yield words
            stepper.run_to_a_stop()
            stepper.go_to(stepper.key())
