"""All the texts that a Book is compiled from, and the labels in them."""

import ast
from typing import NamedTuple

from autotune.rules.book import ROLE, Book, formulas_in, formulas_of
from autotune.rules.cards.playing import cards_played, rows_with_rules
from autotune.rules.labels import Labels, Tabled
from autotune.rules.source import Source


class Texts(NamedTuple):
    labels: Labels
    played: list[Source]  # the `do` of each row that play can come to. Others may hold anything


def texts_of(book: Book) -> Texts:
    starts = {**book.counters, **book.own_counters}
    piles = {**book.piles, **book.own_piles}
    copies = [dict(pile.start) for pile in piles.values() if not isinstance(pile.start, str)]
    styles = formulas_of(book.styles)
    trees: list[ast.AST] = [one for text in (book.turn, *book.effects) for one in text.statements]
    trees += (one.formula for one in [*styles, *formulas_in([*copies])])
    trees += map(ast.Constant, book.host_labels)
    for name, start in starts.items():
        trees += (ast.Assign([ast.Name(name)], one.formula) for one in formulas_in(start))
    tabled = Tabled(
        tables=book.tables,
        holders={name: pile.of for name, pile in piles.items()}
        | ({ROLE: book.roles} if book.roles else {}),
        own_names=book.own_names,
    )
    played: list[Source] = []
    while True:
        labels = Labels(book.numbers, trees, tabled)
        cards = cards_played(trees) if book.tables else ()
        rows = [row for card in cards for row in rows_with_rules(card, labels, book.tables)]
        new = [do for do in dict.fromkeys(row.do for row in rows) if do and do not in played]
        if not new:
            return Texts(labels, played)
        played += new
        trees += (statement for do in new for statement in do.statements)
