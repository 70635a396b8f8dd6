"""Changes to the rows of tables, such as cards and roles, and to the piles that hold them."""

from collections.abc import Iterator
from fractions import Fraction

from autotune.core.words import capital
from autotune.formats.row_words import filled_words
from autotune.formats.rule_words import glossary_of
from autotune.games.game import Game
from autotune.report.card_faces import pile_name, spaced
from autotune.report.compare_page.changes.steps import changed_steps, is_rewritten, steps_of
from autotune.report.compare_page.changes.telling import (
    Rewording,
    RuleChange,
    changed_sentences,
    quoted,
)
from autotune.report.rulebook.cards import at_the_start, cells_of
from autotune.report.rulebook.words import all_of, sentence
from autotune.rules.rows import Pile, Row, RowTable
from autotune.rules.source import Source

_PILES = "the piles"
_PRICES = ("cost", "price")  # the fields that a player reads as "costs"


def _fields(game: Game, table: RowTable, row: Row) -> dict[str, str]:
    """Those that the rules read. Any other column is the designer's own note."""
    shown = cells_of(table, row)
    return {field: text or "nothing" for field, text in shown.items() if field in game.fields_read}


def _words(game: Game, table: RowTable, row: Row) -> str:
    words = filled_words(table, row, game.numbers, game.tables)
    return words and sentence(words)


def _new_row(game: Game, table: RowTable, row: Row) -> str:
    fields = _fields(game, table, row)
    has = all_of(f"{spaced(field)} {text}" for field, text in fields.items() if row.fields[field])
    words = _words(game, table, row)
    opening = f"{row.name} is new among the {spaced(table.name)}{has and f', with {has}'}."
    return f"{opening} It says {quoted(words)}" if words else opening


def _subject(name: str, field: str) -> str:
    return f"{name} costs" if field in _PRICES else f"{name} has {spaced(field)}"


def _changed_row(before: Game, after: Game, table: str, name: str) -> Iterator[str]:
    old = before.tables[table][name]
    new = after.tables[table][name]
    was = _fields(before, before.tables[table], old)
    for field, now in _fields(after, after.tables[table], new).items():
        if field in was and old.fields[field] != new.fields[field]:
            yield f"{_subject(name, field)} {now}, not {was[field]}."
    said = _words(before, before.tables[table], old)
    says = _words(after, after.tables[table], new)
    # Words that only show a field's new value would tell that change twice.
    is_reworded = old.words.split() != new.words.split() and said != says
    if is_reworded:
        yield f"{name} {Rewording(said, says).now_says}"
    if is_rewritten(old.do, new.do) and not (is_reworded and says):
        yield from changed_steps(
            steps_of(before, old.do, name), steps_of(after, new.do, name), name
        )


def _changed_rows(before: Game, after: Game, name: str) -> Iterator[str]:
    old = before.tables[name]
    new = after.tables[name]
    for row in new.rows:
        if row.name in old.index:
            yield from _changed_row(before, after, name, row.name)
        else:
            yield _new_row(after, new, row)
    for row in old.rows:
        if row.name not in new.index:
            yield f"{row.name} is no longer among the {spaced(name)}."


def changed_tables(before: Game, after: Game) -> Iterator[RuleChange]:
    for name in {**after.tables, **before.tables}:
        topic = f"the {spaced(name)}"
        if name not in before.tables:
            yield RuleChange(topic, f"The game now has {spaced(name)}.")
        elif name not in after.tables:
            yield RuleChange(topic, f"The game no longer has {spaced(name)}.")
        else:
            yield from (RuleChange(topic, words) for words in _changed_rows(before, after, name))


def _piles_of(game: Game) -> dict[str, Pile]:
    """By what a player calls them."""
    own = {f"each player's {pile_name(name)}": pile for name, pile in game.own_piles.items()}
    return {f"the {pile_name(name)}": pile for name, pile in game.piles.items()} | own


def _copies(game: Game, pile: Pile) -> dict[str, str]:
    """Of each card that it starts with."""
    return {
        name: at_the_start(game, copies) if isinstance(copies, Source) else str(copies)
        for name, copies in glossary_of(game).copies_in(pile).items()
        if copies != Fraction()
    }


def _terms(game: Game) -> Iterator[str]:
    for name, pile in _piles_of(game).items():
        yield sentence(f"{name} is {'hidden' if pile.is_hidden else 'open to all'}")
        if pile.refill:
            yield sentence(f"{name} is refilled from the {pile_name(pile.refill)}")


def changed_piles(before: Game, after: Game) -> Iterator[RuleChange]:
    olds = _piles_of(before)
    for name, pile in _piles_of(after).items():
        old = _copies(before, olds[name]) if name in olds else {}
        new = _copies(after, pile)
        for card in new | old:
            # A card that has left the game is told of already.
            if old.get(card) != new.get(card) and card in after.tables[pile.of].index:
                count = new.get(card, "no")
                now = f"{count} {'copy' if count == '1' else 'copies'} of {card}"
                words = f"{capital(name)} starts with {now} (was {old.get(card, 'none')})."
                yield RuleChange(_PILES, words)
    yield from changed_sentences(_PILES, _terms(before), _terms(after))
