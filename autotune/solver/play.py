"""Games played with random rolls, and intervals for what they show."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from autotune.core.chain import Chain, Ending, Floats, Ints, Numbers
from autotune.core.intervals import Z_95, Estimate, wilson
from autotune.core.random import new_seed
from autotune.solver.kernels import play
from autotune.solver.race import ranks

_ABREAST = 1024
_BLOCK = 25 * _ABREAST  # games with a seed of their own, so that the cores change nothing


def mean_of(samples: Numbers) -> Estimate:
    mean = float(samples.mean())
    half = Z_95 * float(samples.std(ddof=1)) / len(samples) ** 0.5
    return Estimate(mean, mean - half, mean + half)


def share_of(hits: Numbers) -> Estimate:
    return wilson(float(hits.mean()), len(hits))


def spread_of(samples: Numbers) -> Estimate:
    squares = (samples - samples.mean()) ** 2 * len(samples) / (len(samples) - 1)
    return Estimate(*(max(value, 0) ** 0.5 for value in mean_of(squares)))


def refinement_of(scores: Numbers, lengths: Numbers) -> Estimate:
    """sqrt(mean score) / mean length, with its interval by the delta method."""
    score, length = float(scores.mean()), float(lengths.mean())
    if not score:
        return Estimate(0, 0, 0)
    value = score**0.5 / length
    error = mean_of(scores / (2 * score) - lengths / length)
    half = value * (error.high - error.value)
    return Estimate(value, value - half, value + half)


def _aliases(chain: Chain, weights: Floats) -> tuple[Floats, Ints]:
    totals = np.bincount(chain.source, weights, chain.size)
    keep = weights * (np.diff(chain.first) / np.where(totals > 0, totals, 1))[chain.source]
    alias = np.arange(len(keep))
    play.fill_aliases(chain.first, keep, alias)
    return keep, alias


def _wheels(chain: Chain) -> play.Wheels:
    bits = min(max(22 - chain.size.bit_length(), 0), 8)  # smaller wheels keep a large game in 16 MB
    spare, whole = np.modf(chain.chance * 2**bits)
    slots = np.empty(chain.size << bits, np.int32)
    play.fill_slots(chain.first, whole.astype(np.int64), bits, slots)
    wheel = np.append(chain.target, np.arange(chain.size)).astype(np.int32) << bits
    return play.Wheels(bits, slots, wheel, chain.first, *_aliases(chain, spare))


def play_alone(chain: Chain, games: int, seed: int, longest: int, jobs: int = 1) -> Ints:
    """A row for each game, with the columns of kernels.play.MOVES to BROKE_AT."""
    results, wheels = np.zeros((5, games), np.int64), _wheels(chain)
    purse = chain.purse.start if chain.purse and chain.purse.start is not None else 2**62
    plain = not chain.money.any() and (chain.turns == 1).all()
    money, turns = (
        np.zeros(0, np.int64) if plain else np.append(column, np.zeros(chain.size, np.int64))
        for column in (chain.money, chain.turns)
    )

    def block(low: int) -> None:
        words, high = np.empty(_ABREAST // 8, np.uint64), min(low + _BLOCK, games)
        took, moves, own = np.empty((3, _ABREAST), np.int32)
        rules = (wheels, money, turns, chain.start, purse, longest)
        room = (words, words.view(np.uint8), took, moves, own)
        play.play_alone(new_seed(seed, low), *rules, *room, results, low, high)
        if plain:
            results[play.TURNS, low:high] = results[play.MOVES, low:high]

    with ThreadPoolExecutor(jobs) as threads:
        list(threads.map(block, range(0, games, _BLOCK)))
    return results.T


def play_table(chain: Chain, seats: int, games: int, seed: int, longest: int) -> Ints:
    """A row for each game, with the columns of kernels.play.ROUNDS to LEAD_CHANGES."""
    results = np.empty((games, 4), np.int64)
    won = (chain.ending == Ending.FINISH).astype(np.int64)
    keep, alias = _aliases(chain, chain.chance)
    rows = (chain.first, chain.target, keep, alias, chain.turns, ranks(chain), won)
    work = np.empty((seats, 2), np.int64)
    play.play_table(new_seed(seed), *rows, chain.start, longest, work, results)
    return results


def walk(chain: Chain, seed: int) -> Iterator[int]:
    """The rows of one game, for as long as it lasts."""
    generator, state = np.random.default_rng(seed), chain.start
    while not chain.ending[state]:
        rows = np.arange(chain.first[state], chain.first[state + 1])
        row = int(generator.choice(rows, p=chain.chance[rows]))
        yield row
        state = int(chain.target[row])
