"""Changes to what has a name and a value: the named numbers, and the starts of the counters."""

import ast
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction

from autotune.core.errors import InputError
from autotune.core.section import Section
from autotune.core.words import capital, figure
from autotune.formats.numbers import read_named
from autotune.games.game import Game
from autotune.report.card_faces import spaced
from autotune.report.compare_page.changes.telling import Change, quoted
from autotune.report.rulebook.words import all_of, number
from autotune.rules.book import Given
from autotune.rules.compiler import evaluate
from autotune.rules.source import Source

_TOPIC = "numbers in the rules"
_SHORT_LIST = 6  # entries, which are then all given
_FORMULA = "\0"  # begins the words of a value that only a formula gives


def title_of(name: str) -> str:
    return quoted(capital(spaced(name)))


def _entries(value: object, game: Game) -> list[str]:
    """One, unless it is a list or has weights."""
    if isinstance(value, Source):
        with suppress(InputError):  # it may hang on the seat or the role
            return _entries(evaluate(value, game.numbers, tables=game.tables), game)
        return [_FORMULA + ast.dump(value.formula)]
    if isinstance(value, dict):
        return [f"{all_of(_entries(weight, game))} {label}" for label, weight in value.items()]
    if isinstance(value, list):
        return [all_of(_entries(entry, game)) for entry in value]
    if isinstance(value, Fraction):
        return [number(value)]
    return [figure(value) if isinstance(value, float) else str(value)]


def _can_be_given(entries: list[str]) -> bool:
    return 0 < len(entries) <= _SHORT_LIST and _FORMULA not in "".join(entries)


def _changed(subject: str, verb: str, old: list[str], new: list[str]) -> str:
    """`verb` is such as "is now"."""
    if _can_be_given(old) and _can_be_given(new):
        return f"{subject} {verb} {all_of(new)}, not {all_of(old)}."
    if len(old) != len(new) or _FORMULA in "".join(old + new):
        return f"{subject} {verb} something else."
    places = [at for at, (was, now) in enumerate(zip(old, new, strict=True)) if was != now]
    if places[1:]:
        return f"{subject} differs in {len(places):,} of its {len(new):,} values."
    [at] = places
    return f"{subject} {verb} {new[at]}, not {old[at]}, in place {at + 1} of {len(new):,}."


def _differing(
    before: Game, after: Game, olds: Mapping[str, Given], news: Mapping[str, Given]
) -> Iterator[tuple[str, list[str], list[str]]]:
    """A name that comes or goes does so with the steps that read it, and those are told."""
    for name in news:
        if name in olds:
            old = _entries(olds[name], before)
            new = _entries(news[name], after)
            if old != new:
                yield name, old, new


def changed_numbers(before: Game, after: Game, names: Collection[str]) -> Iterator[Change]:
    """Of those with these names."""
    wanted = {name: given for name, given in after.numbers.items() if name in names}
    for name, old, new in _differing(before, after, before.numbers, wanted):
        yield Change(_TOPIC, _changed(title_of(name), "is now", old, new))


def starts_of(game: Game, is_own: bool) -> dict[str, Given]:
    """Of the counters that each player has, or of those that they share."""
    top = Section(game.document, game.file)
    return read_named((top.table("players") if is_own else top).table("counters"))


def changed_starts(before: Game, after: Game) -> Iterator[Change]:
    for is_own in (False, True):
        olds = starts_of(before, is_own)
        news = starts_of(after, is_own)
        for name, old, new in _differing(before, after, olds, news):
            subject = f"Each player's {quoted(spaced(name))}" if is_own else title_of(name)
            yield Change(_TOPIC, _changed(subject, "now starts at", old, new))
        for name in starts_of(before, not is_own):
            if name in news:
                whose = "kept by each player, not shared" if is_own else "shared by all the players"
                yield Change(_TOPIC, f"{title_of(name)} is now {whose}.")
