"""The state of any game between two outcomes, as in OpenSpiel (Lanctot and others, 2019).

A State never changes, so that to hold one is to have a copy. It is only a key: all the states of
an Engine share its machine, and so belong to one thread at a time.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from autotune.engine import events
from autotune.engine.events import Count, Event
from autotune.engine.hiding import counts_seen, events_seen
from autotune.engine.reading import PawnStatus, PileStatus, Reader
from autotune.rules.kernels import codes
from autotune.rules.stepping import Entry, Outcome, Stepper

# Who acts, in place of a seat.
CHANCE = 0
NOBODY = -1


class Step(NamedTuple):
    state: "State"
    events: Sequence[Event]  # on the way there


class Foresight(NamedTuple):
    """What an option leads to in this turn before chance has a say, as the chooser sees it."""

    events: Sequence[Event]
    ends_the_turn: bool
    is_cut_short: bool  # the rest hangs on a card that they can't see


@dataclass(frozen=True)
class _Peek(Event):
    pass


@dataclass(frozen=True)
class Sealed:
    """A state for a network, which reads only what its seat can see. All of these are equal."""

    state: "State" = field(compare=False, repr=False)


class Sight(NamedTuple):
    """What one seat can see. A player goes by this alone.

    Two states that look alike from the seat give equal Sights.
    """

    seat: int
    counters: Sequence[Count]
    at_hand: Sequence[Count]  # what the turn has set, such as Pig's pot
    pawns: Sequence[PawnStatus]  # by seat
    piles: Sequence[PileStatus]
    options: Sequence[str]  # if the choice is this seat's
    purpose: str  # this and the next two are of that choice
    question: str
    styled: int  # the option that the seat's style gives, if it has one
    state: "State | None"  # unless the game hides anything
    sealed: Sealed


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
        """Where chance acts, all that it can bring. Like dice, and cards, have no order."""
        self._open()
        return self.engine.reader.dice().outcomes()

    def drawn(self, random: np.random.Generator) -> Outcome:
        """One of those, with no need to list them."""
        self._open()
        return self.engine.reader.dice().thrown(random)

    def seen_by(self, seat: int) -> Sight:
        """Or by the ONLOOKER or the DESIGNER of `hiding.py`."""
        reader = self.engine.reader
        stepper = self.visit()
        chooses = seat == self.actor and seat > 0
        if chooses:
            stepper.open()
        return Sight(
            seat=seat,
            counters=reader.counters(),
            at_hand=counts_seen(seat, reader.at_hand()),
            pawns=reader.standings(),
            piles=reader.piles(seat),
            options=reader.options() if chooses else (),
            purpose=reader.purpose() if chooses else "",
            question=reader.question() if chooses else "",
            styled=stepper.styled_side() if chooses else 0,
            state=None if reader.program.hides_cards else self,
            sealed=Sealed(self),
        )

    @property
    def draws_cards(self) -> bool:
        """Whether what chance brings here comes out of a pile."""
        return self.visit().stop in self.engine.reader.program.pile_draws

    @property
    def deals_nothing(self) -> bool:
        """No card is wanted here, or there is none to be had."""
        if not self.draws_cards:
            return False
        self._open()
        return not self.engine.reader.dice().number

    @property
    def is_laying_out(self) -> bool:
        """Roles are still to be dealt. After that comes one state before the first turn."""
        self.visit()
        return self.engine.reader.is_laying_out

    @property
    def ending_name(self) -> str:
        """Of a game of rules that is over, as `ends_at` takes it."""
        self.visit()
        return self.engine.reader.ending_name()

    def won(self) -> list[int]:
        """By seat, 1 for each of the side that has won."""
        winners: list[int | None] = []
        if self.actor == NOBODY:
            self.visit()
            ended = self.engine.reader.ending()
            winners = [ended.winner, *ended.team]
        return [int(seat in winners) for seat in range(1, self.engine.seats + 1)]

    def after(self, outcome: Outcome) -> Step:
        """Raises the file's error, if that leads to a fault."""
        self._open()
        happened = list(self.engine.events_of(outcome))
        return Step(self.engine.state(), happened)

    def foreseen(self, option: int) -> Foresight:
        """Raises the file's error, if the chooser can tell that it leads to a fault."""
        self._open()
        happened: list[Event] = []
        for event in self.engine.events_of((option,), until_a_peek=True):
            if isinstance(event, events.TurnBegan | _Peek):
                is_peek = isinstance(event, _Peek)
                return Foresight(events_seen(self.seat, happened), not is_peek, is_peek)
            happened.append(event)
        return Foresight(events_seen(self.seat, happened), False, False)


class Engine:
    """Makes the states of one game."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.stepper = reader.stepper
        self.seats = reader.program.players
        self.stepper.run_to_a_stop()
        self.set_up = self.state()  # before anything has happened. It has one outcome

    def state(self) -> State:
        """Where the machine stands."""
        stepper = self.stepper
        program = stepper.program
        actors = {codes.CHOOSE: stepper.seat, codes.OVER: NOBODY}
        actor = actors.get(stepper.op, CHANCE)
        return State(self, stepper.key(), stepper.seat, actor, program.is_move(stepper.stop))

    def events_of(self, outcome: Outcome, until_a_peek: bool = False) -> Iterator[Event]:
        """It takes the machine from the open stop where it stands to the next."""
        reader = self.reader
        stepper = self.stepper
        seat = stepper.seat
        if stepper.stop == reader.first_turn:
            yield events.TurnBegan(seat)
        if stepper.program.is_move(stepper.stop):
            yield events.MoveBegan(seat)
        yield from reader.outcome(outcome)
        if until_a_peek and reader.options_peek():
            yield _Peek(seat)
        is_laying_out = reader.is_laying_out
        counters = reader.watched()
        stepper.take(reader.sides(outcome))
        if is_laying_out:
            stepper.run_to_a_stop()
            return
        yield from self._on_the_way(seat, counters, until_a_peek)
        if stepper.op == codes.OVER:
            yield reader.ending()

    def _on_the_way(
        self, seat: int, counters: Sequence[Count], until_a_peek: bool
    ) -> Iterator[Event]:
        """A cue that others don't notice must not part the changes around it, or they would."""
        reader = self.reader
        log: list[Entry] = []
        for stretch in self.stepper.run_on(reader.cues):
            cued: list[Event] = []
            if stretch.ends_at_a_cue and reader.has_tallied_in_secret:
                yield from reader.tallies(seat, stretch.log)
                continue
            log += stretch.log
            if stretch.ends_at_a_cue:
                cued = [_Peek(seat)] if until_a_peek and reader.peeks() else list(reader.cued())
                if not cued:
                    continue
            yield from reader.stretch(seat, log, counters)
            yield from cued
            seat = self.stepper.seat
            counters = reader.watched()
            log = []
            if stretch.ends_a_turn:
                yield events.TurnBegan(seat)
