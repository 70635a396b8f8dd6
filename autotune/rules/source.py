"""The text of a formula or a turn: its syntax tree, and errors that know their line."""

import ast
import re
import textwrap
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NoReturn

from autotune.core import limits
from autotune.core.errors import InputError
from autotune.core.files import read_text
from autotune.rules.slips import explain

_QUOTED = 100  # characters of the line, in a message


@dataclass(frozen=True, eq=False)
class Source:
    text: str
    file: str
    key: str

    @cached_property
    def lines(self) -> list[str]:
        return textwrap.dedent(re.sub(r"\r\n?", "\n", self.text)).split("\n")

    @cached_property
    def statements(self) -> list[ast.stmt]:
        """Python only parses the text. It never runs it."""
        if len(self.text) > limits.RULES_TEXT:
            problem = f"the text has over {limits.RULES_TEXT:,} characters."
            self.fail(1, problem, "Put tables into [numbers], and use loops.")
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse("\n".join(self.lines))
        except (RecursionError, MemoryError):
            self._too_deep(1)
        except (SyntaxError, ValueError) as error:
            line = min(getattr(error, "lineno", None) or 1, len(self.lines))
            problem, fix = explain(error, self.lines[line - 1])
            self.fail(line, f"this can't be read: {problem}.", fix)
        self._check_depth(tree)
        return tree.body

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """Every part of every statement."""
        return [node for statement in self.statements for node in ast.walk(statement)]

    @cached_property
    def formula(self) -> ast.expr:
        match self.statements:
            case [ast.Expr(value)]:
                return value
        self.fail(1, "this is not a formula.", 'Write one such as "2 * toll".')

    def _check_depth(self, tree: ast.AST) -> None:
        waiting = [(tree, 0)]
        while waiting:
            node, depth = waiting.pop()
            if depth > limits.RULES_DEPTH and isinstance(node, ast.expr | ast.stmt):
                self._too_deep(node.lineno)
            depth += len(getattr(node, "generators", ()))
            for child in ast.iter_child_nodes(node):
                is_elif = isinstance(child, ast.If) and getattr(node, "orelse", None) == [child]
                waiting.append((child, depth + (not is_elif)))

    def _too_deep(self, line: int) -> NoReturn:
        problem = f"this has over {limits.RULES_DEPTH} parts within each other."
        self.fail(line, problem, "Split it up, and give the parts names.")

    def words(self, node: ast.expr | ast.stmt) -> str:
        """As written, up to the end of its first line."""
        line = self.lines[node.lineno - 1].encode()
        end = node.end_col_offset if node.end_lineno == node.lineno else None
        return line[node.col_offset : end].decode()

    def where(self, line: int) -> str:
        """TOML's reader keeps no positions, so the lines are looked for in the file."""
        with suppress(InputError):
            whole = read_text(Path(self.file)) if Path(self.file).is_file() else ""
            name = re.escape(re.sub(r"(\.\d+)+$", "", self.key).rpartition(".")[2])
            starts = [key.end() for key in re.finditer(rf"(?m)^[^#\n]*?{name}[\"']?\s*=", whole)]
            found = (self._find(whole, start, line) for start in starts[:_QUOTED])
            if ends := [(at - start, at) for start, at in zip(starts, found, strict=False) if at]:
                return f"line {whole.count(chr(10), 0, min(ends)[1]) + 1}"
        return f"line {line} of the text"

    def _find(self, whole: str, at: int, line: int) -> int:
        """Where a line ends, or 0. TOML may have a backslash before a quote or a backslash."""
        for text in filter(None, map(str.strip, self.lines[:line])):
            written = re.sub(r'\\\\|"', lambda found: r"\\?" + found[0], re.escape(text))
            if not (found := re.compile(written).search(whole, at)):
                return 0
            at = found.end()
        return at

    def error(self, line: int, problem: str, fix: str) -> InputError:
        quoted = textwrap.shorten(self.lines[line - 1][:1000], _QUOTED, placeholder=" ...")
        below = f"\n    {quoted}" * (len(self.lines) > 1)
        return InputError(self.file, self.key, f"{self.where(line)}: {problem}{below}", fix)

    def fail(self, line: int, problem: str, fix: str) -> NoReturn:
        raise self.error(line, problem, fix) from None


def name_set_by(target: ast.expr) -> str:
    """Of an assignment. Nothing for another player's counter."""
    while isinstance(target, ast.Subscript):
        target = target.value
    return target.id if isinstance(target, ast.Name) else ""


def names_in(node: ast.AST) -> list[str]:
    """Those that are read as values, and not called."""
    called = {id(part.func) for part in ast.walk(node) if isinstance(part, ast.Call)}
    return [
        part.id
        for part in ast.walk(node)
        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load) and id(part) not in called
    ]
