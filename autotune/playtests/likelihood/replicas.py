"""INTERFACE (bodies follow soon).

On a board, a sheet's turns, moves and tallies are those of all the players together.
"""

def replicas(game, sheet, count: int, seed: int = 1) -> list[PlaytestSheet]:
    """Sheets that the game itself gives, with this one's rows, columns, gaps and players. No minutes.

    Games are broken off as in the sheet (a finished row gets a limit drawn from the others').
    A log with an ending is played to its own end; any other for at most as many turns.
    """


def whole_games(game, count: int, seed: int = 1, longest: int = 100_000) -> list[PlayedGame]:
    """With every column filled in. One that reaches the `longest` turns is broken off."""


class Prediction(NamedTuple):
    """Of one written value, given the rows before it, and the columns before it in its row."""

    row: int
    log: str
    turn: int  # from 1
    column: str  # a counter, "square", "money"; or "ending" (only if the sheet has any), whose "" is "play goes on"
    written: float | str
    values: tuple[float, ...] | tuple[str, ...]  # rising
    chances: Floats  # they sum to 1. The written value is missing if it is impossible, or never came up


def predictions(game, sheet, left_out: Collection[int] = (), seed: int = 1) -> list[Prediction]: ...
