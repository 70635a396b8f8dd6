"""Compiling a turn: its statements, and the calls that draw, choose, tally and end."""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple, cast

from autotune.core.errors import MISSPELT, InputError, nearest, suggest
from autotune.rules.assembler import Assembler, Mark
from autotune.rules.book import Book, Chances, formulas_of
from autotune.rules.cues import Cue
from autotune.rules.formulas import ANY_COUNT, Formulas, Function, Loop
from autotune.rules.hands import Prober, Use
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import LOST, NOBODY, NOTHING, ONE, SEAT, ZERO, Probe
from autotune.rules.labels import OPTIONS, Labels, label_in
from autotune.rules.program import CounterCell, PileDraw
from autotune.rules.refusals import refusal
from autotune.rules.source import Source, names_in

GIVEN_NAMES = ("seat", "players", "opponent")


class Target(NamedTuple):
    """What can stand before an =."""

    get: Callable[[], int]
    set: Callable[[int], object]
    cell: int | None = None  # if it is a plain name


def names_set_in(text: Source) -> list[ast.Name]:
    inner = {node.target for node in text.nodes if isinstance(node, ast.comprehension)}
    return [
        node
        for node in text.nodes
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node not in inner
    ]


class TurnCompiler(Formulas):
    def __init__(self, assembler: Assembler, book: Book, labels: Labels) -> None:
        super().__init__(assembler, book.numbers, labels)
        self.counters: dict[str, CounterCell] = {}
        self.book = book
        self.played: Sequence[Source] = ()  # the rules of the rows that can be played
        self.is_in_a_style = False
        self.next_turn = Mark()
        # What the turn has, in the order of its text.
        self.dice: dict[str, Chances] = {}
        self.tallies: list[str] = []
        self.endings: list[str] = []
        self.ways_to_end: set[str] = set()  # of "win", "lose" and "end"
        self.options: list[str] = []
        self.questions: dict[int, str] = {}  # by instruction
        self.asked: dict[str, list[str]] = {}  # by question: its labels
        self.reads_seat = self.chooses = False
        self.move_at = codes.EVERY_DRAW
        self._loops: list[Loop] = []
        self._rolls: list[Use] = []  # of `roll_each`
        self._uses: list[Use] = []  # of any name
        self._plain = self.functions = self.functions | {
            "player": Function(self._player, "player(1)")
        }
        self._draws = {
            "roll": Function(self._roll, 'roll("d6")'),
            "roll_each": Function(self._roll_each, 'roll_each(3, "d6")', 2, 2),
            "chance": Function(
                lambda p: self.out.compute(codes.CHANCE, self.value(p)), "chance(0.25)"
            ),
            "pick": Function(self._pick, 'pick({"key": 1, "gem": 3})'),
            "choose": Function(self._choose, 'choose("roll", "hold")', 1, ANY_COUNT, "ask"),
        }
        self._acts = {
            "tally": Function(self._tally, 'tally("gems", 5)', 1, 2),
            "end_turn": Function(self._end_turn, "end_turn()", 0, 0),
            "win": Function(self._win, 'win(opponent, "Knocked out")', 0, 2),
            "lose": Function(self._lose, 'lose("Dead")', 0, 1),
            "end": Function(partial(self.end, "end", NOBODY), 'end("Time is up")', 0, 1),
        }

    @property
    def pile_draws(self) -> Mapping[int, PileDraw]:
        return {}

    def deal_roles(self) -> None:
        """Before anything starts. Only a game of rules has any, and piles."""

    def start_piles(self, own: bool) -> None:
        """The shared ones, or the mover's own."""

    def _after_the_turn(self) -> None:
        """Code that the turn jumps to."""

    def cue(self, cue: Cue) -> None:
        """Just before it happens. Only a game that is told makes anything of it."""

    def _before_the_end(self) -> None:
        """Code that runs once the winner is known."""

    def set_up(self) -> None:
        """Whatever else must be done before the first turn, once the counters have started."""

    def compile(self) -> None:
        turn = self.book.turn
        self.functions = self._plain | self._draws
        self._declare([turn, *self.played])
        self._ending, self._winner, self._over = self.out.variable(), self.out.variable(), Mark()
        self.reads_seat = False  # it may have been read for a counter's start
        self.block(turn.statements, turn)
        self.out.jump(self.next_turn)
        self._after_the_turn()
        self.out.place(self._over)
        self._before_the_end()
        self.out.emit(codes.OVER, self._ending, self._winner)

    def probes(self) -> Mapping[int, Probe]:
        """Compile them after all else, where play never comes."""
        if not self._rolls:
            return {}
        texts = [self.book.turn, *self.played]
        prober = Prober(self, [one for text in texts for one in text.statements], self._draws)
        return prober.probes(self._rolls, list(self._uses))

    def _declare(self, texts: Sequence[Source]) -> list[int]:
        """Any name that is set, and is no counter, lasts until the turn ends. Gives their cells."""
        statements = [statement for text in texts for statement in text.statements]
        styles = [text.formula for text in formulas_of(self.book.styles)]
        read = {name for tree in (*statements, *styles) for name in names_in(tree)}
        counters = [*self.book.counters, *self.book.own_counters]
        cells = []
        for text in texts:
            for node in names_set_in(text):
                if node.id in self.scope:
                    continue
                if node.id not in read and nearest(node.id, counters, MISSPELT):
                    problem = f"`{node.id}` is no counter, and is never read."
                    text.fail(node.lineno, problem, suggest(node.id, counters))
                self.scope[node.id] = self.out.variable(node.id)
                cells.append(self.scope[node.id])
        return cells

    def named(self, name: str) -> int:
        self.reads_seat |= name == "seat"
        if name == "opponent" and self.book.players == 1:
            self.out.fail("there is no opponent.", "Add [players] with count = 2.")
        return super().named(name)

    def _value(self, node: ast.expr) -> int:
        cell = super()._value(node)
        if isinstance(node, ast.Name):
            self._note_use(node, cell)
        return cell

    def _note_use(self, node: ast.expr, cell: int) -> None:
        self._uses.append(Use(node, len(self.out.code), cell, self.scope))

    def no_function(self, name: str) -> tuple[str, str]:
        if name in self._acts:
            return f"`{name}` gives no value.", "Put it on a line of its own in the turn."
        if name in self._draws:
            return f"`{name}` can be used only in the turn.", "Write a number here."
        if nearest(name, self._acts, MISSPELT):
            return f"there is no function `{name}`.", suggest(name, self._acts)
        return super().no_function(name)

    # Statements

    def block(self, statements: Iterable[ast.stmt], source: Source | None = None) -> None:
        for statement in statements:
            with self.out.at(statement, source):
                self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        out = self.out
        match node:
            case ast.Pass():
                pass
            case ast.Assign([one], value) if isinstance(one, ast.Name) or self._is_fixed(one):
                self.value(value, self._target(one).cell)
            case ast.Assign(targets, value):
                cell = out.move(self.value(value))
                for one in targets:
                    self._target(one).set(cell)
            case ast.AugAssign(one, op, value):
                target = self._target(one)
                result = out.compute(
                    self.arithmetic(op), target.get(), self.value(value), to=target.cell
                )
                if target.cell is None:
                    target.set(result)
            case ast.If():
                self._if(node)
            case ast.While(test, body, []):
                loop = Loop(ZERO, out.place(), Mark())
                self.branch(test, False, loop.leave)
                self._loop(loop, body)
                out.jump(loop.go_on)
                out.place(loop.leave)
            case ast.For(one, over, body, []):
                with self.each(over) as loop:
                    self._target(one).set(loop.entry)
                    self._loop(loop, body)
            case ast.Break() | ast.Continue():
                if not self._loops:
                    out.fail("this is in no loop.", "To end the turn, write end_turn().")
                loop = self._loops[-1]
                out.jump(loop.leave if isinstance(node, ast.Break) else loop.go_on)
            case ast.Expr(ast.Call() as call):
                self.call(call, self.functions | self._acts)
            case ast.Expr(ast.Name(name)) if name in self._acts:
                out.fail(f"`{name}` needs its brackets.", f"Write {name}().")
            case _:
                out.fail(*refusal(node))

    def _if(self, node: ast.If) -> None:
        rest: list[ast.stmt] = [node]
        done = Mark()
        while len(rest) == 1 and isinstance(case := rest[0], ast.If):
            self.branch(case.test, False, otherwise := Mark())
            self.block(case.body)
            if rest := case.orelse:
                self.out.jump(done)
            self.out.place(otherwise)
        self.block(rest)
        self.out.place(done)

    def _loop(self, loop: Loop, body: Iterable[ast.stmt]) -> None:
        self._loops.append(loop)
        self.block(body)
        self._loops.pop()

    def _target(self, node: ast.expr) -> Target:
        out = self.out
        match node:
            case ast.Name(name):
                if name in self.numbers or name in GIVEN_NAMES:
                    fix = "Move it from [numbers] to [counters], or use another name."
                    out.fail(
                        f"`{name}` can't change.",
                        fix if name in self.numbers else "Use another name.",
                    )
                cell = self.named(name)

                def get() -> int:
                    self._note_use(node, cell)
                    return cell

                return Target(get, lambda new: out.move(new, cell), cell)
            case ast.Subscript(inner, index):
                outer = self._target(inner)
                at = self.index(entries := outer.get(), index)

                def set_entry(new: int) -> None:
                    changed = out.compute(codes.WITH_ITEM, entries, at, new, outer.cell)
                    if outer.cell is None:
                        outer.set(changed)

                return Target(lambda: out.compute(codes.ITEM, entries, at), set_entry)
            case ast.Attribute(owner, name):
                self._own_counter(name)
                player = self.owner(owner)
                return Target(
                    lambda: self.counter_of(player, name),
                    lambda new: self.set_counter_of(player, name, new),
                    self._fixed_cell(player, name),
                )
            case ast.Tuple() | ast.List():
                out.fail("only one name can be set at a time.", "Give each a line of its own.")
        out.fail(*refusal(node))

    # Players

    def _own_counter(self, name: str) -> int:
        own = self.book.own_names
        if name not in own:
            written = [one for one in own if one.isidentifier()]  # a host's own are not
            fix = suggest(name, written) if written else "Add it to [players.counters]."
            self.out.fail(f"the players have no counter `{name}`.", fix)
        return own.index(name)

    def theirs(self, owner: ast.expr, name: str) -> int:
        self._own_counter(name)
        return self.counter_of(self.owner(owner), name)

    def owner(self, node: ast.expr) -> int:
        """The cell with a player. It is a constant where the text tells who, as for `player(2)`."""
        ahead = self._seats_ahead(node)
        return self.value(node) if ahead is None else self.someone(ahead)

    def _seats_ahead(self, node: ast.expr) -> int | None:
        match node:
            case ast.Name("opponent") if self.named("opponent") == self.someone(1):
                return 1
            case ast.Call(ast.Name("player"), [seats], []):
                ahead = self.literal(seats)
                return ahead if isinstance(ahead, int) else None
        return None

    def _is_fixed(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Attribute) and self._seats_ahead(node.value) is not None

    def _fixed_cell(self, player: int, name: str) -> int | None:
        ahead, kind = self.out.cells[player]
        if kind != codes.IS_PLAYER:
            return None
        return self.counters[name].cell + ahead * len(self.book.own_names)

    def counter_of(self, player: int, name: str) -> int:
        fixed = self._fixed_cell(player, name)
        return fixed or self.out.compute(codes.THEIRS, player, c=self._own_counter(name))

    def set_counter_of(self, player: int, name: str, new: int) -> None:
        if fixed := self._fixed_cell(player, name):
            self.out.move(new, fixed)
        else:
            self.out.emit(codes.SET_THEIRS, player, new, self._own_counter(name))

    def _player(self, seats: ast.expr) -> int:
        return self.out.compute(codes.PLAYER, self.value(seats))

    def someone(self, ahead: int) -> int:
        return self.out.constant((ahead % self.book.players, codes.IS_PLAYER))

    # Draws and choices

    def _die(self, node: ast.expr) -> int:
        for notation in self.labels.of(node):
            try:
                self.dice[notation] = self.book.chances_of(notation)
            except InputError as error:
                if label_in(node) is not None:  # any other may be a face
                    self.out.fail(error.problem, error.fix)
        return self.value(node)

    def _roll(self, die: ast.expr) -> int:
        return self.out.compute(codes.ROLL, self._die(die))

    def _roll_each(self, count: ast.expr, die: ast.expr) -> int:
        dice = self.value(count)
        hand = self.out.compute(codes.ROLL_EACH, self._die(die), dice)
        call = cast(ast.expr, self.out.site.node)
        self._rolls.append(Use(call, len(self.out.code), hand, self.scope))
        return hand

    def _pick(self, table: ast.expr) -> int:
        out = self.out
        match table:
            case ast.Name(name) if isinstance(given := self.numbers.get(name), dict):
                faces = out.constant(out.entries(list(map(self.label, given))))
                return out.compute(codes.PICK, faces, self.scope.maps[-1][name])
            case ast.Dict(keys, weights) if keys and all(keys):
                written = [label for key in keys if key and (label := label_in(key))]
                if len(set(written)) < len(written):
                    out.fail("a label is given twice.", "Keep one, with the sum of their weights.")
                pairs = [
                    (self.value(k), self.value(w)) for k, w in zip(keys, weights, strict=True) if k
                ]
                return out.compute(codes.PICK, *map(self.list_of, zip(*pairs, strict=True)))
        out.fail("`pick` takes labels with weights.", 'Write pick({"key": 1, "gem": 3}).')

    def _choose(self, *given: ast.expr, ask: ast.expr | None = None) -> int:
        labels = [label for option in given for label in self.labels.of(option)]
        self.options += labels
        question = label_in(ask) if ask else None
        if ask and not (question and question.isidentifier()):
            fix = 'Write one word in quotes, as in choose(hand, ask="play").'
            self.out.fail("`ask` needs the name of the question.", fix)
        options = self._options(given)
        chosen = self.choice(options, question)
        if question:
            self.questions[len(self.out.code) - 1] = question
            self.asked.setdefault(question, []).extend(labels)
            self.out.emit(codes.ANSWERED, options, chosen, list(self.asked).index(question))
        return chosen

    def _options(self, given: Sequence[ast.expr]) -> int:
        out = self.out
        cells = list(dict.fromkeys(map(self.value, given)))
        options = (
            self.list_of(cells) if given[1:] or isinstance(given[0], ast.Constant) else cells[0]
        )
        if not (given[1:] and out.is_constant(options)):
            options = out.compute(codes.DISTINCT, options)
            self.insist(options, codes.NO_OPTION)
        return options

    def choice(self, options: int, question: str | None = None) -> int:
        self.chooses = True
        return self.out.compute(codes.CHOOSE, options, self._styled(options, question))

    def insist(self, cell: int, fault: int, a: int = ZERO, b: int = ZERO) -> None:
        self.out.jump(fine := Mark(), codes.IF_TRUE, cell)
        self.out.emit(codes.FAIL, a, b, fault)
        self.out.place(fine)

    @contextmanager
    def without_draws(self) -> Iterator[None]:
        outer = self.functions
        self.functions = self._plain
        yield
        self.functions = outer

    def _styled(self, options: int, question: str | None) -> int:
        """The option that the mover's style gives. A style isn't asked where there is only one."""
        out = self.out
        styles = self.book.styles
        done = Mark()
        if not any(styles):
            return NOTHING
        picked = out.compute(codes.CLEAR, ZERO)
        outer = self.scope
        out.jump(done, codes.IF_EQUAL, out.compute(codes.LENGTH, options), ONE)
        self.scope = self.scope.new_child({} if OPTIONS in self.scope else {OPTIONS: options})
        self.is_in_a_style = True
        for style in filter(None, dict.fromkeys(styles)):
            other = Mark()
            for seat in (seat for seat, own in enumerate(styles, 1) if own is not style):
                out.jump(other, codes.IF_EQUAL, SEAT, out.number(seat))
                self.reads_seat = True
            text = style.formula_for(question)
            with out.at(text.formula, text), self.without_draws():
                self.value(text.formula, picked)
                offered = out.compute(codes.CONTAINS, options, picked)
                self.insist(offered, codes.NOT_OFFERED, options, picked)
            out.place(other)
        self.is_in_a_style = False
        self.scope = outer
        out.place(done)
        return picked

    # Calls that give no value

    def _name(self, node: ast.expr, names: list[str], example: str) -> int:
        cell = self.value(node)
        if not (labels := self.labels.of(node)) or not all(map(str.strip, labels)):
            self.out.fail("a name in quotes is needed here.", f"Write it as in {example}.")
        names += labels
        return cell

    def _tally(self, name: ast.expr, amount: ast.expr | None = None) -> int:
        label = self._name(name, self.tallies, 'tally("gems", 5)')
        self.out.emit(codes.TALLY, label, self.value(amount) if amount else ONE)
        return NOTHING

    def _end_turn(self) -> int:
        self.out.jump(self.next_turn)
        return NOTHING

    def end(self, usual: str, winner: int, name: ast.expr | None = None) -> int:
        name = name or ast.copy_location(ast.Constant(usual), self.out.site.node)
        self.ways_to_end.add(usual)
        label = self._name(name, self.endings, f'{usual}("A name")')
        self.out.compute(codes.EXPECT, label, c=codes.NO_LABEL, to=self._ending)
        self.out.move(winner, self._winner)
        self.out.jump(self._over)
        return NOTHING

    def _win(self, *arguments: ast.expr) -> int:
        names = [node for node in arguments if self.labels.of(node)]
        others = [self.value(node) for node in arguments if node not in names]
        if names[1:] or others[1:]:
            fix = 'Write it as in win(opponent, "Knocked out").'
            self.out.fail("`win` takes one player, and one name.", fix)
        winner = (
            self.out.compute(codes.EXPECT, others[0], c=codes.NO_PLAYER)
            if others
            else self.someone(0)
        )
        return self.end("win", winner, *names)

    def _lose(self, name: ast.expr | None = None) -> int:
        return self.end("lose", self._loser(), name)

    def _loser(self) -> int:
        """What an ending has in place of its winner, if the mover loses."""
        return LOST
