"""INTERFACE (bodies follow soon)."""

class ImpossibleRow(NamedTuple):
    row: int  # as the spreadsheet numbers it
    columns: tuple[str, ...]  # the fewest that can't be, by themselves: "turns", "winner", "square"
    log: str | None = None  # the name of its game, in a sheet of turns


class Likelihood(NamedTuple):
    by_game: tuple[float, ...]  # in the order of sheet.games or sheet.logs. Left out or impossible rows add 0
    by_row: dict[int, float]  # each row that counts; in a log, given the rows before it
    impossible: tuple[ImpossibleRow, ...]  # proven; in a log, it carries on after each
    unseen: tuple[int, ...]  # rows that never came up in the sample, which proves nothing
    is_exact: bool
    notes: tuple[str, ...]

    @property
    def log_likelihood(self) -> float:
        """Of the rows that the rules can produce. Always finite."""

    @property
    def score(self) -> float:
        """To compare games or players by: the same, with each impossible row as a rare slip."""


def likelihood_of(game, sheet, left_out: Collection[int] = (), seed: int = 1) -> Likelihood:
    """`left_out` are rows; in a log, such a row is a turn of which nothing was written."""


def likelihoods_of(game, sheets: Sequence[PlaytestSheet], seed: int = 1) -> list[Likelihood]:
    """Of many sheets, such as replicas, for little more than the cost of one (sheets of games)."""
