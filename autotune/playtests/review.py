"""All that a sheet says of a game: the verdict, the fit, the kind of player, and the pace."""

from collections.abc import Sequence
from typing import NamedTuple

from autotune.core.activity import part_of_the_work
from autotune.games.game import Game
from autotune.playtests.fitting.open_values import Ranges
from autotune.playtests.likelihood.weighing import ImpossibleRow
from autotune.playtests.pace import Pace, pace_of
from autotune.playtests.players import (
    Account,
    PlayerRanking,
    account_of,
    ranking_of_players,
    with_parting,
)
from autotune.playtests.reading.headings import ENDING
from autotune.playtests.sheet import PlayedTurn, PlaytestSheet
from autotune.playtests.verdict import SheetVerdict, verdict_of

# More unlikely rows than these are no slips of the pen: they are how the table plays.
_MOST_SLIPS = 3
_MOST_SLIPS_A_ROW = 1 / 3


class Review(NamedTuple):
    game: Game
    sheet: PlaytestSheet
    verdict: SheetVerdict  # of the file as it is, by the whole sheet
    left_out: Sequence[ImpossibleRow]  # of all that follows, as they look like slips
    own: Account  # of the file's players, with the values that were asked for fitted
    ranking: PlayerRanking | None  # if the game has choices, and the sheet can show anything
    kept: Account  # the one to tune for
    pace: Pace | None = None

    @property
    def players_of_the_file(self) -> str:
        """In words, before any fit."""
        return Account(self.game, self.verdict).title


def _to_keep(own: Account, ranking: PlayerRanking | None) -> Account:
    """The file's players stay, unless the sheet is against them and others explain it."""
    if ranking and ranking.standing and not ranking.stands(own):
        return ranking.standing[0]
    return own


def _likely_slips(verdict: SheetVerdict, sheet: PlaytestSheet) -> Sequence[ImpossibleRow]:
    rows = len(sheet.games) + sum(len(log.turns) for log in sheet.logs)
    are_few = len(verdict.unmatched) <= min(_MOST_SLIPS, _MOST_SLIPS_A_ROW * rows)
    return verdict.unmatched if are_few else []


def _without(sheet: PlaytestSheet, slips: Sequence[ImpossibleRow]) -> PlaytestSheet:
    """A turn was played all the same, so it stays, with empty cells."""
    columns = {one.row: one.columns for one in slips}

    def emptied(turn: PlayedTurn) -> PlayedTurn:
        if turn.row not in columns:
            return turn
        return PlayedTurn(turn.row, {}, None if ENDING in columns[turn.row] else turn.ending)

    return sheet._replace(
        games=tuple(one for one in sheet.games if one.row not in columns),
        logs=tuple(log._replace(turns=tuple(map(emptied, log.turns))) for log in sheet.logs),
    )


def _reviewed(
    game: Game,
    sheet: PlaytestSheet,
    ranges: Ranges,
    verdict: SheetVerdict,
    left_out: Sequence[ImpossibleRow],
) -> Review:
    rest = _without(sheet, left_out)
    own = Account(game, verdict)
    if ranges or left_out:
        with part_of_the_work("fitting"):
            own = account_of(game, rest, ranges)
    can_rank = game.chooses and (verdict.figures or verdict.against_the_players)
    ranking = ranking_of_players(game, rest, ranges, own) if can_rank else None
    return Review(game, sheet, verdict, left_out, own, ranking, _to_keep(own, ranking))


def _slips_after(review: Review) -> Sequence[ImpossibleRow]:
    """A row is no slip if the values and the players that suit the other rows give it."""
    kept = review.kept
    if kept.game is review.game:
        return review.left_out
    verdict = verdict_of(kept.game, review.sheet) if review.left_out else kept.verdict
    return _likely_slips(verdict, review.sheet)


def review_of(game: Game, sheet: PlaytestSheet, ranges: Ranges) -> Review:
    verdict = verdict_of(game, sheet)
    review = _reviewed(game, sheet, ranges, verdict, _likely_slips(verdict, sheet))
    slips = _slips_after(review)
    if {one.row for one in slips} != {one.row for one in review.left_out}:
        review = _reviewed(game, sheet, ranges, verdict, slips)
    rest = _without(sheet, review.left_out)
    against_the_rules = {one.row for one in review.own.verdict.against_the_rules}
    return review._replace(
        ranking=with_parting(review.ranking, rest) if review.ranking else None,
        pace=pace_of(review.kept.game, rest, against_the_rules),
    )
