"""How to read the Process of a lone pawn. Each of its steps has a deed with the same number."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Protocol

import numpy as np

from autotune.core import limits
from autotune.core.arrays import Flags, Ints, Numbers
from autotune.core.errors import Clash, InputError
from autotune.core.records import Table
from autotune.process import names
from autotune.process.kernels.naming import Naming
from autotune.process.kernels.pawn import PawnDeed, PieceRow
from autotune.process.legend import Added, Happenings, Legend
from autotune.process.places import PieceAt
from autotune.process.queries import DECISIONS, Named, Option, Tally
from autotune.process.seats import Players, Purse

_PUSHING = names.DECK | names.MOVE | names.MOVE_AGAIN


class Narrator(Protocol):
    """How a game puts the nodes and steps of its Process into words."""

    def counters(self, key: int) -> dict[str, int]:
        """What a position remembers besides its place, by name."""

    def name(self, key: int, place: int) -> str: ...

    def option(self, code: int) -> tuple[str, str]:
        """Its name; and words for it, if it is one of the named options."""

    def result(self, outcome: int) -> str:
        """Of the die, if the outcome is a roll on a board."""

    def card(self, outcome: int) -> tuple[str, str] | None:
        """Its deck and its words, if the outcome is a card."""

    def cards(self, name: str) -> Sequence[int]:
        """The outcomes that are cards with this name."""


@dataclass(frozen=True, eq=False, kw_only=True)
class PawnLegend(Legend[PawnDeed]):
    file: str
    lying: Table[PieceRow]
    odds: Numbers  # the fractions that the steps' chances are rounded from
    narrator: Narrator
    purse: Purse | None
    players: Players | None
    rolls: int | None = None  # after which the game is over
    times: Mapping[int, Fraction] = field(default_factory=dict)  # the mean, by LOOPED step

    @cached_property
    def keys(self) -> Ints:
        """By node, its packed pawn. Those that were added to unwind a loop have none."""
        keys = self.process.keys
        listed = keys.words[keys.begins[: keys.counted[0]]]
        return np.pad(listed, (0, len(self.process.nodes) - len(listed)))

    @property
    def fractions(self) -> Numbers:
        """By step, its exact chance."""
        return self.odds[self.process.deeds["odds"]]

    def name(self, node: int, seat: int) -> str:
        return self.narrator.name(int(self.keys[node]), int(self.process.nodes["place"][node]))

    @cached_property
    def pieces(self) -> Sequence[PieceAt]:
        """The portals' mouths, and then the other pieces by their places."""
        found = [
            PieceAt(kind, place)
            for place, events, _ in np.asarray(self.lying).tolist()
            for kind in names.PIECES
            if events & names.events_of(kind)
        ]
        return sorted(found, key=lambda piece: 0 if piece.kind == "portal" else piece.place)

    def times_of(self, steps: Ints) -> Numbers:
        if not self.times:
            return np.ones(len(steps), np.int64)
        return np.array([self.times.get(step, 1) for step in steps.tolist()], object)

    def happenings(self, routes: Ints, deeds: Ints) -> Happenings:
        table = self.process.deeds
        eventful = table["events"][deeds] != 0
        deeds = deeds[eventful]
        return Happenings(
            route=routes[eventful],
            place=table["place"][deeds].astype(np.int64),
            events=table["events"][deeds].astype(np.int64),
            times=self.times_of(deeds),
        )

    def added(self, tally: Tally) -> Added:
        """Choices; or the acts of a kind of piece, or of the squares and cards with a name."""
        if isinstance(tally, Option) or tally == DECISIONS:
            chosen = self._choices(tally).astype(np.int64)
            return Added(chosen, 1, chosen)
        if isinstance(tally, Named):
            acts = self._acts_of(tally.name)
        else:
            acts = self._acts(names.events_of(tally.name), tally.where).astype(np.int64)
        amounts = acts * self.times_of(np.arange(len(acts)))
        return Added(amounts, None if self.times else 1, np.minimum(acts, 1))

    def _acts(self, events: int, where: Sequence[int] | None = None) -> Flags:
        deeds = self.process.deeds
        acts = deeds["events"] & events != 0
        return np.asarray(acts & np.isin(deeds["place"], where) if where else acts)

    def naming(self, name: str) -> Naming:
        """A square acts once for each landing; one with no piece, when a move ends there."""
        pieces = np.zeros(self.places.numbers.stop, np.int64)
        plain = np.zeros(self.places.numbers.stop, np.bool_)
        plain[list(self.places.groups.get(name, ()))] = True
        for square in np.unique(self.lying["place"][plain[self.lying["place"]]]).tolist():
            pushes = (self.lying["events"][self.lying["place"] == square] & _PUSHING).any()
            pieces[square] = names.PORTAL | _PUSHING if pushes else names.ANY_PIECE
            plain[square] = False
        return Naming(pieces, plain, np.array(self.narrator.cards(name), np.int64))

    def _acts_of(self, name: str) -> Ints:
        process = self.process
        deeds = process.deeds
        naming = self.naming(name)
        is_card = np.isin(deeds["outcome"], naming.cards) & self._acts(names.DECK)
        is_piece = deeds["events"] & naming.pieces[deeds["place"]] != 0
        ends_there = (process.nodes["midway"] == 0) & naming.plain[process.nodes["place"]]
        arrives = ends_there[process.target] & ~self._acts(names.STAYS)
        return np.asarray(is_card.astype(np.int64) + is_piece + arrives)

    @cached_property
    def _option_steps(self) -> Ints:
        return np.flatnonzero(self._acts(names.CHOSEN))

    @property
    def chooses(self) -> bool:
        return bool(len(self._option_steps))

    def option_names(self, steps: Ints) -> list[str]:
        codes = self.process.deeds["option"][steps].tolist()
        names_of = {code: self.narrator.option(code)[0] for code in set(codes)}
        return [names_of[code] for code in codes]

    @cached_property
    def options(self) -> Mapping[str, str]:
        """The named ones, each with words for a sentence."""
        codes = np.unique(self.process.deeds["option"][self._option_steps])
        return {name: words for name, words in map(self.narrator.option, codes.tolist()) if words}

    def _choices(self, tally: Tally) -> Flags:
        """By step: whether it is an option of a choice that counts."""
        steps = self._option_steps
        if isinstance(tally, Option):
            named = np.array([name == tally.name for name in self.option_names(steps)], np.bool_)
            choice = self.process.source[steps]
            steps = steps[named if tally.taken else np.isin(choice, choice[named])]
        counts = np.zeros(len(self.process.target), np.bool_)
        counts[steps] = True
        return counts


def too_large(file: str) -> InputError:
    problem = f"the game has over {limits.STATES:,} positions or {limits.ROWS:,} moves."
    return InputError(file, "", problem, "Use fewer squares, laps or results of the die.")


def too_tangled(file: str, place: int) -> Clash:
    problem = f"a move that lands on {place} can go on in too many ways."
    fix = "Let fewer portals and cards lead to one another, and take costs out of their loops."
    return Clash(file, "portal", problem, fix)
