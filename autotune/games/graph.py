"""Games given as nodes and arrows: flowcharts, hex flowers and matrices."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from autotune.core.jit import in_python
from autotune.core.records import blank_table
from autotune.games.board import Portal, Square
from autotune.games.dice import Die, DieResult
from autotune.games.kernels.pawn import pawn_of
from autotune.games.kernels.tables import Outcome, Place, Track
from autotune.games.pawn_game import PawnGame, PawnTemplate
from autotune.games.tables import START_MONEY, FutureCell, SlotName, TableWriter, Write
from autotune.process.names import Ending
from autotune.process.places import Places

HexCell = tuple[int, int]  # the column from the middle, and half-hexes south of the middle
STEPS = {"N": (0, -2), "NE": (1, -1), "SE": (1, 1), "S": (0, 2), "SW": (-1, 1), "NW": (-1, -1)}
DIRECTIONS = (*STEPS, "stay")


class Price(NamedTuple):
    """One amount of the file that an arrow pays or collects."""

    name: SlotName
    amount: int
    sign: int  # 1 if it is paid


class Arrow(NamedTuple):
    to: int
    chance: Fraction
    results: str = ""
    prices: Sequence[Price] = ()
    rolls: Sequence[DieResult] = ()  # that `results` names, if a die decides

    @property
    def money(self) -> int:
        return -sum(price.sign * price.amount for price in self.prices)


@dataclass(frozen=True)
class _Narrator:
    places: Places

    def counters(self, key: int) -> dict[str, int]:
        return {}

    def option(self, code: int) -> tuple[str, str]:
        raise AssertionError("only a board has options")

    def result(self, outcome: int) -> str:
        return ""

    def card(self, outcome: int) -> tuple[str, str] | None:
        return None

    def cards(self, name: str) -> Sequence[int]:
        return ()

    def name(self, key: int, place: int) -> str:
        as_start = in_python(pawn_of)(key, self.places.numbers.stop.bit_length()).spot.sent
        return self.places.label(place) + (" (as the start)" if as_start else "")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GraphGame(PawnGame):
    arrows: Mapping[int, Sequence[Arrow]]
    endings: Mapping[int, Ending]

    @property
    def ending_names(self) -> Sequence[str]:
        return list(map(self.places.label, self.endings))

    def results_by_arrow(self, place: int) -> Sequence[Sequence[DieResult]]:
        return [arrow.rolls for arrow in self.arrows[place]]

    def template(
        self, wanted: Collection[SlotName] = (), spares: Sequence[Portal | Square] = ()
    ) -> PawnTemplate:
        numbers = self.places.numbers
        narrator = _Narrator(self.places)
        track = Track(first=numbers[0], last=numbers[-1], square_bits=numbers.stop.bit_length())
        writer = TableWriter(track, blank_table(Place, numbers.stop))
        if self.purse:
            writer.add_slot(START_MONEY, self.purse.start or 0, FutureCell(Track, 0, "start_money"))
        track.start_money = (self.purse.start or 0) if self.purse else 0
        for node, ending in self.endings.items():
            writer.places["ending"][node] = ending
        for node in self.arrows:
            rows = self._write_arrows(writer, node, wanted)
            writer.places["arrows"][node] = rows.start
        return PawnTemplate(self, writer.tables(self.file, 1, wanted), narrator)

    def _write_arrows(self, writer: TableWriter, node: int, wanted: Collection[SlotName]) -> range:
        """A cut is the chance of all the arrows before it, so it moves chance between two."""
        arrows = self.arrows[node]
        odds = writer.add_odds([arrow.chance for arrow in arrows])
        pairs = list(zip(odds, arrows, strict=True))
        rows = writer.add_draw([Outcome(odds=i, to=one.to, cost=-one.money) for i, one in pairs])
        if wanted:
            for cut, before in enumerate(accumulate(arrow.chance for arrow in arrows[:-1]), 1):
                sides = (
                    Write(odds[cut - 1], 1, is_weight=True),
                    Write(odds[cut], -1, is_weight=True),
                )
                writer.add_slot(("cut", self.places.label(node), cut), before, *sides)
            for row, arrow in zip(rows, arrows, strict=True):
                for name, amount, sign in arrow.prices:
                    writer.add_slot(name, amount, FutureCell(Outcome, row, "cost", sign))
        return rows


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Flower(GraphGame):
    cells: Sequence[HexCell]
    names: Sequence[str]
    die: Die
    ways: Mapping[str, str]  # by results of the die, as the file groups them
    way_of: Mapping[int, str]  # by result
    neighbours: Mapping[int, Sequence[int]]  # by hex, in each of DIRECTIONS
    exceptions: Mapping[tuple[int, str], int]

    def _write_arrows(self, writer: TableWriter, node: int, wanted: Collection[SlotName]) -> range:
        if not any(name[0] == "direction" for name in wanted):
            return super()._write_arrows(writer, node, wanted)
        results = self.die.results
        odds = writer.add_odds([result.chance for result in results])
        ways = [DIRECTIONS.index(self.way_of[result.value]) for result in results]
        outcomes = [Outcome(odds=entry, steps=way) for entry, way in zip(odds, ways, strict=True)]
        rows = writer.add_draw([writer.with_stops(one, self.neighbours[node]) for one in outcomes])
        for row, result, way in zip(rows, results, ways, strict=True):
            writer.add_slot(("direction", result.value), way, FutureCell(Outcome, row, "steps"))
        return rows
