"""INTERFACE (bodies follow soon)."""

Ranges = Mapping[str, tuple[float, float]]  # by path. Two ints, for a value that the file has as a whole number, are stepped


class FittedValue(NamedTuple):
    value: float  # an int, if it is stepped
    interval: tuple[float, float]  # 95%
    own: float | None  # the file's
    is_at_an_edge: bool  # the interval reaches an end of the range


class Fit(NamedTuple):
    values: dict[str, FittedValue]  # by path. A list or a column has one for each entry
    game: Game  # with those values; `game.document` is what --out saves
    likelihood: Likelihood  # of that
    notes: tuple[str, ...]  # sentences: flat, several peaks, at an edge, sampled


def fit(game, sheet, ranges: Ranges, left_out: Collection[int] = (), seed: int = 1, intervals: bool = True) -> Fit:
    """Raises InputError (key "--fit") for a bad path or range. Without `intervals` it is quicker, and each is (value, value)."""
