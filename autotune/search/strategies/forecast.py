"""From the candidates so far, the one that is likeliest to meet the goals."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags, Floats, Ints
from autotune.core.estimate import Z_95
from autotune.metrics.goals import STRETCH, Goal, GoalResult
from autotune.search.spaces.conditions import Indices
from autotune.search.strategies.grid import ValueGrid
from autotune.search.strategies.surface import Samples, Surface, likeliest_reaches

_ABOVE_CERTAIN = 1.01  # so that a certainty has odds too: 100 to 1
_BEND = 0.3  # how far a figure usually strays from a plane, as a share of its size
_ODDS_BEND = 1.2  # and the logarithm of a chance's odds
_FITTED = 48  # candidates, the nearest to the leader. A fit takes time with the cube of this
_LEADERS = 4  # candidates, around which others are looked at
_LOOKED_AT = 300  # in each round
_RADII = (0.4, 0.08, 0.01)  # by round, as a share of each range. Each looks around the best so far
_HOMESICKNESS = 5  # moving every value by a fifth of its range must make success e times as likely
# It first aims to take this share off the leader's miss. While that fails it asks for ever less,
# and so looks ever nearer, until it begins again.
_AMBITION = 0.95
_AMBITION_KEPT = 0.95
_PATIENCE = 40  # failures
_ALIKE = 0.25  # of the leader's miss: figures that are closer than this to earlier ones are no news
_STRAY_REPEATS = 2  # of those, which may be a coincidence
_WARINESS = 10  # times that the chance to be legal counts, as an illegal one teaches no figures
_LEAST_ROOM = 1e-6  # on either side of a goal, as a share of its size: its bounds may be equal
_LEAST_GAIN = 0.003  # that is asked of a pushed figure, as a share of how far it has ranged


class Scales(NamedTuple):
    """By goal, the scale on which its figure is nearest to a plane.

    Most figures go by ratios, and so by their logarithms. A chance levels off at 1, but its odds
    go by ratios too.
    """

    by_ratio: Flags
    is_chance: Flags

    def straightened(self, figures: Floats) -> Floats:
        """A bound that no such figure can pass becomes infinite."""
        with np.errstate(all="ignore"):
            odds = figures / np.maximum(_ABOVE_CERTAIN - figures, 0)
            ratios = np.maximum(np.where(self.is_chance & (figures > 0), odds, figures), 0)
            return np.where(self.by_ratio, np.log(ratios), figures)


class Observation(NamedTuple):
    indices: Indices
    figures: Floats  # by goal
    tops: Floats  # of their intervals, if they are sampled; or else the same
    miss: float


class Forecast:
    def __init__(
        self, grid: ValueGrid, goals: Sequence[Goal], is_chance: Flags, random: np.random.Generator
    ) -> None:
        self._grid = grid
        self._is_chance = is_chance
        self._random = random
        self._low = np.array([goal.low for goal in goals])
        self._high = np.array([goal.high for goal in goals])
        self._size = np.array([goal.scale for goal in goals])
        self._push = np.array([goal.push for goal in goals])
        self._reaches = grid.usual_reaches
        self._failures = 0  # to miss by less than the leader, in a row
        self._repeats = 0  # candidates whose figures were no news
        self._is_on_a_plateau = False
        self._known: list[Observation] = []  # the leader first, once they are ranked
        self._illegal: list[Indices] = []  # or with a figure that has no value

    def learn(self, indices: Indices, results: Sequence[GoalResult] | None) -> None:
        """`results` is None for an illegal candidate."""
        figures = np.array([one.value for one in results or ()], float)
        if results is None or not np.isfinite(figures).all():
            self._illegal.append(indices)
            return
        tops = np.array([one.interval[1] if one.interval else one.value for one in results], float)
        miss = self._apart(figures, figures.clip(self._low, self._high))
        least_miss = min((one.miss for one in self._known), default=np.inf)
        self._failures = 0 if miss < least_miss else self._failures + 1
        news = (self._apart(figures, one.figures) for one in self._known)
        if min(news, default=np.inf) < _ALIKE * min(miss, least_miss):
            self._repeats += 1
            self._is_on_a_plateau = self._repeats > _STRAY_REPEATS
        self._known.append(Observation(indices, figures, tops, miss))

    def ignore_plateaus(self) -> None:
        """For figures so noisy that two alike are no sign of one."""
        self._is_on_a_plateau = False

    def _apart(self, these: Floats, those: Floats) -> float:
        return float((np.abs(these - those) / self._size).sum())

    def likeliest(self, is_fresh: Callable[[Indices], bool]) -> Iterator[Indices]:
        """Some that are worth a try, the likeliest first.

        There are none where chance does better. A figure that goes by jumps, as one of best play
        can, has plateaus, and no smooth fit finds the way off those.
        """
        if not self._known or not len(self._reaches) or self._is_on_a_plateau:
            self._is_on_a_plateau = False
            return
        # Each try leans its own way among the goals to push, and so finds its own trade-off.
        leans = self._push * self._random.random(len(self._push))
        self._known.sort(key=lambda one: (one.miss, -leans @ np.arcsinh(one.figures * STRETCH)))
        promise_of = self._promise(leans)
        promises: dict[Indices, float] = {}
        centres = [one.indices for one in self._known[:_LEADERS]]
        for radius in _RADII:
            rows = self._grid.around(np.array(centres), _LOOKED_AT, radius, self._random)
            each = zip(map(tuple, rows.tolist()), promise_of(rows).tolist(), strict=True)
            promises |= {indices: promise for indices, promise in each if is_fresh(indices)}
            ranked = sorted(promises, key=promises.__getitem__, reverse=True)
            centres = ranked[:_LEADERS] or centres
        yield from ranked

    def safest(self, drawn: Iterator[Indices]) -> Indices:
        """The first; or once some were illegal or too large, the likeliest not to be."""
        if not self._known or not len(self._reaches) or not (legality := self._legality()):
            return next(drawn)
        rows = list(drawn)
        return rows[int(legality.at(self._grid.points(np.array(rows))).mean.argmax())]

    def _promise(self, leans: Floats) -> Callable[[Ints], Floats]:
        """Of rows: the log of the chance that each does well, less a little for being far."""
        grid = self._grid
        near = self._nearest([one.indices for one in self._known])
        known = [self._known[number] for number in near]
        figures = np.array([one.figures for one in known])
        is_chance = self._is_chance & (self._low < _ABOVE_CERTAIN)
        scales = Scales((figures > 0).all(axis=0) & (self._high > 0), is_chance)
        samples = self._samples(known, scales)
        self._reaches = likeliest_reaches(samples, grid.usual_reaches, self._reaches, self._random)
        surface = Surface(samples, self._reaches)
        low, high = self._wanted(scales, samples, leans)
        legality = self._legality()

        def promise(rows: Ints) -> Floats:
            points = grid.points(rows)
            chance = surface.at(points).log_chance_within(low, high)
            if legality:
                legal = legality.at(points).log_chance_within(np.zeros(1), np.full(1, np.inf))
                chance += _WARINESS * legal
            return chance - _HOMESICKNESS * grid.distances(rows, grid.home)

        return promise

    def _nearest(self, among: Sequence[Indices]) -> list[int]:
        """To the leader, by their places in the list."""
        distances = self._grid.distances(np.array(among), np.array(self._known[0].indices))
        return list(np.argsort(distances, kind="stable")[:_FITTED])

    def _samples(self, known: Sequence[Observation], scales: Scales) -> Samples:
        figures = scales.straightened(np.array([one.figures for one in known]))
        tops = scales.straightened(np.array([one.tops for one in known]))
        size = np.maximum(self._size, np.ptp(figures, axis=0))
        bend = np.where(
            scales.by_ratio, np.where(scales.is_chance, _ODDS_BEND, _BEND), _BEND * size
        )
        errors = np.minimum((tops - figures) / Z_95, bend)
        points = self._grid.points(np.array([one.indices for one in known]))
        return Samples(points, figures.T, errors.T, bend)

    def _wanted(self, scales: Scales, samples: Samples, leans: Floats) -> tuple[Floats, Floats]:
        """The bounds that the next candidate should fall within, straightened."""
        leader = self._known[0]
        ambition = _AMBITION * _AMBITION_KEPT ** (self._failures % _PATIENCE)
        room = max((1 - ambition) * leader.miss, _LEAST_ROOM) * self._size
        low = scales.straightened(self._low - room)
        high = scales.straightened(self._high + room)
        if leader.miss:
            return low, high
        # Gains of all sizes are asked for in turn, so that it both leaps and creeps (Jones, 2001).
        gain = np.ptp(samples.figures, axis=1) * _LEAST_GAIN ** self._random.random(len(low))
        gain[np.abs(leans) < np.abs(leans).max()] *= -1  # the others may give way as much
        own = scales.straightened(leader.figures)
        at_least = np.clip(own + gain, low, (own + high) / 2)
        at_most = np.clip(own - gain, (own + low) / 2, high)
        return np.where(leans > 0, at_least, low), np.where(leans < 0, at_most, high)

    def _legality(self) -> Surface | None:
        """1 where candidates have all their figures, and -1 where they don't."""
        if not self._illegal:
            return None
        tried = [one.indices for one in self._known] + self._illegal
        near = np.array(self._nearest(tried))
        signs = np.where(near < len(self._known), 1.0, -1.0)[None]
        points = self._grid.points(np.array(tried)[near])
        return Surface(Samples(points, signs, np.zeros_like(signs), np.ones(1)), self._reaches)
