"""What the changes did to each figure: whether it moved, by how much, and in which words."""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from autotune.core.estimate import Basis, Estimate
from autotune.report.compare_page import amounts, luck
from autotune.report.compare_page.amounts import Rounded, is_never
from autotune.report.compare_page.measures import MINUTES, Measure
from autotune.report.compare_page.versions import Version
from autotune.report.rulebook.words import sentence

_NOTICED = 0.02  # the least size of an effect: 2% of an amount, or one game in 100
_NOTICED_IF_RARE = 0.2  # of a rare chance itself, which can matter though it never moves by that
_EVEN = 0.5  # a chance's change is measured against this, as an amount's is against the amount
_SUMS = 1e-9  # the rounding of two chances that add up to 1


class Movement(Enum):
    MOVED = "by more than luck, and by enough to notice"
    ALONE = "only the later version has it, or the two are one game"
    SAME = "or so nearly that no player would notice"
    UNCLEAR = "within the luck of sampling or of learning"
    UNKNOWN = "one of the two has no value"


class Impact(NamedTuple):
    measure: Measure
    movement: Movement
    words: str  # a sentence if it moved or stands alone; or else a phrase, for a list
    is_sampled: bool = False
    size: float = 0


class _Pair(NamedTuple):
    measure: Measure
    before: float
    after: float

    @property
    def size(self) -> float:
        scale = _EVEN if self.measure.is_chance else max(abs(self.before), abs(self.after))
        return 0 if is_never(scale) else abs(self.after - self.before) / scale

    @property
    def whole(self) -> int:
        return amounts.out_of(self.before, self.after)

    @property
    def rounded(self) -> Rounded:
        if not self.measure.is_chance:
            return amounts.amounts(self.before, self.after)
        return Rounded(*(amounts.share(chance, self.whole) for chance in (self.before, self.after)))

    @property
    def is_noticed(self) -> bool:
        if self.rounded.before == self.rounded.after:
            return False
        if self.measure.is_chance and self.whole > 100:
            rarest = min(max(self.before, self.after), 1 - min(self.before, self.after))
            return abs(self.after - self.before) >= _NOTICED_IF_RARE * rarest
        return self.size >= _NOTICED

    def is_the_rest_of(self, other: "_Pair") -> bool:
        return abs(self.before + other.before - 1) + abs(self.after + other.after - 1) < _SUMS


def _joined(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _with_unit(figure: str, unit: str) -> str:
    return _joined(figure, unit.removesuffix("s") if figure in ("1", "under 1") else unit)


def _clause(measure: Measure, figure: str, whole: int, about: bool) -> str:
    roughly = "about" if about and not figure.startswith(("under", "over")) else ""
    out_of = f"in {whole:,}" if measure.is_chance else ""
    return _joined(measure.lead, roughly, _with_unit(figure, measure.unit), out_of, measure.tail)


def _moved(pair: _Pair, is_sampled: bool, other: str) -> str:
    """`other` names the first game, if the second is no version of it."""
    measure = pair.measure
    rounded = pair.rounded
    is_up = pair.after > pair.before
    was = f"{'up' if is_up else 'down'} from {rounded.before}"
    if other:
        was = f"against {rounded.before} in {other}"
    if measure.metric == MINUTES and abs(pair.after - pair.before) >= 1:
        by = _with_unit(amounts.difference(rounded), measure.unit)
        now = _with_unit(rounded.after, measure.unit)
        return f"A game is about {by} {'longer' if is_up else 'shorter'}: {now}, {was}."
    return sentence(f"{_clause(measure, rounded.after, pair.whole, is_sampled)}, {was}")


def _alone(measure: Measure, value: float) -> str:
    if measure.is_chance:
        return amounts.share(value, amounts.out_of(value))
    return amounts.amount(value)


def _phrase(pair: _Pair, is_sampled: bool) -> str:
    """With its value, unless it is a detail."""
    measure = pair.measure
    if measure.is_detail:
        return measure.what
    figure = _alone(measure, pair.after)
    if measure.is_chance:
        figure = f"{figure} in {amounts.out_of(pair.after):,}"
    else:
        figure = _joined(_with_unit(figure, measure.unit), measure.tail)
    return f"{measure.what} ({figure}{', sampled' if is_sampled else ''})"


def _is_sampled(*estimates: Estimate) -> bool:
    return any(estimate.basis is Basis.SAMPLED for estimate in estimates)


def _on_its_own(measure: Measure, estimate: Estimate, opening: str) -> Impact | None:
    if not estimate.value or estimate.doubt:
        return None
    value = float(estimate.value) * measure.times
    if measure.if_negative and value < 0:
        return _on_its_own(measure.if_negative, estimate._replace(value=-value), opening)
    is_sampled = _is_sampled(estimate)
    clause = _clause(measure, _alone(measure, value), amounts.out_of(value), is_sampled)
    return Impact(measure, Movement.ALONE, sentence(opening + clause), is_sampled)


def _is_idle(pair: _Pair) -> bool:
    """Whether it is of something that never happens, or a win that is never in doubt."""
    is_sure = pair.measure.is_chance and is_never(1 - pair.before) and is_never(1 - pair.after)
    is_idle = is_sure or (is_never(pair.before) and is_never(pair.after))
    return is_idle and not pair.measure.is_asked_for


class Judge(NamedTuple):
    before: Version
    after: Version
    other: str  # the first game's name, if the second is no version of it
    is_same_game: bool  # so that no figure can differ, whatever luck says

    def findings(self, measures: Sequence[Measure]) -> list[Impact]:
        """What was asked for comes first, and details last. Otherwise the largest effects lead."""
        both = [self.before.figures, self.after.figures]
        sampled = sum(_is_sampled(*(one[m] for one in both if m in one)) for m in measures)
        errors = luck.errors_for(sampled)
        found = (self._finding(measure, errors) for measure in self._without_repeats(measures))
        return sorted(
            filter(None, found),
            key=lambda one: (not one.measure.is_asked_for, one.measure.is_detail, -one.size),
        )

    def _without_repeats(self, measures: Sequence[Measure]) -> Iterator[Measure]:
        """Of two sides or two options, the second's chance is only the rest of the first's."""
        earlier: list[_Pair] = []
        for measure in measures:
            pair = self._pair(measure)
            if pair and measure.is_chance and not measure.is_asked_for:
                if any(pair.is_the_rest_of(other) for other in earlier):
                    continue
                earlier.append(pair)
            yield measure

    def _pair(self, measure: Measure) -> _Pair | None:
        old = self.before.values_of(measure)
        new = self.after.values_of(measure)
        if not (old and new):
            return None
        return _Pair(measure, old[0] * measure.times, new[0] * measure.times)

    def _finding(self, measure: Measure, errors: float) -> Impact | None:
        old = self.before.figures.get(measure)
        new = self.after.figures.get(measure)
        if not new:
            return None
        if not old or old.basis is Basis.UNDEFINED:
            return _on_its_own(measure, new, "new: ")
        if not (pair := self._pair(measure)):
            return Impact(measure, Movement.UNKNOWN, measure.what)
        if _is_idle(pair):
            return None
        if self.is_same_game:
            return None if measure.is_detail else _on_its_own(measure, new, "")
        if measure.if_negative and max(pair.before, pair.after) <= 0:
            pair = _Pair(measure.if_negative, -pair.before, -pair.after)
        is_sampled = _is_sampled(old, new)
        if is_sampled and not self._is_clear(measure, errors):
            return Impact(measure, Movement.UNCLEAR, _phrase(pair, is_sampled), is_sampled)
        if not pair.is_noticed:
            return Impact(measure, Movement.SAME, _phrase(pair, is_sampled), is_sampled)
        words = _moved(pair, is_sampled, self.other)
        return Impact(measure, Movement.MOVED, words, is_sampled, pair.size)

    def _is_clear(self, measure: Measure, errors: float) -> bool:
        old = self.before
        new = self.after
        if not luck.is_beyond_sampling(old.figures[measure], new.figures[measure], errors):
            return False
        return luck.is_beyond_learning(old.values_of(measure), new.values_of(measure))
