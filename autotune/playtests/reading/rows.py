"""Which rows under the headings are games or turns, and which are notes and totals."""

import re
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import groupby

from autotune.core.section import shown
from autotune.formats.cells import Unclear, number
from autotune.formats.table_sheets.headings import field_name
from autotune.formats.table_sheets.layout import SENTENCE
from autotune.formats.table_sheets.reading import a_few
from autotune.playtests.reading.headings import GAME
from autotune.playtests.reading.page import SheetColumn, SheetPage, SheetRow, is_split
from autotune.playtests.sheet import LENGTHS

_SUMMARY = re.compile(
    r"(?i)((grand |sub-?)?totals?|sums?|averages?|avg|means?|medians?|overall|[\u00d8\u2300\u03a3])"
    r"( of \d+)?( (games?|turns|length))?\.?:?"
)
# These may be somebody's name, or a remark on one game.
_PERHAPS_A_SUMMARY = re.compile(
    r"(?i)(min(imum)?|max(imum)?|count|sd|st(d|andard)?\.? ?dev\w*|shortest|longest)\.?:?"
)
_RULED = re.compile(r"```\w*|[-:=_]{3,}")  # around or within a table that was copied from a page
_UNIT_OR_RULED = re.compile(rf"-|[(\[]\D*[)\]]|{_RULED.pattern}")
_A_VALUE = re.compile(r"\W{0,2}\d|\W*$|(?i:(p|player|seat|team|about|ca\.?) ?\d)")
_SUMMED_GAMES = 5  # among fewer, one game may well be as long as all the others
_ROUNDING = Fraction(1, 20)  # of a mean that is shown with one decimal


def is_blank(row: SheetRow) -> bool:
    return not any(row.cells)


class RowSorter:
    """`names` are those that the game gives a meaning, such as its roles: they make no note."""

    def __init__(
        self, page: SheetPage, columns: Collection[SheetColumn], names: Collection[str]
    ) -> None:
        self._page = page
        self._read = sorted({column.at for column in columns})
        self._names = {name.casefold() for name in names}
        self._lengths = [one.at for one in columns if one.meaning.name in LENGTHS]
        self._game = next((one.at for one in columns if one.meaning.name == GAME), None)
        self._headings = [field_name(page.head.cells[at]) for at in self._read]
        self._doubts: list[str] = []

    def kept(self) -> list[SheetRow]:
        """With the blank ones. It notes what it leaves out."""
        rows: list[SheetRow] = []
        for are_blank, run in groupby(self._page.rows, is_blank):
            block = list(run)
            rows += (
                block if are_blank else self._kept_of(block, is_apart=not all(map(is_blank, rows)))
            )
        filled = [row for row in rows if not is_blank(row)]
        while filled and self._sums_up(filled[-1], filled[:-1]):
            self._leave_out(filled[-1], "the totals or averages of the rows above it")
            rows.remove(filled.pop())
        self._page.notes.extend(a_few(self._doubts))
        return rows

    def _kept_of(self, block: list[SheetRow], is_apart: bool) -> Iterator[SheetRow]:
        """Of a run of rows between blank ones."""
        is_a_remark = is_apart and all(map(self._begins_with_words, block))
        follows_a_summary = False
        for row in block:
            if self._repeats_the_headings(row) or self._is_only_for_the_eye(row):
                continue
            follows_a_summary = self._is_a_summary(row, follows_a_summary)
            if follows_a_summary:
                self._leave_out(row, "a total or an average")
            elif is_a_remark or self._is_a_note(row):
                self._leave_out(row, "a note")
            else:
                self._check_width(row)
                yield row

    def _leave_out(self, row: SheetRow, taken_as: str) -> None:
        first = shown(_filled(row)[0])
        self._doubts.append(f"Row {row.number}, {first}, is left out as {taken_as}.")

    def _is_only_for_the_eye(self, row: SheetRow) -> bool:
        """A ruled line, or the units below the headings."""
        follows_the_headings = row.number == self._page.head.number + 1
        pattern = _UNIT_OR_RULED if follows_the_headings else _RULED
        return all(map(pattern.fullmatch, _filled(row)))

    def _repeats_the_headings(self, row: SheetRow) -> bool:
        if any(row.cells[at][:1].isdigit() for at in self._read):
            return False
        fields = [field_name(row.cells[at]) for at in self._read]
        if fields == self._headings:
            return True
        if len(set(self._headings) & set(map(field_name, row.cells)) - self._names) > 1:
            fix = "Keep each column in its place all the way down, or give each table its own file."
            self._page.fail(row, None, "it has the headings again, in other columns.", fix)
        return False

    def _is_a_summary(self, row: SheetRow, follows_one: bool) -> bool:
        for at, cell in enumerate(row.cells):
            if not cell or cell[0].isdigit() or cell.casefold() in self._names:
                continue
            is_in_front = not any(row.cells[:at])
            has_no_heading = not any(self._page.head.cells[at : at + 1])
            if _SUMMARY.fullmatch(cell) and (is_in_front or has_no_heading or at in self._read):
                return True
            if _PERHAPS_A_SUMMARY.fullmatch(cell) and (follows_one or at in self._read):
                return True
        return False

    def _is_words(self, cell: str) -> bool:
        is_a_value = _A_VALUE.match(cell) or isinstance(cell, Unclear)
        return not is_a_value and cell.casefold() not in self._names

    def _begins_with_words(self, row: SheetRow) -> bool:
        """Such as "Games played", 20. A game's name may be a word, if turns or a length follow."""
        first = next(at for at, cell in enumerate(row.cells) if cell)
        if first not in self._read or not self._is_words(row.cells[first]):
            return False
        return first != self._game or bool(SENTENCE.fullmatch(row.cells[first]))

    def _is_a_note(self, row: SheetRow) -> bool:
        first, *others = _filled(row)
        if not self._is_words(first) or not any(row.cells[at] for at in self._read):
            return False
        if not others and len(self._read) > 1 and self._begins_with_words(row):
            return True
        is_in_a_column = row.cells.index(first) in self._read
        has_no_values = all(map(self._is_words, others))
        is_a_sentence = bool(SENTENCE.fullmatch(first))
        return is_in_a_column and is_a_sentence and (has_no_values or first.endswith(":"))

    def _check_width(self, row: SheetRow) -> None:
        """A spreadsheet gives all rows one length. A longer one was typed."""
        page = self._page
        width = len(page.head.cells)
        has_a_number_for_a_remark = width - 1 not in self._read and row.cells[width - 1].isdigit()
        if is_split(row.cells, width) or (any(row.cells[width:]) and has_a_number_for_a_remark):
            fix = f"If a cell has {shown(page.separator)} in it, put that cell in quotes."
            page.fail(row, None, "it has more cells than there are headings.", fix)

    def _sums_up(self, last: SheetRow, above: Sequence[SheetRow]) -> bool:
        """A row of totals or averages that doesn't say so. No game has a length of 9.4 turns."""
        if self._game is not None and any(map(str.isdigit, last.cells[self._game])):
            return False  # it has a number of its own
        lengths = [at for at in self._lengths if last.cells[at]]
        return bool(lengths) and all(_is_total_or_mean(last.cells[at], above, at) for at in lengths)


def _filled(row: SheetRow) -> list[str]:
    return [cell for cell in row.cells if cell]


def _is_total_or_mean(cell: str, above: Sequence[SheetRow], at: int) -> bool:
    found = (number(row.cells[at]) for row in above if row.cells[at])
    values = [value for value in found if value is not None]
    if (value := number(cell)) is None or not values:
        return False
    if value.denominator > 1:
        return abs(value - sum(values) / Fraction(len(values))) <= _ROUNDING
    return len(values) >= _SUMMED_GAMES and value == sum(values) and value > 2 * max(values)
