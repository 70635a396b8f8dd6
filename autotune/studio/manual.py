"""The manual, as pages that need no network."""

import re
from html import escape
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

from autotune.core.examples import shipped

FIRST = "studio.md"
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<link rel="stylesheet" href="../colours.css">
<link rel="stylesheet" href="../manual.css">
<title>{title} - autotune manual</title>
</head>
<body><nav aria-label="The manual">{contents}</nav><main>{body}</main></body>
</html>
"""
# In the order in which a designer needs them. Any others follow.
_ORDER = (
    FIRST,
    "tutorial.md",
    "boards.md",
    "effects.md",
    "goals.md",
    "metrics.md",
    "rules.md",
    "cards.md",
    "sheets.md",
    "worth.md",
    "teams.md",
    "strong.md",
    "flowcharts.md",
)


def home() -> Path:
    return shipped(in_a_wheel="manual", in_a_checkout="docs")


def chapters() -> dict[str, str]:
    """Their titles, by file."""
    names = dict.fromkeys([*_ORDER, *sorted(path.name for path in home().glob("*.md"))])
    texts = {name: (home() / name).read_text(encoding="utf-8") for name in names}
    return {name: text.partition("\n")[0].lstrip("# ") for name, text in texts.items()}


def _as_html(text: str) -> str:
    markdown = MarkdownIt("commonmark").enable("table")
    tokens = markdown.parse(text)
    for token, words in pairwise(tokens):
        if token.type == "heading_open":  # named as links within the manual name it
            token.attrSet("id", re.sub(r"[^\w -]", "", words.content.lower()).replace(" ", "-"))
        for link in (one for one in token.children or () if one.type == "link_open"):
            is_served = not str(link.attrs["href"]).startswith("..")
            if not is_served:
                del link.attrs["href"]
    return str(markdown.renderer.render(tokens, markdown.options, {}))


def _link(file: str, title: str, is_current: bool) -> str:
    mark = " aria-current=page" if is_current else ""
    return f'<a href="{file}"{mark}>{escape(title)}</a>'


def page(name: str) -> str:
    titles = chapters()
    contents = "".join(_link(file, title, file == name) for file, title in titles.items())
    body = _as_html((home() / name).read_text(encoding="utf-8"))
    return _PAGE.format(title=escape(titles[name]), contents=contents, body=body)
