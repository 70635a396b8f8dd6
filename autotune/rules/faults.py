"""Putting a machine's fault, and its values, into words."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from autotune.core import limits
from autotune.core.errors import MISSPELT, Clash, nearest
from autotune.core.words import figure
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import Instruction, Machine
from autotune.rules.program import LIST_CELLS, Program, Value

_LISTED = 12  # entries of a list, counters, or draws on the way
# The problem and the fix. {a} and {b} are the values that the instruction reads.
_FAULTS = {
    codes.NO_NUMBER: ("`{words}` needs numbers, and gets {a} and {b}.", "Give it numbers."),
    codes.NO_WHOLE: ("`{words}` needs a whole number.", "Round it, with floor() or //."),
    codes.NO_LIST: ("{a} is not a list.", "Give a list, such as [1, 2] or range(3)."),
    codes.NO_LABEL: ("{a} is not a name.", "Give one in quotes."),
    codes.NO_PLAYER: ("{a} is not a player.", "Write `opponent`, or player(2) for two seats on."),
    codes.NO_DIE: ("{a} is not a die.", 'Roll "2d6", a number of sides, or a list of faces.'),
    codes.NO_CHANCE: (
        "{a} is not a chance from 0 to 1.",
        "For 10%, give 0.1. If it can grow, cap it, as in min(rate, 1).",
    ),
    codes.NO_WEIGHT: ("the weights are {b}.", "Keep them from 0 up, and one above 0."),
    codes.NO_OPTION: ("there is no option to choose.", "Check for that first, with an `if`."),
    codes.NOT_OFFERED: ("the style gives {b}, but the options are {a}.", "Give one of those."),
    codes.NO_ROOT: ("{a} is below 0, and has no such root.", "Take abs() first."),
    codes.NO_STEP: ("a range can't go in steps of 0.", "Give another step."),
    codes.WHO_WINS: (
        "lose() names no winner among three or more.",
        'Write win(player(1)). If all win or lose as one, write teams = "together" in [players].',
    ),
    codes.BY_ZERO: ("`{words}` divides by 0.", "Check for 0 first, with an `if`."),
    codes.OVERFLOW: (f"a number grows past {limits.NUMBER:.0e}.", "Cap it with min()."),
    codes.TOO_CLOSE: (
        "this can't be decided: the values are too close, for the digits that they would need.",
        "Round them first, as in floor(x * 1000 + 0.5).",
    ),
    codes.OUTSIDE: ("{a} has no entry {b}.", "A list counts from 0, up to len() - 1."),
    codes.IS_EMPTY: ("`{words}` is given an empty list.", "Check for that first, with an `if`."),
    codes.LONG_LIST: (f"a list grows past {limits.LIST:,} entries.", "Keep counts in its place."),
    codes.MANY_LISTS: (
        f"lists of over {LIST_CELLS:,} entries in all are made with no draw.",
        "Use shorter lists, or change them less often.",
    ),
    codes.LARGE_POSITION: (
        f"the lists that are kept here have over {limits.VALUES:,} entries.",
        "Use shorter ones.",
    ),
    codes.NO_SQUARE: (
        "this effect leaves a pawn on no square of the board.",
        "Keep `square` on the board with min() and max(), or use move().",
    ),
    codes.NO_AMOUNT: (
        "this effect leaves `money` as a list, or makes it too large.",
        "Give it one whole number, and cap it with min().",
    ),
    codes.NO_WAIT: (
        f"a move can cost from 0 to {limits.WAIT} missed turns.",
        "Keep miss_turns() within that, with min() and max().",
    ),
    codes.TOO_FAR: (
        f"a pawn can be moved by up to {limits.SQUARES:,} squares.",
        "Keep move() within that, with min() and max().",
    ),
    codes.NO_COUNT: (
        "a counter can't hold {held}.",
        "It holds whole numbers, labels or a list. Round with floor() or //, or use a tally.",
    ),
    codes.NO_ROW: (
        "`{words}` is given {a}, which is no row that it can use.",
        "Check for that first, with an `if`.",
    ),
    codes.NO_CARD: (
        "`{words}` finds the pile empty.",
        "Check its len() first, or give it `refill`.",
    ),
    codes.NO_SUCH_CARD: ("`{words}` finds no {a} there.", "Check with `in` first."),
    codes.NO_COPIES: (
        "a pile can't start with these copies: {b}.",
        "Give whole numbers, from 0 up.",
    ),
    codes.NO_DEAL: (
        "{b} cards can't be dealt.",
        f"Deal a whole number, from 0 to {limits.LIST:,}.",
    ),
    codes.DEEP_PLAY: (
        "cards play cards more than {a} deep, down to {b}.",
        "Let the turn play them one after another, in a loop.",
    ),
}


def written(value: Value) -> str:
    if isinstance(value, list):
        more = [f"{len(value) - _LISTED:,} more"] * (len(value) > _LISTED)
        return f"[{', '.join([*map(written, value[:_LISTED]), *more])}]"
    if isinstance(value, Fraction | float):
        return figure(float(value))
    return "..." if value is None else f'"{value}"' if isinstance(value, str) else str(value)


def _owners(program: Program, machine: Machine, is_own: bool) -> list[tuple[str, int]]:
    """Words for each, and their seats after the mover."""
    if not is_own or program.players == 1:
        return [("", 0)]
    mover = int(machine.cells["top"][codes.SEAT])
    seats = range(1, program.players + 1)
    return [(f" of seat {seat}", (seat - mover) % program.players) for seat in seats]


def counters_in(program: Program, machine: Machine) -> dict[str, Value]:
    """With the piles. A player's goes by its seat, as in "score of seat 2"."""
    found = {}
    for name, (cell, is_own) in program.counters.items():
        for whose, ahead in _owners(program, machine, is_own):
            found[name + whose] = program.value_in(machine, cell + ahead * machine.each)
    return found | _piles_in(program, machine)


def hand_of(cards: Mapping[str, int]) -> Value:
    """Such as ["2 Copper", "Hut"]."""
    return [row if held == 1 else f"{held} {row}" for row, held in cards.items() if held]


def _piles_in(program: Program, machine: Machine) -> dict[str, Value]:
    found: dict[str, Value] = {}
    for name, pile in program.piles.items():
        for whose, ahead in _owners(program, machine, pile.is_own):
            found[name + whose] = hand_of(program.cards_in(machine, name, ahead))
    return found


def instruction_at(program: Program, machine: Machine) -> Instruction:
    return Instruction(*np.asarray(program.code)[machine.state["at"][0]].tolist())


def _unset(program: Program, machine: Machine, one: Instruction) -> str | None:
    cells = [one.a] if one.op == codes.CHOOSE else [one.a, one.b]
    if one.op == codes.THEIRS and machine.cells["bottom"][one.a] == codes.IS_PLAYER:
        cells.append(machine.own + int(machine.cells["top"][one.a]) * machine.each + one.c)
    if one.op in (codes.WITH_ITEM, codes.RANGE):
        cells.append(one.c)
    unset = [cell for cell in cells if machine.cells["bottom"][cell] == codes.UNSET]
    return program.names.get(unset[0]) if unset else None


def _what_is_wrong(program: Program, machine: Machine) -> tuple[int, str, str]:
    state = machine.state
    one = instruction_at(program, machine)
    site = program.sites[state["at"][0]]
    fault = int(state["fault"][0])
    if fault == codes.ENDLESS:
        turns = (machine.log["what"][: state["logged"][0]] == codes.TURNED).sum()
        problem = f"goes on for {limits.STEPS:,} steps with no draw, and perhaps for ever."
        if turns > 1:
            return 1, f"turn after turn {problem}", "Roll in the turn, or let the game end."
        fix = "Roll inside the loop, or change what its condition tests."
        return site.loop or site.node.lineno, f"this loop {problem}", fix
    if name := _unset(program, machine, one):
        fix = "Set it earlier in the turn. To keep it from turn to turn, add it to [counters]."
        meant = nearest(name, program.counters.keys() - {name}, MISSPELT)
        fix = "Give it its start first." if name in program.counters else fix
        return (
            site.node.lineno,
            f"`{name}` has no value yet.",
            f"Did you mean `{meant}`?" if meant else fix,
        )
    values = {"a": program.value_in(machine, one.a), "b": program.value_in(machine, one.b)}
    values["held"] = program.value(machine, int(state["top"][0]), int(state["bottom"][0]))
    problem, fix = _FAULTS[fault]
    if one.op == codes.ROLL_EACH and fault == codes.NO_WHOLE:
        problem = "{b} dice can't be rolled."
        fix = f"Roll from 0 to {limits.DICE}."
    if fault == codes.NO_NUMBER and one.op in (codes.FOLD, codes.SORTED, codes.TALLY):
        problem = "`{words}` needs numbers, and gets " + (
            "{b}." if one.op == codes.TALLY else "{a}."
        )
    texts = {name: written(value) for name, value in values.items()}
    return site.node.lineno, problem.format(words=site.words[:60], **texts), fix


def fault_in(program: Program, machine: Machine, way: str = "") -> Clash:
    """For a search it is a Clash: other numbers may never lead there."""
    line, problem, fix = _what_is_wrong(program, machine)
    error = program.sites[machine.state["at"][0]].source.error(line, problem, fix)
    known = [(n, v) for n, v in counters_in(program, machine).items() if v is not None]
    now = [f"{name} = {written(value)}" for name, value in known[: 2 * _LISTED]]
    if way and program.players > 1:
        now.append(f"seat {machine.cells['top'][codes.SEAT]} plays")
    lines = [error.problem]
    if now:
        lines.append(f"At that point: {', '.join(now)}.")
    if way:
        lines.append(way)
    return Clash(error.file, error.key, "\n".join(lines), fix)


def way_there(title: str, draws: Sequence[str], count: int) -> str:
    """`draws` may be only the last of `count`."""
    if not count:
        return "It happens before the first draw."
    earlier = [f"{count - _LISTED:,} earlier draws"] if count > _LISTED else []
    return f"{title}: {'; '.join([*earlier, *draws[-_LISTED:]])}."
