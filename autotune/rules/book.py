"""A game of rules as its file gives it, before it is compiled."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from autotune.core.errors import InputError
from autotune.rules.rows import Pile, RowTable
from autotune.rules.source import Source

# A number, a formula, a die's notation, a list, or a table of weights.
Given: TypeAlias = "Fraction | Source | str | list[Given] | dict[str, Given]"
Chances = Mapping[int, Fraction]  # of a die, by result
ROLE = "role"
OTHER = "other"  # in a style: for any question that has no formula of its own


def no_dice(notation: str) -> Chances:
    raise AssertionError("only a turn can roll")


@dataclass(frozen=True, eq=False)
class Style:
    """The designer's own way to choose."""

    formulas: Mapping[str, Source]  # by question

    def formula_for(self, question: str | None) -> Source:
        if text := self.formulas.get(question or OTHER, self.formulas.get(OTHER)):
            return text
        some = next(iter(self.formulas.values()))
        choices = f'the question "{question}"' if question else "a choice that has no `ask`"
        problem = f"the style has no formula for {choices}."
        fix = f"Add one, as in {question or OTHER} = 'options[0]'."
        raise InputError(some.file, some.key.rpartition(".")[0], problem, fix)


@dataclass(frozen=True, kw_only=True)
class Book:
    numbers: Mapping[str, Given]
    turn: Source
    counters: Mapping[str, Given] = field(default_factory=dict)
    own_counters: Mapping[str, Given] = field(default_factory=dict)  # that each player has
    players: int = 1
    tables: Mapping[str, RowTable] = field(default_factory=dict)
    piles: Mapping[str, Pile] = field(default_factory=dict)
    own_piles: Mapping[str, Pile] = field(default_factory=dict)
    roles: str | None = None  # their table
    teams: Sequence[Sequence[int]] = ()  # each side's seats, from 0; unless each seat is one
    styles: Sequence[Style | None] = (None,)  # by seat, if its formulas choose
    follows_styles: bool = True  # without a mistake
    chances_of: Callable[[str], Chances] = no_dice  # raises InputError if it is no die
    pauses_between_turns: bool = False  # so that how things stand after a turn is a position
    # The rest are for a board, which its host plays.
    effects: Sequence[Source] = ()
    left_out: int = 0  # players, where one pawn plays alone
    host_labels: Sequence[str] = ()
    host_chooses: bool = False

    @property
    def sides(self) -> Sequence[Sequence[int]]:
        return self.teams or [(seat,) for seat in range(self.players)]

    @property
    def shared_names(self) -> list[str]:
        """Of all that a position holds once, in the order of their cells."""
        return [*self.counters, *self.piles]

    @property
    def own_names(self) -> list[str]:
        """Of all that it holds for each player."""
        return [*self.own_counters, *self.own_piles, *([ROLE] if self.roles else [])]


def leaves(given: Given) -> Iterator[Fraction | Source | str]:
    """With the keys of its tables."""
    if isinstance(given, dict):
        yield from given
    if isinstance(given, list | dict):
        for part in given.values() if isinstance(given, dict) else given:
            yield from leaves(part)
    else:
        yield given


def formulas_of(styles: Iterable[Style | None]) -> list[Source]:
    return [text for style in styles if style for text in style.formulas.values()]


def formulas_in(given: Given) -> list[Source]:
    return [leaf for leaf in leaves(given) if isinstance(leaf, Source)]
