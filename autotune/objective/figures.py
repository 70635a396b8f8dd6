"""The solutions that metrics share, each computed when it is first needed."""

from bisect import bisect_left
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from autotune.core.chain import Chain, Ending, Flags, Ints, Number, Purse, gather
from autotune.core.errors import NoValue
from autotune.solver import money, play, purse
from autotune.solver.passage import Passage, stopped_at
from autotune.solver.race import Race, exact_lead_changes, race
from autotune.solver.timeline import Timeline

_SAMPLED_MOVES = 10_000_000


class Figures:
    def __init__(self, chain: Chain) -> None:
        self.rules = chain
        self.purse = chain.purse or Purse()
        self._passages: dict[tuple[int, ...], Passage] = {}
        self._funded: dict[tuple[int, bool], Timeline] = {}

    @cached_property
    def chain(self) -> Chain:
        """In a game that is won by money, the balance is part of the position."""
        return purse.with_purse(self.rules, self.purse).chain if self.purse.win_at else self.rules

    @cached_property
    def passage(self) -> Passage:
        return Passage(self.chain)

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.chain)

    def ending(self, kind: Ending) -> Flags:
        return np.asarray(self.chain.ending == kind)

    @cached_property
    def uses(self) -> dict[tuple[str, int], Number]:
        """How often each piece acts in a game; infinite inside a trap."""
        chain, passage = self.chain, self.passage
        flow = gather(chain.detail, passage.flow, len(chain.details))
        endless = set(chain.detail[passage.trapped[chain.source]].tolist())
        uses: dict[tuple[str, int], Number] = dict.fromkeys(chain.pieces, 0)
        for detail, route in chain.routes:
            for act in route:
                if act[:2] in uses:
                    uses[act[:2]] += np.inf if detail in endless else flow[detail] * act.times
        return uses

    @cached_property
    def touched(self) -> Flags:
        """The places that a pawn can start on, land on or be carried to."""
        chain, reachable = self.chain, self.passage.reachable
        touched = np.zeros(chain.places.numbers.stop, np.bool_)
        touched[chain.place[reachable]] = True
        played = np.zeros(len(chain.details), np.bool_)
        played[chain.detail[reachable[chain.source]]] = True
        touched[[act.place for i, route in chain.routes if played[i] for act in route]] = True
        return touched

    def until(self, places: tuple[int, ...]) -> Passage:
        """The game, ended as soon as the pawn touches one of some places."""
        if places not in self._passages:
            chain = self.chain
            passing = np.zeros(len(chain.details), np.bool_)
            for detail, route in chain.routes:
                acts = [act for act in route if act.place in places]
                passing[detail] = bool(acts)
                if acts and not any(act.words for act in acts):
                    raise NoValue("is out of reach: the square is inside a loop of portals.")
            there = chain.at(places)
            stopped = stopped_at(chain, there[chain.target] | passing[chain.detail])
            # A start that is also an ending is reached by coming back to it.
            if there[chain.start] and (chain.ending[chain.start] or not chain.ending[there].any()):
                stopped = replace(stopped, start=chain.size)
            self._passages[places] = Passage(stopped)
        return self._passages[places]

    @cached_property
    def bankruptcy(self) -> money.Bankruptcy:
        return money.first_purse(self.passage)

    def starting_with(self, start: int) -> "Figures":
        return Figures(replace(self.rules, purse=replace(self.purse, start=start)))

    def money_for(self, share: Fraction | float) -> int:
        if self.purse.on_bankrupt == "pay_what_you_can" and not self.purse.win_at:
            if self.passage.chance(self.ending(Ending.FINISH)) < share - money.TIE:
                raise NoValue("has no value: too few finish, however rich they start.")
            return 0
        if not self.purse.win_at:
            return self.bankruptcy.money_for(share)

        def enough(start: int) -> bool:
            return bool(self.starting_with(start).first_purse.reached >= share - money.TIE)

        return bisect_left(range(self.purse.win_at), True, key=enough)

    @cached_property
    def _purse_passage(self) -> Passage | None:
        """Where the first purse is a plain game of its own, that game."""
        if self.purse.win_at or self.purse.on_bankrupt == "pay_what_you_can":
            return self.passage
        if not self.chain.exact:
            return None
        funded = purse.with_purse(self.chain, self.purse, int(self.chain.money.max(initial=0)))
        if funded.rich.any() or funded.chain.size > 10_000:
            raise NoValue("is out of reach: money can grow, or has too many levels.")
        return Passage(funded.chain)

    @cached_property
    def first_purse(self) -> money.FirstPurse:
        if passage := self._purse_passage:
            ending = passage.chain.ending
            finish, broke = (passage.chance(ending == e) for e in (Ending.FINISH, Ending.BANKRUPT))
            return money.FirstPurse(finish, broke, passage.visits.sum())
        return self.bankruptcy.with_money(self.purse.start or 0)

    @cached_property
    def first_purse_ends(self) -> bool:
        """Whether every player finishes, falls or goes bankrupt in the end."""
        if passage := self._purse_passage:
            return passage.ends
        if self.passage.ends:
            return True
        endless = money.Bankruptcy(self.passage, self.passage.trapped)
        return not endless.with_money(self.purse.start or 0).reached

    def with_money(self, moves: int, restarts: bool) -> Timeline:
        """The first moves with the starting money. The timeline's PLACE is the balance."""

        def played(funded: purse.Funded) -> Chain:
            return purse.restarting(funded.chain) if restarts else funded.chain

        def risk(funded: purse.Funded) -> float:
            chain = played(funded)
            rising = Timeline(stopped_at(chain, funded.rich[chain.target]))
            return float(rising.after(moves)[0])

        if (moves, restarts) not in self._funded:
            funded = purse.with_room(self.rules, self.purse, risk)
            if self.chain.exact and funded.rich.any() and risk(funded):
                raise NoValue("is out of reach: money can grow too far.")
            self._funded[moves, restarts] = Timeline(played(funded), funded.balance)
        return self._funded[moves, restarts]

    @cached_property
    def played(self) -> Chain:
        """What one seat at the table plays: money runs out, and the lost may restart."""
        chain, rule = self.chain, self.purse.on_bankrupt
        if self.purse.start is not None and not self.purse.win_at and rule != "pay_what_you_can":
            chain = purse.as_played(chain, self.purse, self.passage)
        return purse.restarting(chain) if rule == "restart" else chain

    @property
    def seats(self) -> int:
        return self.rules.players.count if self.rules.players else 1

    @cached_property
    def race(self) -> Race:
        if self.chain.ending[self.chain.start]:
            raise NoValue("has no value: the game is over before it starts.")
        return race(self.played, self.seats)

    @property
    def finite_race(self) -> Race:
        if not self.race.ends:
            raise NoValue("is infinite: some games never end.")
        return self.race

    @cached_property
    def exact_lead_changes(self) -> float | None:
        return exact_lead_changes(self.played, self.seats, self.finite_race.rounds)

    @cached_property
    def sampled_races(self) -> Ints:
        games = int(np.clip(_SAMPLED_MOVES / self.finite_race.moves, 1000, 100_000))
        return play.play_table(self.played, self.seats, games, seed=1, longest=2**62)
