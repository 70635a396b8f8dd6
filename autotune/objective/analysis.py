"""Analyze a game: the value of each metric, and notes on what is odd."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction

import numpy as np

from autotune.core import limits
from autotune.core.chain import Ending
from autotune.core.errors import InputError, NoValue
from autotune.core.intervals import Estimate
from autotune.core.words import figure, listed
from autotune.games.game import Game
from autotune.objective.figures import Figures
from autotune.objective.metrics import Root
from autotune.objective.registry import DEFINITIONS, Metric, find_metric, has
from autotune.solver import graph

_USUAL_ARGUMENTS = {"moves_percentile": ("50", "90"), "money_for": ("75",)}
_NEED_AN_ENDING = {"moves", "moves_sd", "moves_min", "moves_to_finish", "moves_percentile", "turns"}
_NEED_AN_ENDING |= {"cost", "money_for", "finish", "black_hole", "finish_before_bankruptcy"}
_LISTED_PLACES = 1_000


@dataclass(frozen=True)
class Analysis:
    """`metrics` holds None where a figure is infinite or has no value, and `notes` says why.

    `intervals` has the 95% interval of each figure that was sampled, and `exact` the fractions.
    """

    metrics: dict[str, float | None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)
    exact: dict[str, str] = field(default_factory=dict)


def narrowed(analysis: Analysis, names: Iterable[str]) -> Analysis:
    """Only the figures with these names; all of them if there are no names."""
    metrics = {name: analysis.metrics[name] for name in names} or analysis.metrics
    intervals = {name: ends for name, ends in analysis.intervals.items() if name in metrics}
    return Analysis(metrics, analysis.notes, intervals)


def analyze(
    game: Game,
    metrics: Iterable[str] | None = None,
    *,
    start: str | int | None = None,
    exact: bool = False,
) -> Analysis:
    """Compute some metrics by name, or by default all that suit the game."""
    figures = Figures(game.chain_from(None if start is None else str(start)))
    if metrics is None:
        wanted = usual_metrics(game, figures)
    else:
        names = [metrics] if isinstance(metrics, str) else metrics
        wanted = [find_metric(name, game, game.file, "--metric") for name in names]
    return describe(game, figures, wanted, exact)


def describe(game: Game, figures: Figures, wanted: list[Metric], exact: bool = False) -> Analysis:
    analysis = measure(figures, wanted)
    analysis.notes[:0] = [*game.notes, *_warnings(figures)]
    if exact:
        _add_fractions(analysis, game, figures, wanted)
    return analysis


def usual_metrics(game: Game, figures: Figures) -> list[Metric]:
    chain, places = figures.rules, game.places
    endless = not chain.ending.any() and not figures.purse.win_at
    each = (
        [places.label(n) for n in places.numbers] if len(places.numbers) <= _LISTED_PLACES else []
    )
    endings = sorted(set(chain.place[chain.ending != 0].tolist()))
    arguments = _USUAL_ARGUMENTS | {
        "ends_at": [] if has(game, "board") else list(map(places.label, endings)),
        "visits": [] if endless else each,
        "long_run": [*places.groups, *each] if endless else [],
        "portal_use": [str(at) for kind, at in chain.pieces if kind == "portal"],
        "seat_wins": list(map(str, range(2, figures.seats + 1))),
    }
    names = []
    for stem, definition in DEFINITIONS.items():
        counts_uses = definition.needs in ("portals", "pieces")
        if has(game, definition.needs) and not (
            endless and (stem in _NEED_AN_ENDING or counts_uses)
        ):
            given = [f"{stem}.{argument}" for argument in arguments.get(stem, ())]
            names += given if definition.argument else [stem]
    return [find_metric(name, game, game.file, "") for name in names]


def measure(figures: Figures, wanted: Iterable[Metric]) -> Analysis:
    analysis = Analysis()
    missing: dict[str, list[str]] = {}
    for name, definition, arguments in wanted:
        try:
            value = definition.compute(figures, *arguments)
            if isinstance(value, Estimate):
                analysis.intervals[name] = (value.low, value.high)
                span = f"{figure(value.low)} to {figure(value.high)}"
                analysis.notes.append(f"{name} is sampled, not exact. Its 95% interval is {span}.")
                value = value.value
            if not math.isfinite(value):
                raise NoValue("is infinite: some games never end.")
            if definition.is_chance:
                value = min(float(value), 1.0)
            elif type(value) is not int:
                value = float(value)
            elif definition.name == "moves_percentile" and value > 10**10:
                analysis.notes.append(f"{name} is right in its first ten digits.")
            analysis.metrics[name] = value + 0  # never -0.0
        except NoValue as why:
            analysis.metrics[name] = None
            missing.setdefault(str(why), []).append(name)
    for reason, names in missing.items():
        analysis.notes.append(f"{'Each of ' if names[1:] else ''}{listed(names, 10**6)} {reason}")
    return analysis


def _warnings(figures: Figures) -> list[str]:
    try:
        chain, passage = figures.chain, figures.passage
    except NoValue:
        return []
    notes = []
    if figures.purse.win_at:
        notes.append(
            "This game is won by money, so every figure is played with the starting money."
        )
    if not chain.ending.any():
        return [*notes, "This game has no ending: it goes on for ever."]
    if not (passage.reachable & figures.ending(Ending.FINISH)).any():
        notes.append("No player can finish this game.")
    if not passage.ends:
        stuck = passage.reachable & ~graph.leading_to(chain, chain.ending != 0)
        inside = np.unique(chain.place[passage.trapped])
        where = chain.places.describe(inside.tolist())
        verb = "are" if len(inside) > 1 else "is"
        notes.append(f"{where[0].upper()}{where[1:]} {verb} a trap: a pawn there never gets out.")
        if len(doomed := np.setdiff1d(chain.place[stuck], inside)):
            notes.append(
                f"From {chain.places.describe(doomed.tolist())} every way leads to a trap."
            )
    return notes


def _add_fractions(analysis: Analysis, game: Game, figures: Figures, wanted: list[Metric]) -> None:
    try:
        size = figures.chain.size
    except NoValue:
        return
    if size > limits.EXACT_STATES:
        problem = f"the game has {size:,} positions, and fractions stop at {limits.EXACT_STATES:,}."
        raise InputError(game.file, "--exact", problem, "Leave --exact out.")
    exact = Figures(figures.rules.in_fractions())
    cut = any(act.kind == "cut" for _, route in figures.rules.routes for act in route)
    without = []
    for name, definition, arguments in wanted:
        value = analysis.metrics[name]
        if value is None:
            continue
        if type(value) is int and value < 10**10:
            analysis.exact[name] = str(value)
            continue
        try:
            paying = definition.needs in ("money", "purse") or figures.purse.win_at
            if not definition.has_fraction or (cut and paying):
                raise NoValue
            analysis.exact[name] = _written(definition.compute(exact, *arguments))
        except NoValue:
            without.append(name)
    if without:
        analysis.notes.append(f"No fraction is within reach for {listed(without)}.")


def _written(number: Fraction | int) -> str:
    top, bottom = int(number.numerator), int(number.denominator)
    if isinstance(number, Root):
        roots = Fraction(math.isqrt(top), math.isqrt(bottom))
        return _written(roots) if roots**2 == number else f"sqrt({_written(Fraction(number))})"
    # Decimal prints a whole number of any length, which str refuses.
    return f"{Decimal(top)}/{Decimal(bottom)}".removesuffix("/1")


def is_listing(name: str, game: Game) -> bool:
    """Whether a metric is one of a long row, which a summary leaves to the tables."""
    stem, _, given = name.partition(".")
    return (
        stem in ("visits", "long_run")
        and len(game.places.numbers) > 12
        and given not in game.places.groups
    )
