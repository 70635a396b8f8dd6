"""Compiling the turn of a pawn's game: it does what its host asks for, and holds the effects."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from autotune.games.hosted.kernels import cells, requests
from autotune.rules.assembler import Assembler, Mark
from autotune.rules.book import Book
from autotune.rules.formulas import Function
from autotune.rules.hands import Prober, Use
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import LOST, NOBODY, NOTHING, ONE, ZERO, Probe
from autotune.rules.labels import Labels
from autotune.rules.source import Source
from autotune.rules.turn import TurnCompiler

BANKRUPT = " bankrupt"  # the label of that ending


def move_counter(field: str) -> str:
    """The name of a field of `Move`. It has a space, so no text can use it."""
    return f"the {field} of the move"


class HostedTurn(TurnCompiler):
    def __init__(self, assembler: Assembler, book: Book, labels: Labels) -> None:
        super().__init__(assembler, book, labels)
        self._acts |= {
            "move": Function(lambda steps: self._add_to("pushed", steps), "move(-3)"),
            "miss_turns": Function(lambda turns: self._add_to("missed", turns), "miss_turns(1)"),
            "roll_again": Function(lambda: self._set("again", 1), "roll_again()", 0, 0),
        }
        self._following = ZERO  # the cell of what the host says comes next
        self._answered = Mark()
        self._effect_ends = Mark()
        self._rolls_of: dict[Source, Sequence[Use]] = {}

    def set_up(self) -> None:
        self.out.compute(codes.HOST, ZERO, c=requests.SET_OUT)

    def compile(self) -> None:
        out = self.out
        self.functions = self._plain | self._draws
        own_names = self._declare(self.book.effects)
        self.reads_seat = False  # it may have been read for a counter's start
        self._following = out.variable()
        self._ask(requests.SEATED)
        out.place(self._answered)
        with self._if_next(requests.MOVES):
            die = out.compute(codes.HOST, ZERO, c=requests.DIE)
            self.move_at = len(out.code)
            self._ask(requests.ROLLED, out.compute(codes.ROLL, die))
        out.jump(self.next_turn, codes.IF_EQUAL, self._following, out.number(requests.PASSES))
        with self._if_next(requests.GOES_ON):
            self._ask(requests.ROLLED, ONE)
        with self._if_next(requests.DRAWS):
            die = out.compute(codes.HOST, ZERO, c=requests.DIE)
            self._ask(requests.ROLLED, out.compute(codes.ROLL, die))
        with self._if_next(requests.PAUSES):
            out.emit(codes.PAUSE, ONE)
            self._ask(requests.PAUSED)
        for cell in own_names:
            out.emit(codes.CLEAR, to=cell)
        if self.book.host_chooses:
            self._compile_choice()
        for number, effect in enumerate(self.book.effects, 1):
            with self._if_next(requests.EFFECTS + number):
                self._compile_effect(effect)
        self._compile_endings()

    def probes(self) -> Mapping[int, Probe]:
        found: dict[int, Probe] = {}
        for effect, rolls in self._rolls_of.items():
            with self.out.at(effect.statements[0], effect):
                prober = Prober(self, effect.statements, self._draws)
                found |= prober.probes(rolls, list(self._uses))
        return found

    @contextmanager
    def _if_next(self, answer: int) -> Iterator[None]:
        otherwise = Mark()
        self.out.jump(otherwise, codes.IF_UNEQUAL, self._following, self.out.number(answer))
        yield
        self.out.place(otherwise)

    def _ask(self, request: int, given: int = ZERO) -> None:
        """And go on with whatever the host says comes next."""
        self.out.compute(codes.HOST, given, c=request, to=self._following)
        self.out.jump(self._answered)

    def _compile_choice(self) -> None:
        with self._if_next(requests.CHOOSES):
            options = self.out.compute(codes.HOST, ZERO, c=requests.OPTIONS)
            self._ask(requests.CHOSEN, self.choice(options))

    def _compile_effect(self, effect: Source) -> None:
        known_rolls = len(self._rolls)
        self._effect_ends = Mark()
        self.block(effect.statements, effect)
        self.out.place(self._effect_ends)
        with self.out.at(effect.statements[0], effect):  # where a fault of the whole text shows
            self._ask(requests.ACTED)
        if rolls := self._rolls[known_rolls:]:
            self._rolls_of[effect] = rolls

    def _compile_endings(self) -> None:
        with self._if_next(requests.WON):
            self._game_over("win", self.out.compute(codes.HOST, ZERO, c=requests.WINNER))
        with self._if_next(requests.LOST):
            self._game_over("lose", LOST)
        with self._if_next(requests.BANKRUPT):
            self._game_over(BANKRUPT, LOST)
        self._game_over("end", NOBODY)

    def _game_over(self, ending: str, winner: int) -> None:
        self.endings.append(ending)
        self.out.emit(codes.OVER, self.out.constant(self.label(ending)), winner)

    # What an effect can call

    def call(self, node: ast.Call, functions: Mapping[str, Function]) -> int:
        if isinstance(node.func, ast.Attribute) and node.func.attr in self._acts:
            problem = f"`{node.func.attr}` is only for the player whose turn it is."
            fix = "Of another player, you can change `square`, `money` and their counters."
            self.out.fail(problem, f"{fix} Write, say, opponent.square = 1.")
        return super().call(node, functions)

    def no_function(self, name: str) -> tuple[str, str]:
        problem, fix = super().no_function(name)
        if name in ("draw", "deal", "put", "take", "count", "play", "highest_wins"):
            return f"a board has no `{name}`.", "Write the game as [rules], which can have piles."
        if fix.startswith("Use one of"):
            fix = "An effect can use move, miss_turns, roll_again, roll, choose, tally and more."
        return problem, fix

    def _set(self, field: str, number: int) -> int:
        self.out.move(self.out.number(number), self.scope[move_counter(field)])
        return NOTHING

    def _add_to(self, field: str, amount: ast.expr) -> int:
        cell = self.scope[move_counter(field)]
        whole = self.out.compute(codes.EXPECT, self.value(amount), c=codes.NO_WHOLE)
        self.out.compute(codes.ADD, cell, whole, to=cell)
        return NOTHING

    def _end_turn(self) -> int:
        self._set("again", 0)
        self.out.jump(self._effect_ends)
        return NOTHING

    def end(self, usual: str, winner: int, name: ast.expr | None = None) -> int:
        """The move's amounts are settled first, so the host ends the game."""
        if name:
            self._tally(name)
        if usual == "win":
            self.out.compute(codes.HOST, winner, c=requests.WIN)
        else:
            self._set("fate", cells.LOSES if usual == "lose" else cells.ENDS)
        self.out.jump(self._effect_ends)
        return NOTHING
