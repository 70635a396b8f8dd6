"""Games given as nodes and arrows: flowcharts, hex flowers and matrices."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from autotune.core.chain import Chain, Detail, Ending
from autotune.games.game import Game
from autotune.games.rows import Rows


class Arrow(NamedTuple):
    to: int
    chance: Fraction
    results: str = ""
    money: int = 0


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GraphGame(Game):
    arrows: Mapping[int, Sequence[Arrow]]
    endings: Mapping[int, Ending]

    def build_chain(self, start: int) -> Chain:
        rows = Rows(self)
        place = list(self.places.numbers)
        first = place[0]
        ending = [self.endings.get(node, Ending.NONE) for node in place]
        placed = start - first
        if ending[placed] and self.arrows.get(start):  # only coming back ends the walk
            placed = len(place)
            place.append(start)
            ending.append(Ending.NONE)
        for state, node in enumerate(place):
            for arrow in () if ending[state] else self.arrows[node]:
                if arrow.chance:
                    detail = rows.detail(Detail(arrow.chance, arrow.results))
                    rows.add((state, arrow.to - first, arrow.money, 1, True, detail))

        def name(state: int) -> str:
            again = state >= len(self.places.numbers)
            return self.places.label(place[state]) + (" (as the start)" if again else "")

        return rows.chain(placed, ending, place, place, name)
