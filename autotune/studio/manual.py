"""The manual, as pages that need no network."""

import re
from html import escape
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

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
_ORDER = (FIRST, "tutorial.md", "boards.md", "goals.md", "metrics.md", "rules.md", "flowcharts.md")


def home() -> Path:
    """A wheel carries the manual inside the package, and a checkout has it in docs/."""
    package = Path(__file__).parent.parent
    return package / "manual" if (package / "manual").exists() else package.parent / "docs"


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
            if str(link.attrs["href"]).startswith(
                ".."
            ):  # a file of the project, which isn't served
                del link.attrs["href"]
    return str(markdown.renderer.render(tokens, markdown.options, {}))


def page(name: str) -> str:
    titles = chapters()
    contents = "".join(
        f'<a href="{file}"{" aria-current=page" * (file == name)}>{escape(title)}</a>'
        for file, title in titles.items()
    )
    body = _as_html((home() / name).read_text(encoding="utf-8"))
    return _PAGE.format(title=escape(titles[name]), contents=contents, body=body)
