"""Whether a sheet agrees with a game, and where it doesn't."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from autotune.core.activity import announce
from autotune.core.errors import InputError
from autotune.core.words import counted
from autotune.games.game import Game
from autotune.playtests.figures import SampledFigure, SheetFigure, Summary, judged
from autotune.playtests.game_figures import SheetsOfGames
from autotune.playtests.likelihood.predictions import predictions
from autotune.playtests.likelihood.weighing import (
    ImpossibleRow,
    Likelihood,
    impossible_rows,
    likelihood_of,
)
from autotune.playtests.log_figures import log_figures, unmatched_turns
from autotune.playtests.reading.headings import SQUARE
from autotune.playtests.seating import played_by
from autotune.playtests.settling import Doubt, Hint, doubts_of, hint_of
from autotune.playtests.sheet import PlaytestSheet
from autotune.process.play import RANDOM

# With the real sheet these make a multiple of 20, so that 5% is a whole number of sheets.
_MOST_REPLICAS = 1_999
_FEWEST_REPLICAS = 99
_PLAYED_ROWS = 100_000  # of all the replicas together: about a second
_DRAWN_ROWS = 4_000_000  # likewise for a log, whose replicas take no playing
_OF_THE_SHAPE = (Summary.BAND, Summary.SURPRISE)


class SheetVerdict(NamedTuple):
    games: int  # on the sheet
    figures: Sequence[SheetFigure]
    replicas: int  # the sheets that the game's side of each figure comes from
    likelihood: Likelihood
    against_the_rules: Sequence[ImpossibleRow]  # however the players choose
    against_the_players: Sequence[ImpossibleRow]  # the other rows that can't be
    unmatched: Sequence[ImpossibleRow]  # not proven so, but the game hardly ever gives their like
    doubts: Sequence[Doubt]
    hint: Hint | None

    @property
    def differences(self) -> list[SheetFigure]:
        """Averages first, as they are the easiest to picture, and then the plainest.

        If a column's average differs, it is no news that its shape does too.
        """
        order = list(Summary)
        found = [figure for figure in self.figures if figure.differs]
        shifted = {one.topic.column for one in found if one.topic.summary is Summary.MEAN}
        found = [
            one
            for one in found
            if not (one.topic.summary in _OF_THE_SHAPE and one.topic.column in shifted)
        ]
        return sorted(found, key=lambda one: (order.index(one.topic.summary), -one.distance))

    @property
    def explains_the_rest(self) -> bool:
        """All but the rows that are against the rules."""
        return not (self.differences or self.against_the_players)

    @property
    def agrees(self) -> bool:
        return self.explains_the_rest and not self.against_the_rules

    @property
    def headline(self) -> str:
        if not self.agrees:
            return "The sheet does not agree with the game."
        if not self.figures:
            return "The sheet has nothing that could disagree with the game."
        games = counted(self.games, "game")
        if any(doubt.is_wide for doubt in self.doubts):
            return f"The sheet agrees with the game, but {games} can show only a large difference."
        return f"The sheet agrees with the game: in {games}, nothing differs by more than luck."


def _against_the_rules(game: Game, sheet: PlaytestSheet, own: Likelihood) -> list[ImpossibleRow]:
    """Random play takes every option now and then, so what it can't produce, nobody can."""
    if not (own.impossible and game.chooses):
        return list(own.impossible)
    with suppress(InputError):  # its games may never end
        return list(impossible_rows(played_by(game, RANDOM), sheet))
    return []


def _replicas_for(sheet: PlaytestSheet) -> int:
    turns = sum(len(log.turns) for log in sheet.logs)
    within_the_budget = _DRAWN_ROWS // turns if turns else _PLAYED_ROWS // len(sheet.games)
    return max(within_the_budget // 20 * 20 - 1, _FEWEST_REPLICAS)


def _labels(game: Game) -> dict[str, Sequence[str]]:
    """By column. The average of these values would mean nothing."""
    labels = dict.fromkeys(game.label_counters, game.labels)
    return labels | {SQUARE: game.places.labels} if not game.places.is_track else labels


class _Evidence(NamedTuple):
    figures: Sequence[SampledFigure]
    unmatched: Sequence[ImpossibleRow]


def _of_games(
    game: Game, sheet: PlaytestSheet, slips: Collection[int], count: int, seed: int
) -> _Evidence:
    rest = sheet._replace(games=tuple(one for one in sheet.games if one.row not in slips))
    if not rest.games:
        return _Evidence([], [])
    sheets = SheetsOfGames(game, rest, count, seed)
    return _Evidence(list(sheets.figures()), list(sheets.unmatched()))


def _of_logs(
    game: Game, sheet: PlaytestSheet, slips: Collection[int], count: int, seed: int, is_exact: bool
) -> _Evidence:
    predicted = predictions(game, sheet, slips, seed)
    figures = log_figures(predicted, _labels(game), is_exact, count, seed)
    return _Evidence(figures, list(unmatched_turns(predicted)))


def verdict_of(
    game: Game, sheet: PlaytestSheet, seed: int = 1, most_replicas: int = _MOST_REPLICAS
) -> SheetVerdict:
    """A game that is true is refused by 1 sheet in 20."""
    announce("weighing the sheet")
    likelihood = likelihood_of(game, sheet, seed=seed)
    against_the_rules = _against_the_rules(game, sheet, likelihood)
    slips = {one.row for one in against_the_rules}
    announce("playing sheets like it")
    count = min(_replicas_for(sheet), most_replicas)
    if sheet.logs:
        evidence = _of_logs(game, sheet, slips, count, seed, likelihood.is_exact)
    else:
        evidence = _of_games(game, sheet, slips, count, seed)
    figures = judged(evidence.figures)
    impossible = {one.row for one in likelihood.impossible}
    unmatched = {one.row: one for one in evidence.unmatched if one.row not in impossible}
    games = len(sheet.logs or sheet.games)
    return SheetVerdict(
        games=games,
        figures=figures,
        replicas=count,
        likelihood=likelihood,
        against_the_rules=against_the_rules,
        against_the_players=[one for one in likelihood.impossible if one.row not in slips],
        unmatched=[unmatched[row] for row in sorted(unmatched)],
        doubts=doubts_of(figures, games, bool(sheet.logs)),
        hint=hint_of(figures, games),
    )
