"""Headings, lists and tables in a designer's words.

The marks are Markdown's, but the lines are read as somebody means them who has never met it:
a new line stays one, any indent nests, and a list ends where its marks do. The library reads
what is bold or italic. A value from braces is never read for marks.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from autotune.formats.braces import Filling
from autotune.report.rulebook.words import Chapter, Passage, PassageKind, Span

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_STAND_IN = "\ufdd0"  # on each side of a value's number. Unicode keeps it out of all texts
_VALUE = re.compile(f"{_STAND_IN}(\\d+){_STAND_IN}")
_HEADING = re.compile(r"(#{1,6})(\s*)([^#\s].*?)(?:\s#+)?")
_BULLET = re.compile(r"(?:[-*+\u2013\u2014]\s|[\u2022\u00b7\u25e6\u25aa\u25cf\uf0b7])\s*(.+)")
_STEP = re.compile(r"(\d{1,3}[.)]|[a-z]\))\s+(.+)")
_RULE = re.compile(r"={3,}|-{3,}|\*{3,}|_{3,}")
_UNDER_HEADINGS = re.compile(r"[-:|\s]*-[-:|\s]*")  # of a table
_TIMES = re.compile(rf"(?<=[\w{_STAND_IN})])\*(?=[\w{_STAND_IN}(])")  # as in 2*3*4
_ENDS_A_THOUGHT = re.compile(r"[.!?:\u3002\uff01\uff1f][*_\"'\u201d)]*\Z")
_FULL_LINE = 60  # letters. A shorter line that lacks a stop was not broken for want of room
_DEEPEST = 8  # lists within each other


@dataclass
class _Block:
    kind: PassageKind
    text: str = ""
    depth: int = 0  # or a heading's level
    marker: str = ""
    rows: list[list[str]] = field(default_factory=list)


def _runs_on(before: str, line: str) -> bool:
    """Whether a line was broken only because it was full."""
    if _ENDS_A_THOUGHT.search(before):
        return False
    return len(before) >= _FULL_LINE or not line.lstrip("*_")[:1].isupper()


class _Blocks:
    def __init__(self, text: str) -> None:
        self.found: list[_Block] = []
        self._indents: list[int] = []  # of the items that the next line may lie within
        self._before = ""  # the last line
        for line in text.expandtabs(4).split("\n"):
            if line.strip():
                self._read(line.strip(), len(line) - len(line.lstrip()))
            self._before = line.strip()

    def _read(self, line: str, indent: int) -> None:
        last = self.found[-1] if self._before and self.found else None
        heading = _HEADING.fullmatch(line)
        if heading and (heading[2] or heading[3][0].isupper()):  # "#1" and "#tag" are words
            self._indents = []
            self.found.append(_Block("heading", heading[3], len(heading[1])))
        elif _RULE.fullmatch(line):
            if last and last.kind == "paragraph" and last.text == self._before:
                last.kind = "heading"
                last.depth = 1 if line[0] == "=" else 2
        elif line.startswith("|"):
            self._read_row(line, last)
        elif item := _BULLET.fullmatch(line):
            self._add_item(item[1], "", indent)
        elif item := _STEP.fullmatch(line):
            self._add_item(item[2], item[1], indent)
        elif last and last.kind in ("paragraph", "item") and _runs_on(self._before, line):
            last.text += f" {line}"
        else:
            self._add_line(line, indent, last)

    def _read_row(self, line: str, last: _Block | None) -> None:
        if not last or last.kind != "table":
            self.found.append(last := _Block("table"))
        if len(last.rows) != 1 or not _UNDER_HEADINGS.fullmatch(line):
            inner = line.removeprefix("|").removesuffix("|")
            last.rows.append([cell.strip() for cell in inner.split("|")])

    def _depth_at(self, indent: int) -> int:
        """One space more is a slip, and no list within a list."""
        self._indents = [one for one in self._indents if one + 1 < indent][:_DEEPEST]
        return len(self._indents)

    def _add_item(self, text: str, marker: str, indent: int) -> None:
        depth = self._depth_at(indent)
        self._indents.append(indent)
        self.found.append(_Block("item", text, depth, marker))

    def _add_line(self, line: str, indent: int, last: _Block | None) -> None:
        depth = self._depth_at(indent)
        is_within = last and last.kind == "item" and depth == last.depth + 1
        if last and (is_within or (last.kind == "paragraph" and last.depth == depth)):
            last.text += f"\n{line}"
        else:
            self.found.append(_Block("paragraph", line, depth))


def _count_steps(blocks: list[_Block]) -> None:
    """Steps keep their numbers, which the words may point to. Only "1. 1. 1." is counted up."""
    ones: dict[int, int] = {}  # in a row, by depth
    for block in blocks:
        ones = {depth: count for depth, count in ones.items() if depth <= block.depth}
        if block.kind == "heading":
            ones = {}
        elif block.marker[:-1] == "1":
            ones[block.depth] = ones.get(block.depth, 0) + 1
            block.marker = f"{ones[block.depth]}{block.marker[-1]}"
        else:
            ones.pop(block.depth, None)


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["emphasis", "escape"])


def _spans(text: str, values: list[str]) -> Iterator[Span]:
    open_marks = {"strong": 0, "em": 0}
    [line] = _markdown().parseInline(_TIMES.sub(r"\\*", text))
    for token in line.children or ():
        if token.tag in open_marks:
            open_marks[token.tag] += token.nesting
        elif words := "\n" if token.tag == "br" else token.content:
            filled = _VALUE.sub(lambda found: values[int(found[1])], words)
            yield Span(filled, bool(open_marks["strong"]), bool(open_marks["em"]))


def _passage(block: _Block, values: list[str]) -> Passage:
    width = max(map(len, block.rows), default=0)
    rows = [row + [""] * (width - len(row)) for row in block.rows]
    return Passage(
        kind=block.kind,
        spans=list(_spans(block.text, values)),
        depth=0 if block.kind == "heading" else block.depth,
        marker=block.marker,
        rows=[[list(_spans(cell, values)) for cell in row] for row in rows],
    )


def chapters_of(stretches: list[Filling], title: str) -> list[Chapter]:
    """Each of the highest headings begins one. A first that only repeats the `title` is dropped."""
    values = [" ".join(one.text.split()) for one in stretches]
    text = "".join(
        f"{_STAND_IN}{number}{_STAND_IN}" if one.written else one.text.replace(_STAND_IN, "")
        for number, one in enumerate(stretches)
    )
    blocks = _Blocks(text).found
    _count_steps(blocks)
    if blocks and blocks[0].kind == "heading" and blocks[0].text.casefold() == title.casefold():
        del blocks[0]
    highest = min((block.depth for block in blocks if block.kind == "heading"), default=0)
    chapters = [Chapter("", [])]
    for block in blocks:
        passage = _passage(block, values)
        if block.kind == "heading" and block.depth == highest:
            chapters.append(Chapter(passage.text, []))
        else:
            chapters[-1].lines.append(passage)
    return [chapter for chapter in chapters if chapter.title or chapter.lines]
