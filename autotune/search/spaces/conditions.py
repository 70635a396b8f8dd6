"""What the values of a candidate must obey, and finding values that do."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from random import Random

from autotune.core.clock import checkpoint
from autotune.core.errors import InputError
from autotune.core.estimate import NoValue
from autotune.core.files import Document
from autotune.metrics.formulas import value_of
from autotune.process.queries import Formula, Held
from autotune.rules.source import Source
from autotune.search.spaces.distance import number_in, total
from autotune.search.spaces.knobs import Knob, in_order
from autotune.search.spaces.ranges import nudged
from autotune.search.spaces.require import Requirement, givens_of, holds, shortfall, written_out

Indices = tuple[int, ...]
_CLIMB = 3_000  # steps in search of values that obey: about a second
_RESTART = 500  # of those steps, after which it begins elsewhere
_REMEMBERED = 4_096


class Conditions:
    def __init__(
        self,
        sources: Sequence[Source],
        knobs: Sequence[Knob],
        cells: Sequence[Held],
        varied: Callable[[Indices], Document],
    ) -> None:
        """`varied` gives the game file with a candidate's values."""
        self._parameters = [parameter for knob in knobs for parameter in knob.parameters]
        self._cells = cells
        self._varied = varied
        self._start = tuple(parameter.start for parameter in self._parameters)
        self.all: list[Requirement] = []
        if sources:
            givens = givens_of(varied(self._start))
            values = {
                p.slot: number_in(cell, p.options)
                for p, cell in zip(self._parameters, cells, strict=True)
                if p.slot[0] in ("numbers", "tables")
            }
            self.all += [Requirement(s.text, s, written_out(s, givens, values)) for s in sources]
        left = iter(cells)
        for knob in knobs:
            own = knob.conditions(list(islice(left, len(knob.parameters))))
            self.all += [Requirement(f"the bounds in {knob.path}", None, one) for one in own]
        self._shortfall = total([shortfall(one.formula) for one in self.all if one.formula])
        self.broken = lru_cache(_REMEMBERED)(self._broken)

    @property
    def formulas(self) -> list[Formula | None]:
        return [one.formula for one in self.all]

    def _value(self, formula: Formula, indices: Indices, exact: bool) -> float:
        try:
            return float(value_of(formula, dict(zip(self._cells, indices, strict=True)), exact))
        except NoValue:
            return float("nan")

    def _broken(self, indices: Indices) -> Requirement | None:
        """The first that these values don't obey. One that has no value is not obeyed."""
        for one in self.all:
            if not one.source:
                assert one.formula
                if self._value(one.formula, indices, exact=True) != 1:
                    return one
                continue
            try:
                if not holds(one.source, givens_of(self._varied(indices))):
                    return one
            except InputError:
                return one
        return None

    @cached_property
    def example(self) -> Indices | None:
        """Values that obey, near the designer's own; if any are found."""
        random = Random(0)
        now = self._start
        least = float("inf")
        free = [i for i, p in enumerate(self._parameters) if len(p.options) > 1]
        new = now
        for step in range(1, _CLIMB if free else 2):
            checkpoint()
            miss = self._value(self._shortfall, new, exact=False)
            if not miss and not self.broken(new):
                return new
            if miss <= least:
                now = new
                least = miss
            moved = list(now)
            restarts = not step % _RESTART
            for i in free if restarts else random.sample(free, min(len(free), 1 + step % 2)):
                moved[i] = nudged(moved[i], self._parameters[i].options, random)
            new = in_order(self._parameters, moved)
            least = float("inf") if restarts else least
        return None

    def toward(self, wanted: Indices, random: Random) -> Indices:
        """As many of these values as obey."""
        if not self.broken(wanted) or (now := self.example) is None:
            return wanted
        for i in random.sample(range(len(now)), len(now)):
            new = in_order(self._parameters, (*now[:i], wanted[i], *now[i + 1 :]))
            now = now if self.broken(new) else new
        return now
