"""Which rows under the headings belong to the table, and which are the designer's notes."""

import re
from collections.abc import Iterator, Mapping
from itertools import dropwhile, groupby
from typing import NamedTuple

from autotune.core.section import shown
from autotune.formats.cells import Grid
from autotune.formats.spreadsheet import is_filled
from autotune.formats.table_sheets.headings import DO, NAME, WORDS, field_name
from autotune.formats.table_sheets.values import is_value

_SUMMARY = re.compile(r"(?i)(grand |sub-?)?(totals?|sums?|averages?|avg\.?)( cards| copies)?|.*:")
# What begins as a remark does, ends as a sentence does, or has six words or more.
_SENTENCE = re.compile(r"([#*(]|//|```).*|.*[.:]|.*: .*|\S+(\s+\S+){5,}", re.DOTALL)
_FAR_WIDER = 3  # columns after the names. With fewer, a card may well have only one value


class Line(NamedTuple):
    number: int  # as the spreadsheet shows it
    cells: Mapping[str, str]  # by field

    @property
    def name(self) -> str:
        return self.cells[NAME]

    @property
    def others(self) -> list[str]:
        """The filled cells beside the name."""
        return [cell for field, cell in self.cells.items() if cell and field != NAME]

    @property
    def has_values(self) -> bool:
        """Such as no note has."""
        has_text = bool(self.cells.get(DO) or self.cells.get(WORDS))
        return has_text or any(map(is_value, self.others))

    @property
    def is_a_pair(self) -> bool:
        """Such as "Deck size" and 24, in a table that is far wider."""
        _, *rest = dropwhile(lambda field: field != NAME, self.cells)
        is_wide = len(rest) >= _FAR_WIDER
        is_one_cell = is_wide and self.others == [self.cells[rest[0]]]
        return bool(self.name) and is_one_cell and rest[0] not in (DO, WORDS)


class Layout(NamedTuple):
    lines: list[Line]
    doubts: list[str]  # what was made of each row that could be meant another way


def lay_out(rows: Grid, head: int, columns: Mapping[str, int]) -> Layout:
    layout = Layout([], [])
    blocks = list(_blocks(rows, head, columns, layout.doubts))
    lines = [line for block in blocks for line in block]
    has_values = any(line.has_values for line in lines)
    is_only_names = not any(line.others for line in lines)
    has_titles = any(map(_has_a_title, blocks[1:]))
    footer = blocks.pop() if blocks[1:] and all(line.is_a_pair for line in blocks[-1]) else []
    for block in blocks:
        is_full = any(line.has_values if has_values else line.others for line in block)
        for line in block:
            is_title = has_titles and line is block[0] and _has_a_title(block)
            _place(line, layout, stands_apart=is_title or not (is_full or is_only_names))
    layout.doubts.extend(_taken_as_a_note(line) for line in footer)
    return layout


def _blocks(
    rows: Grid, head: int, columns: Mapping[str, int], doubts: list[str]
) -> Iterator[list[Line]]:
    """The runs of rows between empty ones, as far as the headings of another table."""
    lines = []
    for at, row in enumerate(rows[head + 1 :], head + 2):
        cells = {field: row[index] if index < len(row) else "" for field, index in columns.items()}
        is_heading = field_name(cells[NAME]) == NAME
        if is_heading and any(field_name(cell) != field for field, cell in cells.items()):
            doubts.append(f"Row {at} has other headings, so the table ends above it.")
            break
        lines.append(Line(at, dict.fromkeys(cells, "") if is_heading else cells))
    for filled, block in groupby(lines, key=lambda line: is_filled(list(line.cells.values()))):
        if filled:
            yield list(block)


def _has_a_title(block: list[Line]) -> bool:
    """Such as "Treasures", above the cards of that kind."""
    return not block[0].others and any(line.others for line in block)


def _taken_as_a_note(line: Line) -> str:
    fix = "If it belongs to the table, write 0 in its empty cells."
    return f"Row {line.number}, {shown(line.name)}, is taken as a note. {fix}"


def _place(line: Line, layout: Layout, stands_apart: bool) -> None:
    if not line.name:
        if line.has_values:
            layout.doubts.append(f"Row {line.number} has no name, so it is left out.")
    elif _SUMMARY.fullmatch(line.name) and line.others:
        row = f"Row {line.number}, {shown(line.name)},"
        layout.doubts.append(f"{row} is taken as a total or a note, so it is left out.")
    elif line.has_values:
        layout.lines.append(line)
    elif _SENTENCE.fullmatch(line.name) and (stands_apart or not line.others):
        pass  # plainly a note
    elif stands_apart:
        layout.doubts.append(_taken_as_a_note(line))
    else:
        layout.lines.append(line)
