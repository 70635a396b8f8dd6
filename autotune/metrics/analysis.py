"""Analyze a game: the value of each metric, and notes on what is odd."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction

import numpy as np

from autotune.answers.answers import Answers, answers_of
from autotune.core import limits
from autotune.core.clock import running, watching
from autotune.core.errors import InputError
from autotune.core.estimate import PROMISED, Basis, Estimate, NoValue, Unknown
from autotune.core.notebook import html_table
from autotune.core.words import capital, figure, listed
from autotune.formats.load import GameOrPath, game_to_solve
from autotune.games.game import Game
from autotune.metrics.evaluator import Estimates, estimates_of, queries_of
from autotune.metrics.formulas import Root
from autotune.metrics.lone_pawn import note_on_the_lone_pawn
from autotune.metrics.registry import Metric
from autotune.metrics.stalling import stalling_of
from autotune.metrics.stars import find_metrics
from autotune.metrics.strength import ON_WORTHS, Strength, strength_of
from autotune.metrics.usual import usual_metrics
from autotune.process import reach
from autotune.process.names import Ending
from autotune.process.queries import Skill, Worth, WorthOfAll

_TEN_DIGITS = 10**10
_EXACT_SECONDS = 30  # for all the fractions; a long game's can have millions of digits


@dataclass(frozen=True)
class Analysis:
    """`metrics` holds None where a figure is infinite or has no value, and `notes` says why.

    `intervals` has the 95% interval of each figure that was sampled, and `exact` the fractions.
    `doubts` says of a sampled figure why rare games may yet overturn it.
    `strong_play` says how good that player is, if the figures come from it.
    """

    metrics: dict[str, float | None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)
    exact: dict[str, str] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    strong_play: Strength | None = None

    def _repr_html_(self) -> str:
        rows = [
            (name, value, self.exact.get(name) or _interval_words(self.intervals.get(name)))
            for name, value in self.metrics.items()
        ]
        return html_table(["metric", "value", ""], rows, self.notes)


def _interval_words(ends: tuple[float, float] | None) -> str:
    return f"95%: {figure(ends[0])} to {figure(ends[1])}" if ends else ""


def narrowed(analysis: Analysis, names: Iterable[str]) -> Analysis:
    """Only the figures with these names; all of them if there are no names."""
    metrics = {name: analysis.metrics[name] for name in names} or analysis.metrics
    intervals = {name: ends for name, ends in analysis.intervals.items() if name in metrics}
    doubts = {name: doubt for name, doubt in analysis.doubts.items() if name in metrics}
    return Analysis(metrics, analysis.notes, intervals, {}, doubts, analysis.strong_play)


def analyze(
    game: GameOrPath,
    metrics: Iterable[str] | None = None,
    *,
    start: str | int | None = None,
    exact: bool = False,
) -> Analysis:
    """Compute some metrics by name, or by default all that suit the game.

    >>> analyze({"board": {"squares": 3}}, ["moves"], exact=True).exact
    {'moves': '7/6'}
    """
    game = game_to_solve(game)
    answers = answers_of(game, start)
    if metrics is None:
        wanted = usual_metrics(game, answers)
    else:
        names = [metrics] if isinstance(metrics, str) else metrics
        wanted = find_metrics(names, game, game.file, "--metric")
    return describe(game, answers, wanted, exact)


def describe(game: Game, answers: Answers, wanted: list[Metric], exact: bool = False) -> Analysis:
    if exact and answers.why_too_large:
        problem = f"the game is too large to solve: {answers.why_too_large}"
        if answers.strong:
            problem = "the game has strong play, whose figures are sampled and have no fractions."
        raise InputError(game.file, "--exact", problem, "Leave --exact out.")
    analysis = measure(answers, wanted)
    analysis.notes[:0] = [*game.notes, *_warnings(game, answers)]
    queries = queries_of(wanted)
    has_worths = any(isinstance(query, Worth | WorthOfAll) for query in queries)
    is_played = answers.games or has_worths or Skill() in queries
    if is_played and (strength := strength_of(answers)):
        if has_worths:
            analysis.notes.append(ON_WORTHS)
        analysis = replace(analysis, notes=strength.around(analysis.notes), strong_play=strength)
    if exact:
        _add_fractions(analysis, game, answers, wanted)
    return analysis


def measure(answers: Answers, wanted: Iterable[Metric]) -> Analysis:
    estimates = estimates_of(answers, wanted)
    notes = notes_on_playing(answers)
    analysis = analysis_of(estimates, notes_each_interval=not answers.why_too_large)
    analysis.notes[:0] = notes
    return analysis


def notes_on_playing(answers: Answers) -> list[str]:
    """One note for all the figures, if none of them can be solved."""
    of_the_pawn = note_on_the_lone_pawn(answers)
    if not answers.why_too_large:
        return [of_the_pawn] if of_the_pawn else []
    if of_the_pawn:
        return [f"{of_the_pawn} All are sampled, not exact, and have 95% intervals."]
    if strong := answers.strong:
        because = f", because {strong.why}" if strong.why else ""
        return [
            f"The game is played by strong play{because}. Its figures are sampled, not exact: "
            f"they come from {answers.games:,} games, with 95% intervals."
        ]
    return [
        f"This game is too large to solve: {answers.why_too_large} So its figures are sampled, "
        f"not exact: they come from {answers.games:,} games, with 95% intervals."
    ]


def analysis_of(estimates: Estimates, notes_each_interval: bool = True) -> Analysis:
    """With a note on each figure that has no value, or is not right to its last digits."""
    analysis = Analysis()
    missing: dict[str, list[str]] = {}
    for name, estimate in estimates.items():
        value = estimate.value
        assert not isinstance(value, Fraction)
        analysis.metrics[name] = value
        if estimate.doubt and value is not None:
            analysis.doubts[name] = estimate.doubt
            missing.setdefault(estimate.doubt, []).append(name)
        if value is None:
            missing.setdefault(estimate.why, []).append(name)
        elif interval := estimate.sampled_interval:
            analysis.intervals[name] = (interval.low, interval.high)
            span = f"{figure(interval.low)} to {figure(interval.high)}"
            if notes_each_interval:
                analysis.notes.append(f"{name} is sampled, not exact. Its 95% interval is {span}.")
        elif error := _error_to_mention(estimate):
            missing.setdefault(f"is right to within {error:.0e}.", []).append(name)
        elif name.startswith(("moves_percentile", "turns_percentile")) and value > _TEN_DIGITS:
            analysis.notes.append(f"{name} is right in its first ten digits.")
    for reason, names in missing.items():
        analysis.notes.append(
            f"{'Each of ' if names[1:] else ''}{listed(names, len(names))} {reason}"
        )
    return analysis


def _error_to_mention(estimate: Estimate) -> float:
    """A power of ten above a bounded figure's error, if that is more than the manual promises."""
    if estimate.basis is not Basis.BOUNDED or not estimate.interval or not estimate.value:
        return 0
    error = (estimate.interval.high - estimate.interval.low) / 2
    return (
        10.0 ** math.ceil(math.log10(error)) if error > PROMISED * abs(float(estimate.value)) else 0
    )


def _warnings(game: Game, answers: Answers) -> list[str]:
    if not (solution := answers.solution):
        return []
    try:
        chain = solution.chain
        passage = solution.passage
    except NoValue:
        return []
    notes = []
    if solution.purse.win_at:
        notes.append(
            "This game is won by money, so every figure is played with the starting money."
        )
    elif chain.balance is not None:
        what = "choices" if game.chooses else "effects that read `money`"
        notes.append(f"This board has {what}, so every figure is played with the starting money.")
    if game.ties_pawns:
        notes.append(
            "The effects tie the players together. The rounds, minutes, leads and each seat's "
            "chance to win follow all the pawns. The other figures are of one pawn, whose rivals "
            "stay on the start."
        )
    if chain.chooser and chain.chooser.error:
        bound = 10.0 ** math.ceil(math.log10(chain.chooser.error))
        notes.append(f"Best play is right to within {bound:.0e}, in what it aims for.")
    stalling = stalling_of(chain, passage.trapped)
    if stalling:
        notes.append(stalling.note)
        if stalling.is_the_only_trap:
            return notes
    elif not chain.ending.any():
        return [*notes, "This game has no ending: it goes on for ever."]
    if not game.has_pawns:
        trap = [] if passage.ends else [chain.state_name(int(passage.trapped.argmax()))]
        return notes + [
            f"Some games never end: from {state} play goes on for ever." for state in trap
        ]
    if not (passage.reachable & solution.ending(Ending.FINISH)).any():
        notes.append("No player can finish this game.")
    if not passage.ends:
        stuck = passage.reachable & ~reach.leading_to(chain, chain.ending != 0)
        inside = np.unique(chain.place[passage.trapped])
        where = chain.places.describe(inside.tolist())
        verb = "are" if len(inside) > 1 else "is"
        notes.append(f"{capital(where)} {verb} a trap: a pawn there never gets out.")
        if len(doomed := np.setdiff1d(chain.place[stuck], inside)):
            notes.append(
                f"From {chain.places.describe(doomed.tolist())} every way leads to a trap."
            )
    return notes


def _add_fractions(analysis: Analysis, game: Game, answers: Answers, wanted: list[Metric]) -> None:
    solution = answers.solution
    assert solution
    try:
        size = (
            int(solution.passage.reachable.sum()) if solution.rules.chooser else solution.chain.size
        )
    except NoValue:
        return
    if size > (most := limits.EXACT_STATES if game.has_pawns else limits.EXACT_RULES_STATES):
        problem = f"the game has {size:,} positions, and fractions stop at {most:,}."
        raise InputError(game.file, "--exact", problem, "Leave --exact out.")
    asked = [metric for metric in wanted if analysis.metrics[metric.name] is not None]
    whole = {
        m.name: v for m in asked if type(v := analysis.metrics[m.name]) is int and v < _TEN_DIGITS
    }
    exact: Estimates = {}
    with suppress(Unknown), running(_EXACT_SECONDS) as clock, watching(clock):
        exact = estimates_of(answers.in_fractions(), (m for m in asked if m.name not in whole))
    without = []
    for metric in asked:
        value = (
            whole[metric.name]
            if metric.name in whole
            else exact.get(metric.name, Estimate(Basis.UNKNOWN)).value
        )
        if value is None:
            without.append(metric.name)
        else:
            analysis.exact[metric.name] = _written(Fraction(value), isinstance(value, Root))
    if without:
        analysis.notes.append(f"No fraction is within reach for {listed(without)}.")


def _written(number: Fraction, is_root: bool = False) -> str:
    top = int(number.numerator)
    bottom = int(number.denominator)
    if is_root:
        roots = Fraction(math.isqrt(top), math.isqrt(bottom))
        return _written(roots) if roots**2 == number else f"sqrt({_written(number)})"
    # Decimal prints a whole number of any length, which str refuses.
    return f"{Decimal(top)}/{Decimal(bottom)}".removesuffix("/1")
