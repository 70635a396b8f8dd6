"""What a board's effects and styles reach for, which decides how much a position must hold."""

import ast
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from autotune.rules.source import Source


class Reach(NamedTuple):
    has_money: bool
    money: Source | None  # the first text that reads a balance. Only adding to one is no reading
    ends: bool  # it can end a player's game
    fails: bool  # it can do that with no win for the player
    rivals: bool  # it names another player
    table: bool  # one seat's game may depend on another's, or on which seat it is


def _changed_only(nodes: Iterable[ast.AST]) -> Iterator[ast.expr]:
    for node in nodes:
        if isinstance(node, ast.AugAssign) and isinstance(node.op, ast.Add | ast.Sub):
            yield node.target


def _is_money(node: ast.AST) -> bool:
    return "money" in (getattr(node, "id", ""), getattr(node, "attr", ""))


def _reads_money(nodes: Collection[ast.AST]) -> bool:
    changed = set(_changed_only(nodes))
    return any(_is_money(node) and node not in changed for node in nodes)


def _set_by(node: ast.AST) -> str:
    """The name that a target belongs to, as `bag` for `bag[2]`."""
    if not isinstance(getattr(node, "ctx", None), ast.Store):
        return ""
    while isinstance(node, ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def reach_of(texts: Sequence[Source], shared_counters: Collection[str]) -> Reach:
    nodes = [node for text in texts for node in text.nodes]
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    calls = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}
    rivals = "opponent" in names or "player" in calls
    shares = any(_set_by(node) in shared_counters for node in nodes)
    return Reach(
        has_money=any(map(_is_money, nodes)),
        money=next((text for text in texts if _reads_money(text.nodes)), None),
        ends=bool(calls & {"win", "lose", "end"}),
        fails=bool(calls & {"lose", "end"}) or ("win" in calls and rivals),
        rivals=rivals,
        table=rivals or shares or "seat" in names or "end" in calls,
    )
