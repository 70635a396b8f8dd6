"""Stepping a machine from Python, one stop at a time. A fault is raised as the file's error."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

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


class Dice(NamedTuple):
    """What is thrown at a stop. A chance, a pick and a choice are each one die."""

    number: int
    sides: int
    weights: Floats | None  # by side, unless the die is fair. They sum to 1

    def chance(self, side: int) -> float:
        return 1 / self.sides if self.weights is None else float(self.weights[side])

    def thrown(self, random: np.random.Generator) -> list[int]:
        return [int(side) for side in random.choice(self.sides, self.number, p=self.weights)]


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

    def dice(self) -> Dice:
        """Of the open stop."""
        draw = codes.Draw(*np.asarray(self.machine.draw)[0].tolist())
        if draw.weights == codes.EVEN:
            return Dice(draw.dice, draw.sides, None)
        weights = self.machine.weights[draw.weights : draw.weights + draw.sides]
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

    def run_on(self) -> Iterator[list[Entry]]:
        """To the next stop. Gives the log at the end of each turn on the way, and at that stop."""
        state = self.machine.state
        turns = 0
        reached = codes.NEXT_SEAT
        while reached == codes.NEXT_SEAT:
            turns += 1
            state["logged"] = 0
            state["stops_at_turns"] = turns <= _TURNS_APART
            reached = run(self.machine)
            state["stops_at_turns"] = 0
            if reached == codes.FAULT:
                raise fault_in(self.program, self.machine)
            logged = np.asarray(self.machine.log)[: state["logged"][0]]
            yield logged.tolist()
