"""What every kind of game has, and the tables that they share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

from autotune.core import limits
from autotune.core.chain import Chain, Places, Players, Purse
from autotune.core.errors import InputError, suggest
from autotune.core.files import Document
from autotune.core.section import Section, shown

PURSE_KEYS = ("start", "on_bankrupt", "win_at")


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

    def __repr__(self) -> str:
        return f"<Game {self.name!r}>"

    @abstractmethod
    def build_chain(self, start: int) -> Chain:
        """Apply the rules, for a pawn that is put on the place `start`."""

    @cached_property
    def chain(self) -> Chain:
        return self.build_chain(self.start)

    def chain_from(self, start: str | None) -> Chain:
        if start is None:
            return self.chain
        found = find_places(self.places, start, self.file, "--start")
        if len(found) > 1:
            problem = f"{shown(start)} stands for {self.places.describe(found)}."
            raise InputError(self.file, "--start", problem, "Give one of them.")
        return self.build_chain(found[0])


def find_places(places: Places, name: str, file: str, key: str) -> list[int]:
    if found := places.find(name):
        return list(found)
    names = [*places.labels, *places.groups]
    if not places.labels and (name.isdecimal() or not names):
        fix = f"Use a number from {places.numbers[0]} to {places.numbers[-1]}."
    else:
        fix = suggest(name, names)
    raise InputError(file, key, f"the game has no {places.noun} {shown(name)}.", fix)


def read_purse(top: Section, has_amounts: bool) -> Purse | None:
    """None for a game in which money plays no part."""
    if "money" not in top and not has_amounts:
        return None
    money = top.table("money")
    on_bankrupt = money.choice("on_bankrupt", ("out", "restart", "pay_what_you_can"), "out")
    if "win_at" in money:
        start = money.whole("start", low=0)
        return Purse(start, on_bankrupt, money.whole("win_at", low=start + 1))
    return Purse(money.whole("start", low=0) if "start" in money else None, on_bankrupt)


def read_players(top: Section) -> Players | None:
    if "players" not in top:
        return None
    players = top.table("players").only("count", "seconds_per_move")
    seconds = float(players.positive("seconds_per_move")) if "seconds_per_move" in players else None
    return Players(players.whole("count", low=1, high=limits.PLAYERS), seconds)
