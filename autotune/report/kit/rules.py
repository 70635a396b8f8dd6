"""The rules, as the kit prints them."""

from collections.abc import Sequence

from autotune.core.files import Document
from autotune.core.words import printable
from autotune.formats.rule_words import notes_on_all_words
from autotune.games.game import Game
from autotune.report.forms import rulebook
from autotune.report.rulebook.words import Line, Passage, Span


def _spans(spans: Sequence[Span]) -> list[Document]:
    return [span._asdict() | {"text": printable(span.text)} for span in spans]


def _passage(line: Line | Passage) -> Document:
    if isinstance(line, Line):
        line = Passage(kind="item", spans=[Span(line.text)], depth=line.depth)
    return {
        "kind": line.kind,
        "spans": _spans(line.spans),
        "depth": line.depth,
        "marker": line.marker,
        "rows": [list(map(_spans, row)) for row in line.rows],
        "leads_on": line.text.endswith(":"),
    }


def chapters(game: Game) -> list[Document]:
    return [
        {"title": printable(title), "lines": list(map(_passage, lines))}
        for title, lines in rulebook(game)
    ]


def notes_on_rules(game: Game) -> list[str]:
    return list(map(printable, notes_on_all_words(game)))
