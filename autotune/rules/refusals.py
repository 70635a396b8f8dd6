"""What to tell a designer who writes Python that the language doesn't have."""

import ast

_STEP_BY_STEP = "Write the steps out in the turn."
_OUTSIDE: dict[type[ast.AST], tuple[str, str]] = {
    ast.BitXor: ("^ is no power here", "Write **."),
    ast.BitAnd: ("& is not part of the language", "Write `and`."),
    ast.BitOr: ("| is not part of the language", "Write `or`."),
    ast.Is: ("`is` is not part of the language", "Write ==."),
    ast.IsNot: ("`is not` is not part of the language", "Write !=."),
    ast.Tuple: (
        "commas need brackets",
        "Write a list as [1, 2], a decimal with a point, and 1000 with no comma.",
    ),
    ast.Set: ("a list has square brackets", "Write [1, 2]."),
    ast.Dict: ("a table of weights can only be picked from", 'Write pick({"key": 1, "gem": 3}).'),
    ast.Slice: ("a list can't be sliced", "Write [dice[i] for i in range(3)]."),
    ast.FunctionDef: ("the rules can't define a function", _STEP_BY_STEP),
    ast.Lambda: ("the rules can't define a function", _STEP_BY_STEP),
    ast.Return: ("`return` is not part of the language", "Write end_turn(), win() or lose()."),
    ast.Import: ("the rules can't import anything", "Remove the line."),
    ast.ImportFrom: ("the rules can't import anything", "Remove the line."),
    ast.AnnAssign: ("a colon can't stand here", "To set a name, write =. `else` has no capital."),
    ast.Starred: ("a * can't stand here", "To multiply x by 2, write x *= 2."),
    ast.Expr: ("this line does nothing", "To set a name, write a single =. To add 1, write += 1."),
}
FUNCTION_FIXES = {
    "round": "Write floor(x + 0.5).",
    "int": "Write floor(x).",
    "sqrt": "Write x ** 0.5.",
    "randint": 'Write roll("d6").',
    "random": "Write chance(0.25).",
    "print": "Remove it. `autotune simulate --show` tells a game.",
}


def refusal(node: ast.AST) -> tuple[str, str]:
    """The problem, and the fix."""
    usual = "this is not part of the language", "The manual's page on rules lists what is."
    problem, fix = _OUTSIDE.get(type(node), usual)
    return f"{problem}.", fix
