"""The ways through a Program's code, as if no seat had a style.

A network must see a game as it did while it learned, whoever is now seated against it.
"""

from collections import defaultdict

import numpy as np

from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import Instruction
from autotune.rules.program import Program


class Flow:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.code = [Instruction(*row) for row in np.asarray(program.code).tolist()]
        self.stops = [at for at, one in enumerate(self.code) if one.op >= codes.CHOOSE]
        self.choices = [at for at in self.stops if self.code[at].op == codes.CHOOSE]
        self._choice_by_pick = {self.code[at].b: at for at in self.choices}

    def following(self, at: int) -> list[int]:
        one = self.code[at]
        if one.op == codes.CLEAR and one.to in self._choice_by_pick:  # the styles begin here
            return [self._choice_by_pick[one.to]]
        if one.op in (codes.OVER, codes.FAIL):
            return []
        if one.op in (codes.JUMP, codes.NEXT_SEAT):
            return [one.to]
        return [one.to, at + 1] if codes.JUMP < one.op < codes.CHOOSE else [at + 1]

    def reads(self, at: int) -> set[int]:
        one = self.code[at]
        if one.op == codes.CHOOSE:
            return {one.a}
        if one.op in (codes.WITH_ITEM, codes.RANGE):
            return {one.a, one.b, one.c}
        return {one.a, one.b}

    def sets(self, at: int) -> int | None:
        one = self.code[at]
        return one.to if one.op <= codes.THEIRS or one.op >= codes.CHOOSE else None

    def needed(self) -> dict[int, list[int]]:
        """By stop: its live cells, less those that only a style will read."""
        live = {stop: self.program.live_at(stop) for stop in self.stops}
        before = defaultdict(list)
        readers = defaultdict(list)
        for at in range(len(self.code)):
            for there in self.following(at):
                before[there].append(at)
            for cell in self.reads(at):
                readers[cell].append(at)
        where = {}
        for cell in {cell for cells in live.values() for cell in cells}:
            waiting = list(readers[cell])
            where[cell] = set(waiting)
            while waiting:
                for at in before[waiting.pop()]:
                    if at not in where[cell] and self.sets(at) != cell:
                        where[cell].add(at)
                        waiting.append(at)
        return {stop: [cell for cell in live[stop] if stop in where[cell]] for stop in live}
