"""What has happened on the board, read from a machine's log. Seats count from 0."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from autotune.games.hosted.kernels import log
from autotune.rules.stepping import Entry


class DrewEntry(NamedTuple):
    """A die's result, a card, an amount, or whether a portal opens. A choice may follow."""

    seat: int
    outcome: int  # a row of the tables
    square: int


class SteppedEntry(NamedTuple):
    seat: int
    events: int  # bits of `names`
    outcome: int
    origin: int
    square: int
    cost: int


class EffectActsEntry(NamedTuple):
    seat: int
    effect: int  # its number, from 1
    square: int


class EffectEndsEntry(NamedTuple):
    seat: int
    cost: int  # to the mover
    missed: int  # turns


class PutEntry(NamedTuple):
    """By an effect."""

    seat: int
    origin: int
    square: int


class SettledEntry(NamedTuple):
    seat: int
    balance: int
    forgiven: int


class BlockedEntry(NamedTuple):
    seat: int
    origin: int  # the square that is taken
    square: int


class DisplacedEntry(NamedTuple):
    """By the mover, which has met it."""

    seat: int
    origin: int
    square: int


class FreedEntry(NamedTuple):
    """The mover takes its place in a well."""

    seat: int
    square: int


class StoppedEntry(NamedTuple):
    seat: int
    ending: int  # a hole, bankruptcy, or a well
    square: int
    restarts: int


class SkippedEntry(NamedTuple):
    """A turn is missed."""

    seat: int
    is_held: int


OnTheBoard = (
    DrewEntry
    | SteppedEntry
    | EffectActsEntry
    | EffectEndsEntry
    | PutEntry
    | SettledEntry
    | BlockedEntry
    | DisplacedEntry
    | FreedEntry
    | StoppedEntry
    | SkippedEntry
)
_KINDS: dict[int, type[OnTheBoard]] = {
    log.DREW: DrewEntry,
    log.STEPPED: SteppedEntry,
    log.EFFECT_ACTS: EffectActsEntry,
    log.EFFECT_ENDS: EffectEndsEntry,
    log.PUT: PutEntry,
    log.SETTLED: SettledEntry,
    log.BLOCKED: BlockedEntry,
    log.DISPLACED: DisplacedEntry,
    log.FREED: FreedEntry,
    log.STOPPED: StoppedEntry,
    log.SKIPPED: SkippedEntry,
}


def read_log(entries: Iterable[Entry]) -> Iterator[OnTheBoard | Entry]:
    """The interpreter's own entries are passed on as they are."""
    entries = iter(entries)
    for entry in entries:
        if kind := _KINDS.get(entry[0]):
            numbers = [*entry[1:], *next(entries)[1:], *next(entries)[1:]]
            yield kind(*numbers[: len(kind._fields)])
        else:
            yield entry
