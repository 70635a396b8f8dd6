"""Making, copying and teaching networks."""

import numpy as np

from autotune.core.random import new_seed
from autotune.learner.kernels.network import (
    BIAS,
    FIRST_ROW,
    MEAN,
    MOST_ROWS,
    OUTPUT,
    SPREAD,
    WIDTH,
    Examples,
    Network,
    Optimizer,
    teach,
)
from autotune.learner.kernels.sight import SLOT_BITS

_FIRST_OUTPUT = 0.05  # the size of each weight of the output
_RESCALING = 0.05  # the share by which a round moves the mean and the spread of the values
_LEAST_SPREAD = 1e-3


def new_network(rows: int = MOST_ROWS) -> Network:
    """It values all positions alike."""
    return Network(
        row_of=np.zeros(1 << SLOT_BITS, np.int32),
        weights=np.zeros((rows, WIDTH), np.float32),
        scale=np.array([0.0, 1.0, 0.0]),
        rows=np.array([FIRST_ROW]),
    )


def is_blank(network: Network) -> bool:
    return bool(network.rows[0] == FIRST_ROW)


def move_towards(network: Network, other: Network, share: float = 1) -> None:
    """The other must have all its rows. Any more are copied whole."""
    known = network.rows[0] if share < 1 else 0
    rows = other.rows[0]
    if rows != network.rows[0]:
        network.row_of[:] = other.row_of
    network.weights[:known] += np.float32(share) * (other.weights[:known] - network.weights[:known])
    network.weights[known:rows] = other.weights[known:rows]
    network.scale[:] = (1 - share) * network.scale + share * other.scale
    network.rows[0] = rows


def copy_of(network: Network) -> Network:
    """With no room for more rows."""
    copy = new_network(network.rows[0])
    move_towards(copy, network)
    return copy


class Pupil:
    """A network that is being taught."""

    def __init__(self, seed: int, start: Network | None = None) -> None:
        self.network = new_network()
        signs = np.random.default_rng(seed).choice([-1, 1], WIDTH)
        self.network.weights[OUTPUT] = _FIRST_OUTPUT * signs
        if start:
            move_towards(self.network, start)
        self._seed = new_seed(seed)
        self._optimizer = Optimizer(
            gradients=np.zeros((MOST_ROWS, WIDTH), np.float32),
            squares=np.zeros(MOST_ROWS),
            weight_of_squares=np.zeros(MOST_ROWS),
            largest=np.ones(MOST_ROWS),
            is_touched=np.zeros(MOST_ROWS, np.int64),
            touched=np.zeros(MOST_ROWS, np.int64),
            hidden=np.zeros(WIDTH, np.float32),
        )

    def study(self, examples: Examples, rate: float) -> None:
        if len(examples.values):
            self._rescale(examples)
            order = np.arange(len(examples.values))
            teach(self._seed, self.network, self._optimizer, examples, order, rate)

    def _rescale(self, examples: Examples) -> None:
        """So that one rate suits any game. It changes no value (van Hasselt et al., 2016)."""
        scale = self.network.scale
        is_first = is_blank(self.network)
        share = 1 if is_first else _RESCALING
        mean = scale[MEAN] + share * (examples.values.mean() - scale[MEAN])
        square = (1 - share) * scale[SPREAD] ** 2 + share * np.mean((examples.values - mean) ** 2)
        spread = max(np.sqrt(square), _LEAST_SPREAD)
        if is_first and spread == _LEAST_SPREAD:  # no game has yet differed from another
            spread = 1
        if not is_first:
            self.network.weights[OUTPUT] *= scale[SPREAD] / spread
            scale[BIAS] = (scale[BIAS] * scale[SPREAD] + scale[MEAN] - mean) / spread
        scale[MEAN] = mean
        scale[SPREAD] = spread
