"""All that a sheet says of a game: the verdict, the fit, the kind of player, and the pace."""

from typing import NamedTuple

from autotune.core.activity import part_of_the_work
from autotune.games.game import Game
from autotune.playtests.fitting.open_values import Ranges
from autotune.playtests.pace import Pace, pace_of
from autotune.playtests.players import Account, PlayerRanking, account_of, ranking_of_players
from autotune.playtests.sheet import PlaytestSheet
from autotune.playtests.verdict import SheetVerdict, verdict_of


class Review(NamedTuple):
    game: Game
    sheet: PlaytestSheet
    verdict: SheetVerdict  # of the file as it is
    own: Account  # of the file's players, with the values that were asked for fitted
    ranking: PlayerRanking | None  # if the game has choices, and the sheet can show anything
    kept: Account  # the one to tune for
    pace: Pace | None


def _to_keep(own: Account, ranking: PlayerRanking | None) -> Account:
    """The file's players stay, unless the sheet is against them and others explain it."""
    if ranking and ranking.standing and not ranking.stands(own):
        return ranking.standing[0]
    return own


def review_of(game: Game, sheet: PlaytestSheet, ranges: Ranges) -> Review:
    verdict = verdict_of(game, sheet)
    own = Account(game, verdict)
    if ranges:
        with part_of_the_work("fitting"):
            own = account_of(game, sheet, ranges)
    slips = {one.row for one in own.verdict.against_the_rules}
    can_rank = game.chooses and (verdict.figures or verdict.against_the_players)
    ranking = ranking_of_players(game, sheet, ranges, own) if can_rank else None
    kept = _to_keep(own, ranking)
    return Review(game, sheet, verdict, own, ranking, kept, pace_of(kept.game, sheet, slips))
