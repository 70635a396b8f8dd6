"""Guessing figures between the candidates that were scored, with how sure each guess is.

It is a Gaussian process (Rasmussen and Williams, 2006, chapters 2 and 5): a plane, and on it a
smooth bend of Matérn's kind. Each value has a *reach*, which is how far along it the bend stays
alike. The reaches that explain the figures best are picked, and all the figures share them.
"""

from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Floats

# The variances of the plane's height and of each slope, as multiples of the bend's.
_HEIGHT = 4.0
_SLOPE = 4.0
_LEAST_NOISE = 1e-9  # as such a multiple too. It keeps close candidates from making a singularity
_SURENESS = 2  # the usual size of a bend counts as so many candidates
_TRIES = 32  # sets of reaches, for each fit
_NUDGE = 0.4  # of a reach's logarithm, from one fit to the next
_LOGISTIC = 1.7  # a logistic curve with this slope is nearly the normal one, but has longer tails


class Samples(NamedTuple):
    """A point has coordinates from -1/2 to 1/2."""

    points: Floats
    figures: Floats  # by figure and point
    errors: Floats  # the same: the standard error of one that is sampled, or else 0
    usual_bend: Floats  # by figure: about how far it strays from a plane


class Guesses(NamedTuple):
    """By figure and point."""

    mean: Floats
    spread: Floats

    def log_chance_within(self, low: Floats, high: Floats) -> Floats:
        """By point: that every figure lies between its bounds."""
        a = _LOGISTIC * (low[:, None] - self.mean) / self.spread
        b = _LOGISTIC * (high[:, None] - self.mean) / self.spread
        # With s the logistic curve, s(b) - s(a) = s(b) s(-a) (1 - e^(a - b)).
        each = np.log(-np.expm1(a - b)) - np.logaddexp(0, -b) - np.logaddexp(0, a)
        return np.asarray(each.sum(axis=0))


class Surface:
    def __init__(self, samples: Samples, reaches: Floats) -> None:
        """`reaches` has one for each coordinate."""
        self._points = samples.points
        self._reaches = reaches
        self._level = samples.figures.mean(axis=1, keepdims=True)
        factor, self._whitened, self._variance = _factored(samples, reaches)
        self._whitening = np.linalg.inv(factor).swapaxes(-1, -2)

    def at(self, points: Floats) -> Guesses:
        shared = _covariance(points, self._points, self._reaches) @ self._whitening
        mean = self._level + (shared @ self._whitened)[..., 0]
        unexplained = 1 + _HEIGHT + _SLOPE * (points**2).sum(axis=1) - (shared**2).sum(axis=2)
        variance = self._variance[:, None] * np.maximum(unexplained, _LEAST_NOISE)
        return Guesses(mean, np.sqrt(variance))


def likeliest_reaches(
    samples: Samples, usual: Floats, last: Floats, random: np.random.Generator
) -> Floats:
    """Of some near the `last` ones, and some near the `usual`, which the prior is centred on."""
    shape = (_TRIES // 2, len(usual))
    nudged = last * np.exp(_NUDGE * random.standard_normal(shape))
    fresh = usual * np.exp(random.standard_normal(shape))
    tries = np.vstack([last, nudged, fresh])
    factor, _, variance = _factored(samples, tries)
    log_determinant = np.log(factor.diagonal(axis1=-2, axis2=-1)).sum(axis=-1)
    by_figure = _freedom(samples) * np.log(variance) / 2 + log_determinant
    unlikeliness = by_figure.sum(axis=-1) + (np.log(tries / usual) ** 2).sum(axis=1) / 2
    return np.asarray(tries[unlikeliness.argmin()])


def _covariance(these: Floats, those: Floats, reaches: Floats) -> Floats:
    """By point of each. `reaches` may have a row for each of several tries."""
    a = these / reaches[..., None, :]
    b = (those / reaches[..., None, :]).swapaxes(-1, -2)
    squared = (a**2).sum(axis=-1, keepdims=True) + (b**2).sum(axis=-2, keepdims=True) - 2 * a @ b
    r = np.sqrt(3 * np.maximum(squared, 0))
    return np.asarray((1 + r) * np.exp(-r) + _HEIGHT + _SLOPE * these @ those.T)


def _freedom(samples: Samples) -> int:
    return len(samples.points) - 1 + _SURENESS


def _factored(samples: Samples, reaches: Floats) -> tuple[Floats, Floats, Floats]:
    """By figure: Cholesky's factor L, the figures whitened by it, and the bend's variance."""
    points = samples.points
    noise = _LEAST_NOISE + (samples.errors / samples.usual_bend[:, None]) ** 2
    alike = _covariance(points, points, reaches)[..., None, :, :]
    factor = np.linalg.cholesky(alike + noise[:, None] * np.eye(len(points)))
    rises = samples.figures - samples.figures.mean(axis=1, keepdims=True)
    whitened = np.linalg.solve(factor, rises[..., None])
    squares = (whitened**2).sum(axis=(-2, -1)) + _SURENESS * samples.usual_bend**2
    return np.asarray(factor, float), whitened, squares / _freedom(samples)
