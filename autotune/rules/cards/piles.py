"""The calls that read and change piles."""

import ast
from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

from autotune.core.errors import suggest
from autotune.rules.assembler import Mark
from autotune.rules.book import Given
from autotune.rules.cards.fields import Fields
from autotune.rules.cues import MovingAll, MovingOne, Way
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import NO_SUCH_ROW, NOTHING, ONE, WHOLE, ZERO
from autotune.rules.program import PileDraw, PilePlace, SlotName
from autotune.rules.rows import Pile, RowTable
from autotune.rules.source import Source
from autotune.rules.turn import TurnCompiler


class _Held(NamedTuple):
    """A pile, and whose it is."""

    place: PilePlace
    pile: Pile
    table: RowTable


class PileCalls:
    def __init__(self, turn: TurnCompiler, fields: Fields) -> None:
        self.turn = turn
        self.out = turn.out
        self.fields = fields
        self.book = turn.book
        self.piles: Mapping[str, Pile] = {**self.book.piles, **self.book.own_piles}
        self.draws: dict[int, PileDraw] = {}  # by instruction

    # Which pile

    def is_pile(self, node: ast.expr) -> bool:
        match node:
            case ast.Name(name) if name in self.piles:
                return self.turn.scope.get(name) == self.turn.counters[name].cell
            case ast.Attribute(owner, name) if name in self.book.own_piles:
                return not self.turn.labels.of(owner)
        return False

    def _held(self, node: ast.expr, looks_inside: bool = True) -> _Held:
        if not self.is_pile(node):
            words = self.out.site.source.words(node)
            fix = suggest(words, self.piles) if self.piles else "Add one to [piles]."
            self.out.fail(f"`{words}` is no pile.", fix)
        if isinstance(node, ast.Attribute):
            held = self._of(node.attr, self.turn.owner(node.value))
        else:
            held = self._of(ast.unparse(node), self.turn.someone(0))
        is_seen = not held.pile.is_hidden or held.place.owner == self.turn.someone(0)
        if looks_inside and self.turn.is_in_a_style and not is_seen:
            words = self.out.site.source.words(node)
            problem = f"a player can't see what is in `{words}`, which is hidden."
            self.out.fail(problem, f"Go by its size, len({words}), or by what they can see.")
        return held

    def _of(self, name: str, owner: int | None) -> _Held:
        pile = self.piles[name]
        place = PilePlace(name, owner if name in self.book.own_piles else None)
        return _Held(place, pile, self.book.tables[pile.of])

    def _get(self, held: _Held) -> int:
        name, owner = held.place
        if owner is None:
            return self.turn.counters[name].cell
        return self.turn.counter_of(owner, name)

    def _set(self, held: _Held, new: int) -> None:
        name, owner = held.place
        if owner is None:
            self.out.into(new, self.turn.counters[name].cell)
        else:
            self.turn.set_counter_of(owner, name, new)

    def _empty(self, held: _Held) -> int:
        return self.out.constant(self.out.entries([(0, WHOLE)] * len(held.table.rows)))

    def start(self, slot: SlotName, name: str) -> None:
        """The mover's, if each player has one."""
        held = self._of(name, self.turn.someone(0))
        start = held.pile.start
        rows = held.table.rows
        if isinstance(start, str):
            copies = [self.fields.cell(held.table, row, start) for row in range(len(rows))]
        else:
            given = {row: self._copies((*slot, "start", row), start[row]) for row in start}
            copies = [given.get(row.name, ZERO) for row in rows]
        self._set(held, self._add(self._empty(held), self.turn.list_of(copies)))

    def _copies(self, slot: SlotName, given: Given) -> int:
        cell = self.turn.define(slot, given)
        if isinstance(given, Source):  # so that a fault names its key
            with self.out.at(given.formula, given):
                self._add(self.turn.list_of([ZERO]), self.turn.list_of([cell]))
        return cell

    def forget(self) -> None:
        """No figure reads a pile at the end, so endings that differ only in those are one."""
        cells = [self.turn.counters[name].cell for name in self.book.piles]
        for name, ahead in product(self.book.own_piles, range(self.book.players)):
            cells.append(self.turn.counter_of(self.turn.someone(ahead), name))
        for cell in cells:
            self.out.move(ZERO, cell)

    # Reading

    def as_list(self, node: ast.expr) -> int:
        held = self._held(node)
        return self.out.compute(codes.SPREAD, self._get(held), self.fields.rows(held.table.name))

    def size(self, node: ast.expr) -> int:
        return self._size(self._held(node, looks_inside=False))

    def _size(self, held: _Held) -> int:
        return self.out.compute(codes.SIZE, self._get(held))

    def count(self, pile: ast.expr, card: ast.expr) -> int:
        """0 for what is no row of its table, such as the option "nothing"."""
        out = self.out
        held = self._held(pile)
        row = self.fields.index_in(held.table, card, may_lack=True)
        if out.is_constant(row):
            return out.compute(codes.ITEM, self._get(held), row)
        copies = out.move(ZERO)
        with out.unwritten():
            out.jump(done := Mark(), codes.IF_EQUAL, row, out.number(NO_SUCH_ROW))
        out.compute(codes.ITEM, self._get(held), row, to=copies)
        out.place(done)
        return copies

    # Moving cards

    def put(self, card: ast.expr, pile: ast.expr) -> int:
        held = self._held(pile)
        row = self.fields.index_in(held.table, card)
        self.turn.cue(MovingOne(Way.PUT, held.place, row))
        copies = self.out.compute(codes.ITEM, self._get(held), row)
        self._set_copies(held, row, self.out.compute(codes.ADD, copies, ONE))
        return NOTHING

    def take(self, card: ast.expr, pile: ast.expr) -> int:
        held = self._held(pile)
        row = self.fields.index_in(held.table, card)
        self.turn.cue(MovingOne(Way.TAKEN, held.place, row))
        self._take(held, row)
        return NOTHING

    def _take(self, held: _Held, row: int) -> None:
        out = self.out
        copies = out.compute(codes.ITEM, self._get(held), row)
        with out.unwritten():
            out.jump(there := Mark(), codes.IF_TRUE, copies)
        card = out.compute(codes.ITEM, self.fields.rows(held.table.name), row)
        out.emit(codes.FAIL, card, c=codes.NO_SUCH_CARD)
        out.place(there)
        self._set_copies(held, row, out.compute(codes.SUBTRACT, copies, ONE))

    def _set_copies(self, held: _Held, row: int, copies: int) -> None:
        self._set(held, self.out.compute(codes.WITH_ITEM, self._get(held), row, copies))

    def draw(self, pile: ast.expr) -> int:
        out = self.out
        held = self._held(pile)
        if held.pile.refill:
            with out.unwritten():
                out.jump(enough := Mark(), codes.IF_TRUE, self._size(held))
            self._refill(held)
            out.place(enough)
        self.turn.insist(self._size(held), codes.NO_CARD)
        card = out.compute(codes.PICK, self.fields.rows(held.table.name), self._get(held))
        self.draws[len(out.code) - 1] = PileDraw(held.place, None)
        self._take(held, self.fields.look_up(card, held.table.index))
        return card

    def deal(self, source: ast.expr, target: ast.expr, count: ast.expr | None = None) -> int:
        out = self.out
        giver = self._held(source)
        taker = self._held(target)
        if giver.table is not taker.table:
            problem = f"these piles hold different tables: `{giver.pile.of}` and `{taker.pile.of}`."
            out.fail(problem, "Deal between piles of the same table.")
        if count is None:
            self._move_all(Way.MOVED, giver, taker)
            return NOTHING
        wanted = self.turn.value(count)
        if giver.pile.refill:
            wanted = self._use_up(giver, taker, wanted)
        cards = out.compute(codes.DEAL, self._get(giver), wanted)
        self.draws[len(out.code) - 1] = PileDraw(giver.place, taker.place)
        self._set(giver, out.compute(codes.WITHOUT_CARDS, self._get(giver), cards))
        self._set(taker, self._add(self._get(taker), cards))
        return NOTHING

    def _use_up(self, giver: _Held, taker: _Held, count: int) -> int:
        """A pile with too few cards deals them all, and is refilled. Gives how many are left."""
        out = self.out
        wanted = out.compute(codes.EXPECT, count, c=codes.NO_WHOLE)
        size = self._size(giver)
        with out.unwritten():
            out.jump(enough := Mark(), codes.IF_NOT_LESS, size, wanted)
        out.compute(codes.SUBTRACT, wanted, size, to=wanted)
        self._move_all(Way.DEALT, giver, taker)
        self._refill(giver)
        out.place(enough)
        return wanted

    def _refill(self, held: _Held) -> None:
        assert held.pile.refill
        self._move_all(Way.REFILLED, self._of(held.pile.refill, held.place.owner), held)

    def _move_all(self, way: Way, giver: _Held, taker: _Held) -> None:
        self.turn.cue(MovingAll(way, giver.place, taker.place))
        cards = self.out.move(self._get(giver))
        self._set(giver, self._empty(giver))
        self._set(taker, self._add(self._get(taker), cards))

    def _add(self, pile: int, cards: int) -> int:
        return self.out.compute(codes.WITH_CARDS, pile, cards)
