"""Notes on rules that are legal, but likely not what the designer meant."""

import ast
from collections.abc import Iterator

from autotune.rules.book import Book
from autotune.rules.texts import texts_of


def loose_ends(book: Book, lacks_aim: bool) -> Iterator[str]:
    """`lacks_aim` if a seat has best or strong play, and the file gives no aim."""
    played = texts_of(book).played if book.tables else []
    nodes = [node for text in (book.turn, *played) for node in text.nodes]
    calls = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}
    with_rules = [table for table in book.tables.values() if any(row.do for row in table.rows)]
    for table in with_rules:
        if not any(row.do in played for row in table.rows):
            yield f"The column `do` of `{table.name}` has no effect: no play() is given its rows."
    if "play" in calls and not with_rules:
        yield "play() has no effect: no table has a column headed `do`, with its rows' rules."
    if "choose" in calls and lacks_aim and calls.isdisjoint(("win", "lose", "highest_wins")):
        yield (
            "Nobody can win this game, and it has no aim, so the players have nothing to choose "
            'for. Add a win(); or in [play], an aim such as { maximize = "total.points" }.'
        )
