"""A playtest sheet's games, as they go on the plot of the game's length."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil

import pandas as pd

from autotune.answers.answers import answers_of
from autotune.core.files import Document
from autotune.core.words import counted
from autotune.games.game import Game
from autotune.playtests.reading.columns import length_column
from autotune.playtests.reading.headings import SQUARE
from autotune.playtests.sheet import LENGTHS, PlayedGame, PlaytestSheet, TurnLog
from autotune.process.queries import TURNS, Tally
from autotune.report.lengths import counted_in
from autotune.studio.figures import bars_of


def plotted(sheet: PlaytestSheet, game: Game) -> Document:
    """`length` is the game's own, if the sheet counts in another unit than the usual plot."""
    every = sheet.games or [_as_one_row(log, game) for log in sheet.logs]
    games = [_in_rounds_too(one, game) for one in every if one.players in (None, game.seats)]
    usual = length_column(game).heading
    units = [usual] if _is_a_race(game) else [usual, *LENGTHS]
    unit = max(units, key=lambda unit: sum(unit in one.lengths for one in games))
    shown = [one for one in games if unit in one.lengths]
    finished = [one.lengths[unit] for one in shown if one.is_finished]
    unfinished = [one.lengths[unit] for one in shown if not one.is_finished]
    left_out = {
        "had another number of players": len(every) - len(games),
        f"had nothing under `{unit}`": len(games) - len(shown),
    }
    return {
        "length": None if unit == usual else bars_of(_lengths_in(unit, game)),
        "finished": sorted(Counter(finished).items()),
        "unfinished": sorted(Counter(unfinished).items()),
        "unfinished_words": "with no ending" if sheet.logs else "broken off",
        "left_out": list(_left_out(left_out)),
    }


def _left_out(reasons: dict[str, int]) -> Iterator[str]:
    for reason, games in reasons.items():
        if games:
            yield f"The plot leaves out {counted(games, 'game')} that {reason}."


def _is_a_race(game: Game) -> bool:
    """Its turns and moves are worked out for one pawn alone, and only its rounds for them all."""
    return game.has_pawns and game.seats > 1


def _as_one_row(log: TurnLog, game: Game) -> PlayedGame:
    last = log.turns[-1]
    square = last.counters.get(SQUARE) if game.has_pawns else None
    is_over = bool(last.ending) or (square is not None and int(square) in _last_places(game))
    return PlayedGame(last.row, {"turns": len(log.turns)}, {}, is_finished=is_over)


def _last_places(game: Game) -> Sequence[int]:
    """Where a game is sure to be over. A pawn in a hole leaves the others playing."""
    if not (board := game.board):
        ends = [place for name in game.ending_names for place in game.places.find(name)]
        return ends if game.seats == 1 else []
    holes = [at for at, square in board.special.items() if square.hole and game.seats == 1]
    return holes if board.ring else [board.squares, *holes]


def _in_rounds_too(played: PlayedGame, game: Game) -> PlayedGame:
    """Turns give the rounds, as long as every pawn stays in the race and so has its turn."""
    if not (_is_a_race(game) and "turns" in played.lengths) or _pawns_may_drop_out(game):
        return played
    rounds = ceil(played.lengths["turns"] / game.seats)
    return played._replace(lengths={"rounds": rounds} | played.lengths)


def _pawns_may_drop_out(game: Game) -> bool:
    board = game.board
    may_go_bankrupt = bool(game.purse and game.purse.start is not None and not game.purse.forgives)
    return not board or may_go_bankrupt or any(square.hole for square in board.special.values())


def _lengths_in(unit: str, game: Game) -> pd.DataFrame:
    answers = answers_of(game)
    if unit != "rounds":
        return counted_in(Tally(unit), answers)
    turns = counted_in(TURNS, answers)
    rounds = -(-turns.pop("turns") // game.seats)
    return turns.groupby(rounds.rename("rounds")).sum().reset_index()
