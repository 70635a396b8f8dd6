"""Changes to a board's ladders, snakes and other portals."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autotune.formats.braces import percent_text
from autotune.games.board import THEMES, Board, Portal
from autotune.report.compare_page.changes.telling import RuleChange
from autotune.report.rulebook.words import all_of, sentence


class _Ride(NamedTuple):
    mouth: int
    portal: Portal

    @property
    def goes_up(self) -> bool:
        return self.portal.to > self.mouth

    @property
    def ends(self) -> tuple[int, int]:
        return self.mouth, self.portal.to


def _rides(board: Board) -> list[_Ride]:
    return [_Ride(at, one) for at, shared in sorted(board.portals.items()) for one in shared]


def _noun(board: Board, ride: _Ride) -> str:
    if board.theme == "ladders":
        return "ladder" if ride.goes_up else "snake"
    return "arrow" if board.theme == "arrows" else "portal"


def _end(ride: _Ride) -> str:
    return str(ride.portal.to or "the start")


def _fare(cost: int) -> str:
    return f"costs {cost}" if cost > 0 else f"pays {-cost}" if cost else "is free"


def _terms(old: Portal, new: Portal) -> Iterator[str]:
    if old.cost * new.cost > 0 and old.cost != new.cost:
        yield f"{_fare(new.cost)}, not {abs(old.cost)}"
    elif old.cost != new.cost:
        was = f"paid {-old.cost}" if old.cost < 0 else f"cost {old.cost or 'nothing'}"
        yield f"{_fare(new.cost)} (it {was})"
    if old.chance != new.chance:
        yield f"works {percent_text(new.chance)} of the time, not {percent_text(old.chance)}"
    if old.optional != new.optional:
        yield "may be passed by" if new.optional else "must be taken"


def _altered(board: Board, old: _Ride, new: _Ride) -> str:
    parts = list(_terms(old.portal, new.portal))
    which = f"from {old.mouth}"
    if old.mouth != new.mouth:
        which = f"to {_end(old)}"
        parts.insert(0, f"starts on {new.mouth}, not {old.mouth}")
    elif old.portal.to != new.portal.to:
        parts.insert(0, f"ends on {_end(new)}, not {_end(old)}")
    elif len(board.portals[new.mouth]) > 1:
        which += f" to {_end(old)}"
    return f"The {_noun(board, old)} {which} now {', and '.join(parts)}."


def _added(board: Board, ride: _Ride) -> str:
    portal = ride.portal
    terms = [_fare(portal.cost)] if portal.cost else []
    if portal.chance != 1:
        terms.append(f"works {percent_text(portal.chance)} of the time")
    if portal.optional:
        terms.append("may be passed by")
    words = f"A new {_noun(board, ride)} leads from {ride.mouth} to {_end(ride)}."
    return f"{words} It {all_of(terms)}." if terms else words


def _matched(
    olds: Sequence[_Ride], news: Sequence[_Ride]
) -> Iterator[tuple[_Ride | None, _Ride | None]]:
    """A portal is still the same one if it keeps its direction and at least one end."""
    left = list(olds)
    waiting = list(news)
    for kept in (slice(0, 2), slice(0, 1), slice(1, 2)):  # both ends, the mouth, the other end
        alike: dict[object, list[_Ride]] = {}
        for old in left:
            alike.setdefault((old.goes_up, old.ends[kept]), []).append(old)
        unmatched = []
        for new in waiting:
            if earlier := alike.get((new.goes_up, new.ends[kept])):
                yield earlier.pop(0), new
            else:
                unmatched.append(new)
        left = [old for rides in alike.values() for old in rides]
        waiting = unmatched
    yield from ((None, new) for new in waiting)
    yield from ((old, None) for old in left)


def _squares_gained(pair: tuple[_Ride | None, _Ride | None]) -> int:
    old, new = (ride.portal.to - ride.mouth if ride else 0 for ride in pair)
    return abs(new - old)


def changed_portals(before: Board, after: Board) -> Iterator[RuleChange]:
    """Those whose ride has changed by the most squares come first."""
    topic = THEMES[after.theme].title.lower()
    if before.portal_takes_turn != after.portal_takes_turn:
        takes = "now takes" if after.portal_takes_turn else "no longer takes"
        yield RuleChange(topic, sentence(f"{THEMES[after.theme].a_ride} {takes} a move of its own"))
    pairs = _matched(_rides(before), _rides(after))
    for old, new in sorted(pairs, key=_squares_gained, reverse=True):
        mouths = [ride.mouth for ride in (old, new) if ride]
        if old and new:
            if old != new:
                yield RuleChange(topic, _altered(after, old, new), mouths)
        elif new:
            yield RuleChange(topic, _added(after, new), mouths)
        elif old:
            gone = f"The {_noun(before, old)} from {old.mouth} to {_end(old)} is gone."
            yield RuleChange(topic, gone, mouths)
