"""Compiling what is about all the seats at once: their roles, and which of them wins."""

import ast

from autotune.rules.assembler import Mark
from autotune.rules.book import ROLE
from autotune.rules.cues import Scoring
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import LOST, NO_ENTRIES, ONE, SEAT, ZERO
from autotune.rules.source import names_in
from autotune.rules.turn import TurnCompiler


class SeatCalls:
    def __init__(self, turn: TurnCompiler) -> None:
        self.turn = turn
        self.out = turn.out
        self.book = turn.book

    def deal_roles(self, rows: int) -> None:
        """The turn doesn't pass between the lots, since a position may leave out whose it is."""
        out = self.out
        left = out.move(rows)
        for ahead in range(self.book.players):
            role = self.turn.counter_of(self.turn.someone(ahead), ROLE)
            out.compute(codes.LOT, left, to=role)
            others = out.move(NO_ENTRIES)
            with self.turn.each_in(left) as loop:
                out.jump(loop.go_on, codes.IF_EQUAL, loop.entry, role)
                out.compute(codes.APPEND, others, loop.entry, to=others)
            left = others
        out.move(ONE, SEAT)

    def loser(self) -> int:
        """The cell with the winner, if the mover's side loses."""
        out = self.out
        sides = self.book.sides
        if len(sides) == 1:
            return LOST
        if len(sides) > 2:
            out.emit(codes.FAIL, c=codes.WHO_WINS)
        if len(sides) > 2 or self.book.players == 2:
            return self.turn.someone(1)
        # The next seat may be of the mover's own team.
        rivals = [sides[seat in sides[0]][0] - seat for seat in range(self.book.players)]
        by_seat = self.turn.list_of([ZERO, *map(self.turn.someone, rivals)])
        self.turn.reads_seat = True
        return out.compute(codes.ITEM, by_seat, SEAT)

    def highest_wins(self, formula: ast.expr, name: ast.expr | None = None) -> int:
        out = self.out
        self._check_differs(formula)
        scores = self._by_seat(formula)
        self.turn.cue(Scoring(scores))
        with out.unwritten():
            highest = out.compute(codes.FOLD, scores, c=codes.MOST)
            leaders = out.move(NO_ENTRIES)
            for ahead in range(self.book.players):
                score = out.compute(codes.ITEM, scores, out.number(ahead))
                out.jump(behind := Mark(), codes.IF_LESS, score, highest)
                out.compute(codes.APPEND, leaders, self.turn.someone(ahead), to=leaders)
                out.place(behind)
            winner = out.compute(codes.ITEM, leaders, ZERO)
            out.jump(sole := Mark(), codes.IF_EQUAL, out.compute(codes.LENGTH, leaders), ONE)
        out.compute(codes.LOT, leaders, to=winner)
        out.place(sole)
        return self.turn.end("win", winner, name)

    def _by_seat(self, formula: ast.expr) -> int:
        """Its values, from the mover's on. The seats go round once, and take no turn."""
        out = self.out
        scores = out.move(NO_ENTRIES)
        again = out.place()
        with self.turn.without_draws():
            out.compute(codes.APPEND, scores, self.turn.value(formula), to=scores)
        with out.unwritten():
            out.jump(passed := Mark(), codes.NEXT_SEAT)
            out.place(passed)
            seats = out.number(self.book.players)
            out.jump(again, codes.IF_LESS, out.compute(codes.LENGTH, scores), seats)
        return scores

    def _check_differs(self, formula: ast.expr) -> None:
        own = {"seat", *self.book.own_names}
        has_dot = any(getattr(node, "attr", "") in own for node in ast.walk(formula))
        if self.book.players > 1 and not has_dot and own.isdisjoint(names_in(formula)):
            problem = "this is the same for every seat, so each game would be a tie."
            self.out.fail(problem, "Work it out from the players' own counters or piles.")
