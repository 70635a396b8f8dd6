"""What removing or nudging each piece does to a game."""

from contextlib import suppress

import pandas as pd

from autotune.core.errors import InputError
from autotune.core.section import Section
from autotune.core.words import figure
from autotune.games.game import Game
from autotune.metrics.analysis import Analysis, measure
from autotune.metrics.goals import Objective, judge, metrics_of
from autotune.metrics.registry import DEFINITIONS, find_metric, has
from autotune.search.spaces.repair import RepairSpace
from autotune.solver.solution import Solution

_USUAL = ("moves", "moves_sd", "black_hole", "cost", "finish_before_bankruptcy", "minutes")
_RARE = 0.05  # times a game


def explain(game: Game, objective: Objective | None) -> tuple[pd.DataFrame, list[str]]:
    """A row for the game as it is, then each change's effect on each metric, the largest first.

    With goals, the changes that bring the game nearest to them come first.
    """
    if not has(game, "pieces"):
        fix = "`autotune analyze --table squares` shows where its moves are made."
        raise InputError(game.file, "", "the game has no pieces to move or remove.", fix)
    solution = Solution(game.chain)
    if objective:
        metrics = metrics_of(objective, game)
    else:
        names = [name for name in _USUAL if has(game, DEFINITIONS[name].needs)]
        if not solution.chain.ending.any():
            names = [
                f"long_run.{at}" for at in dict.fromkeys(at for _, at in game.chain.process.pieces)
            ][:6]
        metrics = [find_metric(name, game, game.file, "") for name in names]

    def row(analysis: Analysis) -> dict[str, float | None]:
        return analysis.metrics | ({"score": judge(objective, analysis).score} if objective else {})

    allowed = Section({"allow": ["move", "amount", "remove"]}, game.file)
    space, rows = RepairSpace(allowed, game, nudges=True), {}
    for index, edit in enumerate(space.edits):
        with suppress(InputError):
            rows[edit.words] = row(measure(Solution(space.chain((index,))), metrics))
    now = pd.Series(row(measure(solution, metrics)), dtype=float)
    effects = pd.DataFrame(rows.values(), list(rows), now.index, dtype=float) - now
    effects = effects.mask(effects.abs() < 1e-11 * now.abs(), 0.0)  # rounding, not an effect
    sizes = now.abs().where(now != 0, 1)
    rank = effects["score"] if objective else -(effects / sizes).abs().sum(axis=1)
    frame = pd.concat([now.to_frame("the game as it is").T, effects.loc[rank.sort_values().index]])
    notes = [
        f"The {kind.replace('money', 'bonus or charge').replace('_', ' ')} on {at} "
        + (
            f"seldom comes into play: {figure(float(uses))} times a game."
            if uses
            else "never comes into play."
        )
        for (kind, at), uses in solution.uses.items()
        if uses < _RARE
    ]
    return frame.rename_axis("change").reset_index(), notes
