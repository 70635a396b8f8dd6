"""Cards that another beats in every way.

The rules can't be read for which way a field is good, so the game is solved with the two cards made
alike but for that field: the better one is then worth more. Cards are compared only if the rules
treat them alike: they have the same `do` and the same texts, and no rule names either.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple, cast

from autotune.core.activity import part_of_the_work
from autotune.core.clock import OutOfTime, checkpoint
from autotune.core.estimate import PROMISED, NoValue
from autotune.core.words import figure, listed
from autotune.games.game import Game
from autotune.games.tables import SlotName
from autotune.process import queries as ask
from autotune.report.worth.variants import OutOfWork, Variants, slot_of, worth_in
from autotune.rules.rows import Row, RowTable


class Pair(NamedTuple):
    """Two cards that the rules treat alike."""

    table: RowTable
    better: Row  # or so it may turn out
    worse: Row
    fields: list[str]  # the numbers that the rules read, and in which they differ

    def numbers(self, field: str) -> tuple[Fraction, Fraction]:
        return cast(Fraction, self.better.fields[field]), cast(Fraction, self.worse.fields[field])

    def has_more(self, field: str) -> bool:
        own, other = self.numbers(field)
        return own > other

    @property
    def sentence(self) -> str:
        if not self.fields:
            return (
                f"{self.better.name} and {self.worse.name} are the same in all that the rules "
                "read, so each can stand in for the other."
            )
        leads = listed(map(self._lead_in_words, self.fields))
        return f"{self.better.name} beats {self.worse.name} in every way: {leads}."

    def _lead_in_words(self, field: str) -> str:
        own, other = (figure(float(number)) for number in self.numbers(field))
        return f"{field.replace('_', ' ')} {own} against {other}"


class Beaten(NamedTuple):
    pairs: list[Pair]  # one for each card that is beaten, and one for each that is a double
    is_whole: bool  # or else the search was cut short


def find_beaten(variants: Variants) -> Beaten:
    judge = _Judge(variants)
    found: dict[tuple[str, bool], Pair] = {}  # by the worse card, and whether it is only a double
    try:
        for pair in sorted(_pairs(variants.game), key=lambda pair: len(pair.fields)):
            with suppress(NoValue):
                key = pair.worse.name, not pair.fields
                if key not in found and judge.holds(pair):
                    found[key] = pair
            checkpoint()
    except (OutOfWork, OutOfTime):
        return Beaten(list(found.values()), is_whole=False)
    return Beaten(list(found.values()), is_whole=True)


def _pairs(game: Game) -> Iterator[Pair]:
    mentioned = game.labels_mentioned
    for table in game.tables.values():
        cards = [row for row in table.rows if row.name in game.options]
        cards = [row for row in cards if row.name not in mentioned]
        read = [field for field in table.fields if field in game.fields_read]
        for one, other in permutations(cards, 2):
            fields = [field for field in read if one.fields[field] != other.fields[field]]
            cells = [row.fields[field] for row in (one, other) for field in fields]
            only_numbers = all(isinstance(cell, Fraction) for cell in cells)
            is_new = fields or table.index[one.name] < table.index[other.name]
            if only_numbers and is_new and _own_rules(one) == _own_rules(other):
                yield Pair(table, one, other, fields)


def _own_rules(row: Row) -> str:
    return "\n".join(row.do.lines).strip() if row.do else ""


class _Judge:
    def __init__(self, variants: Variants) -> None:
        self._variants = variants
        self._more_is_better: dict[str, bool] = {}  # by field. It only rules pairs out

    def holds(self, pair: Pair) -> bool:
        own = self._variants.own
        better = ask.Option(pair.better.name)
        worse = ask.Option(pair.worse.name)
        if not pair.fields:  # they may still differ in play, as in how many of each there are
            return not worth_in(own, better) and not worth_in(own, worse)
        known = self._more_is_better
        if any(known[field] != pair.has_more(field) for field in pair.fields if field in known):
            return False
        if not worth_in(own, better):
            return False
        if worth_in(own, worse) and not own.contest.is_never_worse(better, worse):
            return False
        with part_of_the_work(f"{better.name} beside {worse.name}"):
            leads = all(self._leads_in(pair, field) for field in pair.fields)
            return leads and self._could_take_its_place(pair)

    def _leads_in(self, pair: Pair, field: str) -> bool:
        others = [other for other in pair.fields if other != field]
        worths = self._variants.solved(self._as_many_copies(pair) | _alike_in(pair, others))
        better = worth_in(worths, ask.Option(pair.better.name))
        worse = worth_in(worths, ask.Option(pair.worse.name))
        if not abs(better - worse) > PROMISED * max(min(better, worse), 1):
            return False
        self._more_is_better[field] = pair.has_more(field) == (better > worse)
        return better > worse

    def _could_take_its_place(self, pair: Pair) -> bool:
        """An option may be to get rid of a card, and then the worst is worth most.

        Where two sides would both have the better card, the game's value says nothing of it.
        """
        own = self._variants.own.contest
        if own.is_duel:
            return True
        other = self._variants.solved(_alike_in(pair, pair.fields)).contest
        return other.stake is own.stake and other.value >= own.value - PROMISED * abs(own.value)

    def _as_many_copies(self, pair: Pair) -> dict[SlotName, Fraction]:
        """In each pile that starts with both. Or else the commoner card could be worth more."""
        changes: dict[SlotName, Fraction] = {}
        for copies in _starts(self._variants.game, pair):
            most = max(copies.values())
            changes |= {slot: most for slot, own in copies.items() if own < most}
        return changes


def _starts(game: Game, pair: Pair) -> Iterator[dict[SlotName, Fraction]]:
    """For each pile that starts with a plain number of both cards: those numbers."""
    cards = pair.better, pair.worse
    for path, piles in ((("piles",), game.piles), (("players", "piles"), game.own_piles)):
        for name, pile in piles.items():
            if pile.of != pair.table.name:
                continue
            start = pile.start
            given: dict[SlotName, object]
            if isinstance(start, str):
                given = {slot_of(pair.table, card, start): card.fields[start] for card in cards}
            else:
                given = {(*path, name, "start", one.name): start.get(one.name) for one in cards}
            copies = {slot: one for slot, one in given.items() if isinstance(one, Fraction)}
            if len(copies) == len(cards):
                yield copies


def _alike_in(pair: Pair, fields: list[str]) -> dict[SlotName, Fraction]:
    """The worse card gets the better one's numbers."""
    return {slot_of(pair.table, pair.worse, field): pair.numbers(field)[0] for field in fields}
