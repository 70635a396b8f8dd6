"""All the positions of a Program, or the reason why they can't be listed."""

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple, Protocol, cast

import numpy as np

from autotune.core import limits
from autotune.core.activity import announce
from autotune.core.callbacks import Callback
from autotune.core.errors import InputError
from autotune.core.quick import long_work_ahead
from autotune.core.records import table_over, unfilled_table, width_of
from autotune.process.kernels.keys import Keys, copy_keys, new_keys
from autotune.process.kernels.process import DONE, NO_ROOM, Process, new_process
from autotune.process.kernels.queue import new_queue
from autotune.process.kernels.rules import Logged, RulesLister, outcome_to
from autotune.process.legend import list_all
from autotune.process.memo import Memo
from autotune.process.rules_legend import RulesLegend, place_by_label, places_of
from autotune.rules.faults import fault_in, hand_of, way_there, written
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import Cell, Machine
from autotune.rules.kernels.draws import NO_FAULT
from autotune.rules.kernels.listing import look, take_listed
from autotune.rules.kernels.run import run
from autotune.rules.program import Program

# A small game touches little memory. A larger one moves on to a larger room, with all it has found.
_FIRST_ROOM = 600
_MORE_ROOM = 8  # times as much
_QUICK_ROOM = 40_000  # positions, which are listed in some hundredths of a second
_STEPS_A_NODE = 20  # but see limits.ROWS
_WORDS_A_NODE = 16
_SAMPLE = 1_500  # positions that are looked at, for the name that has the most values
_TOLD = 12  # draws, on the way to a fault


class LearnedPlay(Protocol):
    """Strong play, as a game that is played needs it."""

    @property
    def seats(self) -> Collection[int]: ...

    def prepare(self, jobs: int) -> None:
        """It may have to learn first."""

    def at(self, machine: Machine) -> Callback:
        """It is called at an open choice, and gives the option and the work."""


class Playable(NamedTuple):
    """Rules to play by. Where best play chooses, its positions have the chance of each step."""

    program: Program
    policy: RulesLegend | None = None
    mistakes: float = 0.0  # the chance that a style is not followed
    strong: LearnedPlay | None = None


class TooLarge(InputError):
    """The game can't be solved, but it can be played."""

    table: Callable[[], Any] | None = None  # this and the next are as in a lone pawn's Chain
    has_strong_table = False

    def __init__(self, program: Program, why: str, mistakes: float = 0) -> None:
        fix = "Cap what grows, or keep it as a tally, which costs no positions."
        source = program.sites[-1].source
        super().__init__(source.file, source.key, f"the game is too large to solve: {why}", fix)
        self.playable = Playable(program, None, mistakes)
        self.why = why


class PlayedStrongly(TooLarge):
    """Strong play is always sampled."""

    def __init__(self, rules: Playable) -> None:
        file = rules.program.sites[-1].source.file
        problem = "the game has strong play, whose figures are sampled and not solved."
        InputError.__init__(self, file, "play.style", problem, "Give it another `style`.")
        self.playable = rules
        self.why = "it has strong play."


def room_to_list(
    program: Program, machine: Machine, nodes: int, steps: int, deeds: int
) -> tuple[RulesLister, Process[Logged]]:
    logs = new_keys(deeds, width_of(Logged) * deeds)
    lister = RulesLister(
        machine=machine,
        queue=new_queue(machine.key_words, codes.WAITING_WORDS),
        logs=logs,
        places=place_by_label(program),
        saved=unfilled_table(Cell, len(program.cells)),
        outcome=np.zeros(1, np.int64),
    )
    return lister, new_process(nodes, _WORDS_A_NODE * nodes, steps, table_over(Logged, logs.words))


def no_positions() -> Process[Logged]:
    """In place of a policy, for a kernel that takes one."""
    return new_process(0, 0, 0, unfilled_table(Logged, 0))


def at_the_start(program: Program, minds_seat: bool = True) -> Machine:
    if run(machine := program.machine(minds_seat)) == codes.FAULT:
        raise fault_in(program, machine)
    return machine


def _listed(
    program: Program, machine: Machine, most: int
) -> tuple[int, RulesLister, Process[Logged]]:
    """How listing has turned out, and what it has found."""
    outgrown: tuple[Keys, Process[Logged]] | None = None
    nodes = min(_FIRST_ROOM, most)
    deeds = _FIRST_ROOM
    while True:
        if max(nodes, deeds) > _QUICK_ROOM:
            long_work_ahead()
            if why := Memo(program, machine.remembered == codes.SEAT, most).why():
                raise TooLarge(program, why)
        steps = min(_STEPS_A_NODE * nodes, limits.ROWS)
        lister, process = room_to_list(program, machine, nodes, steps, deeds)
        if outgrown:
            copy_keys(outgrown[0], lister.logs)
            process.take_over(outgrown[1])
            outgrown = None  # so that its memory is free
        status = list_all(lister, process)
        process = process.trimmed(int(lister.logs.counted[0]))
        lacks_deeds = len(process.deeds) == deeds
        can_grow = (deeds if lacks_deeds else nodes) < most
        if status != NO_ROOM or not can_grow or process.filled["work"][0] > limits.EXPLORING:
            return status, lister, process
        outgrown = lister.logs, process
        if lacks_deeds:
            deeds = min(_MORE_ROOM * deeds, most)
        else:
            nodes = min(_MORE_ROOM * nodes, most)


def positions_of(
    program: Program, minds_seat: bool = True, most: int = limits.STATES
) -> RulesLegend:
    """Raises TooLarge; or a Clash, for a fault that play can reach."""
    machine = at_the_start(program, minds_seat)
    status, lister, process = _listed(program, machine, most)
    found = RulesLegend(
        process=process, places=places_of(program), program=program, machine=machine
    )
    if status == DONE:
        announce(f"solving {len(process.nodes):,} positions")
        return found
    if status == NO_ROOM:
        why = _what_grows(found)
        if len(process.nodes) > _QUICK_ROOM:
            Memo(program, machine.remembered == codes.SEAT, most).note(why)
        raise TooLarge(program, why)
    if machine.state["fault"][0] != NO_FAULT:
        raise _fault(found, int(lister.outcome[0]))
    site = program.sites[machine.state["at"][0]]
    raise TooLarge(program, f"`{site.words}` has over a million outcomes.")


def _what_grows(found: RulesLegend) -> str:
    count = len(found.process.nodes)
    seen = dict[str, set[str]]()
    if count:
        cost = 1 + int(found.process.keys.begins[count]) // count // _WORDS_A_NODE
        for node in np.random.default_rng(0).integers(count, size=_SAMPLE // cost + 2):
            for name, value in found.values(node).items():
                seen.setdefault(name.partition(" of seat")[0], set()).add(str(value))
    name = max(seen, key=lambda name: len(seen[name]), default="")
    if len(seen.get(name, ())) < 2:
        return f"its turn has too many steps or outcomes, after {count:,} positions."
    return (
        f"after {count:,} positions there were still more. "
        f"`{name}` has the most values, at least {len(seen[name]):,}."
    )


def told(program: Program, machine: Machine, stop: int) -> str:
    """A draw that has just been taken, in the rules' own words. Nothing, if no player sees it."""
    one = np.asarray(program.code)[stop]
    result = program.value_in(machine, one["to"])
    if program.host_words and not program.sites[stop].is_written:
        if one["op"] == codes.CHOOSE:
            return f"the choice of {written(result)}"
        return program.host_words(int(machine.cells["top"][one["a"]]), cast(int, result))
    if one["op"] == codes.DEAL:
        rows = program.piles[program.pile_draws[stop].source.name].rows
        result = hand_of(dict(zip(rows, cast(list[int], result), strict=True)))
    if one["op"] == codes.LOT:
        return f"the lot falls on {written(result)}"
    drawn = bool(result) if one["op"] == codes.CHANCE else written(result)
    return f"{program.sites[stop].words} gives {drawn}"


def _fault(found: RulesLegend, outcome: int) -> InputError:
    """Positions are found breadth first, so the first step into each lies on a shortest way."""
    program = found.program
    machine = found.machine
    process = found.process
    last = int(process.filled["stepped"][0])
    if not last:
        return fault_in(program, machine, way_there("", [], 0))
    reached = np.maximum.accumulate(process.target[: process.first[last]])
    source = np.repeat(np.arange(last), np.diff(process.first[: last + 1]))
    before = source[np.searchsorted(reached, np.arange(last + 1, dtype=reached.dtype))].tolist()
    way = [last]
    while before[way[-1]]:
        way.append(before[way[-1]])
    way.reverse()
    again = replace(found, machine=at_the_start(program, found.minds_seat))
    earlier = list(pairwise(way))
    last_draw = _outcome(again, last, outcome) if outcome >= 0 else ""
    draws = [last_draw] if last_draw else []
    while earlier and len(draws) < _TOLD:
        if draw := _between(again, *earlier.pop()):
            draws.insert(0, draw)
    count = len(earlier) + len(draws)
    return fault_in(program, machine, way_there("The shortest way there", draws, count))


def _outcome(found: RulesLegend, node: int, number: int) -> str:
    found.visit(node)
    look(found.machine)
    take_listed(found.machine, stop := int(found.machine.state["at"][0]), number)
    return told(found.program, found.machine, stop)


def _between(found: RulesLegend, node: int, target: int) -> str:
    number = outcome_to(found.machine, found.process, node, target)
    return _outcome(found, node, number)
