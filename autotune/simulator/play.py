"""Playing a Chain with random rolls."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from autotune.core.arrays import Floats, Ints
from autotune.core.clock import checkpoint
from autotune.core.random import new_seed
from autotune.core.records import Table, blank_table
from autotune.process.chain import Chain
from autotune.process.kernels.table import Runner
from autotune.process.reach import standings
from autotune.process.seats import Purse
from autotune.process.table import Sitting
from autotune.simulator.kernels import play
from autotune.simulator.kernels.meeting import play_meeting
from autotune.simulator.kernels.play import Solo, TableGame

_ABREAST = 1024  # games; their state fits the processor's first cache
_BLOCK = 25 * _ABREAST  # games with a seed of their own, so that the cores change nothing
_WHEEL_BITS, _ALL_WHEELS_BITS = 8, 22  # smaller wheels keep a large game in 16 MB
_MOVES_AT_A_GO = 3_000_000  # between two looks at the clock
_ENDLESS_PURSE = 2**62


def _aliases(chain: Chain, weights: Floats) -> tuple[Floats, Ints]:
    totals = np.bincount(chain.source, weights, chain.size)
    keep = weights * (np.diff(chain.first) / np.where(totals > 0, totals, 1))[chain.source]
    alias = np.arange(len(keep))
    play.fill_aliases(chain.first, keep, alias)
    return keep, alias


def _wheels(chain: Chain) -> play.Wheels:
    bits = min(max(_ALL_WHEELS_BITS - chain.size.bit_length(), 0), _WHEEL_BITS)
    spare, whole = np.modf(chain.chance * 2**bits)
    slots = np.empty(chain.size << bits, np.int32)
    play.fill_slots(chain.first, whole.astype(np.int64), bits, slots)
    wheel = np.append(chain.target, np.arange(chain.size)).astype(np.int32) << bits
    return play.Wheels(bits, slots, wheel, chain.first, *_aliases(chain, spare))


def play_alone(
    chain: Chain,
    games: int,
    seed: int,
    longest: int,
    jobs: int = 1,
    amounts: Ints | None = None,
    counted_from: int = 0,
) -> Table[Solo]:
    """A seed gives the same games, whichever `amounts` by row are added up after `counted_from`."""
    results = blank_table(Solo, games)
    wheels = _wheels(chain)
    at_rest = np.zeros(chain.size, np.int64)
    by_row = at_rest[:0] if amounts is None else np.append(amounts, at_rest)

    def block(low: int) -> None:
        words = np.empty(_ABREAST // 8, np.uint64)
        room = play.Abreast(words, words.view(np.uint8), *np.empty((3, _ABREAST), np.int32))
        rules = (wheels, by_row, chain.start, counted_from, longest)
        play.play_alone(new_seed(seed, low), *rules, room, results[low : low + _BLOCK])

    with ThreadPoolExecutor(jobs) as threads:
        list(threads.map(block, range(0, games, _BLOCK)))
    return results


def play_table(
    chain: Chain, purse: Purse, seats: int, games: int, seed: int, longest: int
) -> Table[TableGame]:
    """It stops early, and gives fewer games, if a batch of them takes very long without an end."""
    rows = (chain.first, chain.target, *_aliases(chain, chain.chance))
    by_row = (np.ascontiguousarray(chain.turns), np.ascontiguousarray(chain.cost))
    moves = play.Moves(*rows, *by_row, chain.ending, standings(chain))
    start = _ENDLESS_PURSE if purse.start is None else purse.start
    house = play.House(chain.start, start, purse.forgives, purse.restarts, longest)
    room = (blank_table(play.Seat, seats), np.zeros(seats, np.int64))
    return _in_batches(
        partial(play.play_table, new_seed(seed), moves, house, *room), games, longest
    )


def play_sitting(
    sitting: Sitting, games: int, seed: int, longest: int, leads: bool
) -> Table[TableGame]:
    """The same for pawns that meet. Counting the changes of who `leads` takes a third longer."""
    room = blank_table(Runner, sitting.seats), np.zeros(sitting.seats * leads, np.int64)
    return _in_batches(
        partial(play_meeting, new_seed(seed), sitting.rules, *room, longest), games, longest
    )


def _in_batches(
    play_some: Callable[[Table[TableGame]], None], games: int, longest: int
) -> Table[TableGame]:
    results = blank_table(TableGame, games)
    done = 0
    batch = 1
    while done < games:
        checkpoint()
        play_some(played := results[done : done + batch])
        done += len(played)
        if longest > _MOVES_AT_A_GO and not played["is_over"].all():
            break
        batch = int(min(4 * batch, 1 + _MOVES_AT_A_GO / (1 + played["moves"].mean())))
    return results[:done]


def walk(chain: Chain, seed: int) -> Iterator[int]:
    """The rows of one game, for as long as it lasts."""
    generator = np.random.default_rng(seed)
    state = chain.start
    while not chain.ending[state]:
        rows = np.arange(chain.first[state], chain.first[state + 1])
        row = int(generator.choice(rows, p=chain.chance[rows]))
        yield row
        state = int(chain.target[row])
