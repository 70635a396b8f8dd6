"""A table with a row for each move: from, to, and a chance or a count."""

from collections import Counter
from fractions import Fraction

from autotune.core.errors import InputError
from autotune.core.section import shown
from autotune.core.spelling import is_word, look_alikes
from autotune.core.words import listed
from autotune.formats.cells import Grid, Spreadsheet, is_whole, number, refuse_unclear
from autotune.formats.states import (
    TOTALS,
    States,
    Weights,
    as_it_looks,
    check_size,
    reached_from,
    states_of,
    weight_in,
)

_SOURCES = ("from", "source", "src", "state")
_TARGETS = ("to", "target", "next", "destination", "dest", "dst")
_WEIGHTS = ("p", "prob", "probability", "chance", "weight", "count", "n")
_TITLE_ROWS = 5


def read_list(sheet: Spreadsheet, notes: list[str]) -> States | None:
    """None if the table is no such list. With no third column, a row is one move that was seen."""
    filled = [row for row in sheet.cells if sum(map(bool, row)) > 1]
    by_name = _by_name(filled, sheet.file, notes)
    rows = by_name or _by_shape(filled)
    if not rows:
        return None
    refuse_unclear(cell for row in rows for cell in row)
    _check_half_rows(sheet, filled, {name for row in rows for name in row[:2]})
    spelling: dict[str, str] = {}
    names = [spelling.setdefault(as_it_looks(name), name) for row in rows for name in row[:2]]
    moves = list(zip(names[::2], names[1::2], strict=True))
    check_size(len(spelling), sheet.file)
    _check_spelling(names, sheet.file, notes)
    _check_is_game(moves, sheet)
    texts = [cell for row in rows for cell in row[2:]]
    is_sure = bool(by_name) or not {a for a, _ in moves}.isdisjoint(b for _, b in moves)
    if not is_sure and texts and all(number(text) is None for text in texts):
        raise sheet.unplaced("its third column has no chances.")
    weights: Weights = {}
    for (a, b), row in zip(moves, rows, strict=True):
        weight = weight_in(row[2], sheet.file, f"from {a} to {b}") if row[2:] else 1
        weights[a, b] = weights.get((a, b), Fraction()) + weight
    return states_of(names, weights, texts)._replace(is_list=True, is_sure=is_sure)


def _by_name(rows: Grid, file: str, notes: list[str]) -> Grid:
    """The columns in any order, and among others, if a head names all three."""
    for top, head in enumerate(rows[:_TITLE_ROWS]):
        columns = [
            [i for i, name in enumerate(head) if name.casefold() in names]
            for names in (_SOURCES, _TARGETS, _WEIGHTS)
        ]
        if all(len(found) == 1 for found in columns):
            picked = [
                [row[i] if i < len(row) else "" for [i] in columns] for row in rows[top + 1 :]
            ]
            return [row for row in picked if _is_move(row, file, notes)]
        if any(cell and number(cell) is not None for cell in head):
            break
    return []


def _is_move(row: list[str], file: str, notes: list[str]) -> bool:
    source, target, weight = row
    if source.casefold() in TOTALS and not target:
        return False
    if not source and target.casefold() in ("", *TOTALS):
        return False
    refuse_unclear(row)
    if not source:
        raise _no_source(target, file)
    if not target and weight:
        notes.append(f"A row from {shown(source)} leads nowhere, and is left out.")
    return bool(target)


def _by_shape(rows: Grid) -> Grid:
    """Two or three full columns, of which the second can't be chances."""
    width = max((i + 1 for row in rows for i, cell in enumerate(row) if cell), default=0)
    rows = [row[:width] for row in rows]
    if not rows or any(len(row) != len(rows[0]) or not all(row) for row in rows[1:]):
        return []
    head, *body = rows
    if len(head) > 2 and not head[0] and head[2].casefold() in _TARGETS:  # pandas's row numbers
        head, *body = rows = [row[1:] for row in rows]
    if len(head) not in (2, 3) or not body:
        return []
    if head[1].casefold() in _TARGETS and head[1] not in (row[0] for row in body):
        return body
    named = all(number(row[1]) is None for row in body)
    # No matrix with three columns has over four rows.
    numbered = (
        len(head) == 3 and len(rows) > 4 and all(cell.isdecimal() for r in body for cell in r[:2])
    )
    if not named and not numbered:
        return []
    return body if len(head) == 3 and number(head[2]) is None else rows


def _check_half_rows(sheet: Spreadsheet, filled: Grid, names: set[str]) -> None:
    """A row with one cell is taken for a title or a note, so it must not be half of a move."""
    for row in sheet.cells[sheet.cells.index(filled[0]) :]:
        if sum(map(bool, row)) > 1:
            continue
        text = "".join(row)
        if text in names:
            refuse_unclear(row)
        column_name = "".join(filled[0][row.index(text) :][:1])
        if column_name.casefold() in _TARGETS:
            raise _no_source(text, sheet.file)


def _no_source(target: str, file: str) -> InputError:
    problem = f"a move to {shown(target)} doesn't say where it is from."
    return InputError(file, "", problem, "Fill in the state in every row.")


def _check_spelling(names: list[str], file: str, notes: list[str]) -> None:
    """Any name makes a new state, so a slip in one would go unseen."""
    uses = Counter(names)
    for alike in look_alikes(names):
        both = listed(map(shown, alike))
        if is_word(alike[0]) and any(uses[name] == 1 for name in alike):
            fix = "Spell them alike, or give them names that differ more."
            raise InputError(file, "", f"{both} could be one state, or several.", fix)
        notes.append(f"{both} are read as different states.")


def _check_is_game(moves: list[tuple[str, str]], sheet: Spreadsheet) -> None:
    """Ladders, cards and prices make lists of this shape too. But their rows don't join up."""
    ways_out = Counter(source for source, _ in set(moves))
    unreached = ways_out.keys() - reached_from(moves[0][0], moves)
    with_one_way = sum(count == 1 for count in ways_out.values())
    dead_ends = sum(target not in ways_out for _, target in moves)
    is_scattered = 2 * with_one_way > len(ways_out) and 2 * dead_ends > len(moves)
    has_no_chance = with_one_way == len(ways_out)
    are_squares = all(is_whole(name) for move in moves for name in move)
    if are_squares and (len(moves) == 1 or (unreached and (is_scattered or has_no_chance))):
        raise sheet.no_last_square()
    if unreached and (is_scattered or has_no_chance):
        raise sheet.unplaced("as a list of moves, its rows don't lead to one another.")
