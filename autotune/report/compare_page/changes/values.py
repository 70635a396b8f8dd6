"""Changes to what has a name and a value: the named numbers, and the starts of the counters."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction

from autotune.core.words import capital
from autotune.formats.braces import percent_text
from autotune.formats.glossary import NamePath, Unfillable, parts_by_key
from autotune.formats.rule_words import glossary_of
from autotune.games.game import Game
from autotune.report.card_faces import spaced
from autotune.report.compare_page.changes.telling import RuleChange, quoted, with_old
from autotune.report.rulebook.cards import at_the_start
from autotune.report.rulebook.words import all_of, number
from autotune.rules.book import Given
from autotune.rules.source import Source

NUMBERS = "the numbers"
_SHORT_LIST = 12  # entries, which are then all given


def _words(game: Game, path: NamePath, value: Given) -> str:
    if isinstance(value, Source):
        return at_the_start(game, value)
    if not isinstance(value, Fraction):
        return str(value)
    with suppress(Unfillable):
        if glossary_of(game).meaning(".".join(path)).is_percent:
            return percent_text(value)
    return number(value)


def _leaves(path: NamePath, value: Given) -> dict[NamePath, Given]:
    """A single value, or each entry of a list, or each weight."""
    if not isinstance(value, list | dict):
        return {path: value}
    parts = (_leaves((*path, key), part) for key, part in parts_by_key(value).items())
    return {at: leaf for leaves in parts for at, leaf in leaves.items()}


def _is_same(old: object, new: object) -> bool:
    if isinstance(old, Source) and isinstance(new, Source):
        return old.text.split() == new.text.split()
    return old == new


def _labelled(path: NamePath, words: str) -> str:
    return f"{words} {path[-1]}" if path[1:] and not path[-1].isdecimal() else words


def _all_of(entries: Mapping[NamePath, str]) -> str:
    return all_of(_labelled(path, words) for path, words in entries.items()) or "nothing"


def _changed(
    before: Game, after: Game, olds: Mapping[str, Given], news: Mapping[str, Given], verb: str
) -> Iterator[tuple[list[NamePath], str]]:
    """Each with the paths that differ. A name that comes or goes does so with its steps."""
    for name in (name for name in news if name in olds):
        old = _leaves((name,), olds[name])
        new = _leaves((name,), news[name])
        paths = [path for path in new | old if not _is_same(old.get(path), new.get(path))]
        subject = quoted(capital(spaced(name)))
        if paths and max(len(old), len(new)) > _SHORT_LIST:
            yield paths, f"{subject} differs in {len(paths):,} of its {len(new | old):,} values."
        elif paths:
            was = {path: _words(before, path, value) for path, value in old.items()}
            now = {path: _words(after, path, value) for path, value in new.items()}
            words = f"{_all_of(now)}, not {_all_of(was)}"
            if len(now) > 1 and now.keys() == was.keys():
                words = _all_of({path: with_old(now[path], was[path]) for path in now})
            yield paths, f"{subject} {verb} {words}."


def changed_numbers(before: Game, after: Game, names: Collection[str]) -> list[RuleChange]:
    """Of those with these names."""
    wanted = {name: value for name, value in after.numbers.items() if name in names}
    found = _changed(before, after, before.numbers, wanted, "is now")
    return [RuleChange(NUMBERS, words) for _, words in found]


def changed_values(before: Game, after: Game, told: Collection[NamePath]) -> Iterator[RuleChange]:
    """Numbers and starts, but for those that the designer's words have `told`."""
    numbers = _changed(before, after, before.numbers, after.numbers, "is now")
    starts = _changed(before, after, before.starts, after.starts, "now starts at")
    for paths, words in (*numbers, *starts):
        if not all(any(path[: len(one)] == one for one in told) for path in paths):
            yield RuleChange(NUMBERS, words)
    for name, counter in after.counters.items():
        if name in before.counters and before.counters[name].is_own != counter.is_own:
            whose = "kept by each player" if counter.is_own else "shared by all the players"
            yield RuleChange(NUMBERS, f"{quoted(capital(spaced(name)))} is now {whose}.")
