"""What every kind of game offers."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from autotune.core.errors import Clash, InputError, suggest
from autotune.core.files import Document
from autotune.core.section import shown
from autotune.games.board import Board, Portal, Square
from autotune.games.kernels.tables import Track
from autotune.games.tables import SlotName, Tables
from autotune.process.chain import Chain, chain_of
from autotune.process.process import Narrator, Places, Process
from autotune.process.seats import Players, Purse


class Written(NamedTuple):
    tables: Tables
    narrator: Narrator


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Game(ABC):
    """A checked game. `name` is public; the other fields may change between releases."""

    name: str
    file: str
    document: Document
    notes: tuple[str, ...]
    places: Places
    start: int
    purse: Purse | None = None
    players: Players | None = None
    board: Board | None = None  # only a board takes pieces

    def __repr__(self) -> str:
        return f"<Game {self.name!r}>"

    @abstractmethod
    def write_tables(
        self, wanted: Collection[SlotName] = (), spares: Sequence[Portal | Square] = ()
    ) -> Written:
        """With the `wanted` slots that it can offer, and `spares` that lie beside the board."""

    def process(self, written: Written, start: int) -> Process:
        """Apply the rules, for a pawn that is put on the place `start`. It uses the tables up."""
        track, purse = written.tables.table(Track), self.purse
        track["placed_on"] = start
        if purse and purse.start is not None:
            money = int(track["start_money"][0])
            if purse.win_at and money >= purse.win_at:
                raise Clash(self.file, "money.win_at", "the player starts with it.", "Raise it.")
            if money < purse.reserve:
                raise Clash(self.file, "money.start", "the player starts broke.", "Raise it.")
            purse = purse.spendable(money)
        draft, odds = written.tables.unfolded()
        return Process(
            file=self.file,
            draft=draft,
            odds=odds,
            places=self.places,
            narrator=written.narrator,
            purse=purse,
            players=self.players,
        )

    @cached_property
    def chain(self) -> Chain:
        return chain_of(self.process(self.write_tables(), self.start))

    def chain_from(self, start: str | int | None) -> Chain:
        if start is None:
            return self.chain
        found = find_places(self.places, str(start), self.file, "--start")
        if len(found) > 1:
            problem = f"{shown(str(start))} stands for {self.places.describe(found)}."
            raise InputError(self.file, "--start", problem, "Give one of them.")
        return chain_of(self.process(self.write_tables(), found[0]))


def find_places(places: Places, name: str, file: str, key: str) -> list[int]:
    if found := places.find(name):
        return list(found)
    names = [*places.labels, *places.groups]
    if not places.labels and (name.isdecimal() or not names):
        fix = f"Use a number from {places.numbers[0]} to {places.numbers[-1]}."
    else:
        fix = suggest(name, names)
    raise InputError(file, key, f"the game has no {places.noun} {shown(name)}.", fix)
