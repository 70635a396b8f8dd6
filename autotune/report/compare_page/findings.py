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
_DETAIL = 0.25  # a detail must move four times as far as the length, to be told before it


class Movement(Enum):
    MOVED = "by more than luck, and by enough to notice"
    NEW = "only the later version has it"
    SAME = "or so nearly that no player would notice"
    UNCLEAR = "within the luck of sampling or of learning"
    UNKNOWN = "one of the two has no value"


class Impact(NamedTuple):
    measure: Measure
    outcome: Movement
    words: str  # a sentence if it moved or is new; or else a phrase, for a list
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
    if measure.metric == MINUTES:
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
        figure = _with_unit(figure, measure.unit)
    return f"{measure.what} ({figure}{', sampled' if is_sampled else ''})"


def _is_sampled(*estimates: Estimate) -> bool:
    return any(estimate.basis is Basis.SAMPLED for estimate in estimates)


def _new(measure: Measure, estimate: Estimate) -> Impact | None:
    if estimate.value is None or estimate.doubt:
        return None
    value = float(estimate.value)
    is_sampled = _is_sampled(estimate)
    clause = _clause(measure, _alone(measure, value), amounts.out_of(value), is_sampled)
    return Impact(measure, Movement.NEW, sentence(f"new: {clause}"), is_sampled)


def _is_idle(pair: _Pair) -> bool:
    """Whether it is of something that never happens, or a win that is never in doubt."""
    is_sure = pair.measure.is_chance and is_never(1 - pair.before) and is_never(1 - pair.after)
    return is_sure or (is_never(pair.before) and is_never(pair.after))


class Judge(NamedTuple):
    before: Version
    after: Version
    other: str  # the first game's name, if the second is no version of it
    is_same_game: bool  # so that no figure can differ, whatever luck says

    def findings(self, measures: Sequence[Measure]) -> list[Impact]:
        """The largest effects first."""
        both = [self.before.figures, self.after.figures]
        sampled = sum(_is_sampled(*(one[m] for one in both if m in one)) for m in measures)
        errors = luck.errors_for(sampled)
        found = (self._finding(measure, errors) for measure in self._worth_telling(measures))
        return sorted(filter(None, found), key=lambda finding: -finding.size)

    def _worth_telling(self, measures: Sequence[Measure]) -> Iterator[Measure]:
        """Of two sides and no draws, the second's chance only repeats the first's."""
        versions = (self.before, self.after)
        draws = [one for one in measures if one.metric == "nobody_wins"]
        has_draws = any(
            not is_never(value) for m in draws for one in versions for value in one.values_of(m)
        )
        is_duel = all(len(one.game.sides) == 2 for one in versions) and not has_draws
        for measure in measures:
            is_of_a_rival = measure.metric.startswith("seat_wins") and measure.metric[-2:] != ".1"
            if not (is_duel and is_of_a_rival):
                yield measure

    def _finding(self, measure: Measure, errors: float) -> Impact | None:
        old = self.before.figures.get(measure)
        new = self.after.figures.get(measure)
        if not new or (old and old.basis is new.basis is Basis.UNDEFINED):
            return None
        if not old:
            return _new(measure, new)
        if old.value is None or new.value is None:
            return Impact(measure, Movement.UNKNOWN, measure.what)
        pair = _Pair(measure, float(old.value), float(new.value))
        if _is_idle(pair):
            return None
        if measure.if_negative and max(pair.before, pair.after) <= 0:
            pair = _Pair(measure.if_negative, -pair.before, -pair.after)
        is_sampled = _is_sampled(old, new)
        if is_sampled and not self.is_same_game and not self._is_clear(measure, errors):
            return Impact(measure, Movement.UNCLEAR, _phrase(pair, is_sampled), is_sampled)
        if not pair.is_noticed:
            return Impact(measure, Movement.SAME, _phrase(pair, is_sampled), is_sampled)
        size = pair.size * (_DETAIL if measure.is_detail else 1)
        words = _moved(pair, is_sampled, self.other)
        return Impact(measure, Movement.MOVED, words, is_sampled, size)

    def _is_clear(self, measure: Measure, errors: float) -> bool:
        old = self.before
        new = self.after
        if not luck.is_beyond_sampling(old.figures[measure], new.figures[measure], errors):
            return False
        return luck.is_beyond_learning(old.values_of(measure), new.values_of(measure))
