"""Which rows under the headings belong to the table, and which are the designer's notes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import chain, dropwhile, groupby
from typing import NamedTuple

from autotune.core.section import shown
from autotune.formats.cells import Grid, number
from autotune.formats.spreadsheet import is_filled
from autotune.formats.table_sheets.headings import DO, NAME, WORDS, field_name
from autotune.formats.table_sheets.values import bare, is_value

# These go by the name alone. If the numbers had a say, tuning them could turn a card into a total.
_SUMMARY = re.compile(
    r"""(?ix)
    (grand\s|sub-?)? (totals?|sums?|averages?|avg\.?|summe|gesamt) (\s(cards|copies|count))?
    | (deck|card)\s(size|total|count)
    | .*:
    """
)
# A card may be so named too, as "Total Eclipse" is.
_MAYBE_A_SUMMARY = re.compile(r"(?i).*\b(totals?|sums?)\b.*|.*\ssize|mean|median|somme|suma")
# Clearly no card's name, as "Curse: Rot" and "Sammy Jr." may be.
SENTENCE = re.compile(
    r"""(?sx)
    ([#*(] | // | (?i:notes?|to-?do):) .*  # it begins as a remark does
    | .* (: | \s[a-z]+\.)                  # it ends as a title or a sentence does
    | (\S+\s+){3,} \S+\.                   # four words or more, and a full stop
    | (\S+\s+){5,} \S+                     # six words or more
    """
)
_FENCE = "```"  # around a table that was copied from a chat
_FEWEST_SUMMED = 3  # rows. With two, a card's 3 is too often their 1 and 2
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


class _RowKind(Enum):
    CARD = auto()  # or whatever else the table is of
    NOTE = auto()
    TOTAL = auto()
    NAMELESS = auto()


def lay_out(rows: Grid, head: int, columns: Mapping[str, int]) -> Layout:
    layout = Layout([], [])
    blocks = list(_blocks(rows, head, columns, layout.doubts))
    footer = _footer(blocks)
    apart = _titles(blocks) | _away_from_the_cards(blocks)
    for line in chain.from_iterable(blocks):
        kind = _kind_of(line, is_apart=line.number in apart, is_footer=line.number in footer)
        if kind is _RowKind.CARD:
            layout.lines.append(line)
        else:
            layout.doubts.append(_why_left_out(line, kind))
    for line in layout.lines:
        is_last = line is layout.lines[-1]
        if _is_named_like_a_total(line) or (is_last and _adds_up(line, layout.lines[:-1])):
            layout.doubts.append(
                f"Row {line.number}, {shown(line.name)}, is taken as part of the table. "
                "If it is a total, end its name with a colon."
            )
    return layout


def _kind_of(line: Line, is_apart: bool, is_footer: bool) -> _RowKind:
    """As in the table of docs/sheets.md: the first case that fits."""
    if not line.name:
        return _RowKind.NAMELESS
    if line.others and _SUMMARY.fullmatch(line.name):
        return _RowKind.TOTAL
    if is_footer:
        return _RowKind.NOTE
    if line.has_values:
        return _RowKind.CARD
    if is_apart:
        return _RowKind.NOTE
    if not line.others and SENTENCE.fullmatch(line.name):
        return _RowKind.NOTE
    return _RowKind.CARD


def _is_named_like_a_total(line: Line) -> bool:
    has_only_numbers = bool(line.others) and all(map(is_value, line.others))
    return has_only_numbers and bool(_MAYBE_A_SUMMARY.fullmatch(line.name))


def _adds_up(line: Line, above: Sequence[Line]) -> bool:
    """Whether most of its numbers are the sums of their columns."""
    are_sums = [
        own == sum(number(bare(one.cells[field])) or 0 for one in above)
        for field, cell in line.cells.items()
        if field != NAME and (own := number(bare(cell)))
    ]
    return len(above) >= _FEWEST_SUMMED and 2 * sum(are_sums) > len(are_sums)


def _why_left_out(line: Line, kind: _RowKind) -> str:
    if kind is _RowKind.NAMELESS:
        return f"Row {line.number} has no name, so it is left out."
    row = f"Row {line.number}, {shown(line.name)},"
    if kind is _RowKind.TOTAL:
        return f"{row} is taken as a total or a note, so it is left out."
    return f"{row} is taken as a note. If it belongs to the table, write 0 in its empty cells."


def _blocks(
    rows: Grid, head: int, columns: Mapping[str, int], doubts: list[str]
) -> Iterator[list[Line]]:
    """The runs of rows between empty ones, as far as the headings of another table."""
    lines = []
    for at, row in enumerate(rows[head + 1 :], head + 2):
        cells = {field: row[index] if index < len(row) else "" for field, index in columns.items()}
        is_heading = field_name(cells[NAME]) == NAME
        if is_heading and _fields_in(row) != _fields_in(rows[head]):
            doubts.append(f"Row {at} has other headings, so the table ends above it.")
            break
        is_skipped = is_heading or "".join(row) == _FENCE
        lines.append(Line(at, dict.fromkeys(cells, "") if is_skipped else cells))
    for filled, block in groupby(lines, key=lambda line: is_filled(list(line.cells.values()))):
        if filled:
            yield list(block)


def _fields_in(headings: list[str]) -> dict[int, str]:
    return {index: field_name(cell) for index, cell in enumerate(headings) if cell}


def _footer(blocks: list[list[Line]]) -> set[int]:
    """The numbers of the rows of a last block that has only pairs."""
    if blocks[1:] and all(line.is_a_pair for line in blocks[-1]):
        return {line.number for line in blocks[-1]}
    return set()


def _titles(blocks: list[list[Line]]) -> set[int]:
    """Such as "Treasures", above the cards of that kind. One atop the whole table may be a card."""
    titled = [one for one in blocks if not one[0].others and any(line.others for line in one)]
    return set() if titled == blocks[:1] else {block[0].number for block in titled}


def _away_from_the_cards(blocks: list[list[Line]]) -> set[int]:
    """The rows of the blocks with no values; or, if no block has any, of those with only names."""
    with_values = [block for block in blocks if any(line.has_values for line in block)]
    with_labels = [block for block in blocks if any(line.others for line in block)]
    of_cards = with_values or with_labels or blocks
    return {line.number for line in chain(*blocks)} - {line.number for line in chain(*of_cards)}
