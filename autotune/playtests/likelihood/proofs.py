"""Which rows can't be. That goes by a game's steps alone, and not by their chances.

So a proof holds for every share of mistakes, and often for other players too. It is kept, since a
slip such as 311 turns can take more work than all the other rows.
"""

from collections.abc import Sequence
from hashlib import sha256

import numpy as np

from autotune.core.arrays import Flags, Floats
from autotune.playtests.likelihood.rows import LikeRows
from autotune.playtests.likelihood.solved_rows import solved_log_chances
from autotune.playtests.likelihood.walk import Walk

_MOST_KEPT = 200
_proven: dict[bytes, Flags] = {}  # by fingerprint, and then by row: it can't be


def _fingerprint(walks: Sequence[Walk], rows: LikeRows) -> bytes:
    outcomes = [(one.ending, one.seats, one.role) for one in rows.games]
    digest = sha256(repr((rows.totals, rows.clock, rows.values.tolist(), outcomes)).encode())
    for walk in walks:
        digest.update(walk.fingerprint)
    return digest.digest()


def _summed(walks: Sequence[Walk], rows: LikeRows, fingerprint: bytes) -> Floats:
    log_chances = solved_log_chances(walks, rows)
    if len(_proven) >= _MOST_KEPT:
        _proven.clear()
    _proven[fingerprint] = log_chances == -np.inf
    return log_chances


def unless_ruled_out(walks: Sequence[Walk], rows: LikeRows) -> Floats:
    """The logarithm of each row's chance. Raises TooMuchWork."""
    fingerprint = _fingerprint(walks, rows)
    if (known := _proven.get(fingerprint)) is not None and known.all():
        return np.full(len(known), -np.inf)
    return _summed(walks, rows, fingerprint)


def cannot_be(walks: Sequence[Walk], rows: LikeRows) -> Flags:
    """By row. Raises TooMuchWork."""
    fingerprint = _fingerprint(walks, rows)
    if (known := _proven.get(fingerprint)) is not None:
        return known
    return np.asarray(_summed(walks, rows, fingerprint) == -np.inf)
