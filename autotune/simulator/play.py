"""Playing a Chain with random rolls: one pawn alone, or all of them at the table."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from autotune.core.arrays import Floats, Ints
from autotune.core.clock import checkpoint
from autotune.core.estimate import Unknown
from autotune.core.random import new_seed
from autotune.core.records import Table, blank_table
from autotune.process.chain import Chain
from autotune.process.kernels.table import Runner, TableRules
from autotune.simulator.kernels import play, table
from autotune.simulator.kernels.play import Solo
from autotune.simulator.kernels.table import TableGame

LONGEST = 10_000_000  # moves, after which a game is given up
_ABREAST = 1024  # games; their state fits the processor's first cache
_BLOCK = 25 * _ABREAST  # games with a seed of their own, so that the cores change nothing
_WHEEL_BITS = 8  # a random byte picks a slot
_ALL_WHEELS_BITS = 22  # smaller wheels keep a large game in 16 MB
_MOVES_AT_A_GO = 3_000_000  # between two looks at the clock


def too_long() -> Unknown:
    return Unknown(f"can't be sampled: a game went on for {LONGEST:,} moves.")


def _aliases(first: Ints, weights: Floats) -> tuple[Floats, Ints]:
    """`first` has where each state's rows begin."""
    rows = np.diff(first)
    source = np.repeat(np.arange(len(rows)), rows)
    totals = np.bincount(source, weights, len(rows))
    keep = weights * (rows / np.where(totals > 0, totals, 1))[source]
    alias = np.arange(len(keep))
    play.fill_aliases(first, keep, alias)
    return keep, alias


def _wheels(chain: Chain) -> play.Wheels:
    bits = min(max(_ALL_WHEELS_BITS - chain.size.bit_length(), 0), _WHEEL_BITS)
    spare, whole = np.modf(chain.chance * 2**bits)
    slots = np.empty(chain.size << bits, np.int32)
    play.fill_slots(chain.first, whole.astype(np.int64), bits, slots)
    wheel = np.append(chain.target, np.arange(chain.size)).astype(np.int32) << bits
    return play.Wheels(bits, slots, wheel, chain.first, *_aliases(chain.first, spare))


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
    rules: TableRules, games: int, seed: int, longest: int, counts_leads: bool
) -> Table[TableGame]:
    """It stops early, and gives fewer games, if a batch of them takes very long without an end."""
    # Each style has a copy of all the ways, for each level of money.
    copies = np.arange(0, rules.chance.size, len(rules.ways))
    first = np.append(copies[:, None] + rules.first[:-1], rules.chance.size)
    keep, alias = _aliases(first, rules.chance.ravel())
    pawns = blank_table(Runner, len(rules.style))
    standings = np.zeros(len(pawns) if counts_leads else 0, np.int64)
    own_seed = new_seed(seed)
    results = blank_table(TableGame, games)
    done = 0
    batch = 1
    while done < games:
        checkpoint()
        played = results[done : done + batch]
        table.play_table(own_seed, rules, keep, alias, pawns, standings, longest, played)
        done += len(played)
        if longest > _MOVES_AT_A_GO and not played["is_over"].all():
            break
        batch = int(min(4 * batch, 1 + _MOVES_AT_A_GO / (1 + played["moves"].mean())))
    return results[:done]
