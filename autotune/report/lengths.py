"""The length of a game, for a plot: with all of its mass, however long the game is."""

from fractions import Fraction

import numpy as np
import pandas as pd

from autotune.core.estimate import Infinite
from autotune.games.game import Game
from autotune.metrics.evaluator import Answers
from autotune.process import queries as ask
from autotune.process.names import Ending
from autotune.report import distributions, tables
from autotune.simulator.simulation import Simulation
from autotune.solver.solution import Solution

TAIL = 1e-3  # of the games that end: these share the last bar
_BARS = 100  # of a game that is too long to follow move by move
_TABLES_PLAYED = 20_000  # each bar is then right to a third of a percent


def cut_short(frame: pd.DataFrame, sums: str, total: float) -> pd.DataFrame:
    """`sums` is the column of the running sum, which would come to `total` in the end."""
    rows = int(np.searchsorted(frame[sums].to_numpy(), (1 - TAIL) * total, "right")) + 1
    chances = frame["chance"].to_numpy()[:rows].copy()
    chances[-1:] += max(total - chances.sum(), 0)
    return frame.iloc[:rows].assign(chance=chances)


def _in_strides(game: Solution, total: float) -> pd.DataFrame:
    longest = game.answer(ask.Percentile(ask.MOVES, Fraction((1 - TAIL) * total))).value
    moves = np.arange(1, _BARS + 1) * (int(longest or 0) // _BARS + 1)
    finished, lost = (
        np.array([game.answer(ask.EndsWithin(ending, n)).value for n in moves.tolist()], float)
        for ending in (Ending.FINISH, Ending.HOLE)
    )
    columns = {"chance": np.diff(finished + lost, prepend=0), "over": finished + lost}
    return pd.DataFrame({"moves": moves, **columns, "finished": finished, "lost": lost})


def of_a_pawn(game: Solution) -> pd.DataFrame:
    length = tables.length(game)
    total = 1 - float(game.answer(ask.Ends(Ending.NONE)).value or 0)
    if total > TAIL and length["over"].max() < (1 - TAIL) * total:
        length = _in_strides(game, total)
    return cut_short(length, "over", total)


def at_the_table(game: Solution) -> pd.DataFrame:
    """In rounds. Pawns that meet are played."""
    if game.rules.sitting:
        rounds = Simulation(game.rules, _TABLES_PLAYED, 1).rounds()
        frame = distributions.sampled("rounds", rounds).rename(columns={"at_most": "over"})
        return cut_short(frame, "over", 1)
    race = game.race
    over = 1 - race.playing
    if not over[-1]:
        raise Infinite("is infinite: no game ends.")
    frame = pd.DataFrame(
        {"rounds": np.arange(len(over)), "chance": np.diff(over, prepend=0), "over": over}
    )
    return cut_short(frame, "over", 1 if race.ends else over[-1])


def of_a_game(game: Game, answers: Answers) -> pd.DataFrame:
    """In its first column: rounds at a table, turns for a game of rules, and otherwise moves."""
    if isinstance(answers, Solution) and not game.program:
        return at_the_table(answers) if answers.seats > 1 else of_a_pawn(answers)
    frame = distributions.of_a_tally(answers, ask.TURNS, TAIL)
    return cut_short(
        frame, "at_most", 1 if frame["at_most"].max() > 1 - 2 * TAIL else frame["at_most"].max()
    )


def percentile(length: pd.DataFrame, share: float) -> float | None:
    reached = length[length["over"] >= share]
    return float(reached.iloc[0, 0]) if len(reached) else None  # type: ignore[arg-type]
