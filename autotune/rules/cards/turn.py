"""Compiling the turn of a game of rules, which may have tables, piles, roles and teams."""

import ast
from collections.abc import Mapping, Sequence

from autotune.core.errors import suggest
from autotune.rules.assembler import Assembler, Mark
from autotune.rules.book import ROLE, Book
from autotune.rules.cards.fields import Fields
from autotune.rules.cards.piles import PileCalls
from autotune.rules.cards.playing import Playing
from autotune.rules.formulas import Function
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import Probe
from autotune.rules.labels import Labels, label_in
from autotune.rules.program import PileDraw
from autotune.rules.rows import RowTable
from autotune.rules.sides import SeatCalls
from autotune.rules.turn import Target, TurnCompiler


class CardsTurn(TurnCompiler):
    def __init__(self, assembler: Assembler, book: Book, labels: Labels) -> None:
        super().__init__(assembler, book, labels)
        self.fields = Fields(self, book.tables)
        self.piles = PileCalls(self, self.fields)
        self.playing = Playing(self)
        self.seat_calls = SeatCalls(self)
        self.scope |= {name: self.fields.rows(name) for name in book.tables}
        self._plain["len"] = Function(self._len, "len(hand)")
        self._plain["count"] = Function(self.piles.count, 'count(hand, "Gold")', 2, 2)
        self._draws["draw"] = Function(self.piles.draw, "draw(deck)")
        self._acts |= {
            "deal": Function(self.piles.deal, "deal(deck, hand, 5)", 2, 3),
            "put": Function(self.piles.put, "put(card, discard)", 2, 2),
            "take": Function(self.piles.take, "take(card, hand)", 2, 2),
            "play": Function(self.playing.play, "play(card)"),
            "highest_wins": Function(self.seat_calls.highest_wins, "highest_wins(points)", 1, 2),
        }

    @property
    def pile_draws(self) -> Mapping[int, PileDraw]:
        return self.piles.draws

    def start_piles(self, own: bool) -> None:
        for name in self.book.own_piles if own else self.book.piles:
            self.piles.start(("players", "piles", name) if own else ("piles", name), name)

    def deal_roles(self) -> None:
        assert self.book.roles
        self.seat_calls.deal_roles(self.fields.rows(self.book.roles))

    def _after_the_turn(self) -> None:
        self.playing.compile_routines()

    def _before_the_end(self) -> None:
        self.piles.forget()

    def probes(self) -> Mapping[int, Probe]:
        # A probe goes by the nodes of the text, and so needs each to stand in one place.
        return {} if self.playing.repeats_rules else super().probes()

    def _loser(self) -> int:
        return self.seat_calls.loser()

    # Values

    def _value(self, node: ast.expr) -> int:
        if self.piles.is_pile(node):
            return self.piles.as_list(node)
        match node:
            case ast.Attribute(owner, field) if self._is_a_row(owner, field):
                return self.value(owner) if field == "name" else self.fields.read(owner, field)
            case ast.Subscript(inner, row) if self.labels.of(row) and (table := self._table(inner)):
                index = self.fields.index_in(table, row)
                return self.out.compute(codes.ITEM, self.fields.rows(table.name), index)
        return super()._value(node)

    def _table(self, node: ast.expr) -> RowTable | None:
        match node:
            case ast.Name(name) if name in self.book.tables:
                is_covered = self.scope[name] != self.fields.rows(name)
                return None if is_covered else self.book.tables[name]
        return None

    def _is_a_row(self, owner: ast.expr, name: str) -> bool:
        """Or else a player, and the name is of a counter."""
        if not self.book.tables:
            return False
        if self._table(owner) or self.piles.is_pile(owner):
            whole = self.out.site.source.words(owner)
            fix = f"Take one row at a time, as in sum(card.{name} for card in {whole})."
            self.out.fail(f"`{whole}` has many rows, and so no one `{name}`.", fix)
        return bool(self.labels.of(owner))

    def _len(self, node: ast.expr) -> int:
        if self.piles.is_pile(node):
            return self.piles.size(node)
        return self.out.compute(codes.LENGTH, self.value(node))

    def branch(self, node: ast.expr, when: bool, mark: Mark) -> None:
        match node:
            case ast.Compare(card, [ast.In() | ast.NotIn() as op], [pile]) if self.piles.is_pile(
                pile
            ):
                jump = codes.IF_TRUE if when == isinstance(op, ast.In) else codes.IF_FALSE
                with self.out.at(node):
                    self.out.jump(mark, jump, self.piles.count(pile, card))
            case _:
                super().branch(node, when, mark)

    def _check_spelling(self, *sides: ast.expr) -> None:
        """All the rows are known, so any other name is a slip, however unlike them it is."""
        super()._check_spelling(*sides)
        for written, other in (sides, sides[::-1]):
            flags = self.labels.flags_of(other)
            if not flags and not self.labels.tables_of(other):
                continue
            known = self.labels.of(other)
            for label in map(label_in, getattr(written, "elts", [written])):
                if label is None or label in known:
                    continue
                if flags:
                    words = self.out.site.source.words(other)
                    problem = (
                        f'a column of yes and no is 1 or 0, so `{flags[0]}` is never "{label}".'
                    )
                    self.out.fail(problem, f"Write `if {words}` or `if not {words}`.")
                self.out.fail(f'"{label}" can never come up here.', suggest(label, known))

    def _options(self, given: Sequence[ast.expr]) -> int:
        for many in given if given[1:] else ():
            if self._table(many) or self.piles.is_pile(many):
                whole = self.out.site.source.words(many)
                fix = f'Add the other options to it, as in choose({whole} + ["pass"]).'
                self.out.fail(f"all of `{whole}` would be one option.", fix)
        return super()._options(given)

    # What can't be set

    def _target(self, node: ast.expr) -> Target:
        words = self.out.site.source.words(node)
        if self.piles.is_pile(node):
            fix = "Move its cards with deal(), put() and take(), or use another name."
            self.out.fail(f"`{words}` is a pile, and can't be set.", fix)
        name = getattr(node, "id", None) or getattr(node, "attr", None)
        is_field = isinstance(node, ast.Attribute) and self._is_a_row(node.value, node.attr)
        if is_field or self._table(node) or (name == ROLE and self.book.roles):
            self.out.fail(f"`{words}` can't change.", "Keep what changes in a counter.")
        return super()._target(node)
