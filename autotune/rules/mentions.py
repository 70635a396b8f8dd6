"""Which rows the rules single out, and which of their fields they read."""

import ast
from collections.abc import Collection
from typing import NamedTuple

from autotune.rules.book import Book, leaves
from autotune.rules.labels import label_in
from autotune.rules.source import Source
from autotune.rules.texts import texts_of


class Mentions(NamedTuple):
    """Perhaps more than play ever comes to, but never fewer."""

    labels: Collection[str] = ()  # written out anywhere but in a pile's start
    fields: Collection[str] = ()


def mentions_in(book: Book) -> Mentions:
    values = [*book.numbers.values(), *book.counters.values(), *book.own_counters.values()]
    given = [leaf for value in values for leaf in leaves(value)]
    texts = [book.turn, *texts_of(book).played, *(one for one in given if isinstance(one, Source))]
    nodes = [node for text in texts for node in text.nodes]
    fields = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    rows = [row for table in book.tables.values() for row in table.rows]
    cells = [cell for row in rows for field, cell in row.fields.items() if field in fields]
    labels = {one for one in [*map(label_in, nodes), *given, *cells] if isinstance(one, str)}
    return Mentions(labels, fields)
