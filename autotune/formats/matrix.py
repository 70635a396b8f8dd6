"""Read a table of transition chances, percentages or counts as a game."""

from fractions import Fraction
from pathlib import Path

from autotune.core.chances import FLOAT_NOISE, rounding_explains
from autotune.core.errors import InputError
from autotune.core.section import shown
from autotune.core.words import listed
from autotune.formats.cells import Grid
from autotune.formats.grid import Square, square_of
from autotune.games.graph import Arrow, GraphGame
from autotune.process.names import Ending
from autotune.process.process import Places

Lines = list[dict[int, Fraction]]  # by state: the weight of each way out


def _faults(lines: Lines, whole: int) -> list[int]:
    """The states whose chances don't sum to `whole`. One with none at all is an ending."""
    shares = ([weight / whole for weight in line.values()] for line in lines)
    return [state for state, line in enumerate(shares) if line and not rounding_explains(line)]


def _read(square: Square, file: str) -> tuple[Lines, list[str]]:
    """Rows or columns, as chances or as percentages; or else rows of counts."""
    columns: Lines = [{} for _ in square.labels]
    for row, line in enumerate(square.numbers):
        for column, weight in line.items():
            columns[column][row] = weight
    ways = {"row": square.numbers} | ({} if square.is_list else {"column": columns})
    faults = {(way, whole): _faults(ways[way], whole) for whole in (1, 100) for way in ways}
    # Of two readings that fit, the one that needs no empty line is meant.
    way, whole = min(faults, key=lambda key: (len(faults[key]), not all(ways[key[0]])))
    weights = [weight for line in square.numbers for weight in line.values()]
    if not weights:
        raise InputError(file, "", "the table has only zeros.", "Fill in the chances.")
    if faults[way, whole] and all(weight.denominator == 1 for weight in weights):
        return square.numbers, [
            "Read as counts: each row says how often its state led to each other."
        ]
    if faults[way, whole]:
        state = faults[way, whole][0]
        problem = f"the chances sum to {float(sum(ways[way][state].values())):.6g}, not to {whole}."
        fix = f"Make every row sum to {whole}, or every column; or give whole counts."
        raise InputError(file, f"{way} {square.labels[state]}", problem, fix)
    notes = [f"Read by {way}s: each {way} holds the chances of leaving its state."]
    if square.is_list:
        notes = ["Read as a list of moves, each with its chance."]
    elif way == "row" and not faults["column", whole]:
        notes = [f"Both the rows and the columns sum to {whole}. Read by rows."]
    notes += ["The numbers are read as percentages."] * (whole > 1)
    totals = {
        name: sum(line.values()) / Fraction(whole)
        for name, line in zip(square.labels, ways[way], strict=True)
        if line
    }
    if off := [name for name, total in totals.items() if abs(total - 1) > FLOAT_NOISE]:
        others = f" So were those of {listed(off[1:])}." if off[1:] else ""
        notes.append(
            f"The chances of {way} {off[0]} sum to {float(totals[off[0]]):.12g}, "
            f"and were scaled to 1.{others}"
        )
    return ways[way], notes


def read_matrix(path: Path, cells: Grid, remarks: list[str]) -> GraphGame:
    file = str(path)
    square = square_of(cells, file, remarks)
    lines, notes = _read(square, file)
    arrows, endings = {}, {}
    for state, line in enumerate(lines):
        if set(line) <= {state}:
            endings[state] = Ending.FINISH
        else:
            total = sum(line.values())
            arrows[state] = [Arrow(to, weight / total) for to, weight in line.items()]
    if 0 in endings and arrows:
        first, other = square.labels[0], square.labels[next(iter(arrows))]
        remarks.append(
            f"The first state, {shown(first)}, is an ending. "
            f"To begin elsewhere, use --start, as in --start {other}."
        )
    return GraphGame(
        name=path.stem,
        file=file,
        document={},
        notes=(*notes, *remarks),
        places=Places("state", range(len(lines)), square.labels),
        start=0,
        arrows=arrows,
        endings=endings,
    )
