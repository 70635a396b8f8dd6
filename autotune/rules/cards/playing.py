"""`play(card)`: the rows' own rules.

The machine has no stack, so a routine with those rules is compiled for each `play` of the turn.
Where they play cards in their turn, another lies within it, and so on to a limit.
"""

import ast
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from autotune.core import limits
from autotune.core.errors import suggest
from autotune.rules.assembler import Mark
from autotune.rules.cues import PlayingCard
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import NOTHING
from autotune.rules.labels import THIS, Labels, label_in
from autotune.rules.program import Site
from autotune.rules.rows import Row, RowTable
from autotune.rules.turn import TurnCompiler, names_set_in

_ROOM = limits.INSTRUCTIONS // 2  # past this, cards can't play cards any deeper


def cards_played(trees: Iterable[ast.AST]) -> Iterator[ast.expr]:
    """What each `play` is given."""
    for node in (node for tree in trees for node in ast.walk(tree)):
        match node:
            case ast.Call(ast.Name("play"), [card]):
                yield card


def rows_with_rules(card: ast.expr, labels: Labels, tables: Mapping[str, RowTable]) -> list[Row]:
    """Of those that it may be."""
    named = [tables[name] for name in labels.tables_of(card)]
    found = []
    for name in labels.of(card):
        owners = [table for table in named if name in table.index] or list(tables.values())
        found += [table[name] for table in owners if name in table.index and table[name].do]
    return found


@dataclass(eq=False)
class _Routine:
    depth: int
    site: Site  # of its first `play`
    card: int  # this and the next are cells
    caller: int  # an index of `returns`
    entry: Mark = field(default_factory=Mark)
    returns: list[Mark] = field(default_factory=list)
    rows: dict[str, Row] = field(default_factory=dict)
    inner: "_Routine | None" = None


class Playing:
    def __init__(self, turn: TurnCompiler) -> None:
        self.turn = turn
        self.out = turn.out
        self._routines: list[_Routine] = []
        self._within: _Routine | None = None

    @property
    def repeats_rules(self) -> bool:
        """Whether a row's may have been compiled more than once."""
        return len(self._routines) > 1

    def play(self, card: ast.expr) -> int:
        out = self.out
        tables = self.turn.book.tables
        if not tables:
            out.fail("the game has no table.", "Add [tables], with a column `do`.")
        names = [row.name for table in tables.values() for row in table.rows]
        if (name := label_in(card)) is not None and name not in names:
            out.fail(f'there is no row "{name}".', suggest(name, names))
        routine = self._routine()
        for row in rows_with_rules(card, self.turn.labels, tables):
            if routine.rows.setdefault(row.name, row) is not row:
                problem = f'two tables have a row "{row.name}", each with its own `do`.'
                out.fail(problem, "Give those rows different names.")
        out.compute(codes.EXPECT, self.turn.value(card), c=codes.NO_LABEL, to=routine.card)
        self.turn.cue(PlayingCard(routine.card))
        out.move(out.number(len(routine.returns)), routine.caller)
        out.jump(routine.entry)
        routine.returns.append(out.place())
        return NOTHING

    def _routine(self) -> _Routine:
        outer = self._within
        if outer and outer.inner:
            return outer.inner
        depth = outer.depth + 1 if outer else 1
        routine = _Routine(depth, self.out.site, self.out.variable(), self.out.variable())
        self._routines.append(routine)
        if outer:
            outer.inner = routine
        return routine

    def compile_routines(self) -> None:
        """After the turn. The list of them grows meanwhile."""
        turn = self.turn
        outer = turn.scope
        for routine in self._routines:
            self._within = routine
            turn.scope = outer.new_child(self._names_of(routine))
            with self.out.at(routine.site.node, routine.site.source):
                self._compile(routine)
            turn.scope = outer

    def _names_of(self, routine: _Routine) -> dict[str, int]:
        """A name that the turn doesn't have is the card's own: one that it plays can't touch it."""
        names = {} if THIS in self.turn.scope else {THIS: routine.card}
        if routine.depth == 1:
            return names
        known = {node.id for node in self.turn.book.turn.nodes if isinstance(node, ast.Name)}
        known |= self.turn.counters.keys()
        for row in routine.rows.values():
            own = {node.id for node in names_set_in(row.do)} if row.do else set()
            names |= {name: self.out.variable(name) for name in sorted(own - known - names.keys())}
        return names

    def _compile(self, routine: _Routine) -> None:
        out = self.out
        has_room = routine.depth == 1 or (routine.depth <= limits.PLAYS and len(out.code) < _ROOM)
        done = Mark()
        out.place(routine.entry)
        for row in routine.rows.values():
            assert row.do
            other = Mark()
            name = out.constant(self.turn.label(row.name))
            out.jump(other, codes.IF_UNEQUAL, routine.card, name)
            if has_room:
                self.turn.block(row.do.statements, row.do)
            else:
                out.emit(codes.FAIL, out.number(routine.depth - 1), name, codes.DEEP_PLAY)
            out.jump(done)
            out.place(other)
        out.place(done)
        with out.unwritten():
            for number, back in enumerate(routine.returns[:-1]):
                out.jump(back, codes.IF_EQUAL, routine.caller, out.number(number))
            out.jump(routine.returns[-1])
