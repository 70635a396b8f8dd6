"""Names and labels in a game of rules that look the same, but would be kept apart."""

import ast
from collections.abc import Collection, Sequence
from itertools import pairwise, product

from autotune.core.chances import to_fraction
from autotune.core.spelling import is_word, look_alikes
from autotune.rules.labels import Labels, label_in
from autotune.rules.source import Source, names_in

_NAMED_BY = {"tally": "tallies", "win": "endings", "lose": "endings", "end": "endings"}


def refuse_look_alikes(
    texts: Sequence[Source],
    styles: Sequence[Source],
    labels: Labels,
    counters: Collection[str],
    numbers: Collection[str],
) -> None:
    """`texts` are the turn and its rows' rules, or a board's effects."""
    for text in texts:
        _check_names(text, counters, taken={*numbers, *counters})
        _check_tallies_and_endings(text)
    for source in (*texts, *styles):
        for node in source.nodes:
            # A style's `options` get their labels in play.
            if isinstance(node, ast.Compare) and "options" not in names_in(node):
                for sides in pairwise([node.left, *node.comparators]):
                    _check_comparison(source, labels, *sides)
                    _check_comparison(source, labels, *reversed(sides))


def _check_names(turn: Source, counters: Collection[str], taken: Collection[str]) -> None:
    """Setting a name makes a new one, so `Room = room + 1` would leave `room` as it is."""
    assignments = [node for node in turn.nodes if isinstance(node, ast.Assign)]
    first: dict[str, ast.Assign] = {}
    for node in sorted(assignments, key=lambda node: node.lineno):
        for target in node.targets:
            if isinstance(target, ast.Name) and target.id not in taken:
                first.setdefault(target.id, node)
    for usual, *others in look_alikes([*counters, *first]):
        for name in filter(first.__contains__, others):
            is_update = usual in names_in(first[name].value)
            if is_word(name) or (usual in counters and (is_update or len(name) > 1)):
                problem = f"`{name}` would be a new name, and `{usual}` would stay as it is."
                fix = f"Write `{usual}`, or use a name that differs more."
                turn.fail(first[name].lineno, problem, fix)


def _check_tallies_and_endings(turn: Source) -> None:
    lines: dict[str, dict[str, int]] = {kind: {} for kind in _NAMED_BY.values()}
    calls = [node for node in turn.nodes if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda node: node.lineno):
        if isinstance(call.func, ast.Name) and call.func.id in _NAMED_BY:
            for label in filter(None, map(label_in, call.args)):
                lines[_NAMED_BY[call.func.id]].setdefault(label, call.lineno)
    for kind, line_of in lines.items():
        for usual, other, *_ in look_alikes(line_of):
            if is_word(usual):
                problem = f'"{other}" and "{usual}" would be two {kind}.'
                turn.fail(line_of[other], problem, "Spell them alike, or make them differ more.")


def _check_comparison(source: Source, labels: Labels, written: ast.expr, other: ast.expr) -> None:
    """A label is never equal to a number, or to a label with other capitals."""
    if isinstance(other, ast.Constant):
        return
    known = labels.of(other)
    values = [one for one in getattr(written, "elts", [written]) if isinstance(one, ast.Constant)]
    for one in values:
        label = label_in(one)
        if label is None or label in known:
            continue
        if to_fraction(label) is not None or label in ("True", "False"):
            problem = f'"{label}" is a label, which no number is equal to.'
            source.fail(one.lineno, problem, "Leave out the quotes.")
        for alike in look_alikes([label, *known]):
            if alike[0] == label:
                problem = f'"{label}" can never come up here.'
                source.fail(one.lineno, problem, f"Did you mean `{alike[1]}`?")
    for one, label in product(values, known):
        if type(one.value) is int and str(one.value) == label:
            problem = f'this gives the label "{label}", which no number is equal to.'
            source.fail(one.lineno, problem, f'Write "{label}", in quotes.')
