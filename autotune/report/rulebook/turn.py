"""The rules of a game that is written as a turn."""

import ast
from collections.abc import Iterator, Mapping
from fractions import Fraction

from autotune.core.section import Section
from autotune.formats.numbers import read_named
from autotune.games.game import Game
from autotune.report.rulebook import words
from autotune.report.rulebook.formulas import NoWording, amount, condition, said
from autotune.report.rulebook.words import Chapter, Line, all_of, sentence
from autotune.rules.book import Given
from autotune.rules.source import Source

_CHANGES = {
    ast.Add: "Add {1} to {0}.",
    ast.Sub: "Take {1} from {0}.",
    ast.Mult: "Multiply {0} by {1}.",
}
_NOTES = {
    "chance(": "To try a chance such as 0.3, roll a d100. It succeeds on 30 or less.",
    "[": "A list's entries are numbered from 0, and \u201cat 2\u201d means entry number 2.",
}


def _value(given: Given) -> str:
    if isinstance(given, Fraction):
        return words.number(given)
    if isinstance(given, list):
        entries = (f"at {i}: {_value(one)}" for i, one in enumerate(given))
        return f"a list ({'; '.join(entries)})" if given else "an empty list"
    if isinstance(given, dict):
        return all_of(f"{label} (weight {_value(weight)})" for label, weight in given.items())
    return said(given.formula) if isinstance(given, Source) else words.notation(given)


def _values(named: Mapping[str, Given], form: str) -> Iterator[str]:
    return (sentence(form.format(said(ast.Name(n)), _value(given))) for n, given in named.items())


def _act(name: str, parts: list[ast.expr]) -> str:
    if name == "tally":
        return f"Add {amount(parts[1]) if parts[1:] else 1} to the total of {said(parts[0])}."
    if name == "end_turn":
        return "Your turn is over."
    if name not in ("win", "lose", "end"):
        return sentence(f"make {said(ast.Call(ast.Name(name), parts, []))}")
    players = [one for one in parts if not isinstance(one, ast.Constant)]
    label = "".join(f": {said(one)}" for one in parts if one not in players)
    who = f"{said(players[0])} {name}s" if players else f"you {name}"
    return (
        f"The game is over{label}."
        if name == "end"
        else sentence(f"{who}, and the game is over{label}")
    )


def _steps(statements: list[ast.stmt], depth: int, opening: str = "If") -> Iterator[Line]:
    for statement in statements:
        match statement:
            case ast.If(test, body, otherwise):
                yield Line(f"{opening} {condition(test)}:", depth)
                yield from _steps(body, depth + 1)
                if len(otherwise) == 1 and isinstance(otherwise[0], ast.If):
                    yield from _steps(otherwise, depth, "Otherwise, if")
                elif otherwise:
                    yield from [Line("Otherwise:", depth), *_steps(otherwise, depth + 1)]
            case ast.While(test, body):
                always = isinstance(test, ast.Constant) and test.value
                yield Line("Repeat:" if always else f"Repeat while {condition(test)}:", depth)
                yield from _steps(body, depth + 1)
            case ast.For(name, among, body):
                yield Line(f"For each {said(name)} in {said(among)}:", depth)
                yield from _steps(body, depth + 1)
            case _:
                yield Line(_step(statement), depth)


def _step(statement: ast.stmt) -> str:
    match statement:
        case ast.Assign(names, value):
            return f"Set {all_of(map(said, names))} to {said(value)}."
        case ast.AugAssign(name, op, value) if type(op) in _CHANGES:
            return _CHANGES[type(op)].format(said(name), amount(value))
        case ast.AugAssign(name, op, value):
            return f"Set {said(name)} to {said(ast.BinOp(name, op, value))}."
        case ast.Expr(ast.Call(ast.Name(name), parts)):
            return _act(name, parts)
        case ast.Break():
            return "Stop repeating, and go on below."
        case ast.Continue():
            return "Go on with the next repeat."
        case ast.Pass() | ast.Expr():
            return "Nothing happens."
    raise NoWording(ast.dump(statement))


def counters_of(game: Game) -> tuple[dict[str, Given], dict[str, Given]]:
    """The table's, and each player's."""
    top = Section(game.document, game.file)
    return read_named(top.table("counters")), read_named(top.table("players").table("counters"))


def of_a_turn(game: Game) -> list[Chapter]:
    turn, (shared, own) = Source(game.document["rules"]["turn"], game.file, ""), counters_of(game)
    notes = [note for sign, note in _NOTES.items() if sign in turn.text]
    return words.chapters(
        {
            "The game": [
                *words.seats(game),
                *_values(shared, "keep track of {}, which starts as {}"),
                *_values(own, "each player keeps track of their own {}, which starts as {}"),
                "Play turn after turn, until a step says that the game is over.",
                *notes,
            ],
            "Fixed numbers": _values(game.numbers, "{} is {}"),
            "Your turn": _steps(turn.statements, 0),
        }
    )
