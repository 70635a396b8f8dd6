"""How a rule of the board asks the player.

A rule that needs a choice is run again for each way of making it. The options taken so far are the
digits of `track.way`. A rule that finds none left goes on as if the first were taken, and says how
many it needed: the lister then throws what it did away, and makes a node for the choice.
"""

from autotune.core.jit import inline
from autotune.games.kernels.tables import Track

DIGIT = 4  # bits
MOST_OPTIONS = (1 << DIGIT) - 1
RIDE, DECLINE, WAY, RESULT = range(1, 5)  # the kinds of option
_KINDS = 8


@inline
def decide(track: Track, options: int) -> int:
    digit = track.way & MOST_OPTIONS
    track.way = track.way >> DIGIT
    if not digit and not track.asks:
        track.asks = options
    return max(digit - 1, 0)


@inline
def name_option(track: Track, kind: int, what: int) -> None:
    """The one that `decide` has just given. `what` is a square, or an outcome."""
    if not track.asks:
        track.option = what * _KINDS + kind


def option_of(code: int) -> tuple[int, int]:
    """Its `what`, and its kind."""
    return divmod(code, _KINDS)
