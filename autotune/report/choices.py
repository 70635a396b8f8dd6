"""The choices of a game, as frames."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from autotune.answers.answers import Answers, answers_for
from autotune.core.errors import InputError
from autotune.core.estimate import Estimate, NoValue, Undefined
from autotune.core.words import without_quotes
from autotune.games.game import Game
from autotune.metrics.evaluator import estimates_of
from autotune.metrics.registry import find_metric
from autotune.metrics.signatures import has
from autotune.metrics.usual import tells_roles_apart
from autotune.process import queries as ask
from autotune.process.chooser import Chooser, Decisions
from autotune.process.play import ALONE, BEST, CARELESS, RANDOM, STRONG, Play
from autotune.report.stakes import Stakes, stakes_of
from autotune.solver.solution import Solution

_LISTED = 20_000  # choices, the most frequent first
_SURVEYED = 30_000  # likewise, for the maps and the notes
_HOPELESS = "anything: it is hopeless"
_TIES = 4  # options that are named
MOST_COMPARED = 200_000  # positions; each style takes a solve of its own
SAMPLED_DIGITS = 3
NAMED = 20  # options in one sentence
_FEWER_GAMES = 4  # for each style beside strong play, so that a few take as long as its figures
_FEWEST_GAMES = 200


def _chooser(game: Solution) -> Chooser:
    if not game.rules.chooser:
        raise Undefined("has no value: the game has no choices.")
    return game.rules.chooser


def words_for(answers: Answers, option: str) -> str:
    """For a sentence, such as "the portal on 4"."""
    chooser = answers.solution.rules.chooser if answers.solution else None
    return chooser.named.get(option, f'"{option}"') if chooser else f'"{option}"'


def decisions_of(game: Solution, most: int = _LISTED) -> Decisions:
    passage = game.passage
    visits = (
        np.where(passage.trapped, np.inf, passage.visits)
        if game.chain.ending.any()
        else passage.long_run
    )
    return _chooser(game).decisions(visits, most)


class Survey(NamedTuple):
    decisions: Decisions
    stakes: Stakes
    is_whole: bool  # or else it has only the most frequent choices


def survey_of(game: Solution, most: int = _SURVEYED) -> Survey:
    found = decisions_of(game, most)
    is_whole = found.choice.max(initial=0) + 1 < most
    return Survey(found, stakes_of(game, _chooser(game), found), bool(is_whole))


def choices(game: Solution) -> pd.DataFrame:
    """each option of each choice: how often it is taken, and what it is worth"""
    found = decisions_of(game)
    own = {"option": found.option, "taken": found.share, "worth": found.worth, "times": found.times}
    known = {
        f"{name} (counter)" if name in own else name: values
        for name, values in found.situation.items()
    }
    frame = pd.DataFrame(
        known | {name: values for name, values in own.items() if values is not None}
    )
    if len(found.choice) and found.choice[-1] == _LISTED - 1:
        frame.attrs["note"] = f"These are the {_LISTED:,} choices that come up most often."
    return frame


def play(game: Solution, most: int = _LISTED) -> pd.DataFrame:
    """what is taken in each situation, with the most frequent first"""
    found, stakes, _ = survey_of(game, most)
    best = found.share >= pd.Series(found.share).groupby(found.choice).transform("max") - 1e-12
    spoken = map(_chooser(game).words, found.option)
    bare = list(map(without_quotes, spoken))
    taken = pd.Series(bare, dtype=object)[best].groupby(found.choice[best]).agg(list)
    first = np.flatnonzero(np.diff(found.choice, prepend=-1))
    frame = (
        pd.DataFrame(found.situation, range(len(found.choice))).iloc[first].reset_index(drop=True)
    )
    frame = frame.rename(columns={name: f"{name} (counter)" for name in ("takes", "times")})
    frame["takes"] = list(map(_either, taken))
    frame.loc[stakes.is_hopeless[first], "takes"] = _HOPELESS
    frame = frame.assign(times=found.times[first])
    if frame.empty:
        frame.attrs["note"] = "No choice is left open: a style makes each, or it has one option."
    return frame


def _either(options: list[str]) -> str:
    named = " or ".join(options[:_TIES])
    return f"{named} ..." if len(options) > _TIES else named


def options(game: Solution) -> pd.DataFrame:
    """how often a game offers each named option, and the share in which it is taken"""
    rows = []
    for name in _chooser(game).options:
        offered = share = np.nan
        with suppress(NoValue):
            share = float(game.answer(ask.chosen(name)).value or 0)
        with suppress(NoValue):
            offered = float(game.answer(ask.Total(ask.Option(name))).value or 0)
        rows.append((name, offered, share))
    return pd.DataFrame(rows, columns=["option", "offered", "taken"])


def styles(game: Game, answers: Answers) -> pd.DataFrame | None:
    """The game under good, careless and random play, by all the players; None if too large."""
    if strong := answers.strong:
        games = max(answers.reseated(strong.play).games // _FEWER_GAMES, _FEWEST_GAMES)
        plays = _plays(strong.play, "strong", STRONG)
        return _side_by_side(game, plays, partial(answers.reseated, games=games))
    chain = answers.solution.rules if answers.solution else None
    if not chain or not (chooser := chain.chooser) or chain.size > MOST_COMPARED:
        return None
    own = chooser.play
    best = ALONE if game.has_pawns and game.seats > 1 else BEST
    plays = _plays(own, "best", best if game.has_pawns or len(game.sides) <= 2 else None)

    def answers_in(play: Play) -> Answers:
        return answers if play == own else answers_for(partial(chooser.replayed, play))

    return _side_by_side(game, plays, answers_in)


def _plays(own: Play, title: str, good: str | None) -> dict[str, Play]:
    """By their titles. `good` is the style of a good player, if there is one."""
    mistakes = own.mistakes or CARELESS
    plays = {}
    if good:
        plays[title] = own.by(good)
        careless = replace(own.by(good), mistakes=mistakes)
        plays[f"careless ({float(mistakes):.0%} mistakes)"] = careless
    return plays | {name: own.by(name) for name in (RANDOM, *own.own_styles)}


def _side_by_side(
    game: Game, plays: Mapping[str, Play], answers_in: Callable[[Play], Answers]
) -> pd.DataFrame:
    names = ["first_player_wins" if has(game, "rivals") else "wins"]
    if tells_roles_apart(game):
        names.append("matchup_gap" if has(game, "matchups") else "role_gap")
    if game.seats > 1:
        names.append("rounds")
    names += ["turns", "decisions"]
    if has(game, "seconds"):
        names.append("minutes")
    if game.play.aim:
        names.append(game.play.aim.name)
    names += game.figures
    metrics = [find_metric(name, game, game.file, "") for name in dict.fromkeys(names)]
    columns = {}
    for name, one in plays.items():
        with suppress(InputError):
            found = estimates_of(answers_in(one), metrics)
            is_sampled = any(estimate.sampled_interval for estimate in found.values())
            title = f"{name} (sampled)" if is_sampled else name
            columns[title] = {metric: _shown(estimate) for metric, estimate in found.items()}
    return pd.DataFrame(columns, dtype=float).rename_axis("metric").reset_index()


def _shown(estimate: Estimate) -> float | None:
    """The table has no room for intervals, so a sampled figure loses the digits that are luck."""
    if estimate.value is None:
        return None
    value = float(estimate.value)
    return float(f"{value:.{SAMPLED_DIGITS}g}") if estimate.sampled_interval else value
