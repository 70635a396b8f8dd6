"""All the positions of a Program, or the reason why they can't be listed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from autotune.core import limits
from autotune.core.activity import announce
from autotune.core.arrays import Floats, Ints
from autotune.core.clock import checkpoint
from autotune.core.errors import InputError
from autotune.core.records import table_of, unfilled_table
from autotune.rules.faults import counters_in, fault_in, instruction_at, way_there, written
from autotune.rules.kernels import codes, explore
from autotune.rules.kernels.codes import Cell, Machine
from autotune.rules.kernels.explore import Effect, Filled, Node, Waiting, Web
from autotune.rules.kernels.listing import look, take_listed
from autotune.rules.kernels.positions import Reading, unpack
from autotune.rules.kernels.run import run
from autotune.rules.program import Program, Value

# Each room is tried in turn, so that a small game touches little memory, and a large one wastes
# a fiftieth of its work.
_ROOMS = (600, 40_000, limits.STATES)
_STEPS_A_NODE, _WORDS_A_NODE = 20, 16  # but see limits.ROWS
_WORK_AT_A_GO = 20_000_000  # between two looks at the clock
_WAITING = 48  # outcomes: a few times as many as a core can wait for at once
_SAMPLE = 1_500  # positions that are looked at, for the name that has the most values
_TOLD = 12  # draws, on the way to a fault


class Playable(NamedTuple):
    """Rules to play by. Where best play chooses, its positions have the chance of each step."""

    program: Program
    policy: "Positions | None" = None
    mistakes: float = 0.0  # the chance that a style is not followed


class TooLarge(InputError):
    """The game can't be solved, but it can be played."""

    table: Callable[[], Any] | None = None  # of a lone pawn: as in its Chain

    def __init__(self, program: Program, why: str, mistakes: float = 0) -> None:
        fix = "Cap what grows, or keep it as a tally, which costs no positions."
        source = program.sites[-1].source
        super().__init__(source.file, source.key, f"the game is too large to solve: {why}", fix)
        self.playable = Playable(program, None, mistakes)
        self.why = why


def new_web(program: Program, nodes: int, steps: int) -> Web:
    words = np.empty(_WORDS_A_NODE * nodes, np.uint64)
    buckets = 1 << (3 * nodes // 2).bit_length()
    return Web(
        nodes=unfilled_table(Node, nodes),
        first=np.empty(nodes + 1, np.int64),
        target=np.empty(steps, np.int32),
        effect=np.empty(steps, np.int32),
        chance=np.empty(steps),
        effects=unfilled_table(Effect, nodes),
        words=words,
        keys=words.view(np.uint8),
        node_index=np.zeros(buckets, np.uint64),
        effect_index=np.zeros(buckets, np.int32),
        waiting=unfilled_table(Waiting, _WAITING),
        saved=unfilled_table(Cell, len(program.cells)),
        filled=table_of(Filled, [Filled()]),
    )


def at_the_start(program: Program, minds_seat: bool = True) -> Machine:
    if run(machine := program.machine(minds_seat)) == codes.FAULT:
        raise fault_in(program, machine)
    return machine


class Positions(NamedTuple):
    """A full Web, with the machine that can read its keys."""

    program: Program
    machine: Machine
    web: Web

    def visit(self, node: int) -> None:
        unpack(self.machine, self.web.keys, 8 * int(self.web.nodes["key"][node]))

    def names(self, node: int, seat: int | None = None) -> dict[str, Value]:
        """The counters, and the names that the turn has set and will read."""
        program = self.program
        machine = self.machine
        self.visit(node)
        if seat is not None:
            machine.cells["top"][codes.SEAT] = seat + 1
        listed = instruction_at(program, machine).c
        cells = program.live[listed + 1 : listed + 1 + program.live[listed]].tolist()
        named = {
            program.names[c]: program.value_in(machine, c) for c in cells if c in program.names
        }
        return counters_in(program, machine) | {n: v for n, v in named.items() if v is not None}

    def readings(self, readings: Sequence[Reading], nodes: Ints, seats: Ints) -> Floats:
        values = np.empty((len(readings), len(nodes)))
        nodes, seats = (np.ascontiguousarray(each, np.int64) for each in (nodes, seats))
        explore.read_counters(
            self.machine, self.web, table_of(Reading, readings), nodes, seats, values
        )
        return values

    def without_index(self) -> "Positions":
        """It takes less memory, but can't look a position up."""
        web = self.web
        small = replace(
            web, node_index=web.node_index[:0].copy(), effect_index=web.effect_index[:0].copy()
        )
        return self._replace(web=small)


def positions_of(program: Program, minds_seat: bool = True, most: int = limits.STATES) -> Positions:
    """Raises TooLarge; or a Clash, for a fault that play can reach."""
    for room in [*(room for room in _ROOMS if room < most), most]:
        web = new_web(program, room, min(_STEPS_A_NODE * room, limits.ROWS))
        found = Positions(program, at_the_start(program, minds_seat), web)
        status = explore.UNFINISHED
        filled = web.filled
        while status == explore.UNFINISHED:
            checkpoint()
            announce(f"listing the positions: {filled['nodes'][0]:,} so far")
            status = explore.explore(found.machine, web, int(filled["work"][0]) + _WORK_AT_A_GO)
        if status == explore.FAULTED:
            raise _fault(found)
        if status == explore.MANY_OUTCOMES:
            site = program.sites[found.machine.state["at"][0]]
            raise TooLarge(program, f"`{site.words}` has over a million outcomes.")
        if status == explore.DONE:
            nodes = int(filled["nodes"][0])
            steps = int(filled["steps"][0])
            announce(f"solving {nodes:,} positions")
            by_step = {name: getattr(web, name)[:steps] for name in ("target", "effect", "chance")}
            effects = web.effects[: filled["effects"][0]]
            web = replace(
                web,
                nodes=web.nodes[:nodes],
                first=web.first[: nodes + 1],
                effects=effects,
                **by_step,
            )
            return found._replace(web=web)
        if filled["work"][0] > limits.EXPLORING:
            break
    raise TooLarge(program, _what_grows(found))


def _what_grows(found: Positions) -> str:
    count = int(found.web.filled["nodes"][0])
    seen = dict[str, set[str]]()
    cost = 1 + int(found.web.filled["words"][0]) // max(count, 1) // _WORDS_A_NODE
    for node in np.random.default_rng(0).integers(
        max(count, 1), size=_SAMPLE // cost + 2 if count else 0
    ):
        for name, value in found.names(node).items():
            seen.setdefault(name.partition(" of seat")[0], set()).add(str(value))
    if not seen or len(values := seen[name := max(seen, key=lambda name: len(seen[name]))]) < 2:
        return f"its turn has too many steps or outcomes, after {count:,} positions."
    return (
        f"after {count:,} positions there were still more. "
        f"`{name}` has the most values, at least {len(values):,}."
    )


def told(program: Program, machine: Machine, stop: int) -> str:
    """A draw that has just been taken, in the rules' own words."""
    one = np.asarray(program.code)[stop]
    result = program.value_in(machine, one["to"])
    drawn = bool(result) if one["op"] == codes.CHANCE else written(result)
    return f"{program.sites[stop].words} gives {drawn}"


def _fault(found: Positions) -> InputError:
    """Positions are found breadth first, so the first step into each lies on a shortest way."""
    program = found.program
    machine = found.machine
    web = found.web
    last = int(web.filled["done"][0])
    outcome = int(web.filled["outcome"][0])
    if not last:
        return fault_in(program, machine, way_there("", [], 0))
    reached = np.maximum.accumulate(web.target[: web.first[last]])
    source = np.repeat(np.arange(last), np.diff(web.first[: last + 1]))
    before = source[np.searchsorted(reached, np.arange(last + 1, dtype=reached.dtype))].tolist()
    way = [last]
    while before[way[-1]]:
        way.append(before[way[-1]])
    way.reverse()
    again = found._replace(machine=at_the_start(program, machine.remembered == codes.SEAT))
    draws = [
        _between(again, *pair)
        for pair in zip(way[-_TOLD - 1 : -1], way[-_TOLD - 1 :][1:], strict=True)
    ]
    draws += [_outcome(again, last, outcome)] if outcome >= 0 else []
    return fault_in(
        program, machine, way_there("The shortest way there", draws, len(way) - (outcome < 0))
    )


def _outcome(found: Positions, node: int, number: int) -> str:
    found.visit(node)
    look(found.machine)
    take_listed(found.machine, stop := int(found.machine.state["at"][0]), number)
    return told(found.program, found.machine, stop)


def _between(found: Positions, node: int, target: int) -> str:
    number = explore.outcome_to(found.machine, found.web, node, target)
    return _outcome(found, node, number)
