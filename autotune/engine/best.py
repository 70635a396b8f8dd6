"""The player that plays best, and its advice. It solves the game when it first has a choice."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Floats
from autotune.core.errors import InputError
from autotune.engine.copying import Copier
from autotune.engine.players import Undecided
from autotune.engine.solved import Solved
from autotune.engine.state import Sight
from autotune.process.chain import Chain
from autotune.process.play import PlayAim
from autotune.rules.kernels.codes import Machine
from autotune.rules.kernels.run import run
from autotune.rules.program import Program
from autotune.rules.stepping import Stepper
from autotune.solver.best_play import TIE

Begin = Callable[[Program], Program]  # gives it another start
Solve = Callable[[Begin | None], Chain]  # raises InputError


class OutOfReach(Undecided):
    def __init__(self, error: InputError) -> None:
        self.error = error


class ChoiceAdvice(NamedTuple):
    """If everybody plays on with no mistake. Each list but the first is by option."""

    best: Sequence[int]  # the options that the adviser takes
    worths: Sequence[float]  # in what it makes the most of
    aim: PlayAim | None
    wins: Sequence[float]  # the chance, unless there is another aim
    turns: Sequence[float]  # still to come, only where all the options are worth the same
    is_alone: bool  # it takes no notice of the other pawns
    seats: int = 1  # whose turns those are
    is_estimate: bool = False  # it is strong play's. Between two sides, a draw is then half a win


class Best:
    def __init__(self, solve: Solve, aim: PlayAim | None, otherwise: "Best | None" = None) -> None:
        """`otherwise` stands in where this is out of reach."""
        self._solve = solve
        self._aim = aim
        self._otherwise = otherwise
        self._solved: list[Solved] = []
        self._known: dict[bytes, tuple[Solved, int]] = {}  # by the key in the first of those
        self._copiers: dict[tuple[Program, Program], Copier] = {}
        self._failure: InputError | None = None

    def chances(self, sight: Sight) -> Floats:
        return self.shares(_visit(sight))

    def shares(self, stepper: Stepper) -> Floats:
        """At the choice that it has just gone to."""
        solved, node = self._found(stepper)
        return solved.shares(node)

    def advice(self, sight: Sight) -> ChoiceAdvice:
        stepper = _visit(sight)
        solved, node = self._found(stepper)
        seats = solved.program.players
        worths = solved.worths(node)
        wins = worths
        if len(solved.program.sides) == 2:  # the worth is the chance to win, less that to lose
            wins = (worths + solved.chances_of_a_winner(node)) / 2
        is_level = not self._aim and np.ptp(worths) <= TIE
        return ChoiceAdvice(
            best=np.flatnonzero(solved.shares(node)).tolist(),
            worths=worths.tolist(),
            aim=self._aim,
            wins=[] if self._aim else wins.tolist(),
            turns=solved.turns_left(node).tolist() if is_level else [],
            is_alone=seats < stepper.program.players,
            seats=seats,
        )

    def _found(self, stepper: Stepper) -> tuple[Solved, int]:
        if not self._failure:
            try:
                return self._looked_up(stepper)
            except InputError as error:
                self._failure = error
        if self._otherwise:
            return self._otherwise._found(stepper)
        raise OutOfReach(self._failure)

    def _looked_up(self, stepper: Stepper) -> tuple[Solved, int]:
        if not self._solved:
            self._solved.append(Solved(self._solve(None)))
        first = self._solved[0]
        self._copy(stepper, first)
        key = first.stepper.key()
        if key not in self._known:
            self._known[key] = self._searched(stepper)
        return self._known[key]

    def _searched(self, stepper: Stepper) -> tuple[Solved, int]:
        """Where the game has come to a choice that is not yet solved, it is solved from there."""
        for solved in self._solved:
            self._copy(stepper, solved)
            if (node := solved.node()) is not None:
                return solved, node
        solved = Solved(self._solve(lambda program: _beginning_at(program, stepper)))
        self._solved.append(solved)
        self._copy(stepper, solved)
        node = solved.node()
        assert node is not None
        return solved, node

    def _copy(self, stepper: Stepper, solved: Solved) -> None:
        programs = (stepper.program, solved.program)
        if programs not in self._copiers:
            self._copiers[programs] = Copier(*programs)
        self._copiers[programs].copy(stepper, solved.stepper)


def _visit(sight: Sight) -> Stepper:
    assert sight.state, "a game that hides cards has no best play"
    return sight.state.visit()


def _beginning_at(program: Program, source: Stepper) -> Program:
    """Each machine that it makes stands where the source does at that time."""

    def placed(plain: Machine) -> Machine:
        machine = program.hosted(plain) if program.hosted else plain
        run(machine)  # which works out the numbers
        Copier(source.program, program).copy(source, Stepper(program, machine))
        return machine

    return replace(program, hosted=placed)
