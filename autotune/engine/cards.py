"""Reading a machine whose game may have piles and roles, and secrets to keep."""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from autotune.engine import events
from autotune.engine.events import Count, Event, Knowers, OnePile
from autotune.engine.hiding import knows
from autotune.engine.reading import PileStatus, Reader
from autotune.engine.told import Guard, Told
from autotune.rules import cues
from autotune.rules.cues import Way
from autotune.rules.kernels import codes
from autotune.rules.program import PilePlace, Value
from autotune.rules.secrecy import Secrecy
from autotune.rules.stepping import Entry, Stepper

_NOBODY: Knowers = frozenset()


def _either(one: Knowers, other: Knowers) -> Knowers:
    return None if one is None or other is None else one | other


class CardReader(Reader):
    def __init__(self, stepper: Stepper, told: Told) -> None:
        super().__init__(stepper)
        self.cues = self._cues = told.cues
        self._secrets = told.secrets
        self._rows = told.rows
        self._choices_of_cards = told.choices_of_cards
        self.has_private = told.secrets.has_private

    def _knowers(self, secrecy: Secrecy) -> Knowers:
        if secrecy == Secrecy.OPEN:
            return None
        return frozenset({self.stepper.seat}) if secrecy == Secrecy.PRIVATE else _NOBODY

    @property
    def _node(self) -> ast.AST:
        return self.program.sites[self.stepper.stop].node

    # What stands

    def _pile(self, place: PilePlace) -> OnePile:
        if place.owner is None:
            return OnePile(place.name, None)
        return OnePile(place.name, self._seat(int(self.machine.cells["top"][place.owner])))

    def _lookers(self, pile: OnePile) -> Knowers:
        """Who sees into it."""
        if not self.program.piles[pile.name].is_hidden:
            return None
        return frozenset({pile.owner}) if pile.owner else _NOBODY

    def _cards_in(self, pile: OnePile) -> dict[str, int]:
        ahead = (pile.owner - self.stepper.seat) % self.program.players if pile.owner else 0
        return self.program.cards_in(self.machine, pile.name, ahead)

    def piles(self, viewer: int) -> list[PileStatus]:
        seats = range(1, self.program.players + 1)
        found = []
        for name, held in self.program.piles.items():
            for pile in (OnePile(name, seat) for seat in (seats if held.is_own else [None])):
                cards = self._cards_in(pile)
                is_seen = knows(viewer, self._lookers(pile))
                found.append(PileStatus(pile, sum(cards.values()), cards if is_seen else None))
        return found

    def at_hand(self) -> list[Count]:
        return [
            count._replace(known_to=self._knowers(self._secrets.of_name(count.name)))
            for count in super().at_hand()
        ]

    def purpose(self) -> str:
        """A card says what it is, and "for bought" would add nothing."""
        return "" if self.stepper.stop in self._choices_of_cards else super().purpose()

    def options_peek(self) -> bool:
        return self._secrets.peeks(self._node)

    # What happens

    def outcome(self, sides: Sequence[int]) -> Iterator[Event]:
        if self.stepper.stop in self.program.pile_draws:
            yield self._drawn(sides)
        elif self.stepper.op == codes.LOT:
            yield self._lot(sides[0])
        else:
            yield from map(self._kept_secret, super().outcome(sides))

    def _kept_secret(self, event: Event) -> Event:
        knowers = self._knowers(self._secrets.of_call(self._node))
        if isinstance(event, events.Chose):
            is_card = event.option in self._rows
            is_spoken = event.is_label and not is_card  # such as "pass"
            is_unnoticed = self._secrets.is_unnoticed(self._node)
            noticed_by = self._knowers(Secrecy.PRIVATE) if is_unnoticed else None
            known_to = None if is_spoken else knowers
            return replace(event, is_card=is_card, noticed_by=noticed_by, known_to=known_to)
        return replace(event, known_to=knowers)

    def _lot(self, side: int) -> Event:
        drawn = self._face(side)
        if self.is_laying_out:
            cell = int(self.program.code["to"][self.stepper.stop])
            ahead = (cell - self.program.own) // self.program.each
            return events.GotRole(self._seat(ahead), str(drawn))
        tops = self.machine.cells["top"]
        seats = [self._seat(int(tops[cell])) for cell in self._option_cells()]
        return events.DrewLots(self.stepper.seat, sorted(seats))

    def _drawn(self, rows: Sequence[int]) -> Event:
        draw = self.program.pile_draws[self.stepper.stop]
        source = self._pile(draw.source)
        names = self.program.piles[source.name].rows
        cards = Counter(names[row] for row in rows)
        if draw.target:
            return self._between(Way.DEALT, source, self._pile(draw.target), cards)
        knowers = _either(self._knowers(self._secrets.of_call(self._node)), self._owner_of(source))
        return self._moved(Way.DRAWN, source, None, cards, knowers)

    def _owner_of(self, source: OnePile) -> Knowers:
        """Who sees a card go from a hidden pile of theirs."""
        return self._lookers(source) or _NOBODY

    def _between(
        self, way: Way, source: OnePile, target: OnePile, cards: Mapping[str, int]
    ) -> Event:
        knowers = _either(self._lookers(target), self._owner_of(source))
        return self._moved(way, source, target, cards, knowers)

    def _moved(
        self,
        way: Way,
        source: OnePile | None,
        target: OnePile | None,
        cards: Mapping[str, int],
        knowers: Knowers,
    ) -> Event:
        size = sum(cards.values())
        seat = self.stepper.seat
        return events.CardsMoved(seat, way, source, target, size, dict(cards), known_to=knowers)

    def peeks(self) -> bool:
        match self._cues[self.stepper.stop]:
            case cues.MovingAll(_, source, target):
                seat = self.stepper.seat
                is_new = not knows(seat, self._lookers(self._pile(source)))
                return is_new and knows(seat, self._lookers(self._pile(target)))
            case cue:
                return cue is Guard.PEEK

    def cued(self) -> Iterator[Event]:
        seat = self.stepper.seat
        match self._cues[self.stepper.stop]:
            case cues.MovingAll(way, source, target):
                if cards := self._cards_in(self._pile(source)):
                    yield self._between(way, self._pile(source), self._pile(target), cards)
            case cues.MovingOne(way, place, row):
                yield self._one_moved(way, self._pile(place), cast(int, self._value(row)))
            case cues.PlayingCard(card):
                yield events.Played(seat, str(self._value(card)))
            case cues.Scoring(scores):
                from_the_mover = cast(list[Value], self._value(scores))
                by_seat = np.roll(np.array(from_the_mover, object), seat - 1)
                yield events.Scored(seat, by_seat.tolist())

    def _one_moved(self, way: Way, pile: OnePile, row: int) -> Event:
        cards = {self.program.piles[pile.name].rows[row]: 1}
        named = self._knowers(self._secrets.of_call(self._node))
        knowers = _either(self._lookers(pile), named)
        if way == Way.PUT:
            return self._moved(way, None, pile, cards, knowers)
        return self._moved(way, pile, None, cards, knowers)

    @property
    def has_tallied_in_secret(self) -> bool:
        return self._cues.get(self.stepper.stop) is Guard.AFTER_A_TALLY

    def tallies(self, seat: int, entries: Sequence[Entry]) -> Iterator[Event]:
        secrecy = self._secrets.of_call(self._node) if self.has_tallied_in_secret else Secrecy.OPEN
        knowers = self._knowers(secrecy)
        return (replace(event, known_to=knowers) for event in super().tallies(seat, entries))
