"""How likely a game makes a sheet."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from autotune.games.game import Game
from autotune.playtests.likelihood.scales import Scales, Stages, scales_for
from autotune.playtests.sheet import PlaytestSheet

_SLIP = -20.0  # the log-likelihood of a row that can't be: less than that of nearly any that can


class ImpossibleRow(NamedTuple):
    row: int  # as the spreadsheet numbers it
    columns: tuple[str, ...]  # the fewest that can't be. Empty, if the log's game was already over
    log: str | None = None  # the name of its game, in a sheet of turns


class Likelihood(NamedTuple):
    log_likelihood: float  # of the rows that the rules can produce, and so always finite
    impossible: tuple[ImpossibleRow, ...]  # proven. A log carries on after each
    is_exact: bool
    notes: tuple[str, ...]

    @property
    def score(self) -> float:
        """To compare games or players by: each impossible row counts as a rare slip."""
        return self.log_likelihood + _SLIP * len(self.impossible)


def likelihood_of(game: Game, sheet: PlaytestSheet, seed: int = 1) -> Likelihood:
    scales = scales_for(game, sheet)
    stages = scales.stages(game)
    chances = scales.weigh(stages, seed)
    cannot_be = chances.log_chances == -np.inf
    return Likelihood(
        log_likelihood=float(chances.log_chances[~cannot_be].sum()),
        impossible=_named(sheet, scales, stages, np.flatnonzero(cannot_be).tolist()),
        is_exact=chances.is_exact,
        notes=() if chances.is_exact else (_why_sampled(stages),),
    )


def impossible_rows(game: Game, sheet: PlaytestSheet) -> tuple[ImpossibleRow, ...]:
    """Those of its Likelihood. Nothing is sampled, and what has been proven before is kept."""
    scales = scales_for(game, sheet)
    stages = scales.stages(game)
    return _named(sheet, scales, stages, scales.impossible(stages))


def _named(
    sheet: PlaytestSheet, scales: Scales, stages: Stages, entries: Sequence[int]
) -> tuple[ImpossibleRow, ...]:
    if not entries:
        return ()
    logs = [log.name for log in sheet.logs for _ in log.turns]
    return tuple(
        ImpossibleRow(int(scales.rows[entry]), columns, logs[entry] if logs else None)
        for entry, columns in zip(entries, scales.at_fault(stages, entries), strict=True)
    )


def _why_sampled(stages: Stages) -> str:
    why = "there are too many ways to come by the sheet's rows to add them all up"
    if unsolved := [stage for stage in stages.values() if not stage.walks]:
        is_strong = any(stage.has_strong_play for stage in unsolved)
        why = "strong play can't be solved" if is_strong else "the game is too large to solve"
    return f"The comparison is by sampling, since {why}. It can't prove a row impossible."
