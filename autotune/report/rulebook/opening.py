"""What opens the rules of a game that has no words of its own: its aim, and what it needs."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from autotune.core.files import Value
from autotune.core.words import capital, counted
from autotune.formats.glossary import Unfillable
from autotune.formats.rule_words import glossary_of
from autotune.games.game import Game
from autotune.report.card_faces import spaced
from autotune.report.rulebook import cards, words
from autotune.report.rulebook.formulas import Phrase, condition, said, whole_in
from autotune.report.rulebook.words import all_of, with_a_stop
from autotune.rules.book import leaves
from autotune.rules.source import Source

NO_WORDS = (
    "This game has no words of its own yet, so these are its rules as they were written for the "
    "computer, step by step. To print yours in their place, add words to [rules] in its file."
)
_ENDINGS = ("win", "lose", "end", "highest_wins")
_MOST_ENDINGS = 6  # more would only repeat the turn
_MOST_CONDITIONS = 3  # on the way to one
_OPPOSITES: dict[type[ast.cmpop], ast.cmpop] = {
    ast.Eq: ast.NotEq(),
    ast.NotEq: ast.Eq(),
    ast.Lt: ast.GtE(),
    ast.GtE: ast.Lt(),
    ast.Gt: ast.LtE(),
    ast.LtE: ast.Gt(),
    ast.In: ast.NotIn(),
    ast.NotIn: ast.In(),
}
_DICE_IN_A_ROLL = re.compile(r"(\d*)d(\d+|%|f)", re.IGNORECASE)
_READ_AS_DIGITS = {"66": (2, "d6"), "666": (3, "d6"), "%": (1, "d100"), "f": (1, "dF")}
WayToEnd = tuple[list[ast.expr], ast.stmt]  # with all that must hold for play to come there


def _opposite(test: ast.expr) -> ast.expr:
    match test:
        case ast.Compare(left, [sign], rights):
            return ast.Compare(left, [_OPPOSITES[type(sign)]], rights)
        case ast.UnaryOp(ast.Not(), inner):
            return inner
    return ast.UnaryOp(ast.Not(), test)


def _is_an_ending(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Name(name))):
            return name in _ENDINGS
    return False


def _endings(statements: list[ast.stmt], tests: list[ast.expr]) -> Iterator[WayToEnd]:
    for statement in statements:
        match statement:
            case _ if _is_an_ending(statement):
                yield tests, statement
            case ast.If(test, body, otherwise):
                yield from _endings(body, [*tests, test])
                # After a branch that ends the game, it goes without saying that it wasn't taken.
                has_ended = any(map(_is_an_ending, body))
                is_a_chain = len(otherwise) == 1 and isinstance(otherwise[0], ast.If)
                others = [] if has_ended and is_a_chain else [_opposite(test)]
                yield from _endings(otherwise, [*tests, *others])
            case ast.While(_, body) | ast.For(_, _, body):
                yield from _endings(body, tests)


class _WithValues(ast.NodeTransformer):
    """A fixed number stands for its name."""

    def __init__(self, game: Game) -> None:
        self._game = game

    def visit_Name(self, node: ast.Name) -> ast.expr:
        value = _value_of(node, self._game)
        return Phrase(words.number(value), node) if isinstance(value, Fraction) else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        """A function may have the name of a number."""
        return ast.Call(node.func, list(map(self.visit, node.args)), node.keywords)


def endings_of(game: Game, text: Source) -> list[WayToEnd]:
    """With a player's names for things, and the numbers filled in."""
    named = (_WithValues(game).visit(cards.Naming(game).of(one)) for one in text.statements)
    return list(_endings(list(named), []))


def _when(tests: list[ast.expr]) -> str:
    if not tests:
        return "At the step that says so"
    if len(tests) > _MOST_CONDITIONS:
        return "In one case that the steps give"
    return f"If {condition(ast.BoolOp(ast.And(), tests) if tests[1:] else tests[0])}"


def aim(game: Game, endings: list[tuple[list[ast.expr], str]]) -> Iterator[str]:
    """Each ending of the turn comes with its sentence."""
    yield from words.aim(game)
    lines = list(dict.fromkeys(f"{_when(tests)}: {outcome}" for tests, outcome in endings))
    yield from lines[:_MOST_ENDINGS]
    if lines[_MOST_ENDINGS:]:
        yield f"The steps have {counted(len(lines) - _MOST_ENDINGS, 'more way')} for it to end."
    rows = (row for table in game.tables.values() for row in table.rows)
    played = (row for row in rows if row.do and row.do in game.texts_played)
    if names := [row.name for row in played if row.do and endings_of(game, row.do)]:
        yield f"The steps of {all_of(names, 'or')} can end the game."
    if not game.places.numbers:  # its endings
        yield "There is no ending. Play turn after turn, for as long as you like."


def _value_of(node: ast.expr, game: Game) -> Value:
    """None if only play can tell."""
    match node:
        case ast.Constant(str(roll)):
            return roll
        case ast.Name(name) if name in game.numbers:
            with suppress(Unfillable):
                return glossary_of(game).meaning(name).value
        case ast.List(entries) if None not in (faces := list(map(whole_in, entries))):
            return [Fraction(face or 0) for face in faces]
    return None if (whole := whole_in(node)) is None else Fraction(whole)


def _most_at_once(count: ast.expr, game: Game) -> int:
    """0 if only play can tell."""
    match count:
        case ast.Call(ast.Name("min"), parts):
            return min(filter(None, (_most_at_once(part, game) for part in parts)), default=0)
    value = _value_of(count, game)
    return int(value) if isinstance(value, Fraction) else 0


def _rolls_in(die: ast.expr, game: Game) -> list[Value]:
    """All that it may be."""
    match die:
        case ast.IfExp(_, one, other):
            return [*_rolls_in(one, game), *_rolls_in(other, game)]
        case ast.Subscript(whole) if isinstance(entries := _value_of(whole, game), list):
            return list(entries)
        case ast.Attribute(_, field):
            tables = (table for table in game.tables.values() if field in table.fields)
            cells = [row.fields[field] for table in tables for row in table.rows]
            return list(filter(None, cells)) or [None]
    return [_value_of(die, game)]


def _dice_of(roll: Value) -> Counter[str]:
    """By what each kind is called."""
    if isinstance(roll, Fraction):
        return Counter({f"d{roll}": 1})
    if isinstance(roll, list) and all(isinstance(face, Fraction) for face in leaves(roll)):
        return Counter({f"die with the faces {all_of(map(str, leaves(roll)))}": 1})
    dice = Counter[str]()
    for count, sides in _DICE_IN_A_ROLL.findall(roll) if isinstance(roll, str) else ():
        each, kind = _READ_AS_DIGITS.get(sides.lower(), (1, f"d{sides}"))
        dice[kind] += each * int(count or 1)
    return dice


def _dice(game: Game, calls: list[ast.Call]) -> Iterator[str]:
    most = Counter[str]()
    lacks_a_kind = False
    lacks_a_count = set[str]()
    for call in calls:
        match call:
            case ast.Call(ast.Name("roll" | "roll_each"), [*counts, die]):
                times = _most_at_once(counts[0], game) if counts else 1
                for dice in map(_dice_of, _rolls_in(die, game)):
                    lacks_a_kind |= not dice
                    lacks_a_count.update(() if times else dice)
                    most |= Counter({kind: n * (times or 1) for kind, n in dice.items()})
    for kind, count in most.items():
        if kind in lacks_a_count and count == 1:
            yield f"several {_dice_called(kind)}"
        else:
            yield f"{count} {_dice_called(kind)}" if count > 1 else f"a {_die_called(kind)}"
    if lacks_a_kind:
        yield f"the {'other ' if most else ''}dice that the steps name"


def _die_called(kind: str) -> str:
    return f"die with {kind[1:]} sides ({kind})" if kind[1:].isdecimal() else kind


def _dice_called(kind: str) -> str:
    return re.sub(r"\Adie\b", "dice", _die_called(kind))


def _cards(game: Game) -> Iterator[str]:
    in_piles = {pile.of for pile in (*game.piles.values(), *game.own_piles.values())}
    for name, table in game.tables.items():
        if game.players and game.players.roles == name:
            yield f"The {counted(len(table.rows), 'role card')}, from {cards.list_name(name)}."
        elif name in in_piles:
            yield f"Cards from {cards.list_name(name)}: see \u201cThe piles\u201d for how many."


def needs(game: Game) -> Iterator[str]:
    yield from words.seats(game)
    nodes = (node for text in game.texts_played for node in text.nodes)
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    called = {call.func.id for call in calls if isinstance(call.func, ast.Name)}
    if dice := list(_dice(game, calls)):
        yield capital(with_a_stop(all_of(dice)))
    if "chance" in called:
        yield "A d100, or two dice with 10 sides, to try chances."
    if "pick" in called:
        yield "A bag and slips of paper, to pick by weights."
    yield from _cards(game)
    kept = [*map(spaced, game.starts), *(said(ast.Constant(name)) for name in game.tallies)]
    if kept:
        yield f"Paper and a pencil, to keep track of {all_of(kept)}."
