"""Sheets that a game itself gives. Turns, moves and tallies are those of all players together."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Floats, Ints
from autotune.games.game import Game
from autotune.playtests.likelihood.crowd import Croupier, Crowd
from autotune.playtests.likelihood.kernels.playing import FIRST_TALLY, GOES_ON, TURNS
from autotune.playtests.likelihood.lens import Conclusion, Watched
from autotune.playtests.likelihood.logs import written_logs
from autotune.playtests.likelihood.rows import clock_of, longest_in, watched_in
from autotune.playtests.likelihood.stage import stage_of, with_players
from autotune.playtests.sheet import LENGTHS, PlayedGame, PlayedTurn, PlaytestSheet, TurnLog

_NOT_OVER = Conclusion(None, (), ())


class Copies(NamedTuple):
    """The replicas of a sheet of games, as arrays: making a PlayedGame takes longer than playing.

    A form is what a row may say, but for its numbers, which are still those of the real row.
    """

    forms: Sequence[PlayedGame]
    which: Ints  # of the forms, by replica and row
    lengths: dict[str, Floats]  # this and the next: for each column, by replica and row
    tallies: dict[str, Floats]

    def game_at(self, replica: int, row: int) -> PlayedGame:
        form = self.forms[int(self.which[replica, row])]
        lengths = {name: int(self.lengths[name][replica, row]) for name in form.lengths}
        tallies = {name: float(self.tallies[name][replica, row]) for name in form.tallies}
        return form._replace(lengths=lengths, tallies=tallies)


class _RowCopies(NamedTuple):
    forms: Sequence[PlayedGame]
    which: Ints  # this and the next are by copy
    totals: Floats


def replicas(game: Game, sheet: PlaytestSheet, count: int, seed: int = 1) -> list[PlaytestSheet]:
    """With this one's rows, columns, gaps and players, and broken off as it is. No minutes."""
    if sheet.logs:
        logs = _logs_like(game, sheet.logs, count, seed)
        return [PlaytestSheet(sheet.file, logs=tuple(logs[at::count])) for at in range(count)]
    copies = copies_of(game, sheet, count, seed)
    rows = range(len(sheet.games))
    by_sheet = (tuple(copies.game_at(replica, row) for row in rows) for replica in range(count))
    return [PlaytestSheet(sheet.file, games) for games in by_sheet]


def copies_of(game: Game, sheet: PlaytestSheet, count: int, seed: int) -> Copies:
    by_entry: dict[int, _RowCopies] = {}
    watched = watched_in(sheet.games)
    for players in {one.players or game.seats for one in sheet.games}:
        own = {
            at: one for at, one in enumerate(sheet.games) if (one.players or game.seats) == players
        }
        croupier = stage_of(with_players(game, players, sheet.file), watched).croupier(seed)
        copies = _games_like(croupier, list(own.values()), watched.tallies, count, seed)
        by_entry |= zip(own, copies, strict=True)
    rows = [by_entry[entry] for entry in sorted(by_entry)]
    forms_before = np.cumsum([0, *(len(row.forms) for row in rows[:-1])])
    totals = np.stack([row.totals.T for row in rows], axis=2)
    return Copies(
        forms=[form for row in rows for form in row.forms],
        which=np.column_stack([row.which for row in rows]) + forms_before,
        lengths=dict(zip(LENGTHS, totals, strict=False)),
        tallies=dict(zip(watched.tallies, totals[FIRST_TALLY:], strict=True)),
    )


def whole_games(game: Game, count: int, seed: int = 1, longest: int = 100_000) -> list[PlayedGame]:
    """With every column filled in. One that reaches the `longest` turns is broken off."""
    croupier = stage_of(game, Watched(tallies=game.tallies, has_endings=True)).croupier(seed)
    crowd = croupier.played(croupier.new_games(count), TURNS, longest)
    return [
        PlayedGame(
            row=row,
            lengths=dict(zip(LENGTHS, map(int, totals), strict=False)),
            tallies=dict(zip(game.tallies, totals[FIRST_TALLY:], strict=True)),
            seats=None if end is _NOT_OVER else end.seats,
            role=end.roles[0] if end.roles else None,
            ending=end.ending,
            players=game.seats,
            is_finished=end is not _NOT_OVER,
        )
        for row, (totals, end) in enumerate(_outcomes(croupier, crowd), 1)
    ]


def _conclusions(croupier: Croupier, crowd: Crowd) -> tuple[dict[int, Conclusion], Ints]:
    """Each by its number; and those numbers, by game."""
    different, which = croupier.lens.conclusions(crowd.turn_ends)
    return dict(enumerate(different)) | {GOES_ON: _NOT_OVER}, which


def _outcomes(croupier: Croupier, crowd: Crowd) -> Iterator[tuple[list[float], Conclusion]]:
    conclusions, which = _conclusions(croupier, crowd)
    return zip(crowd.totals.tolist(), (conclusions[at] for at in which.tolist()), strict=True)


def _limits(lengths: Floats, is_broken_off: Sequence[bool], luck: Floats) -> Floats:
    """By row and copy: when that game would have been broken off, or infinity.

    Of a game that was finished, it is known only that this was no sooner than its end. So it is
    drawn from the later times (Kaplan and Meier, 1958), with some `luck` from 0 to 1.
    """
    is_cut = np.array(is_broken_off) & ~np.isnan(lengths)
    times, cut = np.unique(lengths[is_cut], return_counts=True)
    played_on = (lengths[:, None] > times).sum(axis=0)
    not_yet = np.cumprod([1, *(played_on / (played_on + cut))])  # before each time, and for ever
    so_far = not_yet[np.searchsorted(times, np.nan_to_num(lengths))]
    drawn = np.searchsorted(-not_yet[1:], -so_far[:, None] * (1 - luck), side="right")
    return np.where(is_cut[:, None], lengths[:, None], np.append(times, np.inf)[drawn])


def _games_like(
    croupier: Croupier, games: Sequence[PlayedGame], tallies: Sequence[str], count: int, seed: int
) -> Iterator[_RowCopies]:
    """So many copies of each. One that was broken off by another clock than most stays as it is."""
    clocks = Counter(clock_of(one) for one in games if one.lengths and not one.is_finished)
    clock = max(clocks, key=clocks.__getitem__, default=None) or TURNS
    lengths = np.array([one.lengths.get(LENGTHS[clock], np.nan) for one in games], float)
    luck = np.random.default_rng(seed).random((len(games), count))
    limits = _limits(lengths, [not one.is_finished for one in games], luck)
    limits = limits.ravel().clip(max=croupier.horizon(clock, longest_in(games)))
    crowd = croupier.played(croupier.new_games(len(limits)), clock, limits)
    conclusions, which = _conclusions(croupier, crowd)
    finished = cycle([one for one in games if one.is_finished] or games)
    for at, one in enumerate(games):
        if not one.is_finished and np.isnan(lengths[at]):
            yield _unchanged(one, tallies, count)
            continue
        model = one if one.is_finished else next(finished)
        own = slice(at * count, (at + 1) * count)
        ends, form = np.unique(which[own], return_inverse=True)
        forms = [_ended_like(one, model, conclusions[end]) for end in ends.tolist()]
        yield _RowCopies(forms, form, crowd.totals[own])


def _unchanged(game: PlayedGame, tallies: Sequence[str], count: int) -> _RowCopies:
    lengths = [game.lengths.get(name, np.nan) for name in LENGTHS]
    totals = [*lengths, *(game.tallies.get(name, np.nan) for name in tallies)]
    forms = [game._replace(minutes=None)]
    return _RowCopies(forms, np.zeros(count, np.int64), np.tile(totals, (count, 1)))


def _ended_like(game: PlayedGame, model: PlayedGame, end: Conclusion) -> PlayedGame:
    """The `model` shows what is written of how a game ended."""
    is_over = end is not _NOT_OVER
    has_winner = is_over and (model.seats is not None or model.role is not None)
    return game._replace(
        minutes=None,
        seats=end.seats if has_winner and not (model.role and end.roles) else None,
        role=end.roles[0] if model.role and end.roles else None,
        ending=end.ending if model.ending else None,
        is_finished=is_over,
    )


def _logs_like(game: Game, logs: Sequence[TurnLog], count: int, seed: int) -> list[TurnLog]:
    """So many copies of each, in a row.

    One that has an ending is played to its own end; any other for at most as many turns.
    """
    watched = written_logs(game, logs).watched
    croupier = stage_of(game, watched).croupier(seed)
    models = [log for log in logs for _ in range(count)]
    limits = np.array([len(log.turns) for log in models], float)
    if watched.has_endings:
        has_ended = [bool(log.turns[-1].ending) for log in models]
        limits[has_ended] = croupier.horizon(TURNS, limits.max())
    played: list[list[PlayedTurn]] = [[] for _ in models]
    going = np.arange(len(models))
    crowd = croupier.new_games(len(models))
    while len(going):
        crowd = croupier.after_a_turn(crowd)
        shown = croupier.lens.shown(crowd.turn_ends).tolist()
        for at, cells in zip(going.tolist(), shown, strict=True):
            played[at].append(_turn_like(game, models[at], len(played[at]), watched, cells))
        kept = np.flatnonzero(crowd.goes_on & (len(played[going[0]]) < limits[going]))
        going = going[kept]
        crowd = crowd.picked(kept)
    return [TurnLog(log.name, tuple(turns)) for log, turns in zip(models, played, strict=True)]


def _turn_like(
    game: Game, log: TurnLog, number: int, watched: Watched, cells: Sequence[float]
) -> PlayedTurn:
    """A longer game has the log's gaps over again."""
    model = log.turns[number % len(log.turns)]
    shown = zip(watched.counters, cells, strict=False)
    counters = {name: one for name, one in shown if name in model.counters and not np.isnan(one)}
    labels = {name: game.labels[int(counters[name])] for name in model.labels if name in counters}
    ending = int(cells[-1])
    is_named = watched.has_endings and 0 <= ending < len(game.ending_names)
    return PlayedTurn(model.row, counters, game.ending_names[ending] if is_named else None, labels)
