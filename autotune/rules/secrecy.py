"""Which parts of a game's rules would give a hidden card away.

Counters and the sizes of piles are always seen. Whatever else is worked out from a hidden pile is
as secret as that pile, and so is a card on its way into one. This is found from the text, as in
Denning's certification of information flow (1977): it may hide more than it must.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum

from autotune.rules.book import Book
from autotune.rules.source import Source, name_set_by
from autotune.rules.texts import texts_of


class Secrecy(IntEnum):
    OPEN = 0
    PRIVATE = 1  # only the player whose turn it is knows it
    BLIND = 2  # not even they do


Scope = Mapping[str, Secrecy]  # the names of the `for`s within a formula
_BY_CHANCE = ("draw", "pick", "roll", "roll_each")


def _calls(tree: ast.AST, function: str) -> Iterator[ast.Call]:
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(name)) if name == function:
                yield node


def _holders(node: ast.AST) -> Iterator[ast.AST]:
    """The names and the calls whose card a formula may give."""
    match node:
        case ast.Name() | ast.Call(ast.Name("draw" | "pick" | "roll" | "roll_each" | "choose")):
            yield node
        case ast.Attribute() | ast.Compare():
            pass
        case _:
            for part in ast.iter_child_nodes(node):
                yield from _holders(part)


def _call_in(node: ast.AST) -> ast.AST:
    """A call on a line of its own is compiled as that statement."""
    return node.value if isinstance(node, ast.Expr) else node


def _may_skip_a_part(formula: ast.expr) -> bool:
    kinds = (ast.BoolOp, ast.IfExp, ast.comprehension)
    return any(isinstance(node, kinds) for node in ast.walk(formula))


def _place(node: ast.expr) -> tuple[int, int]:
    return node.lineno, node.col_offset


class Secrets:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._names: dict[str, Secrecy] = defaultdict(lambda: Secrecy.OPEN)
        self._parts: dict[ast.AST, Secrecy] = defaultdict(lambda: Secrecy.OPEN)
        self._kept: dict[ast.AST, Secrecy] = {}  # calls whose card may go into a hidden pile
        self._shown: set[ast.AST] = set()  # calls whose card everybody is about to see
        self._peeks: set[ast.AST] = set()
        self._unnoticed: set[ast.AST] = set()
        self._blind_offers: set[ast.AST] = set()  # choices whose options show hidden cards
        self._blind_ways: set[ast.AST] = set()  # choices that such a card may lead to, or past
        if not any(pile.is_hidden for pile in (*book.piles.values(), *book.own_piles.values())):
            return
        texts = [book.turn, *texts_of(book).played]
        self._find_kept(texts)
        for text in texts:
            self._find_shown(text.statements)
        before = None
        while before != (now := (dict(self._names), dict(self._parts))):
            before = now
            for text in texts:
                self._follow(text.statements, Secrecy.OPEN)

    def of_name(self, name: str) -> Secrecy:
        """One that the turn sets."""
        return self._names.get(name, Secrecy.OPEN)

    @property
    def blind_names(self) -> list[str]:
        return [name for name, secrecy in self._names.items() if secrecy == Secrecy.BLIND]

    @property
    def has_blind(self) -> bool:
        """Whether the turn ever holds something that its player can't see."""
        return bool(self._peeks) or Secrecy.BLIND in self._parts.values()

    def of_call(self, node: ast.AST) -> Secrecy:
        """Of what a draw or a choice gives, what a chance is, or what is tallied, put or taken."""
        return self._parts.get(_call_in(node), Secrecy.OPEN)

    def is_unnoticed(self, node: ast.AST) -> bool:
        """Whether hidden cards decide if this choice comes up, or has more than one option."""
        return _call_in(node) in self._unnoticed

    def comes_up_blindly(self, node: ast.AST) -> bool:
        """Whether a card that the mover can't see decides if this choice comes up."""
        return _call_in(node) in self._blind_ways

    def peeks(self, node: ast.AST) -> bool:
        """Whether this statement, test or choice hangs on a card that the mover can't see."""
        return node in self._peeks

    @property
    def has_private(self) -> bool:
        """Whether one seat may know what another doesn't."""
        has_hands = any(pile.is_hidden for pile in self._book.own_piles.values())
        return has_hands or Secrecy.PRIVATE in self._parts.values()

    def _of_pile(self, node: ast.expr) -> Secrecy | None:
        """None if it is no pile."""
        book = self._book
        match node:
            case ast.Name(name) if name in book.own_piles:
                return Secrecy.PRIVATE if book.own_piles[name].is_hidden else Secrecy.OPEN
            case ast.Name(name) if name in book.piles:
                return Secrecy.BLIND if book.piles[name].is_hidden else Secrecy.OPEN
            case ast.Attribute(_, name) if name in book.own_piles:
                return Secrecy.BLIND if book.own_piles[name].is_hidden else Secrecy.OPEN
        return None

    def _is_a_card(self, label: str) -> bool:
        return any(label in table.index for table in self._book.tables.values())

    # Where cards go

    def _find_kept(self, texts: Sequence[Source]) -> None:
        values = defaultdict(list)
        for node in (node for text in texts for node in text.nodes):
            match node:
                case ast.Assign(targets, value):
                    for target in targets:
                        values[name_set_by(target)].append(value)
                case ast.AugAssign(target, _, value) | ast.For(target, value):
                    values[name_set_by(target)].append(value)
        choices = [_place(call) for call in _calls(ast.Module(texts[0].statements, []), "choose")]
        for text in texts:
            for put in _calls(ast.Module(text.statements, []), "put"):
                self._keep(put, values, choices if text is texts[0] else [])

    def _keep(
        self,
        put: ast.Call,
        values: Mapping[str, list[ast.expr]],
        choices: Sequence[tuple[int, int]],
    ) -> None:
        secrecy = self._of_pile(put.args[-1]) or Secrecy.OPEN
        holders = list(_holders(put.args[0]))
        for holder in holders:
            if isinstance(holder, ast.Name):
                earlier = (one for value in values.get(holder.id, ()) for one in _holders(value))
                holders += (one for one in earlier if one not in holders)
            elif isinstance(holder, ast.Call):
                # Whoever makes a choice with the card in their hand has looked at it.
                is_looked_at = any(_place(holder) <= at < _place(put) for at in choices)
                own = min(secrecy, Secrecy.PRIVATE) if is_looked_at else secrecy
                self._kept[holder] = max(own, self._kept.get(holder, own))

    def _find_shown(self, block: Sequence[ast.stmt]) -> None:
        for at, statement in enumerate(block):
            match statement:
                case ast.Assign([card], ast.Call() as call) | ast.Expr(
                    ast.Call(ast.Name("take"), [card, _]) as call
                ):
                    if self._shows(ast.unparse(card), block[at + 1 :]):
                        self._shown.add(call)
                case ast.If(_, body, otherwise):
                    self._find_shown(body)
                    self._find_shown(otherwise)
                case ast.While(_, body) | ast.For(_, _, body):
                    self._find_shown(body)

    def _shows(self, card: str, block: Sequence[ast.stmt]) -> bool:
        """Whether these steps play the card, or move it in the open, unless it is none."""
        for at, statement in enumerate(block):
            match statement:
                case ast.Expr(ast.Call(ast.Name("play" | "put" | "take"), [one, *piles])):
                    if ast.unparse(one) == card and not any(map(self._of_pile, piles)):
                        return True
                case ast.If(ast.Compare(one, [sign], [ast.Constant(str(label))]), body, otherwise):
                    if ast.unparse(one) == card and not self._is_a_card(label):
                        steps = otherwise if isinstance(sign, ast.Eq) else body
                        return self._shows(card, [*steps, *block[at + 1 :]])
            if any(_may_come_between(node, card) for node in ast.walk(statement)):
                return False
        return False

    # What is worked out from them

    def _follow(self, block: Sequence[ast.stmt], within: Secrecy) -> None:
        """`within` is the secrecy of whether these steps are taken at all."""
        for statement in block:
            match statement:
                case ast.If(test, body, otherwise):
                    self._follow([*body, *otherwise], self._head(test, [test], within))
                case ast.While(test, body):
                    inner = max(within, self._of_leaving(body))
                    self._follow(body, self._head(test, [test], inner))
                case ast.For(target, among, body):
                    inner = self._head(statement, [among], max(within, self._of_leaving(body)))
                    self._set(target, inner)
                    # A loop over a whole pile runs once for each card, and that number is seen.
                    is_a_pile = self._of_pile(among) is not None
                    self._follow(body, max(within, self._of_leaving(body)) if is_a_pile else inner)
                case ast.Break() | ast.Continue():
                    self._parts[statement] = within
                case ast.Assign(targets, value):
                    for target in targets:
                        self._set(target, self._head(statement, [target, value], within))
                case ast.AugAssign(target, _, value):
                    self._set(target, self._head(statement, [target, value], within))
                case ast.Expr(ast.Call(ast.Name("draw"), [pile]) as call):
                    self._head(statement, [call], within)
                    self._parts[call] = Secrecy.BLIND if self._of_pile(pile) else Secrecy.OPEN
                case ast.Expr(ast.Call(ast.Name("tally")) as call):
                    self._parts[call] = self._head(statement, call.args, within)
                case ast.Expr(ast.Call(ast.Name("highest_wins")) as call):
                    if self._head(statement, [call], within):  # it reads the others' hands too
                        self._peeks.add(statement)
                case ast.Expr(ast.Call(ast.Name("put" | "take"), [card, pile]) as call):
                    self._head(statement, [call], within)
                    self._parts[call] = self._of_moving(call, card, pile, within)
                case ast.Expr(value):
                    self._head(statement, [value], within)

    def _of_moving(
        self, call: ast.Call, card: ast.expr, pile: ast.expr, within: Secrecy
    ) -> Secrecy:
        """A hidden pile keeps even a card that is known, unless that is about to be shown."""
        if call in self._shown or not self._of_pile(pile):
            return Secrecy.OPEN
        return max(within, self._of(card, {}), Secrecy.PRIVATE)

    def _of_leaving(self, body: Sequence[ast.stmt]) -> Secrecy:
        nodes = (node for statement in body for node in ast.walk(statement))
        leaves = (node for node in nodes if isinstance(node, ast.Break | ast.Continue))
        return max((self._parts[node] for node in leaves), default=Secrecy.OPEN)

    def _head(self, node: ast.AST, formulas: Sequence[ast.expr], within: Secrecy) -> Secrecy:
        """Of a test, or of a statement without the steps below it."""
        read = [one for one in formulas if not isinstance(getattr(one, "ctx", None), ast.Store)]
        changed = [one for one in formulas if one not in read]
        secrecy = max([within, *(self._of(one, {}) for one in read)])
        for target in changed:
            if isinstance(node, ast.AugAssign) or not isinstance(target, ast.Name):
                secrecy = max(secrecy, self._of(target, {}))
        choices = [call for one in formulas for call in _calls(one, "choose")]
        if secrecy == Secrecy.BLIND:
            self._peeks.update([node, *choices])
        if self._blind_offers.intersection(choices):  # a lone option is taken with no stop
            self._peeks.add(node)
        of_coming_up = secrecy if any(map(_may_skip_a_part, formulas)) else within
        if of_coming_up:
            self._unnoticed.update(choices)
        if of_coming_up == Secrecy.BLIND:
            self._blind_ways.update(choices)
        return secrecy

    def _set(self, target: ast.expr, secrecy: Secrecy) -> None:
        name = name_set_by(target)
        if name and name not in (*self._book.counters, *self._book.own_counters):
            self._names[name] = max(self._names[name], secrecy)

    def _of(self, node: ast.AST, scope: Scope) -> Secrecy:
        if isinstance(node, ast.expr) and (secrecy := self._of_pile(node)) is not None:
            return max([secrecy, *(self._of(one, scope) for one in _owners([node]))])
        match node:
            case ast.Name(name):
                return scope.get(name, self.of_name(name))
            case ast.ListComp(entry, loops) | ast.GeneratorExp(entry, loops):
                return self._of_loops(node, entry, loops, dict(scope))
            case ast.Call(ast.Name(function), parts):
                return self._of_call(node, function, parts, scope)
        return self._most(list(ast.iter_child_nodes(node)), scope)

    def _most(self, parts: Sequence[ast.AST], scope: Scope) -> Secrecy:
        return max((self._of(part, scope) for part in parts), default=Secrecy.OPEN)

    def _of_loops(
        self,
        whole: ast.AST,
        entry: ast.expr,
        loops: Sequence[ast.comprehension],
        scope: dict[str, Secrecy],
    ) -> Secrecy:
        secrecy = Secrecy.OPEN
        for loop in loops:
            secrecy = max(secrecy, self._of(loop.iter, scope))
            scope[name_set_by(loop.target)] = secrecy
            secrecy = max(secrecy, self._most(loop.ifs, scope))
            if any(_calls(whole, "choose")):  # at which its name is at hand
                self._set(loop.target, secrecy)
        return max(secrecy, self._of(entry, scope))

    def _of_call(
        self, call: ast.AST, function: str, parts: list[ast.expr], scope: Scope
    ) -> Secrecy:
        piles = [part for part in parts if self._of_pile(part) is not None]
        is_counted = function == "len" or (function == "deal" and len(parts) == 3)
        if is_counted or function in ("draw", "put"):  # these don't look at the piles' cards
            parts = [*(part for part in parts if part not in piles), *_owners(piles)]
        read = self._most(parts, scope)
        kept = Secrecy.OPEN if call in self._shown else self._kept.get(call, Secrecy.OPEN)
        if function == "choose":
            if read and not self._is_plainly_a_choice(parts):
                self._unnoticed.add(call)
            if read == Secrecy.BLIND:
                self._blind_offers.add(call)
            hidden = Secrecy.OPEN if call in self._shown else max(read, kept)
            self._parts[call] = min(hidden, Secrecy.PRIVATE)
            return self._parts[call]
        if function in _BY_CHANCE:
            self._parts[call] = kept
        elif function == "chance":
            self._parts[call] = read
        return max(read, kept)

    def _is_plainly_a_choice(self, options: Sequence[ast.expr]) -> bool:
        """As in `hand + ["pass"]`: the pile's size, which all see, tells if there are several."""
        match options:
            case [ast.BinOp(pile, ast.Add(), ast.List([ast.Constant(str(label)), *more]))] | [
                ast.BinOp(ast.List([ast.Constant(str(label)), *more]), ast.Add(), pile)
            ]:
                is_a_pile = self._of_pile(pile) is not None
                is_fixed = all(isinstance(option, ast.Constant) for option in more)
                return is_a_pile and is_fixed and not self._is_a_card(label)
        return False


def _may_come_between(node: ast.AST, name: str) -> bool:
    """Whether this may keep the card in a name from being shown by a later step."""
    match node:
        case ast.Break() | ast.Continue():
            return True
        case ast.Call(ast.Name(function)):
            return function in ("end_turn", "win", "lose", "end", "highest_wins", "play", "put")
        case ast.Name(own, ast.Store()):
            return own == name
    return False


def _owners(piles: Sequence[ast.expr]) -> list[ast.expr]:
    return [pile.value for pile in piles if isinstance(pile, ast.Attribute)]
