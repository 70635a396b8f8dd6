"""Read a table of transition chances, percentages or counts as a game."""

from fractions import Fraction
from pathlib import Path

from autotune.core.chances import FLOAT_NOISE, rounding_explains
from autotune.core.errors import InputError
from autotune.core.section import shown
from autotune.core.words import listed
from autotune.formats.cells import KINDS, Spreadsheet, thousands_fault
from autotune.formats.grid import read_grid
from autotune.formats.move_list import read_list
from autotune.formats.states import States
from autotune.games.graph import Arrow, GraphGame
from autotune.process.names import Ending
from autotune.process.places import Places

Lines = list[dict[int, Fraction]]  # by state: the weight of each way out


def _faults(lines: Lines, whole: int) -> list[int]:
    """The states whose chances don't sum to `whole`. One with none at all is an ending."""
    shares = ([weight / whole for weight in line.values()] for line in lines)
    return [state for state, line in enumerate(shares) if line and not rounding_explains(line)]


def _read(states: States, sheet: Spreadsheet) -> tuple[Lines, list[str]]:
    """Rows or columns, as chances or as percentages; or else rows of counts."""
    columns: Lines = [{} for _ in states.labels]
    for row, line in enumerate(states.numbers):
        for column, weight in line.items():
            columns[column][row] = weight
    ways = {"row": states.numbers} | ({} if states.is_list else {"column": columns})
    faults = {(way, whole): _faults(ways[way], whole) for whole in (1, 100) for way in ways}
    # Of two readings that fit, the one that needs no empty line is meant.
    way, whole = min(faults, key=lambda key: (len(faults[key]), not all(ways[key[0]])))
    weights = [weight for line in states.numbers for weight in line.values()]
    if not weights:
        raise InputError(sheet.file, "", "the table has only zeros.", "Fill in the chances.")
    unsure = [text for text in sheet.could_be_thousands if text in states.texts]
    if faults[way, whole] and unsure:
        raise thousands_fault(min(unsure), sheet.file, "")
    if faults[way, whole] and all(weight.denominator == 1 for weight in weights):
        return states.numbers, [
            "Read as counts: each row says how often its state led to each other."
        ]
    if faults[way, whole]:
        state = faults[way, whole][0]
        problem = f"the chances sum to {float(sum(ways[way][state].values())):.6g}, not to {whole}."
        fix = f"Make every row sum to {whole}, or every column; or give whole counts, such as 2000."
        if not states.is_sure:
            fix += f" {KINDS}"
        raise InputError(sheet.file, f"{way} {states.labels[state]}", problem, fix)
    notes = [f"Read by {way}s: each {way} holds the chances of leaving its state."]
    if states.is_list:
        notes = ["Read as a list of moves, each with its chance."]
    elif way == "row" and not faults["column", whole]:
        notes = [f"Both the rows and the columns sum to {whole}. Read by rows."]
    if whole > 1:
        notes.append("The numbers are read as percentages.")
    totals = {
        name: sum(line.values()) / Fraction(whole)
        for name, line in zip(states.labels, ways[way], strict=True)
        if line
    }
    if off := [name for name, total in totals.items() if abs(total - 1) > FLOAT_NOISE]:
        others = f" So were those of {listed(off[1:])}." if off[1:] else ""
        notes.append(
            f"The chances of {way} {off[0]} sum to {float(totals[off[0]]):.12g}, "
            f"and were scaled to 1.{others}"
        )
    return ways[way], notes


def read_matrix(sheet: Spreadsheet) -> GraphGame:
    remarks = sheet.notes
    states = read_list(sheet, remarks) or read_grid(sheet, remarks)
    lines, notes = _read(states, sheet)
    arrows = {}
    endings = {}
    for state, line in enumerate(lines):
        if set(line) <= {state}:
            endings[state] = Ending.FINISH
        else:
            total = sum(line.values())
            arrows[state] = [Arrow(to, weight / total) for to, weight in line.items()]
    if 0 in endings and arrows:
        first = states.labels[0]
        other = states.labels[next(iter(arrows))]
        remarks.append(
            f"The first state, {shown(first)}, is an ending. "
            f"To begin elsewhere, use --start, as in --start {other}."
        )
    return GraphGame(
        name=Path(sheet.file).stem,
        file=sheet.file,
        document={},
        notes=(*notes, *remarks),
        places=Places("state", range(len(lines)), states.labels),
        start=0,
        arrows=arrows,
        endings=endings,
    )
