"""Above the engine, a game is asked what it can do, and never which class it is."""

import ast
import re
from pathlib import Path

import pytest

import autotune

PACKAGE = Path(autotune.__file__).parent
ABOVE = ("metrics", "study", "search", "report", "studio", "cli")
# The steering is a fast path of the engine's own, with compiled code for each kind of game.
EXEMPT = ("search/steering/",)
KINDS = re.compile(
    r"\b(\w*Game|Flower|\w*Template|\w*Solution|\w*Records|Answers|Sampling|Chain|TooLarge"
    r"|\w*Legend|\w*Routes|\w*Chooser)\b"
)


def asks_for_a_kind(node):
    match node:
        case ast.Call(ast.Name("isinstance"), [_, kind]) | ast.MatchClass(kind):
            return bool(KINDS.search(ast.unparse(kind)))
        case ast.Attribute(ast.Name("game") | ast.Attribute(attr="game"), "program" | "script"):
            return True
    return False


def questions_in(source):
    return [node.lineno for node in ast.walk(ast.parse(source)) if asks_for_a_kind(node)]


@pytest.mark.parametrize(
    "line",
    ["isinstance(one, Flower | RulesGame)", "x = 1 if draft.game.program else 2", "game.script"],
)
def test_the_check_sees_such_a_question(line):
    assert questions_in(line) == [1]


def test_nothing_above_the_engine_asks_which_kind_of_game_it_holds():
    files = [path for part in ABOVE for path in (PACKAGE / part).rglob("*.py")]
    names = {path.relative_to(PACKAGE).as_posix(): path for path in files}
    found = [
        f"{name}:{line}"
        for name, path in names.items()
        if not name.startswith(EXEMPT)
        for line in questions_in(path.read_text(encoding="utf-8"))
    ]
    assert len(files) > 100 and not found
