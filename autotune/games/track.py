"""How a pawn travels along the track: its ends, rings and laps."""

from bisect import bisect_right
from collections.abc import Sequence

from autotune.games.board import Board

# The square, the lap, the money collected for passing the start, and the steps as last headed.
Travel = tuple[int, int, int, int]


def walk(board: Board, square: int, lap: int, steps: int) -> Travel:
    last, to = board.squares, square + steps
    if square == 0 and steps <= 0:
        return 0, lap, 0, steps
    if board.overshoot == "wrap":
        line = board.start or 1
        passed, beyond = divmod(((square - line) % last if square else -1) + steps, last)
        if board.laps:
            lap += passed
            if lap < 0:  # a race can't be run backwards from its start
                return line, 0, 0, steps
            if lap >= board.laps:
                passed, beyond, lap = passed - (lap - board.laps), 0, board.laps
        return (line - 1 + beyond) % last + 1, lap, max(passed, 0) * board.pass_start, steps
    if to > last:
        if board.overshoot == "bounce":
            to, steps = 2 * last - to, -steps
        else:
            to = square if board.overshoot == "stay" else last
    return to if to > 1 else 1, lap, 0, steps


def steps_to(board: Board, square: int, stops: Sequence[int], count: int = 1) -> int:
    """Steps forward to the `count`th of some sorted squares.

    When the track ends first, the pawn finishes if overshooting may, and otherwise stays.
    """
    if stops:
        rounds, index = divmod(bisect_right(stops, square) + count - 1, len(stops))
        if board.ring or not rounds:
            return stops[index] + rounds * board.squares - square
    return board.squares - square if board.overshoot == "finish" else 0


def has_finished(board: Board, square: int, lap: int) -> bool:
    return 0 < board.laps == lap if board.ring else square == board.squares
