"""The values that make a sheet likeliest, each with its 95% interval."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from autotune.core.activity import announce
from autotune.core.arrays import Floats
from autotune.core.errors import InputError
from autotune.formats.across import Setting, game_in
from autotune.games.game import Game
from autotune.playtests.fitting.open_values import KEY, OpenValue, Ranges, open_values
from autotune.playtests.fitting.profile import Height, Landscape, Point, Reach
from autotune.playtests.fitting.smoothing import smoothed
from autotune.playtests.likelihood.matrices import chances_by
from autotune.playtests.likelihood.scales import LogScales, Stages, scales_for
from autotune.playtests.sheet import PlaytestSheet

_CANNOT_BE = -1e4  # for an impossible row, so that values which leave the fewest come first
_NO_GAME = -1e12  # for values that break the rules. A search needs a finite number
_DIGITS_TRIED = 9  # the rules reckon in fractions, and these keep them small
_DIGITS_KEPT = 6
_SAME_HEIGHT = 1e-5  # rounding to those digits moves a height by less


class FittedValue(NamedTuple):
    value: float  # an int, if it is stepped
    interval: tuple[float, float]  # 95%
    own: float | None  # the file's
    rounded: float  # with no more digits than the sheet can tell


class Fit(NamedTuple):
    values: dict[str, FittedValue]  # by path. A list or a column has one for each entry
    game: Game  # with those values, rounded
    notes: tuple[str, ...]


def _written(value: float, one: OpenValue, digits: int) -> float:
    return round(value) if one.axis.is_stepped else float(f"{value:.{digits}g}")


class _Trials:
    """The sheet, weighed against the game with any values."""

    def __init__(
        self, game: Game, sheet: PlaytestSheet, values: Sequence[OpenValue], seed: int
    ) -> None:
        self.scales = scales_for(game, sheet)
        self.refusals: list[InputError] = []
        self._game = game
        self._values = values
        self._seed = seed
        self._own = self.scales.stages(game)
        self._tried = 0
        self._weighed: set[Point] = set()
        self.is_exact = True  # until a first sum proves too long. From then on none is tried

    def game_at(self, point: Point, digits: int) -> Game:
        pairs = zip(self._values, point, strict=True)
        setting = Setting({one.path: _written(value, one, digits) for one, value in pairs})
        try:
            return game_in(self._game, setting, "")
        except InputError as error:
            raise InputError("", KEY, error.problem, error.fix) from None

    def stages_at(self, point: Point, digits: int = _DIGITS_TRIED) -> Stages:
        pairs = zip(self._values, point, strict=True)
        values = [(one.slot, Fraction(str(_written(value, one, digits)))) for one, value in pairs]
        changed = {count: stage.with_values(values) for count, stage in self._own.items()}
        stages = {count: stage for count, stage in changed.items() if stage}
        return stages if stages == changed else self.scales.stages(self.game_at(point, digits))

    def height(self, point: Point) -> float:
        """-inf, if the values make no game."""
        self._tried += 1
        announce(f"trying values: {self._tried} so far")
        try:
            stages = self.stages_at(point)
            chances = self.scales.weigh(stages, self._seed, self.is_exact)
        except InputError as error:
            self.refusals.append(error)
            return -np.inf
        self._weighed.add(point)
        self.is_exact = chances.is_exact
        return _height_of(chances.log_chances)

    def checked_game_at(self, point: Point) -> Game:
        """A search ends somewhere even if no value makes a game, and only play may show that."""
        fitted = self.game_at(point, _DIGITS_KEPT)
        try:
            if point not in self._weighed:
                self.scales.weigh(self.stages_at(point, _DIGITS_KEPT), self._seed, self.is_exact)
        except InputError as error:
            raise InputError("", KEY, f"with such values, {error.problem}", error.fix) from None
        return fitted

    def straight_line(self) -> Height | None:
        """A guess at the heights of a long log, which saves solving the game for each value.

        The chances of a turn mostly follow one value in a straight line.
        """
        scales = self.scales
        axis = self._values[0].axis
        if self._values[1:] or axis.is_stepped or not isinstance(scales, LogScales):
            return None
        _, left, right, _ = axis.spread(4)
        try:
            first = scales.matrices(self.stages_at((left,)))
            second = None if first is None else scales.matrices(self.stages_at((right,)))
        except InputError:
            return None
        if first is None or second is None or first.shape != second.shape:
            return None
        slope = (second - first) / (right - left)

        def height(point: Point) -> float:
            chances = chances_by(first + (point[0] - left) * slope, scales.logs)
            with np.errstate(divide="ignore"):
                return _height_of(np.log(chances))

        return height


def _height_of(log_chances: Floats) -> float:
    return float(np.maximum(log_chances, _CANNOT_BE).sum())


class _NotExact(Exception):
    """A height had to be sampled, and so the search starts again."""


class _Found(NamedTuple):
    peak: Point
    reaches: list[Reach]
    rounded: Point


def _surveyed(landscape: Landscape, start: Point, intervals: bool) -> _Found:
    peak = landscape.peak(start)
    rounded = landscape.rounded(peak)
    if not intervals or landscape.height(peak) <= _NO_GAME:
        return _Found(peak, [Reach(value, value, has_gaps=False) for value in peak], rounded)
    return _Found(peak, [landscape.reach(peak, axis) for axis in range(len(peak))], rounded)


def _searched(
    trials: _Trials, values: Sequence[OpenValue], intervals: bool, roughly: bool
) -> _Found:
    """Exact and sampled heights are never mixed."""
    axes = [one.axis for one in values]

    def exact_height(point: Point) -> float:
        height = trials.height(point)
        if not trials.is_exact:
            raise _NotExact
        return max(height, _NO_GAME)

    start = tuple(map(_first_guess, values))
    try:
        if guess := trials.straight_line():
            found = _surveyed(Landscape(guess, axes), start, intervals)
            points = {found.peak, (found.reaches[0].low,), (found.reaches[0].high,)}
            if all(abs(guess(one) - exact_height(one)) < _SAME_HEIGHT for one in points):
                return found
        return _surveyed(Landscape(exact_height, axes, roughly), start, intervals)
    except _NotExact:
        surface, near = smoothed(trials.height, axes)
    start = tuple(axis.middle for axis in near)
    return _surveyed(Landscape(lambda point: max(surface(point), _NO_GAME), near), start, intervals)


def _first_guess(one: OpenValue) -> float:
    if one.own is not None and one.axis.low <= one.own <= one.axis.high:
        return one.own
    return one.axis.middle


def fit(
    game: Game,
    sheet: PlaytestSheet,
    ranges: Ranges,
    seed: int = 1,
    intervals: bool = True,
    roughly: bool = False,
) -> Fit:
    """Raises InputError for a bad path or range. Without `intervals`, each is (value, value).

    A search that goes `roughly` finds three digits, in fewer tries.
    """
    values = open_values(game, ranges)
    trials = _Trials(game, sheet, values, seed)
    peak, reaches, rounded = _searched(trials, values, intervals, roughly)
    fitted_game = trials.checked_game_at(rounded)
    fitted = {}
    notes: list[str] = []
    for at, (one, reach) in enumerate(zip(values, reaches, strict=True)):
        written = partial(_written, one=one, digits=_DIGITS_KEPT)
        interval = (written(reach.low), written(reach.high))
        fitted[one.path] = FittedValue(written(peak[at]), interval, one.own, written(rounded[at]))
        notes += _notes_on(one, reach) if intervals else ()
    if trials.refusals:
        notes.append(
            f"Some values were left out, as they make no game: {trials.refusals[0].problem}"
        )
    if not trials.is_exact:
        notes.append("The fit is by sampling, so its values and intervals are rough.")
    return Fit(fitted, fitted_game, tuple(notes))


def _notes_on(one: OpenValue, reach: Reach) -> Iterator[str]:
    axis = one.axis
    ends = [end for end in (axis.low, axis.high) if reach.low <= end <= reach.high]
    if axis.is_stepped and axis.width == 1:
        finer = f"{axis.low:.1f}:{axis.high:.1f}"
        yield f"Only whole numbers were tried for {one.path}. For those between, write {finer}."
    elif reach.has_gaps:
        yield f"Values of {one.path} that lie far apart explain the sheet, and some between don't."
    elif ends[1:]:
        yield f"The sheet can't tell {one.path}: all from {axis.low:g} to {axis.high:g} explain it."
    elif ends and not (one.is_a_share and ends[0] in (0, 1)):
        yield f"The interval of {one.path} stops at {ends[0]:g} only because its range does."
