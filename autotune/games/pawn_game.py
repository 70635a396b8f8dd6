"""A game in which a pawn goes from place to place: a board, a flowchart, a flower or a matrix."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from autotune.core.errors import Clash, InputError
from autotune.core.section import shown
from autotune.games.board import Portal, Square
from autotune.games.cells import cells_of
from autotune.games.dice import DieResult
from autotune.games.game import Game, find_places
from autotune.games.hosted.program import Hosting
from autotune.games.hosted.script import Script
from autotune.games.hosted.solving import lone_chain
from autotune.games.kernels.looks import look
from autotune.games.kernels.tables import Track
from autotune.games.sitting import as_played
from autotune.games.tables import Exact, SlotName, Tables
from autotune.process.chain import Chain
from autotune.process.names import CHANGE
from autotune.process.pawn_chain import chain_of
from autotune.process.pawn_legend import Narrator, PawnLegend
from autotune.rules.program import CounterCell


@dataclass(frozen=True, eq=False)
class PawnTemplate:
    game: "PawnGame"
    tables: Tables
    narrator: Narrator

    @property
    def slots(self) -> Collection[SlotName]:
        return self.tables.slots

    def chain(self, values: Iterable[tuple[SlotName, Exact]], start: int | None = None) -> Chain:
        game = self.game
        hosting = self.hosting(values, start)
        if not game.script.is_empty:
            return lone_chain(hosting, game.play)
        chain = chain_of(hosting.plain)
        return as_played(hosting, chain, game.play) if game.board else chain

    def hosting(
        self, values: Iterable[tuple[SlotName, Exact]], start: int | None = None
    ) -> Hosting:
        tables = self.tables.with_values(values)
        plain = self._legend(tables, self.game.start if start is None else start)
        return Hosting(self.game, tables, plain)

    def looks(self, values: Iterable[tuple[SlotName, Exact]]) -> Sequence[int]:
        if not (board := self.game.board):
            return ()
        tables = self.tables.with_values(values)
        used = np.zeros(board.squares + 1, np.bool_)
        rules = tables.rules(np.zeros(len(tables.weights)))
        return [look(what, rules, cells_of(board), used) for what in range(CHANGE)]

    def _legend(self, tables: Tables, start: int) -> PawnLegend:
        """Apply the rules, for a pawn that is put on the place `start`. It uses the tables up."""
        game = self.game
        track = tables.table(Track)
        purse = self.game.purse
        track["placed_on"] = start
        if purse and purse.start is not None:
            money = int(track["start_money"][0])
            if purse.win_at and money >= purse.win_at:
                raise Clash(game.file, "money.win_at", "the player starts with it.", "Raise it.")
            if money < purse.reserve:
                raise Clash(game.file, "money.start", "the player starts broke.", "Raise it.")
            purse = purse.spendable(money)
        process, pieces, odds = tables.listed()
        return PawnLegend(
            file=game.file,
            process=process,
            lying=pieces,
            odds=odds,
            places=game.places,
            narrator=self.narrator,
            purse=purse,
            players=game.players,
            rolls=game.board.rolls if game.board else None,
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PawnGame(Game):
    start: int
    script: Script = field(default_factory=Script)

    @property
    def has_pawns(self) -> bool:
        return True

    @property
    def ties_pawns(self) -> bool:
        return self.seats > 1 and self.script.reach.table

    @property
    def counters(self) -> Mapping[str, CounterCell]:
        if self.script.is_empty:
            return {}
        counters = self.script.outline.counters
        return {name: counters[name] for name in counters if name not in ("square", "money")}

    @property
    def labels(self) -> Sequence[str]:
        return () if self.script.is_empty else self.script.outline.labels

    @property
    def chooses(self) -> bool:
        return super().chooses or (not self.script.is_empty and self.script.outline.chooses)

    @property
    def options(self) -> Sequence[str]:
        own = () if self.script.is_empty else self.script.outline.options
        return list(dict.fromkeys([*super().options, *own]))

    def results_by_arrow(self, place: int) -> Sequence[Sequence[DieResult]]:
        """Those of the die that each arrow from there stands for, if it has arrows and a die."""
        return ()

    @abstractmethod
    def template(
        self, wanted: Collection[SlotName] = (), spares: Sequence[Portal | Square] = ()
    ) -> PawnTemplate: ...

    def chain_from(self, start: str | int | None) -> Chain:
        if start is None:
            return self.chain
        found = find_places(self.places, str(start), self.file, "--start")
        if len(found) > 1:
            problem = f"{shown(str(start))} stands for {self.places.describe(found)}."
            raise InputError(self.file, "--start", problem, "Give one of them.")
        return self.template().chain((), found[0])
