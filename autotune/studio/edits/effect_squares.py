"""The squares that effects name, as in `square = 6`, so that they can move with a board's size."""

import ast
import re
from collections.abc import Callable, Iterator

from autotune.core.files import Document
from autotune.rules.source import Source

_WHOLE = re.compile(r"(?<![\w.,])\d{1,9}(?![\w%]|[.,]\d)")  # a number in a sentence


def _is_a_pawns_square(node: ast.expr) -> bool:
    match node:
        case ast.Name("square") | ast.Attribute(_, "square"):
            return True
    return False


def _parts(rule: Source) -> Iterator[ast.AST]:
    return (part for statement in rule.statements for part in ast.walk(statement))


def _named_squares(rule: Source) -> Iterator[ast.expr]:
    """All that a pawn's square is set to, or is compared with."""
    for part in _parts(rule):
        match part:
            case ast.Assign(targets, value):
                sides = [*targets, value]
            case ast.Compare(left, _, rights):
                sides = [left, *rights]
            case _:
                continue
        if any(map(_is_a_pawns_square, sides)):
            for side in sides:
                yield from side.elts if isinstance(side, ast.List | ast.Tuple) else [side]


def _written_squares(rule: Source, words: str) -> dict[ast.expr, int]:
    """Not a number that is also an amount, if the words have it: they could mean either."""
    squares = {
        node: node.value
        for node in _named_squares(rule)
        if isinstance(node, ast.Constant) and type(node.value) is int
    }
    others = {
        one.value for one in _parts(rule) if isinstance(one, ast.Constant) and one not in squares
    }
    unclear = others & {int(number) for number in _WHOLE.findall(words)}
    return {node: at for node, at in squares.items() if at not in unclear}


def _rules(game: Document) -> Iterator[tuple[Document, Source]]:
    return ((one, Source(one["do"], "", "")) for one in game.get("effects", {}).values())


def _numbers_of_squares(game: Document) -> set[str]:
    """The named numbers that the effects use for nothing but a square."""
    as_squares: set[str] = set()
    as_others: set[str] = set()
    for _, rule in _rules(game):
        squares = set(_named_squares(rule))
        for name in (part for part in _parts(rule) if isinstance(part, ast.Name)):
            (as_squares if name in squares else as_others).add(name.id)
    wholes = {name for name, value in game.get("numbers", {}).items() if type(value) is int}
    return wholes & as_squares - as_others


def squares_in_effects(game: Document) -> Iterator[int]:
    for effect, rule in _rules(game):
        yield from _written_squares(rule, effect.get("words", "")).values()
    yield from (game["numbers"][name] for name in _numbers_of_squares(game))


def _rewrite(effect: Document, rule: Source, moved: Callable[[int], int]) -> None:
    squares = _written_squares(rule, effect.get("words", ""))
    if all(moved(at) == at for at in squares.values()):
        return
    lines = [line.encode() for line in rule.lines]  # the columns count bytes
    for node in sorted(squares, key=lambda node: -node.col_offset):
        line = lines[node.lineno - 1]
        new = str(moved(squares[node])).encode()
        lines[node.lineno - 1] = line[: node.col_offset] + new + line[node.end_col_offset :]
    effect["do"] = b"\n".join(lines).decode()
    if "words" in effect:
        news = {str(at): str(moved(at)) for at in squares.values()}
        effect["words"] = _WHOLE.sub(lambda found: news.get(found[0], found[0]), effect["words"])


def move_squares_in_effects(game: Document, moved: Callable[[int], int]) -> None:
    """In their rules and their words. `game` is changed in place."""
    for name in _numbers_of_squares(game):
        game["numbers"][name] = moved(game["numbers"][name])
    for effect, rule in _rules(game):
        _rewrite(effect, rule, moved)
