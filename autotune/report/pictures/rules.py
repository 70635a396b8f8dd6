"""The picture of a game of rules: a card with its numbers, its counters and its turn."""

import json
import textwrap

from autotune.games.game import Game
from autotune.report.pictures.canvas import BLUE, INK, Canvas

_SIZE, _LINE, _LETTER = 13, 19, 7.9  # a fixed-width letter is 0.6 of its size
_COLUMNS, _MOST_LINES = 84, 150
_MONOSPACE = "Menlo, Consolas, 'DejaVu Sans Mono', monospace"


def draw_rules(game: Game) -> str:
    document, canvas, lines = game.document, Canvas(game.name), list[tuple[str, bool]]()
    tables = {
        "Numbers": document.get("numbers"),
        "Counters": document.get("counters"),
        "Each player's counters": document.get("players", {}).get("counters"),
    }
    parts = {
        title: [
            f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in table.items()
        ]
        for title, table in tables.items()
        if table
    }
    parts["A turn"] = (
        textwrap.dedent(document["rules"]["turn"]).strip("\n").expandtabs(4).splitlines()
    )
    for title, texts in parts.items():
        lines += [("", False)] * bool(lines) + [(title, True)]
        for text in texts:
            indent = " " * (len(text) - len(text.lstrip()) + 4)
            lines += (
                (part, False)
                for part in textwrap.wrap(text, _COLUMNS, subsequent_indent=indent[: _COLUMNS // 2])
                or [""]
            )
    width = max(380, _LETTER * max(len(text) for text, _ in lines[:_MOST_LINES]))
    for row, (text, is_title) in enumerate(lines[:_MOST_LINES]):
        at = complex(_LETTER * (len(text) - len(text.lstrip())), _LINE * (row + 0.5))
        style = {"font_weight": "bold"} if is_title else {"font_family": _MONOSPACE}
        canvas.text(at, text.strip(), _SIZE, BLUE if is_title else INK, "start", **style)
    caption = [f"The file has {len(lines) - _MOST_LINES:,} more lines."] * (
        len(lines) > _MOST_LINES
    )
    return canvas.finish(0, complex(width, _LINE * len(lines[:_MOST_LINES])), caption)
