"""Which rows the rules single out."""

from collections.abc import Collection

from autotune.rules.book import Book, leaves
from autotune.rules.labels import label_in
from autotune.rules.source import Source
from autotune.rules.texts import texts_of


def labels_mentioned(book: Book, fields_read: Collection[str]) -> set[str]:
    """Those that are written out anywhere but in a pile's start, or in a column that isn't read."""
    values = [*book.numbers.values(), *book.counters.values(), *book.own_counters.values()]
    given = [leaf for value in values for leaf in leaves(value)]
    texts = [book.turn, *texts_of(book).played, *(one for one in given if isinstance(one, Source))]
    written = [label_in(node) for text in texts for node in text.nodes]
    rows = [row for table in book.tables.values() for row in table.rows]
    cells = [cell for row in rows for field, cell in row.fields.items() if field in fields_read]
    return {one for one in [*written, *given, *cells] if isinstance(one, str)}
