"""A sample of the choices that are made in played games, with what the player could see."""

from collections.abc import Iterator, Mapping
from enum import Enum
from fractions import Fraction
from itertools import count, islice
from typing import NamedTuple, cast

from autotune.core.activity import announce
from autotune.core.clock import checkpoint
from autotune.core.random import Seed, new_seed
from autotune.learner.flow import Flow
from autotune.learner.peeking import Blinkers
from autotune.process.positions import Playable
from autotune.rules.kernels import codes
from autotune.rules.program import Value
from autotune.rules.stepping import Stepper
from autotune.simulator.dealer import Dealer
from autotune.simulator.kernels.rules import pick_once

_CHOICES = 4_000  # a share of them is then known within two points
_MOST_STOPS = 60_000  # of all the games together: a few seconds, as Python steps them
_LONGEST_GAME = 5_000  # stops
_MOST_TRIED = 16  # options of one choice, for what follows each to be looked at


class Reckoning(Enum):
    VALUE = "a number as it is"
    SUM = "of a list"
    FILLED = "the entries of a list that are above 0"
    COPIES = "of a row, in a shared pile"
    OWNED = "the copies of a row in all the player's piles"
    ADDED = "to a tally"


class Fact(NamedTuple):
    """A number that a player can go by."""

    reckoning: Reckoning
    name: str
    row: str = ""


Facts = Mapping[Fact, float]


class SeenChoice(NamedTuple):
    stop: int  # the instruction
    options: list[Value]
    taken: int  # its place among those
    facts: Facts
    lists: Mapping[str, list[float]]
    after: list[Facts]  # by option, if those are a few numbers and no hidden card bears on it


def choices_made(rules: Playable, seed: int = 1) -> list[SeenChoice]:
    """Any strong play must be prepared."""
    announce("watching how it plays")
    watcher = _Watcher(rules)
    stops = (
        seen
        for game in count()
        for seen in islice(watcher.game(new_seed(seed, game)), _LONGEST_GAME)
    )
    return list(islice(filter(None, islice(stops, _MOST_STOPS)), _CHOICES))


def _is_number(value: Value) -> bool:
    return isinstance(value, int | float | Fraction)


def _facts_in(numbers: Mapping[str, Value]) -> tuple[dict[Fact, float], dict[str, list[float]]]:
    """And the lists that have only numbers."""
    facts = {}
    lists = {}
    for name, value in numbers.items():
        if _is_number(value):
            facts[Fact(Reckoning.VALUE, name)] = float(cast(float, value))
        elif isinstance(value, list) and all(map(_is_number, value)):
            lists[name] = entries = list(map(float, cast(list[float], value)))
            facts[Fact(Reckoning.SUM, name)] = sum(entries)
            facts[Fact(Reckoning.FILLED, name)] = sum(entry > 0 for entry in entries)
    return facts, lists


class _Watcher:
    def __init__(self, rules: Playable) -> None:
        self.program = rules.program
        self.dealer = Dealer(rules, seed=1)
        self.machine = self.dealer.machine
        self.stepper = Stepper(self.program, self.machine)
        self.start = self.stepper.key()
        self.blinkers = Blinkers(Flow(self.program))
        self.looks_ahead = self.blinkers.looks_ahead()
        self.tallies = {self.program.labels.index(name): name for name in self.program.tallies}

    def game(self, seed: Seed) -> Iterator[SeenChoice | None]:
        """An entry for each stop."""
        checkpoint()
        stepper = self.stepper
        stepper.go_to(self.start)
        while stepper.op != codes.OVER:
            stepper.open()
            self.machine.state["logged"] = 0
            pick_once(seed, self.machine, self.dealer.seated)
            picks = self.machine.picks[: int(self.machine.draw["dice"][0])].tolist()
            yield self._seen(picks[0]) if stepper.op == codes.CHOOSE else None
            stepper.take(picks)
            stepper.run_to_a_stop()
            stepper.go_to(stepper.key())

    def _seen(self, taken: int) -> SeenChoice:
        stepper = self.stepper
        stop = stepper.stop
        offer = self.program.value_in(self.machine, int(self.program.code["a"][stop]))
        options = cast(list[Value], offer)
        facts, lists = _facts_in(self._values(stepper.seat))
        facts |= self._cards()
        after = []
        if self.looks_ahead[stop] and len(options) <= _MOST_TRIED and all(map(_is_number, options)):
            after = self._after_each(len(options))
        return SeenChoice(stop, options, taken, facts, lists, after)

    def _values(self, seat: int) -> dict[str, Value]:
        """That seat's counters and the shared ones; and in its turn, what that will yet read."""
        program = self.program
        stepper = self.stepper
        ahead = (seat - stepper.seat) % program.players
        cells = {
            name: cell + ahead * program.each * is_own
            for name, (cell, is_own) in program.counters.items()
        }
        if not ahead and stepper.op != codes.OVER:
            live = self.blinkers.cells_seen[stepper.stop]
            cells |= {program.names[cell]: cell for cell in live if cell in program.names}
        return {
            name: program.value_in(self.machine, cell)
            for name, cell in cells.items()
            if name.isidentifier() and name not in program.unseen_names  # else it is a host's
        }

    def _cards(self) -> dict[Fact, float]:
        facts: dict[Fact, float] = {}
        for name, pile in self.program.piles.items():
            if pile.is_hidden and not pile.is_own:
                continue
            held = self.program.cards_in(self.machine, name)
            for row in pile.rows:
                fact = Fact(Reckoning.COPIES, name, row)
                if pile.is_own:
                    fact = Fact(Reckoning.OWNED, "", row)
                facts[fact] = facts.get(fact, 0) + held.get(row, 0)
        return facts

    def _after_each(self, options: int) -> list[Facts]:
        """At the next stop. The choice is then open again."""
        stepper = self.stepper
        key = stepper.key()
        seat = stepper.seat
        chosen = self.program.names.get(int(self.program.code["to"][stepper.stop]), "")
        found: list[Facts] = []
        for option in range(options):
            stepper.take([option])
            added = {Fact(Reckoning.ADDED, name): 0.0 for name in self.tallies.values()}
            for stretch in stepper.run_on():
                for what, top, bottom in stretch.log:
                    if what in self.tallies:
                        amount = cast(float, self.program.value(self.machine, top, bottom))
                        added[Fact(Reckoning.ADDED, self.tallies[what])] += amount
            values = self._values(seat)
            values.pop(chosen, None)
            found.append(added | _facts_in(values)[0])
            stepper.go_to(key)
            stepper.open()
        return found
