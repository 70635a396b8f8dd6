"""What a turn reads of each hand that `roll_each` gives, so that hands which play alike are joined.

Most readings are a sum, over the dice, of a score that a die's face and rank decide: the count of
sixes, the highest die, the best three. If all the readings of a hand are such, its scores are
compiled to a *probe*, which `kernels/pools.py` runs. Play never runs one: it rolls every die.
"""

import ast
from collections import ChainMap, defaultdict
from collections.abc import Container, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from autotune.core import limits
from autotune.rules.formulas import Formulas
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import ZERO, Probe
from autotune.rules.scores import DICE, FACE, RANK, HandReading, Score, reading_of

_INSTRUCTIONS_A_NODE = 10  # of a formula, at most: a probe must not take the rules past their limit


class Use(NamedTuple):
    """Where a hand may be read: a name, or the draw itself."""

    node: ast.expr
    at: int  # the next instruction
    cell: int
    scope: ChainMap[str, int]


def _calls_in(tree: ast.AST) -> list[str]:
    return [ast.unparse(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)]


class Prober:
    def __init__(self, turn: Formulas, text: Sequence[ast.stmt], draws: Container[str]) -> None:
        """The whole turn must be compiled. `draws` are the names of the functions that stop."""
        self.turn = turn
        self.out = turn.out
        self.draws = draws
        self.live = turn.out.liveness()
        nodes = [node for statement in text for node in ast.walk(statement)]
        self.parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}

    def probes(self, rolls: Sequence[Use], uses: Sequence[Use]) -> Mapping[int, Probe]:
        """By the instruction that draws."""
        found = {}
        for roll in rolls:
            if probe := self._probe(roll, uses):
                found[roll.at - 1] = probe
        return found

    def _probe(self, roll: Use, uses: Sequence[Use]) -> Probe | None:
        node = roll.node
        is_rising = False
        match self.parents[node]:
            case ast.Call(ast.Name("sorted")) as call:
                node = call
                is_rising = True
        match self.parents[node]:
            case ast.Assign([ast.Name(name)]):
                cell = roll.scope[name]
                if not self.out.is_variable(cell):  # a counter, which a figure may read
                    return None
                held = self._holding(cell, roll.at + is_rising)
                own = [use for use in uses if use.cell == cell and use.at in held]
            case _:
                cell = roll.cell
                own = [roll._replace(node=node)]
                held = self._holding(cell, roll.at)
        readings = [reading_of(use.node, self.parents, is_rising) for use in own]
        known = [reading for reading in readings if reading and self._can_score(reading)]
        # Best play looks a choice's position up, and so must find any hand there.
        if len(known) < len(own) or any(self.out.code[at].op == codes.CHOOSE for at in held):
            return None
        if not self._has_room([score for reading in known for score in reading.scores]):
            return None
        held |= {at for reading in known for at in self._loop_of(reading)}
        probe = self._compile(list(zip(own, known, strict=True)))
        return probe if self._can_run_early(probe, cell, held) else None

    def _holding(self, cell: int, first: int) -> set[int]:
        """The instructions, from this one on, before which the cell's value may still be read."""
        held = set[int]()
        waiting = [first]
        for at in waiting:
            if at not in held and self.out.is_among(cell, self.live[at]):
                held.add(at)
                waiting += [] if self.out.sets(at) == cell else self.out.following(at)
        return held

    def _loop_of(self, reading: HandReading) -> range:
        """The instructions of its `for`, if it has one."""
        own = [at for at, site in enumerate(self.out.sites) if site.node is reading.loop]
        return range(own[0], own[-1] + 1) if own else range(0)

    def _can_score(self, reading: HandReading) -> bool:
        """Not if it draws, nor if the last die of its loop is read afterwards."""
        for score in reading.scores:
            if any(name in self.draws for name in _calls_in(score.formula)):
                return False
            # At a choice within a sum, its terms are still apart.
            if isinstance(score.total, ast.AST) and "choose" in _calls_in(score.total):
                return False
        if not reading.loop:
            return True
        die = self.turn.scope[ast.unparse(reading.loop.target)]
        after = self._loop_of(reading).stop
        return self.out.is_variable(die) and not self.out.is_among(die, self.live[after])

    def _has_room(self, scores: Sequence[Score]) -> bool:
        nodes = 1 + sum(1 for score in scores for _ in ast.walk(score.formula))
        return len(self.out.code) + _INSTRUCTIONS_A_NODE * nodes < limits.INSTRUCTIONS

    def _compile(self, readings: Sequence[tuple[Use, HandReading]]) -> Probe:
        out = self.out
        turn = self.turn
        outer = self.turn.scope
        start = len(self.out.code)
        given = {name: out.cell() for name in (FACE, RANK, DICE)}
        sums = defaultdict[Hashable, int](lambda: ZERO)
        for use, reading in readings:
            for score in reading.scores:
                turn.scope = use.scope.new_child(given | {score.die: given[FACE]})
                sums[score.total] = self._added(sums[score.total], score)
        turn.scope = outer
        out.emit(codes.PAUSE, turn.list_of(list(sums.values()) or [ZERO]))
        out.emit(codes.FAIL)  # nothing goes on from here
        by_rank = given[RANK] in set(self._read_from(start))
        return Probe(start, max(len(sums), 1), by_rank, given[FACE], given[RANK], given[DICE])

    def _added(self, total: int, score: Score) -> int:
        op = codes.SUBTRACT if score.is_taken_off else codes.ADD
        formula = ast.fix_missing_locations(score.formula)
        return self.out.compute(op, total, self.turn.value(formula))

    def _read_from(self, start: int) -> Iterator[int]:
        return (cell for at in range(start, len(self.out.code)) for cell in self.out.reads(at))

    def _can_run_early(self, probe: Probe, hand: int, held: set[int]) -> bool:
        """A probe runs before the draw, so what it reads must not change while the hand is held."""
        code = self.out.code
        if any(one.op == codes.THEIRS for one in code[probe.start :]):
            return False
        if any(code[at].op in (codes.SET_THEIRS, codes.NEXT_SEAT) for at in held):
            return False
        return {hand, *map(self.out.sets, held)}.isdisjoint(self._read_from(probe.start))
