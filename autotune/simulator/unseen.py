"""What the rules allow, but the games played have not shown.

No number of games can rule out a jackpot that they never drew. The rules can: it has to stand in
them, behind a test, in a list of prizes, or among the outcomes of a draw.
"""

import ast
from collections.abc import Iterator
from functools import cached_property
from typing import cast

import numpy as np

from autotune.core.words import figure
from autotune.process.queries import MOVES, ROUNDS, TURNS, Counter, Query, Tally
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import Machine
from autotune.simulator.bearing import DRAWS, GOES_STRAIGHT_ON, Bearing, is_test

_ENOUGH_DRAWS = 5  # mean times that an outcome comes up: it is then missed once in 150
# These can make a jackpot of one side of a die, with no test. So can dividing by it.
_SINGLE_OUT = (codes.FLOOR_DIVIDE, codes.MODULO, codes.LEAST, codes.MOST, codes.POWER, codes.ITEM)
_LEVEL_OUT = (codes.FLOOR_DIVIDE, codes.LEAST, codes.MOST)
_QUOTED = 60  # characters of the rules
_OR_DEAD = "Play more games, or take out of the rules what can never happen."


class Unseen:
    def __init__(self, bearing: Bearing, machine: Machine, enough: int = 1) -> None:
        """`machine` has the game's numbers. Each way of a test must have come up `enough` times."""
        self.bearing = bearing
        self.code = bearing.code
        self.trace = bearing.trace
        self.machine = machine
        self.enough = enough

    def doubt(self, query: Query) -> str:
        """It completes "<metric> ...". Empty if all that bears on the answer has come up."""
        relevant = self.bearing.on(query)
        parts = [part for part in vars(query).values() if isinstance(part, Tally | Counter)]
        is_length = all(part in (MOVES, TURNS, ROUNDS) for part in parts)
        for at in sorted(relevant & self.bearing.played):
            site = self.bearing.program.sites[at]
            if site.is_written and (what := self._lack(at, relevant, is_length)):
                return (
                    f"may hang on games too rare to have come up: `{site.words[:_QUOTED]}`, on "
                    f"{site.source.where(site.node.lineno)}, {what}"
                )
        return ""

    def _lack(self, at: int, relevant: set[int], is_length: bool) -> str:
        one = self.code[at]
        if is_test(one) and self._has_an_untried_way(at, relevant, is_length):
            if self.trace.jumped[at] and self.trace.went_on[at]:
                return "nearly always came out the same way. Play more games."
            return f"always came out the same way. {_OR_DEAD}"
        if one.op in DRAWS and self._has_a_rare_outcome(at, relevant):
            return "has an outcome that is too unlikely for the games played. Play more games."
        if one.op == codes.ITEM and self._has_a_larger_entry(at):
            return f"never gave the largest entry of its list. {_OR_DEAD}"
        if self._levels_out(at):
            return f"always came to {figure(float(self.trace.lowest[at]))}. {_OR_DEAD}"
        return ""

    def _levels_out(self, at: int) -> bool:
        """It made one result of all that it was given, as `max(0, streak - 20)` may."""
        one = self.code[at]
        if self.trace.lowest[at] != self.trace.highest[at]:
            return False
        varying = [cell in self.bearing.varying for cell in (one.a, one.b)]
        if one.op == codes.MULTIPLY:
            return all(varying)
        return any(varying) and (one.c if one.op == codes.FOLD else one.op) in _LEVEL_OUT

    def _has_an_untried_way(self, at: int, relevant: set[int], is_length: bool) -> bool:
        reads = self.bearing.reads(at)
        if not reads & self.bearing.varying or self._counts_options(at):
            return False
        untried = [at + 1] if self.trace.went_on[at] < self.enough else []
        if self.trace.jumped[at] < self.enough and not self._stands_for_else(at):
            untried.append(self.code[at].to)
        untried = [way for way in untried if not self._is_taken_by_a_link(at, way)]
        # An end by bad luck may come between a stake and its return.
        if is_length or not reads & self._luck:
            untried = [way for way in untried if not self._only_ends(way, relevant)]
        return bool(untried)

    def _counts_options(self, at: int) -> bool:
        """A style isn't asked where there is one option. That test is no rule of the game."""
        node = self.bearing.program.sites[at].node
        match node.value if isinstance(node, ast.Expr) else node:
            case ast.Call(ast.Name("choose")):
                return bool(self.code[at].op == codes.IF_EQUAL)
        return False

    def _is_taken_by_a_link(self, at: int, way: int) -> bool:
        """`a < b < c` is one test to a designer, though two are compiled. Either may fail it."""
        sites = self.bearing.program.sites
        return isinstance(sites[at].node, ast.Compare) and any(
            sites[other].node is sites[at].node
            and is_test(self.code[other])
            and self.code[other].to == way
            and self.trace.jumped[other] >= self.enough
            for other in self.bearing.played
        )

    @cached_property
    def _draws(self) -> list[int]:
        return [at for at in self.bearing.played if self.code[at].op in DRAWS]

    @cached_property
    def _luck(self) -> set[int]:
        """The cells that come straight from the turn's draws."""
        return self.bearing.drawn(self._draws, but=self.bearing.counters)

    def _is_rare(self, draw: int) -> bool:
        return bool(0 < self.trace.rarest[draw] < _ENOUGH_DRAWS)

    def _stands_for_else(self, at: int) -> bool:
        """A last `elif` that always holds, as it does if the cases name all that can come up."""
        one = self.code[at]
        reads = self.bearing.reads(at)
        if self.bearing.program.sites[at].node not in self._last_cases:
            return False
        if reads & self.bearing.drawn(filter(self._is_rare, self._draws)):
            return False
        may_outgrow = one.op in (codes.IF_LESS, codes.IF_NOT_LESS) and bool(
            reads & self.bearing.fed_by(self.bearing.counters)
        )
        return one.to in self.bearing.played and not may_outgrow

    def _only_ends(self, at: int, relevant: set[int]) -> bool:
        """A way that stops the game and adds nothing, such as a limit on turns, hides no prize."""
        found = {at}
        for here in (waiting := [at]):
            if not self._is_part_of_ending(here, relevant):
                return False
            following = set(self.bearing.within_the_turn(here)) - found
            found |= following
            waiting += following
        return any(self.code[here].op == codes.OVER for here in found)

    def _is_part_of_ending(self, at: int, relevant: set[int]) -> bool:
        """Finding out who has won may take tests, a look at each seat, and a lot."""
        one = self.code[at]
        if one.op in GOES_STRAIGHT_ON:
            adds = one.op == codes.TALLY or self.bearing.sets(at) in self.bearing.counters
            # The compiler itself empties the piles at the end.
            return not (adds and at in relevant and self.bearing.program.sites[at].is_written)
        if one.op == codes.NEXT_SEAT:
            return not one.c  # or else another turn begins
        return is_test(one) or one.op in (codes.JUMP, codes.EXPECT, codes.LOT, codes.OVER)

    @cached_property
    def _last_cases(self) -> set[ast.AST]:
        """The tests of each `elif` that has no `else`."""
        tests = set[ast.AST]()
        sources = {site.source for site in self.bearing.program.sites}
        for statement in (statement for source in sources for statement in source.statements):
            for node in ast.walk(statement):
                match node:
                    case ast.If(orelse=[ast.If(test, orelse=[])]):
                        tests.update(ast.walk(test))
        return tests

    def _has_a_rare_outcome(self, at: int, relevant: set[int]) -> bool:
        """Where a draw is only tested, the ways of those tests tell."""
        result = self.bearing.sets(at)
        if not self._is_rare(at) or result is None:
            return False
        fed = self.bearing.fed_by([result])
        uses = [self.code[other] for other in relevant if self.bearing.reads(other) & fed]
        if not self._is_a_plain_die(at):
            is_amount = result not in self.bearing.read_by(relevant)  # a counter, at the end
            return is_amount or any(not is_test(use) and use.op != codes.MOVE for use in uses)
        return any(
            use.op in _SINGLE_OUT or (use.op == codes.DIVIDE and use.b in fed) for use in uses
        )

    def _is_a_plain_die(self, at: int) -> bool:
        """Its faces are 1, 2, 3 and so on, so that none is far from all the others."""
        one = self.code[at]
        if one.op not in (codes.ROLL, codes.ROLL_EACH) or one.a in self.bearing.varying:
            return False
        return bool(self.machine.cells["bottom"][one.a] == codes.WHOLE)

    def _has_a_larger_entry(self, at: int) -> bool:
        """In a list of the file, or one within it, than any that was looked up."""
        one = self.code[at]
        if one.a in self.bearing.varying or one.b not in self.bearing.varying:
            return False
        sizes = dict(self._sizes(one.a))
        looked_up = self.trace.looked_up
        seen = [size for cell, size in sizes.items() if cell < len(looked_up) and looked_up[cell]]
        return bool(seen) and max(sizes.values()) > max(seen)

    def _sizes(self, cell: int) -> Iterator[tuple[int, float]]:
        """Each cell with a number, of a list and those within it, and the size of that number."""
        cells = np.asarray(self.machine.cells)
        found = {cell}
        for one in (waiting := [cell]):
            top, bottom = cells[one].tolist()
            entries = set(range(top, top + codes.EMPTY_LIST - bottom)) - found
            found |= entries
            waiting += entries
            if bottom >= codes.ROUGH:
                number = self.bearing.program.value(self.machine, top, bottom)
                yield one, abs(cast(float, number))
