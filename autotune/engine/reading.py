"""Reading a machine: what stands in it, and what has just happened there."""

import ast
from collections.abc import Container, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np

from autotune.engine import events
from autotune.engine.events import Count, Event, OnePile
from autotune.rules.faults import instruction_at, written
from autotune.rules.kernels import codes
from autotune.rules.program import Value
from autotune.rules.stepping import Deal, Dice, Entry, Stepper

_UNNAMED = ("win", "lose", "end")  # the endings of rules that give them no name


class PawnStatus(NamedTuple):
    """Of a seat's pawn."""

    place: int | None  # None once it is out
    money: int | None  # if the game has a purse
    lap: int = 0  # from 1, in a race of several
    is_held: bool = False
    misses: int = 0  # turns


class PileStatus(NamedTuple):
    pile: OnePile
    size: int
    cards: Mapping[str, int] | None  # the copies of each, unless they can't be seen


class Reader:
    """For any game. `PawnReader` adds what pawns do, and `CardReader` what cards do."""

    cues: Container[int] = ()  # the pauses that are only there to be read, and are no states
    has_private = False  # one seat may know what another doesn't

    def __init__(self, stepper: Stepper) -> None:
        self.stepper = stepper
        self.program = stepper.program
        self.machine = stepper.machine

    def _seat(self, ahead: int) -> int:
        """The machine counts seats from the mover's."""
        return (self.stepper.seat - 1 + ahead) % self.program.players + 1

    def _value(self, cell: int) -> Value:
        top, bottom = np.asarray(self.machine.cells)[cell].tolist()
        if bottom == codes.IS_PLAYER:
            return f"seat {self._seat(top)}"
        return self.program.value(self.machine, top, bottom)

    # What stands

    @cached_property
    def first_turn(self) -> int:
        """The pause just before it. All the code before that lays the game out."""
        pauses = np.flatnonzero(self.program.code["op"] == codes.PAUSE)
        return int(pauses[1 if self.program.roles else 0])

    @property
    def is_laying_out(self) -> bool:
        return self.stepper.stop < self.first_turn

    def counters(self) -> list[Count]:
        return self.watched()

    def watched(self) -> list[Count]:
        """The counters whose changes are events."""
        seats = self.program.players
        mover = self.stepper.seat
        found = []
        for name, (cell, is_own) in self.program.counters.items():
            if not is_own:
                found.append(Count(name, self._value(cell)))
                continue
            for seat in range(1, seats + 1):
                ahead = (seat - mover) % seats
                found.append(Count(name, self._value(cell + ahead * self.machine.each), seat))
        return found

    def at_hand(self) -> list[Count]:
        """The names that the turn has set, and may yet read."""
        program = self.program
        cells = program.live_at(self.stepper.stop)
        named = (Count(program.names[at], self._value(at)) for at in cells if at in program.names)
        return [count for count in named if count.value is not None]

    def standings(self) -> list[PawnStatus]:
        """By seat. A game of rules has no pawns."""
        return []

    def piles(self, viewer: int) -> list[PileStatus]:
        return []

    def _option_cells(self) -> range:
        offered = instruction_at(self.program, self.machine).a
        first, bottom = np.asarray(self.machine.cells)[offered].tolist()
        return range(first, first + codes.EMPTY_LIST - bottom)

    def options(self) -> list[str]:
        """Of the choice where the machine stands."""
        values = map(self._value, self._option_cells())
        return [value if isinstance(value, str) else written(value) for value in values]

    def purpose(self) -> str:
        """The name that takes the outcome of the stop where the machine stands, if one does."""
        return self.program.names.get(instruction_at(self.program, self.machine).to, "")

    def question(self) -> str:
        return self.program.questions.get(self.stepper.stop, "")

    def options_peek(self) -> bool:
        """Whether what comes of this choice at once hangs on a card that the mover can't see."""
        return False

    def ending_name(self) -> str:
        """Where the machine stands. It may be one of those that the rules leave unnamed."""
        return str(self._value(instruction_at(self.program, self.machine).a))

    def ending(self) -> events.Ended:
        """Where the machine stands."""
        over = instruction_at(self.program, self.machine)
        name = self.ending_name()
        who, kind = np.asarray(self.machine.cells)[over.b].tolist()
        winner = self._seat(who) if kind == codes.IS_PLAYER else None
        is_lost = winner is None and bool(who)
        sides = ([seat + 1 for seat in side] for side in self.program.sides if side[1:])
        team = next((side for side in sides if winner in side), ())
        name = "" if name in _UNNAMED else name
        return events.Ended(self.stepper.seat, winner, is_lost, name, team=team)

    # What happens

    def dice(self) -> Dice | Deal:
        """Of the open stop."""
        return self.stepper.dice()

    def sides(self, outcome: Sequence[int]) -> Sequence[int]:
        """That the machine's own dice show, if those dice show these."""
        return outcome

    @cached_property
    def _has_several_rolls(self) -> bool:
        return int(np.isin(self.program.code["op"], (codes.ROLL, codes.ROLL_EACH)).sum()) > 1

    def outcome(self, sides: Sequence[int]) -> Iterator[Event]:
        """What it means if the dice of the open stop show these sides."""
        seat = self.stepper.seat
        op = self.stepper.op
        if op == codes.CHOOSE:
            option = self.options()[sides[0]]
            is_label = self._is_label(option)
            yield events.Chose(
                seat, option, is_label, self.purpose(), self.at_hand(), self.question()
            )
        elif op == codes.CHANCE:
            chance = dict(self.stepper.dice().outcomes()).get((1,), 0.0)
            yield events.Risked(seat, chance, bool(sides[0]), self._name_of_the_chance())
        elif op == codes.PICK:
            yield events.Picked(seat, self._face(sides[0]))
        elif op != codes.PAUSE:
            faces = [self._face(side) for side in sorted(sides, reverse=True)]
            yield events.Rolled(seat, faces, self.purpose() if self._has_several_rolls else "")

    def _is_label(self, option: str) -> bool:
        return option in self.program.options

    def _face(self, side: int) -> Value:
        faces = int(self.machine.draw["faces"][0])
        return side + 1 if faces == codes.NUMBERED else self._value(faces + side)

    def _name_of_the_chance(self) -> str:
        match self.program.sites[self.stepper.stop].node:
            case ast.Call(args=[ast.Name(name) | ast.Subscript(ast.Name(name))]):
                return name
        return ""

    def peeks(self) -> bool:
        """Whether what follows the cue where it stands hangs on a card that the mover can't see."""
        return False

    @property
    def has_tallied_in_secret(self) -> bool:
        """All that it has done since the last cue was to add to a tally that shows hidden cards."""
        return False

    def cued(self) -> Iterator[Event]:
        """What that cue tells."""
        return iter(())

    def stretch(self, seat: int, entries: Sequence[Entry], before: Sequence[Count]) -> list[Event]:
        """What has happened in part of this seat's turn. `before` was `watched` as it began."""
        return [*self._changes(seat, before), *self.tallies(seat, entries)]

    def _changes(self, seat: int, before: Sequence[Count]) -> Iterator[events.Changed]:
        for old, new in zip(before, self.watched(), strict=True):
            if old != new:
                is_shared = new.seat is None
                yield events.Changed(new.seat or seat, new.name, is_shared, old.value, new.value)

    def tallies(self, seat: int, entries: Sequence[Entry]) -> Iterator[Event]:
        sums: dict[str, int | Fraction | float] = {}
        for what, top, bottom in entries:
            if what >= 0:
                name = self.program.labels[what]
                amount = cast(int | Fraction | float, self.program.value(self.machine, top, bottom))
                sums[name] = sums.get(name, 0) + amount
        return (events.Tallied(seat, name, amount) for name, amount in sums.items())
