"""Which game a query is about, and how that game is solved and played.

A board has two subjects: one pawn alone, and the whole table. In a game of rules they are the same.
Each is on its own a Chain to solve or, if it is too large to list, rules to play.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Protocol, cast

from autotune.answers.worths import Worths
from autotune.core.estimate import Distribution, Estimate, NeedsSolving, Unknown
from autotune.learner.strong import Strong
from autotune.process import queries as ask
from autotune.process.chain import Chain
from autotune.process.positions import TooLarge
from autotune.process.table import Sitting
from autotune.simulator.chain_records import ChainRecords
from autotune.simulator.machine_records import MachineRecords
from autotune.simulator.pawn_records import PawnRecords
from autotune.simulator.records import Deal, Records
from autotune.simulator.table_records import TableRecords, apart
from autotune.solver.solution import Solution
from autotune.solver.table_solutions import MeetingSolution, RaceSolution
from autotune.solver.too_large import games_for

Listing = Chain | TooLarge
TRY_STRONG = 'With style = "strong" in [play], it is sampled.'


class Answerer(Protocol):
    """What the solver and the simulator both offer. Each raises NoValue if it has no number.

    The solver raises BetterPlayed for a figure that it leaves to the simulator.
    """

    def answer(self, query: ask.Query) -> Estimate: ...

    def distribution(self, of: ask.Tally | ask.Counter, share: float) -> Distribution:
        """Of a tally's total, at least until it passes `share`; or of a counter at the end."""


@dataclass(frozen=True, eq=False)
class Subject:
    solver: Answerer | None  # None if it is too large to list
    records: Callable[[Deal], Records]
    likely_games: int = 0  # that it will have to be played on, where it is hardly small enough


def listing_of(chain: Callable[[], Chain]) -> Listing:
    try:
        return chain()
    except TooLarge as large:
        return large.with_traceback(None)


class Subjects:
    """Of one game. The table's is listed only when a query asks about it."""

    def __init__(self, listing: Listing) -> None:
        self._listing = listing
        self.why_too_large = listing.why if isinstance(listing, TooLarge) else ""
        strong = listing.playable.strong if isinstance(listing, TooLarge) else None
        self.lone_strong = cast(Strong | None, strong)  # in a game of rules, that is the table's
        self._listed_table: Subjects | None = None
        self.solution = Solution(listing) if isinstance(listing, Chain) else None
        self.pawn = Subject(self.solution, partial(_records_of, listing))

    @property
    def strong(self) -> Strong | None:
        """The table's. Where a board leaves that to its size, it shows once the table is listed."""
        if self._listed_table or self._listing.has_strong_table:
            return self._own_table.strong
        return self.lone_strong

    @property
    def _own_table(self) -> "Subjects":
        """Of a board whose table has rules of its own."""
        assert self._listing.table
        if not self._listed_table:
            self._listed_table = Subjects(listing_of(self._listing.table))
        return self._listed_table

    def of(self, query: ask.Query) -> Subject:
        return self.table if isinstance(query, ask.AT_THE_TABLE) else self.pawn

    def about(self, subject: Subject, queries: Sequence[ask.Query]) -> list[ask.Query]:
        """Those of the queries that go to it. The table is not listed to find that out."""
        if subject is not self.pawn:
            return [query for query in queries if isinstance(query, ask.AT_THE_TABLE)]
        if self._listing.table:
            return [query for query in queries if not isinstance(query, ask.AT_THE_TABLE)]
        return list(queries)

    @cached_property
    def worths(self) -> Worths:
        if not self.solution:
            why = "it takes best play, and the game is too large"
            raise NeedsSolving(f"is out of reach: {why}. {TRY_STRONG}")
        return Worths(self.solution.rules)

    @cached_property
    def table(self) -> Subject:
        solution = self.solution
        if solution and solution.rules.exact and not solution.rules.seating:
            raise Unknown("has no fraction within reach.")
        if self._listing.table:
            return self._own_table.pawn
        if not solution or solution.rules.seating:
            return self.pawn
        if sitting := solution.rules.sitting:
            return _meeting(solution, sitting)
        return _race(solution)


def _records_of(listing: Listing, deal: Deal) -> Records:
    if isinstance(listing, TooLarge):
        played = listing.playable
        pawn = played.program.pawn
        return PawnRecords(played, pawn, deal) if pawn else MachineRecords(played, deal)
    if rules := listing.routes.playable:
        return MachineRecords(rules, deal)
    return ChainRecords(listing, deal)


def _meeting(pawn: Solution, sitting: Sitting) -> Subject:
    is_large = sitting.positions(rotates=False) > sitting.most_positions
    return Subject(
        MeetingSolution(sitting),
        lambda deal: TableRecords(sitting.rules, deal, pawn.longest_wait),
        likely_games=games_for(sitting.moves) if is_large and not sitting.chooses else 0,
    )


def _race(pawn: Solution) -> Subject:
    def records(deal: Deal) -> Records:
        rules = apart(pawn.chain, pawn.purse, pawn.seats)
        return TableRecords(rules, deal, pawn.longest_wait)

    return Subject(RaceSolution(pawn), records)
