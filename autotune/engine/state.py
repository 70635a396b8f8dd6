"""The state of any game between two outcomes, as in OpenSpiel (Lanctot and others, 2019).

A State never changes, so that to hold one is to have a copy. It is only a key: all the states of
an Engine share its machine, and so belong to one thread at a time.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import NamedTuple

import numpy as np

from autotune.engine import events
from autotune.engine.events import Count, Event
from autotune.engine.reading import PawnStatus, Reader
from autotune.rules.kernels import codes
from autotune.rules.stepping import Stepper

# Who acts, in place of a seat.
CHANCE = 0
NOBODY = -1

Outcome = tuple[int, ...]  # the side that each die shows, from 0. An option is one such side


class Step(NamedTuple):
    state: "State"
    events: Sequence[Event]  # on the way there


class Sight(NamedTuple):
    """What one seat can see. A player goes by this alone."""

    seat: int
    counters: Sequence[Count]
    at_hand: Sequence[Count]  # what the turn has set, such as Pig's pot
    pawns: Sequence[PawnStatus]  # by seat
    options: Sequence[str]  # if the choice is this seat's
    purpose: str  # of that choice
    state: "State"  # one that looks like this from the seat. While nothing is hidden, the true one


@dataclass(frozen=True)
class State:
    engine: "Engine"
    key: bytes  # equal for two states from which the game goes on alike
    seat: int  # whose turn it is
    actor: int  # CHANCE, that seat, or NOBODY once the game is over
    is_move: bool  # what is drawn here begins a move

    def visit(self) -> Stepper:
        """Put the engine's machine into this state."""
        self.engine.stepper.go_to(self.key)
        return self.engine.stepper

    def _open(self) -> None:
        self.visit().open()

    def outcomes(self) -> Iterator[tuple[Outcome, float]]:
        """Where chance acts, all that it can bring. Dice that are alike have no order."""
        self._open()
        dice = self.engine.reader.dice()
        possible = filter(dice.chance, range(dice.sides))
        for sides in combinations_with_replacement(possible, dice.number):
            orders = factorial(dice.number) // prod(map(factorial, Counter(sides).values()))
            yield sides, orders * prod(map(dice.chance, sides))

    def drawn(self, random: np.random.Generator) -> Outcome:
        """One of those, with no need to list them."""
        self._open()
        return tuple(sorted(self.engine.reader.dice().thrown(random)))

    def seen_by(self, seat: int) -> Sight:
        reader = self.engine.reader
        self.visit()
        chooses = seat == self.actor
        return Sight(
            seat=seat,
            counters=reader.counters(),
            at_hand=reader.at_hand(),
            pawns=reader.standings(),
            options=reader.options() if chooses else (),
            purpose=reader.purpose() if chooses else "",
            state=self,
        )

    def styled(self) -> int:
        """The option that the formula of the chooser's style gives."""
        self._open()
        return self.engine.stepper.styled_side()

    def won(self) -> list[int]:
        """By side, 1 for the one that has won. Each seat is a side."""
        winner = None
        if self.actor == NOBODY:
            self.visit()
            winner = self.engine.reader.ending().winner
        return [int(seat == winner) for seat in range(1, self.engine.seats + 1)]

    def after(self, outcome: Outcome) -> Step:
        """Raises the file's error, if that leads to a fault."""
        self._open()
        return self.engine.step(outcome)


class Engine:
    """Makes the states of one game."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.stepper = reader.stepper
        self.seats = reader.program.players
        self.stepper.run_to_a_stop()
        self.set_up = self._state()  # before the first turn. It has one outcome

    def start(self) -> Step:
        state, happened = self.set_up.after((0,))
        return Step(state, [events.TurnBegan(1), *happened])

    def _state(self) -> State:
        stepper = self.stepper
        program = stepper.program
        actors = {codes.CHOOSE: stepper.seat, codes.OVER: NOBODY}
        actor = actors.get(stepper.op, CHANCE)
        return State(self, stepper.key(), stepper.seat, actor, program.is_move(stepper.stop))

    def step(self, outcome: Outcome) -> Step:
        """From the open stop where the machine stands."""
        reader = self.reader
        stepper = self.stepper
        seat = stepper.seat
        happened: list[Event] = []
        if stepper.program.is_move(stepper.stop):
            happened.append(events.MoveBegan(seat))
        happened += reader.outcome(outcome)
        counters = reader.watched()
        stepper.take(reader.sides(outcome))
        for number, log in enumerate(stepper.run_on()):
            if number:
                happened.append(events.TurnBegan(seat))
            happened += reader.stretch(seat, log, counters)
            seat = stepper.seat
            counters = reader.watched()
        state = self._state()
        if state.actor == NOBODY:
            happened.append(reader.ending())
        return Step(state, happened)
