"""The length of a game, for a plot: with all of its mass, however long the game is."""

from fractions import Fraction

import numpy as np
import pandas as pd

from autotune.answers.answers import Answers
from autotune.games.game import Game
from autotune.process import queries as ask
from autotune.process.names import Ending
from autotune.report import distributions, tables

TAIL = 1e-3  # of the games that end: these share the last bar
_ROUNDING = 1e-12  # of a sum of chances
_BARS = 100  # of a game that is too long to follow move by move


def cut_short(frame: pd.DataFrame, sums: str, total: float) -> pd.DataFrame:
    """`sums` is the column of the running sum, which would come to `total` in the end."""
    rows = int(np.searchsorted(frame[sums].to_numpy(), (1 - TAIL) * total, "right")) + 1
    chances = frame["chance"].to_numpy()[:rows].copy()
    chances[-1:] += max(total - chances.sum(), 0)
    return frame.iloc[:rows].assign(chance=chances)


def _in_strides(answers: Answers, total: float) -> pd.DataFrame:
    longest = answers.answer(ask.Percentile(ask.MOVES, Fraction((1 - TAIL) * total))).value
    moves = np.arange(1, _BARS + 1) * (int(longest or 0) // _BARS + 1)
    finished, lost = (
        np.array([answers.answer(ask.EndsWithin(ending, n)).value for n in moves.tolist()], float)
        for ending in (Ending.FINISH, Ending.HOLE)
    )
    columns = {"chance": np.diff(finished + lost, prepend=0), "over": finished + lost}
    return pd.DataFrame({"moves": moves, **columns, "finished": finished, "lost": lost})


def in_moves(game: Game, answers: Answers) -> pd.DataFrame:
    length = tables.length(game, answers)
    total = 1 - float(answers.answer(ask.Ends(Ending.NONE)).value or 0)
    if total > TAIL and length["over"].max() < (1 - TAIL) * total:
        length = _in_strides(answers, total)
    return cut_short(length, "over", total)


def counted_in(unit: ask.Tally, answers: Answers) -> pd.DataFrame:
    frame = distributions.frame_of(answers, unit, TAIL).rename(columns={"at_most": "over"})
    listed = frame["over"].max()
    return cut_short(frame, "over", 1 if listed > 1 - 2 * TAIL else listed)


def of_a_game(game: Game, answers: Answers) -> pd.DataFrame:
    """In its first column: rounds where pawns race, moves for one pawn, and otherwise turns."""
    if not game.has_pawns:
        return counted_in(ask.TURNS, answers)
    return counted_in(ask.ROUNDS, answers) if game.seats > 1 else in_moves(game, answers)


def if_fixed(length: pd.DataFrame) -> int | None:
    """The one length that all its games have. A bar of several moves doesn't show that."""
    reached = length[length["over"] > 0]
    is_in_strides = (length.iloc[:, 0].diff() > 1).any()
    if is_in_strides or reached.empty or reached["over"].iloc[0] < 1 - _ROUNDING:
        return None
    return int(reached.to_numpy()[0, 0])


def percentile(length: pd.DataFrame, share: float) -> float | None:
    reached = length[length["over"] >= share]
    return float(reached.iloc[0, 0]) if len(reached) else None  # type: ignore[arg-type]
