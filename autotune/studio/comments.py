"""Keeping each comment of a TOML file with the line that it is about.

To tomlkit, a comment above a line belongs to whatever came before. So while a file is edited, the
lines above are tucked into a mark at the end of their own line, and move or go with it.
"""

import re
from typing import NamedTuple

_TEXT_OR_COMMENT = re.compile(
    r'''""".*?"""|\'\'\'.*?\'\'\'|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|(#[^\n]*)''', re.S
)
_MARK = "#\ue000"  # a private character, which no comment begins with
_MARKED = re.compile(rf"(?m)^(.*?)[ \t]*{_MARK}(\d+)[ \t]*$")
_LEFT_OVER = "# These comments were about lines that are gone:"


class _Around(NamedTuple):
    above: str  # whole lines
    after: str  # the rest of its own line


class Tucked(NamedTuple):
    text: str
    marks: list[_Around]
    ending: str  # the lines below the last table

    def untucked(self, text: str) -> str:
        """`text` is this one, after some edits."""

        def restored(found: re.Match[str]) -> str:
            around = self.marks[int(found[2])]
            return around.above + found[1] + around.after

        whole = _MARKED.sub(restored, text)
        return whole.rstrip("\n") + "\n" + self.ending


def _code_of(text: str) -> list[str]:
    """Its lines with no comments, and with a quote for each character of a text in quotes."""

    def blanked(found: re.Match[str]) -> str:
        if found[1]:
            return ""
        # A bracket at each break within the quotes, so that no such line looks whole.
        return "[\n[".join('"' * len(line) for line in found[0].split("\n"))

    return _TEXT_OR_COMMENT.sub(blanked, text).split("\n")


def _is_whole(code: str) -> bool:
    """Whether a line has a whole heading, key or table of a list."""
    opened = code.count("[") + code.count("{")
    closed = code.count("]") + code.count("}")
    return opened == closed and ("=" in code or code.startswith("["))


def _first_about_next(gap: list[str]) -> int:
    """Of the lines between two others. Comments that a blank line follows are about the first."""
    blanks = [number for number, line in enumerate(gap) if not line.strip()]
    return blanks[0] if blanks else 0


def tucked(text: str) -> Tucked:
    lines: list[str] = []
    gap: list[str] = []
    marks: list[_Around] = []
    for line, code in zip(text.split("\n"), _code_of(text), strict=True):
        if not code.strip():
            gap.append(line)
            continue
        # The comments at the top are about the whole file.
        cut = _first_about_next(gap) if lines and _is_whole(code) else len(gap)
        lines += gap[:cut]
        if gap[cut:]:
            end = len(code.rstrip())
            marks.append(_Around("".join(f"{one}\n" for one in gap[cut:]), line[end:]))
            line = f"{line[:end]} {_MARK}{len(marks) - 1}"
        lines.append(line)
        gap = []
    cut = _first_about_next(gap) if lines else len(gap)
    return Tucked("\n".join([*lines, *gap[:cut], ""]), marks, "\n".join(gap[cut:]))


def _comments(text: str) -> list[str]:
    return [found[1].rstrip() for found in _TEXT_OR_COMMENT.finditer(text) if found[1]]


def with_lost_comments(new: str, old: str) -> str:
    """Those whose lines are gone move to the end, where they can't be taken for another line's."""
    kept = _comments(new)
    lost = [comment for comment in _comments(old) if comment not in kept]
    if not lost:
        return new
    heading = [] if _LEFT_OVER in kept + lost else ["", _LEFT_OVER]
    return new + "".join(f"{line}\n" for line in heading + lost)
