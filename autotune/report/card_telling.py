"""What happens to cards, in a player's words."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from autotune.core.words import counted
from autotune.engine.events import CardsMoved, Event, OnePile, Played
from autotune.report.card_faces import handful, pile_name
from autotune.rules.cues import Way

# With piles of these names, "draws" and "discards" say where the cards go.
_DECKS = ("deck", "draw", "draw_pile")
_HAND = "hand"
_DISCARDS = ("discard", "discards", "discard_pile")


@dataclass(frozen=True)
class PlayedInARow(Event):
    cards: Counter[str]


def _joined(first: Event, second: Event) -> Event | None:
    """One event for two, where a player would say it in one breath."""
    match first, second:
        case PlayedInARow(seat, cards), PlayedInARow(other, more) if seat == other:
            return PlayedInARow(seat, cards + more)
        case CardsMoved(seat, way, source, target, size, cards), CardsMoved() as then:
            is_alike = (seat, way, source, target) == (
                then.seat,
                then.way,
                then.source,
                then.target,
            )
            if is_alike and bool(cards) == bool(then.cards):
                both = Counter(cards) + Counter(then.cards)
                return CardsMoved(seat, way, source, target, size + then.size, both)
            if not target and then.way == Way.PUT and cards and cards == then.cards:
                way = Way.DEALT if way == Way.DRAWN else Way.MOVED
                return replace(then, way=way, source=source)
    return None


def in_one_breath(happened: Iterable[Event]) -> Iterator[Event]:
    told: list[Event] = []
    for event in happened:
        told.append(
            PlayedInARow(event.seat, Counter([event.card])) if isinstance(event, Played) else event
        )
        while told[1:] and (both := _joined(*told[-2:])):
            told[-2:] = [both]
    return iter(told)


def card_deed(event: Event, seats: int) -> str:
    """It begins with a verb. Nothing, if the event is not about cards."""
    match event:
        case PlayedInARow(_, cards):
            return f"plays {handful(cards.items())}"
        case CardsMoved():
            return _moving(event, seats)
    return ""


def _moving(moved: CardsMoved, seats: int) -> str:
    def pile(one: OnePile | None) -> str:
        assert one
        if one.owner is None or seats == 1:
            return f"the {pile_name(one.name)}"
        whose = "their" if one.owner == moved.seat else f"seat {one.owner}'s"
        return f"{whose} {pile_name(one.name)}"

    def is_own(one: OnePile | None, *names: str) -> bool:
        return bool(one and one.name in names and one.owner in (None, moved.seat))

    cards = handful(moved.cards.items()) or _unseen(moved.size)
    source = moved.source
    target = moved.target
    match moved.way:
        case Way.REFILLED:
            return f"shuffles {pile(source)} into {pile(target)}"
        case Way.PUT:
            return f"puts {cards} into {pile(target)}"
        case Way.TAKEN:
            return f"takes {cards} out of {pile(source)}"
        case Way.DRAWN | Way.DEALT if not target or is_own(target, _HAND):
            return f"draws {cards}" + ("" if is_own(source, *_DECKS) else f" from {pile(source)}")
        case Way.MOVED if is_own(source, _HAND) and is_own(target, *_DISCARDS):
            return f"discards {cards}"
    verb = "deals" if moved.way == Way.DEALT else "moves"
    return f"{verb} {cards} from {pile(source)} to {pile(target)}"


def _unseen(size: int) -> str:
    return {0: "no cards", 1: "a card"}.get(size, counted(size, "card"))
