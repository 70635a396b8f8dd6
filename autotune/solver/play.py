"""Games played with random rolls, and intervals for what they show."""

from collections.abc import Iterator

import numpy as np

from autotune.core.chain import Chain, Ending, Floats, Ints, Numbers
from autotune.core.intervals import Z_95, Estimate, wilson
from autotune.core.random import new_seed
from autotune.solver.kernels import play
from autotune.solver.race import ranks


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


def _aliases(chain: Chain) -> tuple[Floats, Ints]:
    keep, alias = chain.chance * np.diff(chain.first)[chain.source], np.arange(len(chain.source))
    play.fill_aliases(chain.first, keep, alias)
    return keep, alias


def play_alone(chain: Chain, games: int, seed: int, longest: int) -> Ints:
    """A row for each game, with the columns of kernels.play.MOVES to BROKE_AT."""
    results = np.empty((games, 5), np.int64)
    purse = chain.purse.start if chain.purse and chain.purse.start is not None else 2**62
    rows = (chain.first, chain.target, *_aliases(chain), chain.money, chain.turns)
    play.play_alone(new_seed(seed), *rows, chain.start, purse, longest, results)
    return results


def play_table(chain: Chain, seats: int, games: int, seed: int, longest: int) -> Ints:
    """A row for each game, with the columns of kernels.play.ROUNDS to LEAD_CHANGES."""
    results = np.empty((games, 4), np.int64)
    won = (chain.ending == Ending.FINISH).astype(np.int64)
    rows = (chain.first, chain.target, *_aliases(chain), chain.turns, ranks(chain), won)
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
