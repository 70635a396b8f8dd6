"""Games of all the pawns, played by the rules of the table in `process/kernels/table.py`."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from autotune.core.arrays import Numbers
from autotune.core.estimate import Undefined, Unknown
from autotune.core.records import Table, blank_table
from autotune.process import queries as ask
from autotune.process.chain import Chain
from autotune.process.kernels.table import Standing, TableRules, Way
from autotune.process.names import APART, Ending
from autotune.process.reach import standings
from autotune.process.seats import Purse
from autotune.simulator.kernels.table import TableGame
from autotune.simulator.play import LONGEST, play_table, too_long
from autotune.simulator.records import WHOLE_GAME, Deal, Records, Span

_LEADS = ask.TableTotal("lead_changes")


def apart(chain: Chain, purse: Purse, seats: int) -> TableRules:
    """The table at which each seat plays this Chain, and no pawn minds another."""
    ways = blank_table(Way, len(chain.target))
    ways["target"] = chain.target
    ways["turns"] = chain.turns
    ways["cost"] = chain.cost
    states = blank_table(Standing, chain.size)
    states["progress"] = standings(chain)
    # No other pawn comes to free one that is held.
    states["ending"] = np.where(chain.ending == Ending.HELD, Ending.HOLE, chain.ending)
    return TableRules(
        first=chain.first,
        ways=ways,
        chance=chain.chance.reshape(1, 1, -1),
        style=np.zeros(seats, np.int64),
        is_open=np.zeros(1, np.bool_),
        unit=1,
        states=states,
        resting=np.zeros((0, 0, 0), np.int64),
        safe=np.zeros(0, np.bool_),
        meet=APART,
        start=chain.start,
        has_purse=int(purse.start is not None),
        purse=purse.start or 0,
        win_at=0,  # such a win is one of the Chain's endings
        forgives=int(purse.forgives),
        restarts=int(purse.restarts),
    )


class TableRecords(Records):
    def __init__(
        self, rules: TableRules, deal: Deal, longest_wait: Callable[[], float] = lambda: 0
    ) -> None:
        """`longest_wait` gives the most mean moves that a lone pawn can have before it."""
        self.rules = rules
        self.deal = deal
        self._longest_wait = longest_wait
        self._counts_leads = False  # which takes a third longer
        self._games = cache(self._play)

    @property
    def has_end(self) -> bool:
        return True

    def expect(self, queries: Sequence[ask.Query]) -> None:
        if _LEADS in queries and not self._counts_leads:
            self._counts_leads = True
            self._games.cache_clear()

    def endings(self, span: Span = WHOLE_GAME) -> Numbers:
        return self._games(span.moves)["ending"]

    def totals(self, tally: ask.Tally, span: Span = WHOLE_GAME) -> Numbers:
        return self._games(span.moves)[tally.name]

    def winners(self) -> Numbers:
        return self._games(None)["winner"]

    def balances(self, span: Span) -> Numbers:
        return self._games(span.moves)["balance"]

    def doubt(self, query: ask.Query) -> str:
        if self._longest_wait() <= self.totals(ask.MOVES).max():
            return ""
        return (
            "may hang on games too rare to have come up: a pawn can get to where it is held up for "
            "longer than any game that was played."
        )

    def _play(self, moves: int | None) -> Table[TableGame]:
        rules = self.rules
        if rules.states["ending"][rules.start]:
            raise Undefined("has no value: the game is over before it starts.")
        if rules.is_open.any():
            raise Unknown("can't be sampled, where best play minds the other pawns.")
        longest = LONGEST if moves is None else moves
        games = play_table(rules, self.games, self.deal.seed, longest, self._counts_leads)
        if len(games) < self.games or (moves is None and not games["is_over"].all()):
            raise too_long()
        return games
