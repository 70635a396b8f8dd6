"""Exact answers about one pawn that plays with the starting money."""

from bisect import bisect_left
from dataclasses import replace
from functools import cached_property

from autotune.core import limits
from autotune.core.arrays import Number, Numbers
from autotune.core.estimate import Estimate, Infinite, Undefined, Unknown, within
from autotune.process import funded, tallies
from autotune.process import queries as ask
from autotune.process.chain import Chain
from autotune.process.names import Ending
from autotune.process.seats import Purse
from autotune.solver import capped
from autotune.solver.bankruptcy import TIE, Bankruptcy, FirstPurse
from autotune.solver.passage import Passage
from autotune.solver.percentiles import SAME_SHARE
from autotune.solver.timeline import Timeline

_MOST_EXACT_PURSES = 10_000  # positions with their balances


class StartingMoney:
    def __init__(self, rules: Chain, passage: Passage) -> None:
        """`passage` is that of the whole game, in which money never runs out."""
        self.rules = rules
        self.passage = passage
        self.chain = passage.chain
        self.purse = rules.purse or Purse()
        self.can_run_out = self.purse.can_run_out and rules.balance is None
        self._finish = self.chain.ending == Ending.FINISH
        self._funded: dict[tuple[int, bool], tuple[Timeline, Numbers]] = {}

    def answer(self, query: ask.Query) -> Estimate:
        match query:
            case ask.PurseEnds(ending):
                first = self.first_purse
                return within(
                    first.reached if ending == Ending.FINISH else first.broke, first.doubt
                )
            case ask.PurseMoves():
                return within(self._purse_moves())
            case ask.MoneyFor(share):
                return within(self.money_for(share))
            case ask.BankruptWithin(moves):
                timeline, _ = self._with_money(moves, restarts=False)
                return within(timeline.mean_after(moves, timeline.chain.ending == Ending.BANKRUPT))
            case ask.BalanceAfter(moves):
                timeline, balance = self._with_money(moves, self.purse.restarts)
                return within(timeline.mean_after(moves, balance))
        raise NotImplementedError(query)

    @cached_property
    def bankruptcy(self) -> Bankruptcy:
        return Bankruptcy(self.passage, self._finish)

    def finish_with(self, start: int) -> Number:
        """The chance to finish on a first purse with this much to spend."""
        if own_money := self.rules.own_money:
            rules = own_money.starting_with(start)
        elif chooser := self.rules.chooser:
            rules = chooser.replayed(chooser.play, start)
        else:
            rules = replace(self.rules, purse=replace(self.purse, start=start))
        return StartingMoney(rules, Passage(funded.whole_game(rules))).first_purse.reached

    def _least_by_trying_each(self, share: Number) -> int:
        most = self.purse.win_at or limits.PURSES
        for start in range(min(most, limits.PURSES)):
            if self.finish_with(start) >= share - TIE:
                return start
        if most <= limits.PURSES and self.purse.win_at:
            return most
        raise Unknown(f"was not found: no purse below {limits.PURSES} is enough.")

    def money_for(self, share: Number) -> int:
        if self.rules.own_money and self.rules.own_money.may_hurt:
            return self._least_by_trying_each(share)
        if self.purse.win_at or self.rules.chooser:

            def enough(start: int) -> bool:
                return bool(self.finish_with(start) >= share - TIE)

            top = self.purse.win_at or (self.purse.start or 0) + 1
            before = -1.0
            while not self.purse.win_at and not enough(top):
                now = float(self.finish_with(top))
                if 0 < now <= before + TIE or top > limits.MONEY_CELLS:
                    raise Unknown("was not found: more money has stopped helping.")
                top = 2 * top
                before = now
            return bisect_left(range(top), True, key=enough)
        if not self.purse.forgives:
            return self.bankruptcy.money_for(share)
        if self.passage.chance(self._finish) < share - TIE:
            raise Undefined("has no value: too few finish, however rich they start.")
        return 0

    @cached_property
    def _purse_passage(self) -> Passage | None:
        """Where the first purse is a plain game of its own, that game."""
        if not self.can_run_out:
            return self.passage
        if not self.chain.exact:
            return None
        purses = funded.with_purse(self.chain, self.purse, int(-self.chain.cost.min(initial=0)))
        if purses.rich.any() or purses.chain.size > _MOST_EXACT_PURSES:
            raise Unknown("is out of reach: money can grow, or has too many levels.")
        return Passage(purses.chain)

    @cached_property
    def _first_purse(self) -> FirstPurse | Unknown:
        """Several queries ask, and finding out that it is out of reach takes longest of all."""
        try:
            if not (passage := self._purse_passage):
                return self.bankruptcy.with_money(self.purse.start or 0)
        except Unknown as why:
            return why
        ending = passage.chain.ending
        finish, broke = (passage.chance(ending == e) for e in (Ending.FINISH, Ending.BANKRUPT))
        return FirstPurse(finish, broke, passage.visits.sum(), passage.error())

    @property
    def first_purse(self) -> FirstPurse:
        if isinstance(self._first_purse, Unknown):
            raise self._first_purse
        return self._first_purse

    def _purse_moves(self) -> Number:
        first = self.first_purse
        passage = self._purse_passage or self.passage
        ends = passage.ends
        if not ends and not self._purse_passage:
            # With no ending at all, whoever doesn't go bankrupt plays for ever.
            ends = first.broke >= 1 - 2 * TIE
            if self.chain.ending.any():
                trapped = Bankruptcy(passage, passage.trapped)
                ends = not trapped.with_money(self.purse.start or 0).reached
        if not ends or (self.purse.restarts and not first.reached):
            raise Infinite("is infinite: some players never stop.")
        # Tries are alike, and it takes 1 / reached of them on average.
        return first.moves / first.reached if self.purse.restarts else first.moves

    def _with_money(self, moves: int, restarts: bool) -> tuple[Timeline, Numbers]:
        """The first moves with the starting money, and the balance in each state."""

        def played(purses: funded.Funded) -> Chain:
            return funded.restarting(purses.chain) if restarts else purses.chain

        def risk(purses: funded.Funded) -> float:
            chain = played(purses)
            rising = tallies.stopped_at(chain, purses.rich[chain.target])
            return float(Timeline(rising).mean_after(moves, rising.ending == Ending.FINISH))

        if (moves, restarts) not in self._funded:
            if (balance := self.rules.balance) is None:
                purses = capped.with_room(self.rules, self.purse, risk)
            else:
                is_capped = not (self.purse.win_at or self.rules.own_money)
                purses = funded.Funded(self.rules, balance, (balance == balance.max()) & is_capped)
                if risk(purses) > SAME_SHARE:
                    raise Unknown("is out of reach: money can grow too far.")
            if self.chain.exact and purses.rich.any() and risk(purses):
                raise Unknown("is out of reach: money can grow too far.")
            self._funded[moves, restarts] = Timeline(played(purses)), purses.balance
        return self._funded[moves, restarts]
