"""`words` in [rules]: the rules as the designer tells them, held against the game's numbers."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from autotune.core.files import Document
from autotune.core.section import Section, shown
from autotune.core.words import listed
from autotune.formats.braces import Filling, fillings, number_text
from autotune.formats.glossary import PRINT_A_BRACE, Glossary, NamePath, Unfillable, parts_by_key
from autotune.formats.row_words import notes_on_words, row_fillings
from autotune.games.game import Game
from autotune.rules.book import Given
from autotune.rules.source import Source, names_in

WORDS_KEYS = ("words", "leave_out")
LONGEST_WORDS = 100_000  # characters: some thirty pages
MOST_BRACES = 2_000  # a formula in them takes a few milliseconds
_TYPED_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?%?(?!\w)")
_STEP_NUMBER = re.compile(r"(?m)^\s*\d+[.)]\s")
_EVERYDAY = 6  # up to the faces of a die, a number in the words is as likely to be another one


def read_words(top: Section) -> str:
    rules = top.table("rules")
    words = rules.text("words", "")
    if len(words) > LONGEST_WORDS or words.count("{") > MOST_BRACES:
        fix = f"Keep to {LONGEST_WORDS:,} characters, and {MOST_BRACES:,} numbers in braces."
        rules.fail("words", "the words are too long.", fix)
    return re.sub(r"\r\n?", "\n", words) if words.strip() else ""


def without_words(game: Document) -> Document:
    """All of it that bears on play."""
    if not isinstance(game.get("rules"), dict):
        return game
    rest = {key: value for key, value in game.items() if key != "rules"}
    rules = {key: value for key, value in game["rules"].items() if key not in WORDS_KEYS}
    return rest | {"rules": rules} if rules else rest


def glossary_of(game: Game) -> Glossary:
    return Glossary(
        numbers=game.numbers,
        tables=game.tables,
        starts=game.starts,
        piles={**game.piles, **game.own_piles},
        document=game.worked_out.plain(game.document) if game.has_pawns else game.document,
        seats=game.seats,
    )


def filled_rules(game: Game) -> list[Filling]:
    return fillings(game.words, glossary_of(game))


def check_words(game: Game) -> None:
    """Refuses the first slip in their braces, with its line."""
    line = 1
    for one in filled_rules(game):
        if one.slip:
            source = Source(game.words, game.file, "rules.words")
            source.fail(line, f"{one.written} {one.slip.problem}.", one.slip.fix)
        line += one.text.count("\n") if not one.written else 0
    _left_out_on_purpose(game, glossary_of(game), strict=True)


def _for_a_list(fix: str) -> str:
    """In `leave_out`, a name stands in quotes, and not in braces."""
    if PRINT_A_BRACE in fix:
        return "Name one of [numbers], or remove it."
    return re.sub(r"\{([^{}]+)\}", r'"\1"', fix)


def _left_out_on_purpose(game: Game, glossary: Glossary, strict: bool = False) -> list[NamePath]:
    rules = Section(game.document, game.file).table("rules")
    paths = []
    for written in rules.texts("leave_out"):
        name = written.strip("{} ")
        try:
            is_whole = name in game.numbers or name in game.starts or name in glossary.piles
            paths.append((name,) if is_whole else glossary.meaning(name).path)
        except Unfillable as slip:
            if strict:
                rules.fail("leave_out", f"{shown(name)} {slip.problem}.", _for_a_list(slip.fix))
    return paths


def _names_read(sources: list[Source]) -> list[str]:
    return [name for one in sources for part in one.statements for name in names_in(part)]


class _Omissions:
    """Follows what the rules read down to the values that a designer or a search can change."""

    def __init__(self, numbers: dict[str, Given], told: set[NamePath]) -> None:
        self._numbers = numbers
        self._told = told
        self._seen = set[str]()

    def of_names(self, names: list[str]) -> Iterator[tuple[NamePath, Given]]:
        waiting = list(names)
        for name in waiting:
            if name in self._numbers and name not in self._seen:
                self._seen.add(name)
                for path, given in self._untold((name,), self._numbers[name]):
                    if isinstance(given, Source):
                        waiting += _names_read([given])
                    else:
                        yield path, given

    def of_a_start(self, name: str, start: Given) -> Iterator[tuple[NamePath, Given]]:
        """That a counter starts at 0, or a pile without some card, goes without saying."""
        for path, given in self._untold((name,), start):
            if isinstance(given, Source):
                yield from self.of_names(_names_read([given]))
            elif given:
                yield path, given

    def _untold(self, path: NamePath, given: Given) -> Iterator[tuple[NamePath, Given]]:
        if path in self._told:
            return
        if isinstance(given, Source) and any(one[: len(path)] == path for one in self._told):
            return  # a part of what a formula gives is told, and its parts have no names
        if not isinstance(given, list | dict):
            yield path, given
        for key, part in parts_by_key(given).items():
            yield from self._untold((*path, key), part)


def _left_out(game: Game, stretches: list[Filling]) -> dict[NamePath, Given]:
    """The tables' cells are never among them, since the kit prints each row with its fields."""
    glossary = glossary_of(game)
    on_cards = (
        one
        for table in game.tables.values()
        for row in table.rows
        for one in row_fillings(table, row, glossary)
    )
    told = {path for one in (*stretches, *on_cards) for path in one.paths}
    omissions = _Omissions(dict(game.numbers), told | set(_left_out_on_purpose(game, glossary)))
    found = dict(omissions.of_names(_names_read(list(game.texts_played))))
    piles = {
        name: dict(pile.start)
        for name, pile in glossary.piles.items()
        if not isinstance(pile.start, str)
    }
    for name, start in {**game.starts, **piles}.items():
        found.update(omissions.of_a_start(name, start))
    return found


def _names_for(paths: list[NamePath], stretches: list[Filling]) -> list[str]:
    """A list or a pile that the words never touch is named as a whole."""
    touched = {path[0] for one in stretches for path in one.paths}
    names = (".".join(path) if path[0] in touched else path[0] for path in paths)
    return list(dict.fromkeys(names))


def _typed_out(missing: dict[NamePath, Given], stretches: list[Filling]) -> Iterator[str]:
    """Sentences on those whose value stands in the words as a plain number."""
    plain = " ".join(_STEP_NUMBER.sub("", one.text) for one in stretches if not one.written)
    typed = set(_TYPED_NUMBER.findall(plain))
    for path, value in missing.items():
        if isinstance(value, Fraction) and not path[1:] and value not in range(_EVERYDAY + 1):
            for text, sign in ((number_text(value), ""), (f"{number_text(100 * value)}%", "%")):
                if text in typed:
                    yield f"If the {text} in them is `{path[0]}`, write {{{path[0]}{sign}}} there."


def _notes_on_omissions(game: Game, stretches: list[Filling]) -> Iterator[str]:
    missing = _left_out(game, stretches)
    if not (names := _names_for(list(missing), stretches)):
        return
    them = "them" if names[1:] else "it"
    hints = list(_typed_out(missing, stretches))[:1]
    yield " ".join(
        [
            f"The words in [rules] leave out {listed(f'`{name}`' for name in names)}, "
            "which the rules use.",
            *(hints or [f"Put {them} in, as {{{names[0]}}}."]),
            f"If players need not know `{names[-1]}`, add leave_out = {shown(names[-1:])} "
            "to [rules].",
        ]
    )


def _notes_on_percents(stretches: list[Filling]) -> Iterator[str]:
    """For "{trap}%", where trap is 0.3."""
    for one, after in pairwise(stretches):
        is_a_share = one.number is not None and 0 < one.number < 1
        if is_a_share and not after.written and after.text.lstrip(" ").startswith("%"):
            inside = f"{one.written[:-1].rstrip('% ')}%}}"
            yield (
                f"In the words in [rules], {one.written}% is printed as {one.text}%. "
                f"To show a chance as a percentage, write {inside}."
            )


def notes_on_all_words(game: Game) -> list[str]:
    """Those of the rules, and those of the tables' rows."""
    notes = list(notes_on_words(game.tables, game.numbers))
    if game.words:
        stretches = filled_rules(game)
        notes += _notes_on_percents(stretches)
        if not game.has_pawns:  # the kit gives a board's own rules after its words
            notes += _notes_on_omissions(game, stretches)
    return list(dict.fromkeys(notes))
