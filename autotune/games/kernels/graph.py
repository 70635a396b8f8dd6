"""The rules of play on a flowchart, a hex flower or a matrix: each move follows one arrow.

A pawn here uses only a board's square, and its `sent` flag for a start that is also an ending.
"""

from autotune.core.jit import inline
from autotune.games.kernels.board import Change
from autotune.games.kernels.pawn import RESTS, Pawn, Spot, Turn
from autotune.games.kernels.tables import NONE, Outcome, Rules
from autotune.process import names


@inline
def lying_on(rules: Rules, node: int, as_start: bool) -> Pawn:
    """Only coming back to such a start ends the walk."""
    leaves = as_start and rules.places[node].ending != 0 and rules.places[node].arrows != NONE
    return Pawn(RESTS, Spot(node, 0, 0, 1 if leaves else 0), Turn(0, 0, 0, 0))


@inline
def change_by(rules: Rules, arrow: Outcome) -> Change:
    to = rules.stops[arrow.stops + arrow.steps] if arrow.has_stops else arrow.to
    return Change(lying_on(rules, to, False), arrow.cost, 0, 1, 0)


@inline
def ending_of(rules: Rules, pawn: Pawn) -> int:
    return names.Ending.NONE.value if pawn.spot.sent else rules.places[pawn.spot.square].ending
