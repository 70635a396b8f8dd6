"""The rules of a game that is written as a turn."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

from autotune.games.rules_game import RulesGame
from autotune.report.rulebook import words
from autotune.report.rulebook.formulas import NoWording, amount, condition, is_test, said
from autotune.report.rulebook.words import Chapter, Line, all_of, sentence
from autotune.rules.book import Given, formulas_in
from autotune.rules.labels import Labels
from autotune.rules.source import Source

_CHANGES = {
    ast.Add: "Add {1} to {0}.",
    ast.Sub: "Take {1} from {0}.",
    ast.Mult: "Multiply {0} by {1}.",
    ast.Div: "Divide {0} by {1}.",
    ast.FloorDiv: "Divide {0} by {1}, and round down.",
    ast.Mod: "Divide {0} by {1}, and keep only the remainder.",
    ast.Pow: "Raise {0} to the power {1}.",
}
_AS_A_NUMBER = "In arithmetic, yes and whatever is true count as 1. No and whatever is false are 0."


def _note_for(node: ast.AST) -> str:
    """What a player must know to follow this part of the text, if anything."""
    match node:
        case ast.Call(ast.Name("chance")):
            return "To try a chance such as 0.3, roll a d100. It succeeds on 30 or less."
        case ast.Call(ast.Name("pick")):
            return "To pick by weights, draw from a bag that has as many of each as its weight."
        case ast.Call(ast.Name("roll" | "roll_each"), [*_, die]) if not isinstance(
            die, ast.Constant | ast.List
        ):
            return "A die given by a number has that many sides, and one given by a list has those."
        case ast.Subscript():
            return (
                "A list's entries are numbered from 0, and \u201cat 2\u201d means entry number 2."
            )
        case ast.Mod():
            return "A remainder is what is left after rounding down: that of \u22121 \u00f7 4 is 3."
        case ast.Name("seat"):
            return "The seats are numbered from 1, in the order of play."
        case ast.BinOp(ast.List(), ast.Add()) | ast.BinOp(_, ast.Add(), ast.List()):
            return "To add two lists, put the second on the end of the first."
        case ast.BinOp(left, _, right) if is_test(left) or is_test(right):
            return _AS_A_NUMBER
        case ast.AugAssign(value=value) | ast.Call(ast.Name("tally"), [_, value]) if is_test(value):
            return _AS_A_NUMBER
        case ast.Assign(value=value) if is_test(value):
            return _AS_A_NUMBER
    return ""


def notes_for(trees: Iterable[ast.AST]) -> list[str]:
    notes = (_note_for(node) for tree in trees for node in ast.walk(tree))
    return list(dict.fromkeys(filter(None, notes)))


def _value(given: Given) -> str:
    if isinstance(given, Fraction):
        return words.number(given)
    if isinstance(given, list):
        entries = (f"at {i}: {_value(one)}" for i, one in enumerate(given))
        return f"a list ({'; '.join(entries)})" if given else "an empty list"
    if isinstance(given, dict):
        return all_of(f"{label} (weight {_value(weight)})" for label, weight in given.items())
    return said(given.formula) if isinstance(given, Source) else words.notation(given)


def values(named: Mapping[str, Given], form: str) -> Iterator[str]:
    return (form.format(said(ast.Name(name)), _value(given)) for name, given in named.items())


def keeping_track(shared: Mapping[str, Given], own: Mapping[str, Given]) -> Iterator[str]:
    yield from values(shared, "Keep track of {}, which starts as {}.")
    yield from values(own, "Each player keeps their own {}, which starts as {}.")


def _tally(name: ast.expr, added: ast.expr | None = None) -> str:
    total = "of" if isinstance(name, ast.Constant) else "that is named by"
    return f"Add {amount(added) if added else 1} to the total {total} {amount(name)}."


class StatementWords:
    """Words the statements. As in the compiler, `labels` tell an ending's name from a player."""

    def __init__(self, labels: Labels, players: int) -> None:
        self.labels = labels
        self.players = players

    def lines(self, statements: list[ast.stmt], depth: int, opening: str = "If") -> Iterator[Line]:
        for statement in statements:
            match statement:
                case ast.If(test, body, otherwise):
                    yield Line(f"{opening} {condition(test)}:", depth)
                    yield from self.lines(body, depth + 1)
                    if len(otherwise) == 1 and isinstance(otherwise[0], ast.If):
                        yield from self.lines(otherwise, depth, "Otherwise, if")
                    elif otherwise:
                        yield Line("Otherwise:", depth)
                        yield from self.lines(otherwise, depth + 1)
                case ast.While(test, body):
                    always = isinstance(test, ast.Constant) and test.value
                    yield Line("Repeat:" if always else f"Repeat while {condition(test)}:", depth)
                    yield from self.lines(body, depth + 1)
                case ast.For(name, among, body):
                    yield Line(f"For each {said(name)} in {said(among)}:", depth)
                    yield from self.lines(body, depth + 1)
                case _:
                    yield Line(self.step(statement), depth)

    def step(self, statement: ast.stmt) -> str:
        match statement:
            case ast.Assign(names, value) if is_test(value):
                targets = all_of(map(said, names))
                return f"Set {targets} to yes if {condition(value)}, and otherwise to no."
            case ast.Assign(names, value):
                return f"Set {all_of(map(said, names))} to {said(value)}."
            case ast.AugAssign(name, ast.Add(), ast.List() as value):
                return f"Put {said(value)} on the end of {said(name)}."
            case ast.AugAssign(name, sign, value):
                return _CHANGES[type(sign)].format(said(name), amount(value))
            case ast.Expr(ast.Call(ast.Name("tally"), parts)):
                return _tally(*parts)
            case ast.Expr(ast.Call(ast.Name("end_turn"))):
                return "Your turn is over."
            case ast.Expr(ast.Call(ast.Name("win" | "lose" | "end" as how), parts)):
                return self._ending(how, parts)
            case ast.Expr(ast.Call() as call):
                return sentence(f"make {said(call)}")
            case ast.Break():
                return "Stop repeating, and go on below."
            case ast.Continue():
                return "Go on with the next repeat."
            case ast.Pass() | ast.Expr():
                return "Nothing happens."
        raise NoWording(ast.dump(statement))

    def _ending(self, how: str, parts: list[ast.expr]) -> str:
        names = [part for part in parts if self.labels.of(part)]
        winners = [part for part in parts if part not in names]
        if how == "end":
            outcome = "Nobody wins"
        elif how == "lose":
            outcome = "You lose" if self.players == 1 else "You lose, the other player wins"
        elif winners:
            outcome = f"The winner is {amount(winners[0])}"
        else:
            outcome = "You win"
        if not names:
            return f"{outcome}, and the game is over."
        if isinstance(names[0], ast.Constant):
            return f"{outcome}, and the game is over: {said(names[0])}."
        return f"{outcome}, and the game is over. The ending is named by {amount(names[0])}."


def _setting_up(game: RulesGame) -> Iterator[str]:
    book = game.book
    yield from words.seats(game)
    yield from keeping_track(book.counters, book.own_counters)
    if game.tallies:
        totals = all_of(said(ast.Constant(name)) for name in game.tallies)
        whose = " for the whole table" if book.players > 1 else ""
        yield f"Keep a total{whose} of {totals}, from 0."
    if game.places.numbers:  # its endings
        yield "Play turn after turn, until a step says that the game is over."
    else:
        yield "There is no ending. Play turn after turn, for as long as you like."
    yield from words.aim(game)


def of_a_turn(game: RulesGame) -> list[Chapter]:
    book = game.book
    statements = book.turn.statements
    given = [*game.numbers.values(), *book.counters.values(), *book.own_counters.values()]
    trees = [*statements, *(one.formula for one in formulas_in(given))]
    steps = StatementWords(Labels(book.numbers, trees), book.players)
    return words.chapters(
        {
            "The game": [*_setting_up(game), *notes_for(trees)],
            "Fixed numbers": map(sentence, values(game.numbers, "{} is {}")),
            "Your turn": steps.lines(statements, 0),
        }
    )
