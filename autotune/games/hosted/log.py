"""What has happened on the board, read from a machine's log. Seats count from 0."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from autotune.games.hosted.kernels import log


class Drew(NamedTuple):
    """A die's result, a card, an amount, or whether a portal opens. A choice may follow."""

    seat: int
    outcome: int  # a row of the tables
    square: int


class Stepped(NamedTuple):
    seat: int
    events: int  # bits of `names`
    outcome: int
    origin: int
    square: int
    cost: int


class EffectActs(NamedTuple):
    seat: int
    effect: int  # its number, from 1
    square: int


class EffectEnds(NamedTuple):
    seat: int
    cost: int  # to the mover
    missed: int  # this and the next are of the whole move so far
    again: int
    pushed: int  # steps, which the next `Stepped` takes


class Put(NamedTuple):
    """By an effect."""

    seat: int
    origin: int
    square: int


class Settled(NamedTuple):
    seat: int
    balance: int
    forgiven: int


class Blocked(NamedTuple):
    seat: int
    origin: int  # the square that is taken
    square: int


class Displaced(NamedTuple):
    """By the mover, which has met it."""

    seat: int
    origin: int
    square: int


class Freed(NamedTuple):
    """The mover takes its place in a well."""

    seat: int
    square: int


class Stopped(NamedTuple):
    seat: int
    ending: int  # a hole, bankruptcy, or a well
    square: int
    restarts: int


class Skipped(NamedTuple):
    """A turn is missed."""

    seat: int
    is_held: int


OnTheBoard = (
    Drew
    | Stepped
    | EffectActs
    | EffectEnds
    | Put
    | Settled
    | Blocked
    | Displaced
    | Freed
    | Stopped
    | Skipped
)
Entry = tuple[int, int, int]
_KINDS: dict[int, type[OnTheBoard]] = {
    log.DREW: Drew,
    log.STEPPED: Stepped,
    log.EFFECT_ACTS: EffectActs,
    log.EFFECT_ENDS: EffectEnds,
    log.PUT: Put,
    log.SETTLED: Settled,
    log.BLOCKED: Blocked,
    log.DISPLACED: Displaced,
    log.FREED: Freed,
    log.STOPPED: Stopped,
    log.SKIPPED: Skipped,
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
