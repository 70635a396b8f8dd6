"""Stepping a machine from Python, one stop at a time. A fault is raised as the file's error."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import NamedTuple

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Floats
from autotune.rules.faults import fault_in
from autotune.rules.kernels import codes, stepping
from autotune.rules.kernels.codes import Machine
from autotune.rules.kernels.positions import TOO_LARGE, packed, unpack
from autotune.rules.kernels.run import run
from autotune.rules.program import Program

# Turns with no draw between them. Any more are run as one, so that the interpreter can see
# whether they go on for ever.
_TURNS_APART = 1_000

Entry = tuple[int, int, int]  # a `LogRow`
Outcome = tuple[int, ...]  # from 0 and rising: the side of each die, or the row of each card dealt


class Stretch(NamedTuple):
    """Part of the way from one stop to the next."""

    log: list[Entry]
    ends_a_turn: bool
    ends_at_a_cue: bool


class Dice(NamedTuple):
    """What is thrown at a stop. A chance, a pick and a choice are each one die."""

    number: int
    sides: int
    weights: Floats | None  # by side, unless the die is fair. They sum to 1

    def chance(self, side: int) -> float:
        return 1 / self.sides if self.weights is None else float(self.weights[side])

    def outcomes(self) -> Iterator[tuple[Outcome, float]]:
        possible = filter(self.chance, range(self.sides))
        for sides in combinations_with_replacement(possible, self.number):
            orders = factorial(self.number) // prod(map(factorial, Counter(sides).values()))
            yield sides, orders * prod(map(self.chance, sides))

    def thrown(self, random: np.random.Generator) -> Outcome:
        return tuple(sorted(random.choice(self.sides, self.number, p=self.weights).tolist()))


class Deal(NamedTuple):
    """So many cards out of a pile. A hand's chance is hypergeometric."""

    number: int
    copies: Sequence[int]  # by row

    def outcomes(self) -> Iterator[tuple[Outcome, float]]:
        all_ways = comb(sum(self.copies), self.number)
        rows = [row for row, copies in enumerate(self.copies) if copies]
        for hand in self._hands(rows, self.number):
            ways = prod(comb(self.copies[row], dealt) for row, dealt in Counter(hand).items())
            yield hand, ways / all_ways

    def _hands(self, rows: Sequence[int], size: int) -> Iterator[Outcome]:
        if not size:
            yield ()
            return
        left = sum(self.copies[row] for row in rows)
        for at, row in enumerate(rows):
            left -= self.copies[row]
            for dealt in range(max(1, size - left), min(self.copies[row], size) + 1):
                for rest in self._hands(rows[at + 1 :], size - dealt):
                    yield (row,) * dealt + rest

    def thrown(self, random: np.random.Generator) -> Outcome:
        cards = random.choice(sum(self.copies), self.number, replace=False)
        return tuple(sorted(np.searchsorted(np.cumsum(self.copies), cards, "right").tolist()))


class Stepper:
    def __init__(self, program: Program, machine: Machine) -> None:
        self.program = program
        self.machine = machine

    @property
    def stop(self) -> int:
        """The instruction where it stands."""
        return int(self.machine.state["at"][0])

    @property
    def op(self) -> int:
        """The kind of that instruction."""
        return int(self.program.code["op"][self.stop])

    @property
    def seat(self) -> int:
        """Whose turn it is, from 1."""
        return int(self.machine.cells["top"][codes.SEAT])

    def key(self) -> bytes:
        length = packed(self.machine)
        if length == TOO_LARGE:
            self.machine.state["fault"] = codes.LARGE_POSITION
            raise fault_in(self.program, self.machine)
        return self.machine.key_words[:length].tobytes()

    def go_to(self, key: bytes) -> None:
        """This also clears away the lists that nothing holds any more."""
        self.machine.key[: len(key)] = np.frombuffer(key, np.uint8)
        unpack(self.machine, self.machine.key, 0)

    def open(self) -> None:
        if not stepping.opened(self.machine):
            raise fault_in(self.program, self.machine)

    def dice(self) -> Dice | Deal:
        """Of the open stop."""
        draw = codes.Draw(*np.asarray(self.machine.draw)[0].tolist())
        if draw.weights == codes.EVEN:
            return Dice(draw.dice, draw.sides, None)
        weights = self.machine.weights[draw.weights : draw.weights + draw.sides]
        if draw.is_deal:
            return Deal(draw.dice, weights.astype(np.int64).tolist())
        return Dice(draw.dice, draw.sides, weights / weights.sum())

    def styled_side(self) -> int:
        """The option that the mover's style gives at the open choice."""
        return stepping.styled_side(self.machine)

    def take(self, sides: Sequence[int]) -> None:
        """The outcome of the open stop in which the dice show these sides."""
        self.machine.picks[: len(sides)] = sides
        if not stepping.taken(self.machine):
            raise fault_in(self.program, self.machine)

    def run_to_a_stop(self) -> None:
        """`run_on`, where the log is of no interest."""
        for _ in self.run_on():
            pass

    def run_on(self, cues: Container[int] = ()) -> Iterator[Stretch]:
        """To the next stop, but for the pauses that are `cues`. Each of those ends a stretch."""
        state = self.machine.state
        turns = 0
        work = 0  # since a turn began. The interpreter itself counts afresh after each pause
        while True:
            state["logged"] = 0
            state["stops_at_turns"] = turns < _TURNS_APART
            reached = run(self.machine)
            state["stops_at_turns"] = 0
            is_cue = reached == codes.PAUSE and self.stop in cues
            work = work + int(state["work"][0]) if is_cue else 0
            if work > limits.STEPS:
                state["fault"] = codes.ENDLESS
            if reached == codes.FAULT or work > limits.STEPS:
                raise fault_in(self.program, self.machine)
            log = np.asarray(self.machine.log)[: state["logged"][0]].tolist()
            yield Stretch(log, reached == codes.NEXT_SEAT, is_cue)
            if is_cue:
                state["at"] += 1
            elif reached == codes.NEXT_SEAT:
                turns += 1
            else:
                return
