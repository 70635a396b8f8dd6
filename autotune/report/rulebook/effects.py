"""The rules of a board's effects: the designer's own words, or else each step of the text."""

import ast
from collections.abc import Iterator, Mapping
from copy import deepcopy
from fractions import Fraction

from autotune.core.words import capital, counted
from autotune.games.board import Board, Effect
from autotune.games.game import Game
from autotune.report.rulebook import turn
from autotune.report.rulebook.formulas import amount, said, whole_in
from autotune.report.rulebook.words import Line, all_of, going, restart, sentence
from autotune.rules.book import Given, formulas_in
from autotune.rules.labels import Labels
from autotune.rules.source import names_in

_YOURS = {"square": "your square", "money": "your money"}


def title_of(name: str) -> str:
    return capital(" ".join(name.replace("_", " ").split()) or name)


def on_squares(board: Board) -> list[Effect]:
    names = {square.effect for square in board.special.values()}
    return [effect for effect in board.effects.values() if effect.name in names]


def _on_cards(board: Board) -> set[str]:
    """The penalty for rolls in a row is one too."""
    cards = [card for deck in board.decks.values() for _, card in deck.shares]
    return {card.effect for card in (*cards, board.turn.penalty) if card and card.effect}


def in_play(board: Board) -> list[Effect]:
    """Those that a square or a card has. The others are only there to be placed."""
    names = {effect.name for effect in on_squares(board)} | _on_cards(board)
    return [effect for effect in board.effects.values() if effect.name in names]


def _calls(effect: Effect, function: str) -> Iterator[ast.Call]:
    for part in effect.do.nodes:
        match part:
            case ast.Call(ast.Name(name)) if name == function:
                yield part


def any_calls(board: Board, function: str) -> bool:
    return any(any(_calls(effect, function)) for effect in in_play(board))


def pushes(board: Board) -> Iterator[int]:
    """The steps that effects make a pawn take. One that is worked out may go either way."""
    for effect in in_play(board):
        for call in _calls(effect, "move"):
            steps = whole_in(call.args[0])
            yield from (1, -1) if steps is None else (steps,)


def _puts_a_pawn(effect: Effect) -> bool:
    for part in effect.do.nodes:
        match part:
            case ast.Name("square", ast.Store()) | ast.Attribute(_, "square", ast.Store()):
                return True
    return False


def any_moves(board: Board) -> bool:
    return any_calls(board, "move") or any(map(_puts_a_pawn, in_play(board)))


def _last_steps(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Those after which nothing more is done."""
    for last in statements[-1:]:
        if isinstance(last, ast.If):
            yield from _last_steps(last.body)
            yield from _last_steps(last.orelse)
        else:
            yield last


class _EffectSteps(turn.StatementWords):
    def __init__(self, game: Game, statements: list[ast.stmt]) -> None:
        super().__init__(Labels(game.numbers, statements), game)
        self._lasts = list(_last_steps(statements))

    def step(self, statement: ast.stmt) -> str:
        match statement:
            case ast.Assign([ast.Name("your square")], ast.Constant(int(at))):
                return f"Put your pawn on square {at}."
            case ast.AugAssign(ast.Name("your money"), ast.Sub(), value):
                return f"Pay {said(value)}."
            case ast.AugAssign(ast.Name("your money"), ast.Add(), value):
                return f"Collect {said(value)}."
            case ast.Expr(ast.Call(ast.Name("move"), [value])):
                when = "" if statement in self._lasts else "after the last step, "
                return sentence(when + _moving(value))
            case ast.Expr(ast.Call(ast.Name("miss_turns"), [ast.Constant(int(turns))])):
                return f"Miss {counted(turns, 'turn')}."
            case ast.Expr(ast.Call(ast.Name("miss_turns"), [value])):
                return f"Miss as many turns as {said(value)}."
            case ast.Expr(ast.Call(ast.Name("roll_again"))):
                return "Roll again after this move."
            case ast.Expr(ast.Call(ast.Name("end_turn"))):
                return "Leave out the other steps, and don't roll again in this turn."
            case ast.Expr(ast.Call(ast.Name("lose"))):
                return sentence(restart(self.game))
        return super().step(statement)


def _moving(steps: ast.expr) -> str:
    if count := whole_in(steps):
        return going(count)
    match steps:
        case ast.Call(ast.Name("roll")):
            return f"go forward by {amount(steps)}"
        case ast.UnaryOp(ast.USub(), ast.Call(ast.Name("roll")) as back):
            return f"go back by {amount(back)}"
    return f"go forward by {amount(steps)}, or back if that is below 0"


class _ForAPlayer(ast.NodeTransformer):
    """A whole number stands for its name, and a pawn's own values say whose they are."""

    def __init__(self, numbers: Mapping[str, Given]) -> None:
        self._numbers = numbers

    def visit_Name(self, node: ast.Name) -> ast.expr:
        value = self._numbers.get(node.id)
        if isinstance(value, Fraction) and value.denominator == 1:
            return ast.parse(str(value), mode="eval").body
        return ast.Name(_YOURS.get(node.id, node.id), node.ctx)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        """A function may have the name of a number."""
        return ast.Call(node.func, list(map(self.visit, node.args)), node.keywords)


def _statements(game: Game, effect: Effect) -> list[ast.stmt]:
    return list(map(_ForAPlayer(game.numbers).visit, deepcopy(effect.do.statements)))


def wording(game: Game, effect: Effect) -> list[Line]:
    """Its own words, or if it has none, its steps."""
    if words := effect.words.strip():
        return [Line(words)]
    statements = _statements(game, effect)
    return list(_EffectSteps(game, statements).lines(statements, 0))


def order_to_follow(effect: Effect) -> str:
    """Whole sentences, for a square or a card that has this effect."""
    title = title_of(effect.name)
    words = effect.words.strip()
    if not words:
        return f"Follow the steps of {title}, in the chapter Effects."
    return f"{title}. {sentence(words)}"


def counters(game: Game, board: Board) -> Iterator[str]:
    return turn.keeping_track(game, board.counters, board.own_counters)


def _numbers_read(game: Game, trees: list[ast.AST]) -> dict[str, Given]:
    """With those that their formulas read in turn."""
    found: dict[str, Given] = {}
    waiting = list(trees)
    for tree in waiting:
        for name in names_in(tree):
            if name in game.numbers and name not in found:
                found[name] = game.numbers[name]
                waiting += (one.formula for one in formulas_in(found[name]))
    return found


def _putting(board: Board, titles: list[str]) -> str:
    rules = [f"If {all_of(titles, 'or')} puts a pawn on a square, that square does nothing to it."]
    if board.meet:
        rules.append("It meets no pawn there.")
    if any(square.hold for square in board.special.values()):
        rules.append("If it was held, it is free.")
    return " ".join(rules)


def _when_they_act(game: Game, board: Board) -> Iterator[str]:
    if on_squares(board):
        yield "A square's effect acts if your pawn rests there, after all else that it says."
    if _on_cards(board):
        yield (
            "A card's effect waits until your pawn rests, and acts after all that the square "
            "there says. If you must draw another card first, it acts before you draw."
        )
    reads = {name for effect in in_play(board) for name in _names(effect)}
    if "money" in reads and game.purse:
        yield (
            "For an effect, your money is what you have with all that this move has paid and "
            "collected so far. The move is settled after the effect."
        )
    if putting := [title_of(one.name) for one in in_play(board) if _puts_a_pawn(one)]:
        yield _putting(board, putting)
    if moving := [title_of(one.name) for one in in_play(board) if any(_calls(one, "move"))]:
        yield (
            f"If {all_of(moving, 'or')} moves you by a number of squares, do the rest of the "
            "effect first. Then move, and do what the square where you arrive says."
        )


def _names(effect: Effect) -> Iterator[str]:
    for part in effect.do.nodes:
        match part:
            case ast.Name(name) | ast.Attribute(_, name):
                yield name


def chapter(game: Game, board: Board) -> Iterator[str | Line]:
    """An effect that has words is given where it lies, and on its cards."""
    if not in_play(board):
        return
    yield from _when_they_act(game, board)
    unworded = [effect for effect in in_play(board) if not effect.words.strip()]
    for effect in unworded:
        yield f"The steps of {title_of(effect.name)}:"
        yield from (Line(text, depth + 1) for text, depth in wording(game, effect))
    trees: list[ast.AST] = [one for effect in unworded for one in _statements(game, effect)]
    starts = [*board.counters.values(), *board.own_counters.values()]
    trees += (one.formula for one in formulas_in(starts))
    numbers = _numbers_read(game, trees)
    yield from map(sentence, turn.values(game, numbers, "{} is {}"))
    yield from turn.notes_for([*trees, *(one.formula for one in formulas_in([*numbers.values()]))])
