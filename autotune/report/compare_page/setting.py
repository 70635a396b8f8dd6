"""The page as a file: for a browser, or as a PDF."""

from autotune.core.files import Document, Value
from autotune.core.words import printable
from autotune.report.compare_page import fitting
from autotune.report.compare_page.content import Content
from autotune.report.kit.setting import Tell, typeset
from autotune.report.page import render

_SIZES = {
    "width": fitting.WIDTH,
    "height": fitting.HEIGHT,
    "text": fitting.TEXT,
    "small": fitting.SMALL,
    "title": fitting.TITLE,
    "line": fitting.LINE,
    "boards": fitting.BOARDS,
    "gutter": fitting.GUTTER,
    "plot": fitting.PLOT,
}


def _plain(value: Value) -> Value:
    """With the names of its fields, as JSON has them."""
    if hasattr(value, "_asdict"):
        return {name: _plain(field) for name, field in value._asdict().items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return printable(value) if isinstance(value, str) else value


def _data(content: Content) -> Document:
    return {"page": _plain(fitting.on_one_page(content)), "sizes": _SIZES}


def as_html(content: Content) -> str:
    return render("compare.html", **_data(content))


def as_pdf(content: Content, paper: tuple[float, float], tell: Tell | None = None) -> bytes:
    """`paper` is in mm."""
    return typeset("compare.typ", _data(content) | {"paper": paper}, tell)
