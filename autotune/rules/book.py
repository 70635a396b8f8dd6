"""A game of rules as its file gives it, before it is compiled."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from autotune.rules.source import Source

# A number, a formula, a die's notation, a list, or a table of weights.
Given: TypeAlias = "Fraction | Source | str | list[Given] | dict[str, Given]"
Chances = Mapping[int, Fraction]  # of a die, by result


def no_dice(notation: str) -> Chances:
    raise AssertionError("only a turn can roll")


@dataclass(frozen=True, kw_only=True)
class Book:
    numbers: Mapping[str, Given]
    turn: Source
    counters: Mapping[str, Given] = field(default_factory=dict)
    own_counters: Mapping[str, Given] = field(default_factory=dict)  # that each player has
    players: int = 1
    styles: Sequence[Source | None] = (None,)  # by seat: the formula that chooses, if one does
    follows_styles: bool = True  # without a mistake
    chances_of: Callable[[str], Chances] = no_dice  # raises InputError if it is no die
    # The rest are for a board, which its host plays.
    effects: Sequence[Source] = ()
    left_out: int = 0  # players, where one pawn plays alone
    host_labels: Sequence[str] = ()
    host_chooses: bool = False


def leaves(given: Given) -> Iterator[Fraction | Source | str]:
    """With the keys of its tables."""
    if isinstance(given, dict):
        yield from given
    if isinstance(given, list | dict):
        for part in given.values() if isinstance(given, dict) else given:
            yield from leaves(part)
    else:
        yield given


def formulas_in(given: Given) -> list[Source]:
    return [leaf for leaf in leaves(given) if isinstance(leaf, Source)]
