"""The choices of a game, as frames and as a map."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from autotune.core.errors import InputError
from autotune.core.estimate import NoValue, Undefined
from autotune.core.words import listed
from autotune.games.game import Game
from autotune.metrics.evaluator import Answers, answers_for, solved
from autotune.metrics.registry import find_metric
from autotune.metrics.signatures import has
from autotune.process import queries as ask
from autotune.process.play import ALONE, BEST, CARELESS, RANDOM, Chooser, Decisions
from autotune.report.pictures.canvas import BLUE, ORANGE
from autotune.report.plots import Plot, escape, plot
from autotune.solver.solution import Solution

_LISTED = 20_000  # choices, the most frequent first
_MAP_NAMES, _MAP_CELLS = 6, 150  # that are tried as its axes; values along one
_MOST_COMPARED = 200_000  # positions; each style takes a solve of its own


def _chooser(game: Solution) -> Chooser:
    if not game.rules.chooser:
        raise Undefined("has no value: the game has no choices.")
    return game.rules.chooser


def _decisions(game: Solution, most: int = _LISTED) -> Decisions:
    passage = game.passage
    visits = (
        np.where(passage.trapped, np.inf, passage.visits)
        if game.chain.ending.any()
        else passage.long_run
    )
    return _chooser(game).decisions(visits, most)


def choices(game: Solution) -> pd.DataFrame:
    """each option of each choice: how often it is taken, and what it is worth"""
    found = _decisions(game)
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
    found = _decisions(game, most)
    rows = pd.DataFrame({"choice": found.choice, "option": found.option})
    taken = rows[
        found.share >= pd.Series(found.share).groupby(found.choice).transform("max") - 1e-12
    ]
    first = np.flatnonzero(np.diff(found.choice, prepend=-1))
    frame = pd.DataFrame(
        {name: [values[at] for at in first] for name, values in found.situation.items()}
    )
    own = {
        "takes": [
            " or ".join(one[:4]) + " ..." * bool(one[4:])
            for one in taken.groupby("choice")["option"].agg(list)
        ],
        "times": found.times[first],
    }
    return frame.rename(columns=lambda name: f"{name} (counter)" if name in own else name).assign(
        **own
    )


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


def notes_on_options(game: Answers) -> list[str]:
    if not isinstance(game, Solution) or not game.rules.chooser:
        return []
    frame = options(game)
    unused = {"never taken": frame["taken"] == 0, "never offered": frame["offered"] == 0}
    words = game.rules.chooser.words
    return [
        f"{listed(map(words, names), 20).capitalize()} {'are' if len(names) > 1 else 'is'} {what}."
        for what, rows in unused.items()
        if len(names := frame["option"][rows])
    ]


def styles(game: Game, answers: Answers) -> pd.DataFrame | None:
    """The game under best, careless and random play, by all the players. None if it is too large."""
    chooser = answers.rules.chooser if isinstance(answers, Solution) else None
    if not chooser or not isinstance(answers, Solution) or answers.rules.size > _MOST_COMPARED:
        return None
    own, seats = chooser.play, len(chooser.play.styles)
    best = own.by(ALONE if game.board and seats > 1 else BEST)
    mistakes = own.mistakes or CARELESS
    plays = {
        "best": best,
        f"careless ({float(mistakes):.0%} mistakes)": replace(best, mistakes=mistakes),
    }
    plays = (plays if game.board or seats <= 2 else {}) | {"random": own.by(RANDOM)}
    plays |= {name: own.by(name) for name in game.styles}
    names = [*(["first_player_wins", "rounds"] if seats > 1 else ["wins"]), "turns", "decisions"]
    names += (
        ["minutes"] * has(game, "seconds")
        + ([own.aim.name] if own.aim else [])
        + list(game.figures)
    )
    metrics = [find_metric(name, game, game.file, "") for name in dict.fromkeys(names)]
    columns = {}
    for name, one in plays.items():
        with suppress(InputError):
            found = solved(
                answers if one == own else answers_for(lambda one=one: chooser.replayed(one)),
                metrics,
            )  # type: ignore[misc]
            sampled = " (sampled)" * any(
                estimate.sampled_interval is not None for estimate in found.values()
            )
            columns[name + sampled] = {metric: estimate.value for metric, estimate in found.items()}
    return pd.DataFrame(columns, dtype=float).rename_axis("metric").reset_index()


def maps(game: Solution) -> Iterator[Plot]:
    """For each kind of choice between two options: the share of the second, over the two names
    that tell most about it."""
    found = _decisions(game, 10 * _LISTED)
    frame = pd.DataFrame(found.situation)
    sizes = np.bincount(found.choice)[found.choice]
    second = np.flatnonzero((sizes == 2) & (np.diff(found.choice, prepend=-1) == 0))
    pairs = pd.Series([(found.option[at - 1], found.option[at]) for at in second], dtype=object)
    for (one, other), rows in list(pairs.groupby(pairs).groups.items())[:_MAP_NAMES]:  # type: ignore[misc,has-type]
        own = second[list(rows)]
        known = frame.iloc[own].infer_objects().select_dtypes("number").dropna(axis=1)
        names = [name for name in known if 1 < known[name].nunique() <= _MAP_CELLS][:_MAP_NAMES]
        times = pd.Series(np.minimum(found.times[own], 1e9), known.index)
        taken = times * found.share[own]

        def shares(
            axes: tuple[str, ...],
            known: pd.DataFrame = known,
            times: pd.Series = times,
            taken: pd.Series = taken,
        ) -> tuple[float, pd.Series]:
            keys = [known[name] for name in axes]
            weight = times.groupby(keys).sum()
            share = taken.groupby(keys).sum() / weight
            return float((weight * share * (1 - share)).sum()), share

        if not names or np.ptp(found.share[own]) < 1e-9:
            continue
        axes = min(combinations(names, min(len(names), 2)), key=lambda axes: shares(axes)[0])
        grid = shares(axes)[1].unstack(0) if axes[1:] else shares(axes)[1].to_frame("").T
        first, second_name = (escape(_chooser(game).words(name)) for name in (one, other))
        trace = {
            "type": "heatmap",
            "x": grid.columns.tolist(),
            "y": grid.index.tolist(),
            "z": grid.round(3).astype(object).where(grid.notna(), None).to_numpy().tolist(),
            "zmin": 0,
            "zmax": 1,
            "hoverongaps": False,
            "colorscale": [[0, BLUE], [0.5, "#f0e6d8"], [1, ORANGE]],
            "colorbar": {
                "tickvals": [0, 0.5, 1],
                "ticktext": [first, "either", second_name],
                "thickness": 12,
            },
        }
        words = " or ".join(map(_chooser(game).words, (one, other)))
        drawn = plot(f"Which is taken: {words}", [trace], axes[0], axes[1] if axes[1:] else "")
        drawn.figure["layout"]["height"] = 340
        yield drawn
