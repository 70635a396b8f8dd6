"""The manual, as pages that need no network."""

import posixpath
import re
from html import escape
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from autotune.core.examples import shipped

_INDEX = "README.md"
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


def home() -> Path:
    return shipped(in_a_wheel="manual", in_a_checkout="docs")


def _text(file: str) -> str:
    return (home() / file).read_text(encoding="utf-8")


def _served_as(file: str) -> str:
    """All pages are served side by side, so guides/race.md is guides-race.md."""
    return file.replace("/", "-")


def chapters() -> dict[str, str]:
    """The file of each page, by the name that it is served as. They are in the index's order."""
    rows = "\n".join(line for line in _text(_INDEX).splitlines() if line.startswith("|"))
    listed = re.findall(r"\]\(([\w/]+\.md)\)", rows)
    return {_served_as(file): file for file in (_INDEX, *listed)}


def _title(file: str) -> str:
    return _text(file).partition("\n")[0].lstrip("# ")


def _lead_within_the_manual(link: Token, file: str) -> None:
    """A link to a file outside the manual becomes plain text."""
    path, mark, heading = str(link.attrs["href"]).partition("#")
    if not path or "://" in path:
        return
    target = posixpath.normpath(posixpath.join(posixpath.dirname(file), path))
    if target.startswith(".."):
        del link.attrs["href"]
    else:
        link.attrSet("href", _served_as(target) + mark + heading)


def _as_html(file: str) -> str:
    markdown = MarkdownIt("commonmark").enable("table")
    tokens = markdown.parse(_text(file))
    for token, words in pairwise(tokens):
        if token.type == "heading_open":  # named as links within the manual name it
            token.attrSet("id", re.sub(r"[^\w -]", "", words.content.lower()).replace(" ", "-"))
        for link in (one for one in token.children or () if one.type == "link_open"):
            _lead_within_the_manual(link, file)
    return str(markdown.renderer.render(tokens, markdown.options, {}))


def _link(name: str, title: str, is_current: bool) -> str:
    mark = " aria-current=page" if is_current else ""
    return f'<a href="{name}"{mark}>{escape(title)}</a>'


def page(name: str) -> str:
    files = chapters()
    contents = "".join(_link(one, _title(file), one == name) for one, file in files.items())
    title = escape(_title(files[name]))
    return _PAGE.format(title=title, contents=contents, body=_as_html(files[name]))
