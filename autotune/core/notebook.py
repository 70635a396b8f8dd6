"""How the public objects show themselves in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape

from autotune.core.words import figure, printable


def _cell(value: object) -> str:
    is_figure = value is None or type(value) in (int, float)
    return escape(figure(value) if is_figure else printable(str(value)))  # type: ignore[arg-type]


def html_table(
    head: Sequence[str], rows: Iterable[Sequence[object]], notes: Iterable[str] = ()
) -> str:
    lines = ["".join(f"<th>{name}</th>" for name in head)]
    lines += ("".join(f"<td>{_cell(value)}</td>" for value in row) for row in rows)
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    return f"<table>{table}</table>" + "".join(f"<p>{_cell(note)}</p>" for note in notes)
