"""A sheet, made ready to be weighed against a game, and against that game with other values."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Protocol

import numpy as np

from autotune.core.activity import announce
from autotune.core.arrays import Floats, Ints
from autotune.core.clock import checkpoint
from autotune.games.game import Game
from autotune.playtests.likelihood.levels import TooMuchWork
from autotune.playtests.likelihood.logs import Belief, columns_at_fault, followed, written_logs
from autotune.playtests.likelihood.matrices import chances_by
from autotune.playtests.likelihood.proofs import cannot_be, unless_ruled_out
from autotune.playtests.likelihood.rows import (
    LikeRows,
    RowChances,
    longest_in,
    sorted_rows,
    watched_in,
)
from autotune.playtests.likelihood.sampled_logs import least_chance, new_crowd
from autotune.playtests.likelihood.sampled_rows import RowSampler
from autotune.playtests.likelihood.solved_logs import Turns, at_the_start
from autotune.playtests.likelihood.stage import Stage, stage_of, with_players
from autotune.playtests.reading.headings import ENDING, WINNER
from autotune.playtests.sheet import PlayedGame, PlaytestSheet

_MOST_AT_FAULT = 2  # columns that are tried together. Beyond that, the whole row is named
Stages = Mapping[int, Stage]  # by the number of players


class Scales(Protocol):
    """An `entry` is a game of a sheet of games, or a turn of a sheet of turns."""

    @property
    def rows(self) -> Ints:
        """By entry, as the spreadsheet numbers them."""

    def stages(self, game: Game) -> Stages: ...

    def weigh(self, stages: Stages, seed: int, may_solve: bool = True) -> RowChances:
        """By entry."""

    def impossible(self, stages: Stages) -> list[int]:
        """The entries that are proven not to be. It can take far less work than weighing."""

    def at_fault(self, stages: Stages, entries: Sequence[int]) -> list[tuple[str, ...]]:
        """For each of these that can't be: the fewest columns that can't be, by themselves."""


def scales_for(game: Game, sheet: PlaytestSheet) -> Scales:
    return LogScales(game, sheet) if sheet.logs else GameScales(game, sheet)


class GameScales:
    def __init__(self, game: Game, sheet: PlaytestSheet) -> None:
        self.rows = np.array([one.row for one in sheet.games], np.int64)
        self._sheet = sheet
        self._seats = game.seats
        self._watched = watched_in(sheet.games)
        by_players: dict[int, dict[int, PlayedGame]] = defaultdict(dict)
        for entry, one in enumerate(sheet.games):
            by_players[one.players or game.seats][entry] = one
        tallies = self._watched.tallies
        self._alike = {count: sorted_rows(own, tallies) for count, own in by_players.items()}

    def stages(self, game: Game) -> Stages:
        """The sheet's own numbers of players come before the game's."""
        is_written = any(one.players for one in self._sheet.games)
        return {
            count: stage_of(
                with_players(game, count if is_written else None, self._sheet.file), self._watched
            )
            for count in self._alike
        }

    def weigh(self, stages: Stages, seed: int, may_solve: bool = True) -> RowChances:
        log_chances = np.zeros(len(self.rows))
        is_exact = True
        for count, stage in stages.items():
            sampler = None
            for rows in self._alike[count]:
                with suppress(TooMuchWork):
                    if may_solve and stage.walks:
                        announce(f"adding up the ways to come by {_named(rows)}")
                        log_chances[rows.places] = unless_ruled_out(stage.walks, rows)
                        continue
                announce(f"playing games, to weigh {_named(rows)} by sampling")
                sampler = sampler or RowSampler(stage.croupier(seed), longest_in(self._sheet.games))
                log_chances[rows.places] = sampler.log_chances(rows)
                is_exact = False
        return RowChances(log_chances, is_exact)

    def impossible(self, stages: Stages) -> list[int]:
        by_players = (_ruled_out(stage, self._alike[count]) for count, stage in stages.items())
        return sorted(entry for entries in by_players for entry in entries)

    def at_fault(self, stages: Stages, entries: Sequence[int]) -> list[tuple[str, ...]]:
        announce("finding the columns at fault")
        games = [self._sheet.games[entry] for entry in entries]
        found = [tuple(_columns_of(one)) for one in games]
        for size in range(1, _MOST_AT_FAULT + 1):
            for count, stage in stages.items():
                tried = [
                    (at, columns)
                    for at, one in enumerate(games)
                    if len(found[at]) > size and (one.players or self._seats) == count
                    for columns in combinations(found[at], size)
                ]
                parts = [_with_only(games[at], columns) for at, columns in tried]
                alike = sorted_rows(dict(enumerate(parts)), self._watched.tallies)
                for place in sorted(_ruled_out(stage, alike), reverse=True):
                    at, columns = tried[place]
                    found[at] = columns
        return found


def _ruled_out(stage: Stage, alike: Sequence[LikeRows]) -> Iterator[int]:
    """The places of those that are proven not to be."""
    for rows in alike:
        with suppress(TooMuchWork):
            if stage.walks:
                yield from rows.places[cannot_be(stage.walks, rows)].tolist()


def _named(rows: LikeRows) -> str:
    first = f"row {rows.games[0].row}"
    return f"{first} and {len(rows.games) - 1:,} more" if rows.games[1:] else first


def _columns_of(game: PlayedGame) -> list[str]:
    has = {WINNER: game.seats is not None or game.role, ENDING: game.ending}
    outcome = [name for name in has if has[name] and game.is_finished]
    return [*game.lengths, *game.tallies, *outcome]


def _with_only(game: PlayedGame, columns: Collection[str]) -> PlayedGame:
    return game._replace(
        lengths={name: length for name, length in game.lengths.items() if name in columns},
        tallies={name: total for name, total in game.tallies.items() if name in columns},
        seats=game.seats if WINNER in columns else None,
        role=game.role if WINNER in columns else None,
        ending=game.ending if ENDING in columns else None,
    )


class LogScales:
    def __init__(self, game: Game, sheet: PlaytestSheet) -> None:
        self.logs = written_logs(game, sheet.logs)
        self.rows = self.logs.rows
        self.columns = [*self.logs.watched.counters, ENDING]
        self._seats = game.seats

    def stages(self, game: Game) -> Stages:
        return {self._seats: stage_of(game, self.logs.watched)}

    def solved_start(self, stages: Stages) -> Belief:
        """Raises TooMuchWork, as its use may."""
        return at_the_start(self._turns(stages))

    def sampled_start(self, stages: Stages, seed: int) -> Belief:
        return new_crowd(stages[self._seats].croupier(seed), self.logs)

    def matrices(self, stages: Stages) -> Floats | None:
        """If the game is small enough to have them."""
        walks = stages[self._seats].walks
        return Turns(walks[0]).matrices(self.logs) if len(walks) == 1 else None

    def _turns(self, stages: Stages) -> list[Turns]:
        if not (walks := stages[self._seats].walks):
            raise TooMuchWork
        turns = {walk: Turns(walk) for walk in dict.fromkeys(walks)}
        return [turns[walk] for walk in walks]

    def weigh(self, stages: Stages, seed: int, may_solve: bool = True) -> RowChances:
        with suppress(TooMuchWork), np.errstate(divide="ignore"):
            if may_solve:
                chances = self._solved(self._turns(stages))
                return RowChances(np.log(chances), is_exact=True)
        announce("playing games, to weigh the turns by sampling")
        chances = np.zeros(len(self.rows))
        self._fill_in(chances, self.sampled_start(stages, seed))
        chances[chances == 0] = least_chance(self.logs)
        return RowChances(np.log(chances), is_exact=False)

    def impossible(self, stages: Stages) -> list[int]:
        with suppress(TooMuchWork):
            return list(np.flatnonzero(self._solved(self._turns(stages)) == 0).tolist())
        return []

    def _solved(self, turns: Sequence[Turns]) -> Floats:
        matrices = None if turns[1:] else turns[0].matrices(self.logs)
        chances = np.zeros(len(self.rows)) if matrices is None else chances_by(matrices, self.logs)
        if not chances.all():
            self._fill_in(chances, at_the_start(turns))
        return chances

    def _fill_in(self, chances: Floats, start: Belief) -> None:
        """Each log that has a chance of 0 is followed afresh, a row at a time."""
        first = self.logs.first
        for log in np.flatnonzero(np.minimum.reduceat(chances, first[:-1]) == 0).tolist():
            checkpoint()
            chances[first[log] : first[log + 1]] = 1
            for one in followed(start, self.logs, log):
                chances[one.turn] = one.chance

    def at_fault(self, stages: Stages, entries: Sequence[int]) -> list[tuple[str, ...]]:
        start = self.solved_start(stages)
        found: dict[int, tuple[str, ...]] = dict.fromkeys(entries, ())
        for log in np.unique(np.searchsorted(self.logs.first, entries, "right") - 1).tolist():
            for one in followed(start, self.logs, log):
                if one.turn in found:
                    columns = columns_at_fault(one.outlook, self.logs.cells[one.turn])
                    found[one.turn] = tuple(self.columns[column] for column in columns)
        return list(found.values())
