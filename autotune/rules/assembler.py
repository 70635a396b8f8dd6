"""Collects instructions and cells, and works out which cells still matter at each stop."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NoReturn

from autotune.core import limits
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import EMPTY_LIST, UNSET, ZERO, Instruction
from autotune.rules.program import Site, cell_of
from autotune.rules.source import Source

Contents = tuple[int, int]  # of a cell
_GO_ELSEWHERE = (codes.JUMP, codes.NEXT_SEAT, codes.OVER, codes.FAIL)


@dataclass(eq=False)
class Mark:
    """A place in the code to jump to."""

    at: int | None = None


class Assembler:
    def __init__(self, source: Source) -> None:
        self.code: list[Instruction] = []
        self.sites: list[Site] = []
        self.cells: list[Contents] = [(0, 1), (1, 1), (0, UNSET), (0, EMPTY_LIST), (1, 1)]
        self.names: dict[int, str] = {}
        self.site = Site(source, ast.Pass(lineno=1, col_offset=0, end_lineno=0), 0)
        self._constants = {self.cells[cell]: cell for cell in (ZERO, codes.ONE, codes.NO_ENTRIES)}
        self._variables: dict[int, int] = {}  # the bit of each, by cell
        self._jumps: dict[int, Mark] = {}
        self._fresh: int | None = None  # a cell that only the last instruction sets

    @contextmanager
    def at(self, node: ast.expr | ast.stmt, source: Source | None = None) -> Iterator[None]:
        outer = self.site
        loop = node.lineno if isinstance(node, ast.While) else 0 if source else outer.loop
        self.site = Site(source or outer.source, node, loop)
        yield
        self.site = outer

    @contextmanager
    def unwritten(self) -> Iterator[None]:
        """For the compiler's own tests within a call, which are no cases of the designer's."""
        node = copy(self.site.node)
        node.end_lineno = 0
        with self.at(node):
            yield

    def fail(self, problem: str, fix: str) -> NoReturn:
        self.site.source.fail(self.site.node.lineno, problem, fix)

    # Cells

    def cell(self, contents: Contents = (0, UNSET), name: str = "") -> int:
        """One that is no part of a position, unless it is a counter's."""
        self.names |= {len(self.cells): name} if name else {}
        self.cells.append(contents)
        return len(self.cells) - 1

    def variable(self, name: str = "") -> int:
        """A cell that lasts until the turn ends."""
        self._variables[len(self.cells)] = 1 << len(self._variables)
        return self.cell(name=name)

    def constant(self, contents: Contents) -> int:
        if contents not in self._constants:
            self._constants[contents] = self.cell(contents)
        return self._constants[contents]

    def number(self, number: int | Fraction) -> int:
        return self.constant(cell_of(number))

    def is_constant(self, cell: int) -> bool:
        return self._constants.get(self.cells[cell]) == cell

    def entries(self, contents: Sequence[Contents]) -> Contents:
        """A list of these."""
        self.cells += contents
        return len(self.cells) - len(contents), EMPTY_LIST - len(contents)

    # Instructions

    def emit(self, op: int, a: int = ZERO, b: int = ZERO, c: int = 0, to: int = ZERO) -> None:
        if len(self.code) == limits.INSTRUCTIONS:
            problem = f"the rules come to over {limits.INSTRUCTIONS:,} instructions."
            self.fail(problem, "Use fewer or shorter formulas.")
        self.code.append(Instruction(op, to, a, b, c))
        self._fresh = None
        self.sites.append(self.site)

    def compute(self, op: int, a: int, b: int = ZERO, c: int = 0, to: int | None = None) -> int:
        self.emit(op, a, b, c, result := self.variable() if to is None else to)
        self._fresh = result if to is None else None
        return result

    def into(self, cell: int, to: int) -> int:
        """Like `move`, from a cell that is not read again: what just set it sets `to` instead."""
        if cell != self._fresh or cell in self.names:
            return self.move(cell, to)
        self.code[-1].to = to
        self._fresh = None
        return to

    def move(self, cell: int, to: int | None = None) -> int:
        return self.compute(codes.MOVE, cell, to=to)

    def jump(
        self, mark: Mark, op: int = codes.JUMP, a: int = ZERO, b: int = ZERO, c: int = 0
    ) -> None:
        self._jumps[len(self.code)] = mark
        self.emit(op, a, b, c)

    def place(self, mark: Mark | None = None) -> Mark:
        mark = mark or Mark()
        mark.at = len(self.code)
        self._fresh = None
        return mark

    def linked(self) -> list[Instruction]:
        for at, mark in self._jumps.items():
            assert mark.at is not None
            self.code[at].to = mark.at
        for at in [*self._jumps] * 2:  # a jump to a jump goes straight on
            one = self.code[at]
            there = self.code[self.code[at].to]
            if there.op == codes.JUMP:
                one.to = there.to
            elif one.op == codes.JUMP and there.op == codes.NEXT_SEAT:
                self.code[at] = replace(there)
        return self.code

    def reads(self, at: int) -> tuple[int, ...]:
        one = self.code[at]
        return (one.a, one.b, one.c) if one.op in (codes.WITH_ITEM, codes.RANGE) else (one.a, one.b)

    def sets(self, at: int) -> int | None:
        return None if at in self._jumps or self.code[at].to == ZERO else self.code[at].to

    def following(self, at: int) -> list[int]:
        """The instructions that can come next. A mark with no place yet is the end of the code."""
        ways = [] if self.code[at].op in _GO_ELSEWHERE else [at + 1]
        if mark := self._jumps.get(at):
            ways.append(len(self.code) if mark.at is None else mark.at)
        return ways

    def liveness(self) -> list[int]:
        """Before each instruction, as bits: the variables that may be read before they are set.

        Nothing is read after the end of the code, or at a mark that has no place yet.
        """
        bit = self._variables.get
        end = len(self.code)
        facts = [(at, self.following(at), self.sets(at), self.reads(at)) for at in range(end)]
        live = [0] * (end + 1)
        changed = True
        while changed:
            changed = False
            for at, following, written, read in reversed(facts):
                after = 0
                for there in following:
                    after |= live[there]
                after &= ~bit(written or ZERO, 0)
                for cell in read:
                    after |= bit(cell, 0)
                changed = changed or after != live[at]
                live[at] = after
        return live

    def is_variable(self, cell: int) -> bool:
        return cell in self._variables

    def is_among(self, cell: int, bits: int) -> bool:
        return bool(bits & self._variables[cell])

    def cells_in(self, bits: int) -> list[int]:
        return [cell for cell, bit in self._variables.items() if bits & bit]

    def list_live(self) -> list[int]:
        """The machine's `live`. Each stop is pointed at its part."""
        listed: list[int] = []
        for one, bits in zip(self.code, self.liveness(), strict=False):
            if one.op >= codes.CHOOSE:
                one.c = len(listed)
                cells = self.cells_in(bits)
                listed += [len(cells), *cells]
        return listed
