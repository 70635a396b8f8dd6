"""Why a text isn't TOML. The parser says where it gave up, which may be far below the slip."""

import re
from typing import NamedTuple

BACKSLASHES = "A backslash means something else between double quotes. In a path, write / instead."
_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_TRIPLE = "\"\"\"|'''"
_PIECE = re.compile(
    r'''(?P<long>"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5})'''
    rf"|(?P<unclosed>{_TRIPLE})"
    r"""|(?P<short>"(?:\\[^\n]|[^"\\\n])*+"|'[^'\n]*')|(?P<half>["'])[^\n]*"""
    r"|#[^\n]*|(?P<bracket>[][{}])",
    re.DOTALL,
)
_KEY = r"""[\w."'-]+"""
_LONGEST = 200  # characters of a line that are looked at
_CLOSERS = {"[": "]", "{": "}"}
# What a line looks like, with its quoted texts emptied; then the problem, and the fix.
_HINTS = (
    ("[\u2018\u2019\u201c\u201d]", "it has curly quotes", "Use straight quotes."),
    ("[\u00a0\u202f\u3000]", "it has a special space", "Delete its spaces, and type them again."),
    ("^```", "this line is no part of the file", "Remove it."),
    (r"^(//|;|--)", "a comment begins with #", "Write #."),
    (r'""[^\s,\]}=.].*"', "it has quotes within quotes", "Make the outer ones single: '...'."),
    (r"""^(?:[^"']|"")*["'](?:[^"']|"")*$""", "a quote is never closed", "Close it on this line."),
    (rf"^{_KEY} *:", "a key is followed by a colon", "Write = in its place."),
    (r"=\s*$", "the key has no value", "Give it one, on the same line."),
    (r"= *-?\d+(,\d+)+$", "a number has a comma", "Write 1000, or 0.5; or a list as [1, 2]."),
    (r"[\[,] *\d+,0\d\d\b", "a number has a comma", "Write thousands with none: 1000."),
    (r"[=\[,] *-?\.\d", "a decimal begins with its point", "Put a 0 before it: 0.5."),
    (r"= *-?0\d+$", "a number begins with 0", "Leave out the 0."),
    (r"(?i)= *(true|false|yes|no)$", "this is no true or false", "Write true or false, all small."),
    (r"^[\w.-]+( +[\w.-]+)+ *=", "the key has a space", "Join its words with _, or quote it."),
    (r"^[\w.*-]*\*[\w.*-]* *=", "the key has a star", 'Put it in quotes, as in "worth.*".'),
    (r"^[^=\"]*[^\x00-\x7f][^=]*=", "the key has a special letter", "Put the key in quotes."),
    (r"[=\[,] *[\d.]+ *(%|/ *\d).*[\]},]$", "it has a bare % or /", 'Quote it: "25%", "1/4".'),
)


class Slip(NamedTuple):
    line: int
    problem: str
    fix: str


def find_slip(text: str, complaint: str) -> Slip | None:
    """None if the parser's complaint has no place."""
    place = _PLACE.search(complaint)
    if not place:
        return None
    lines = text.rstrip().split("\n")
    line = min(int(place[1] or len(lines)), len(lines))
    said = complaint[0].lower() + complaint[1 : place.start()]
    return _left_open(text, line) or _in_line(lines, line, said)


def _left_open(text: str, stopped: int) -> Slip | None:
    """Quotes or brackets that begin no later than the line where the parser stopped."""
    brackets: list[tuple[str, int]] = []
    line = 1
    counted_to = 0
    for piece in _PIECE.finditer(text):
        line += text.count("\n", counted_to, piece.start())
        counted_to = piece.start()
        if line <= stopped and (piece["unclosed"] or _ends_at_an_opening(piece, line, stopped)):
            quotes = piece[0][:3]
            fix = f"Add {quotes} on a line of its own, after the text's last line."
            return Slip(line, f"this {quotes} is never closed", fix)
        if piece["half"] and line == stopped:
            return None  # that quote hides the brackets after it
        if piece["bracket"] in _CLOSERS:
            brackets.append((piece["bracket"], line))
        elif brackets and piece["bracket"] == _CLOSERS[brackets[-1][0]]:
            brackets.pop()
    for bracket, line in reversed(brackets):
        if line <= stopped:
            return Slip(line, f"this {bracket} is never closed", f"Add {_CLOSERS[bracket]}.")
    return None


def _ends_at_an_opening(piece: re.Match[str], line: int, stopped: int) -> bool:
    """Whether a long text runs on into the quotes that were to begin the next one."""
    *before, last = (piece["long"] or "").split("\n")
    is_near = stopped >= line + len(before)
    return bool(before and is_near and re.fullmatch(rf"\s*{_KEY} *= *({_TRIPLE})", last))


def _in_line(lines: list[str], line: int, said: str) -> Slip:
    typed = lines[line - 1][:_LONGEST].strip()
    if said.startswith(("cannot overwrite", "cannot declare", "duplicate")):
        return Slip(line, "this is given twice", "Keep one.")
    if quotes := _lone_closing(lines[line:]):
        fix = f"Put {quotes} after the = of its key."
        return Slip(_line_of_key(lines, line), f"a text ends with {quotes}, but has no start", fix)
    if "\\" in typed:
        return Slip(line, said, BACKSLASHES)
    bare = _PIECE.sub(_emptied, typed).strip()
    for pattern, problem, fix in _HINTS:
        if re.search(pattern, bare):
            return Slip(line, problem, fix)
    if found := re.fullmatch(rf"({_KEY}) *= *([^\s\"'\[{{=][^'#]*)(#.*)?", typed):
        key = found[1]
        value = found[2].strip()
        quoted = f"'{value}'" if '"' in value else f'"{value}"'
        if not re.fullmatch(r"[\d.]+ *[,;]", value):
            return Slip(line, f"{value} needs quotes", f"Write {key} = {quoted}.")
    fix = "Write key = value. Text and fractions need quotes, and a list's entries need commas."
    return Slip(line, said, fix)


def _emptied(piece: re.Match[str]) -> str:
    return '""' if piece["short"] or piece["long"] else piece["bracket"] or piece["half"] or ""


def _lone_closing(below: list[str]) -> str | None:
    """The next triple quotes, if they end a line and don't follow a key."""
    for line in below:
        if re.search(_TRIPLE, line):
            found = re.fullmatch(rf"(?!.*=\s*(?:{_TRIPLE})).*({_TRIPLE})\s*", line[:_LONGEST])
            return found and found[1]
    return None


def _line_of_key(lines: list[str], stopped: int) -> int:
    """With only two quotes there, the parser stops on a later line."""
    for line in range(stopped, 0, -1):
        if re.search(r"=\s*(\"\"|'')\s*$", lines[line - 1][:_LONGEST]):
            return line
    return stopped
