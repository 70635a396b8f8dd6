"""Events as they look from a seat. All that a person is told goes through here."""

from collections.abc import Iterable
from dataclasses import replace

from autotune.engine import events
from autotune.engine.events import Count, Event, Knowers

ONLOOKER = 0  # in place of a seat: somebody who sees only what all the seats do
DESIGNER = -1  # somebody who sees everything


def knows(viewer: int, knowers: Knowers) -> bool:
    return knowers is None or viewer == DESIGNER or viewer in knowers


def counts_seen(viewer: int, counts: Iterable[Count]) -> list[Count]:
    return [count for count in counts if knows(viewer, count.known_to)]


def _event_seen(viewer: int, event: Event) -> Event | None:
    if isinstance(event, events.Chose):
        if not knows(viewer, event.noticed_by):
            return None
        event = replace(event, at_hand=counts_seen(viewer, event.at_hand))
    if knows(viewer, event.known_to):
        return event
    match event:
        case events.CardsMoved():
            return replace(event, cards={})
        case events.Chose():
            return replace(event, option="", is_label=False, is_card=False)
        case events.Risked():
            return replace(event, chance=None)
        case events.Rolled() | events.Picked():
            return events.DrewInSecret(event.seat)
    return None


def events_seen(viewer: int, happened: Iterable[Event]) -> list[Event]:
    return [seen for event in happened if (seen := _event_seen(viewer, event))]
