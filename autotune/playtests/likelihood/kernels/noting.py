"""What a sheet can hold, read from the machine's log. Solved games and played ones share this."""

from dataclasses import dataclass
from typing import NamedTuple

from autotune.core.arrays import Flags, Floats, Ints
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, inner
from autotune.core.records import Table
from autotune.games.hosted.kernels import log
from autotune.process.kernels.naming import times_named
from autotune.process.kernels.rules import NO_DEED, Logged
from autotune.process.names import Ending
from autotune.rules.kernels.codes import LogRow
from autotune.rules.kernels.numbers import as_float

OF_THE_BOARD = -1  # in place of a tally's label: it is a name of squares and cards


@dataclass(frozen=True, eq=False)
class Tallying(Bundle):
    """Each array has a row for each tally. The last three have what a `Naming` has."""

    labels: Ints
    pieces: Ints
    plain: Flags
    cards: Ints


class _Names(NamedTuple):
    pieces: Ints
    plain: Flags
    cards: Ints


@dataclass
class Dropout:
    """How the mover left the game. The machine keeps nothing of a pawn that is out."""

    ending: int  # or 0, if they are still in
    square: int
    balance: int


@inner
def note_log(
    tallying: Tallying, entries: Table[LogRow], mover: int, totals: Floats, dropout: Dropout
) -> None:
    for at in range(len(entries)):
        entry = entries[at]
        for tally in range(len(tallying.labels)):
            if tallying.labels[tally] != OF_THE_BOARD:
                if entry.what == tallying.labels[tally]:
                    totals[tally] += as_float(entry.top, entry.bottom)
            elif entry.what == log.STEPPED:
                names = _Names(tallying.pieces[tally], tallying.plain[tally], tallying.cards[tally])
                drawn = entries[at + 1]
                place = entries[at + 2].top
                totals[tally] += times_named(names, entry.bottom, drawn.top, drawn.bottom, place)  # type: ignore[arg-type]
        if entry.what == log.SETTLED and entry.top == mover:
            dropout.balance = entry.bottom
        if entry.what == log.STOPPED and entry.top == mover:
            restarts = entries[at + 1].bottom
            if not restarts and entry.bottom != Ending.HELD.value:
                dropout.ending = entry.bottom
                dropout.square = entries[at + 1].top


@hot
def note_deeds(
    tallying: Tallying,
    deeds: Table[Logged],
    movers: Ints,
    room: Table[LogRow],
    totals: Floats,
    dropouts: Table[Dropout],
) -> None:
    """All but `room` are by deed. One whose mover is below 0 is on no step."""
    for deed in range(len(deeds)):
        at = len(room)
        part = deed if movers[deed] >= 0 else NO_DEED
        while part != NO_DEED:
            at -= 1
            room[at].what = deeds[part].what
            room[at].top = deeds[part].top
            room[at].bottom = deeds[part].bottom
            part = deeds[part].before
        note_log(tallying, room[at:], movers[deed], totals[deed], dropouts[deed])
